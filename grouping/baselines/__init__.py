"""General clustering methods, as yardsticks for the models of perception."""

from grouping.provenance import AT_THE_ELBOW, ELBOW, ELBOW_DATA, Provenance
from grouping.registry import Model

OF_KMEANS = Provenance(
    "k-means, with k-means++ starts.",
    f"The implementation, with ten starts for each k up to 50. {ELBOW}.",
    ELBOW_DATA,
)
OF_LINKAGE = Provenance("Hierarchical linkage, as SciPy computes it.", f"{ELBOW}.", ELBOW_DATA)
OF_HDBSCAN = Provenance(
    "HDBSCAN, as scikit-learn computes it. The single guess has the library's defaults.",
    "The six other smallest cluster sizes that give its candidates.",
)


def _model(name: str, summary: str, module: str, provenance: Provenance) -> Model:
    guess = "the clusters at scikit-learn's defaults" if provenance is OF_HDBSCAN else AT_THE_ELBOW
    runner = f"grouping.baselines.{module}:predict"
    return Model(name, summary, runner, provenance=provenance, single_guess=guess)


MODELS: list[Model] = [
    _model("kmeans", "k-means, for each number of groups", "kmeans", OF_KMEANS),
    _model("ward", "Ward's linkage: joins that add least variance", "linkage", OF_LINKAGE),
    _model("average", "Average linkage: joins by mean distance", "linkage", OF_LINKAGE),
    _model("hdbscan", "HDBSCAN: dense regions that persist", "density", OF_HDBSCAN),
]
