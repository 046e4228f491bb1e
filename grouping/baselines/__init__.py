"""General clustering methods, as yardsticks for the models of perception."""

from grouping.registry import Model

MODELS: list[Model] = [
    Model("kmeans", "k-means, for each number of groups", "grouping.baselines.kmeans:predict"),
    Model(
        "ward",
        "Ward's linkage: joins that add least variance",
        "grouping.baselines.linkage:predict",
    ),
    Model(
        "average", "Average linkage: joins by mean distance", "grouping.baselines.linkage:predict"
    ),
    Model("hdbscan", "HDBSCAN: dense regions that persist", "grouping.baselines.density:predict"),
]
