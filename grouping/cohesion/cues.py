"""What each feature of a group means, by the cue that it belongs to. `features` measures them."""

CUES: dict[str, dict[str, str]] = {
    "size": {
        "part": "Any group or stray",
        "part_by_dots": "Any part, × log dots in the pattern",
        "stray": "A stray",
        "pair": "A group of two",
        "log_size": "Log of the group's dots",
        "dominance": "Squared share of the pattern's dots",
        "whole": "All dots as one group",
    },
    "gap": {
        "gap": "Log distance to the nearest outside dot",
        "stray_gap": "A stray's log distance to any dot",
        "gap_by_dots": "Log gap, × log dots in the pattern",
        "nearest_parted": "Dots parted from their nearest neighbour",
        "second_parted": "Dots parted from their second nearest neighbour",
        "attraction_cut": "Attraction to outside dots, falling with distance",
        "fine_contact": "Contact with outside dots under a slight blur",
        "coarse_contact": "Contact with outside dots under a heavy blur",
        "clearance": "Room between the outline and outside dots",
        "clear_by_size": "A clear outline, × log size",
        "crowding": "Outside dots at or within the outline",
    },
    "proximity": {
        "longest_link": "Log of the longest link within the group",
        "link_by_size": "Log longest link, × log size",
        "link_squared": "Squared log of the longest link",
        "sparseness": "Log mean link, × number of links",
        "uneven_links": "Variation among the links, × √size",
    },
    "compactness": {
        "scatter": "Share of the pattern's sum of squares",
        "radius": "The group's radius, up to three spacings",
        "area": "Log area, × size",
        "area_by_dots": "Log area × size, × log dots in the pattern",
        "perimeter": "Squared length of the outline, against the pattern",
        "hollowness": "Outline that the links do not account for",
    },
    "good continuation": {
        "elongation": "How elongated the group is",
        "collinear": "All dots close to one line",
        "chain": "Dots that form one straight chain",
        "smooth_triples": "Straight, even runs of three dots",
    },
    "parallelism": {
        "parallel_outside": "Long axis parallel to the links around it",
        "parallel_inside": "Long axis parallel to its own nearest links",
        "horizontal": "Long axis horizontal, not vertical, × log size",
        "upright": "Long axis horizontal or vertical, not oblique",
    },
    "CODE": {
        "code_bridges": "CODE strength on the links that the boundary cuts",
        "code_ridges": "Cut links on which CODE is above threshold 1",
    },
    "Voronoi": {
        "gabriel_cut": "Gabriel neighbours that the boundary parts",
        "close_gabriel_cut": "Parted Gabriel neighbours, weighted by closeness",
    },
}
NAMES = [name for features in CUES.values() for name in features]
