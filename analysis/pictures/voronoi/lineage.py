"""The hierarchy as a diagram: larger groups higher up, each in the colour of its cue."""

import numpy as np

from analysis.pictures.canvas import INK, MARGIN, MUTED, PALETTE, SIDE, Canvas, polyline
from grouping.voronoi.cuts import Node
from grouping.voronoi.organisation import Organisation

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
MAX_NODES = 48
# A node that several cues made takes the colour of the first one here.
CUE_COLOURS = {
    "lowest-level": INK,
    "proximity": PALETTE[0],
    "orientation": PALETTE[1],
    "size": PALETTE[3],
    "token-curves": PALETTE[2],
    "terminators": PALETTE[6],
    "seams": PALETTE[5],
    "splitting": PALETTE[4],
    "tightening": MUTED,
}
HEIGHT = 300.0
KEY_COLUMNS = 4
KEY_ROW = 16.0


def lineage(found: Organisation) -> Canvas:
    nodes = found.nodes[-MAX_NODES:]
    canvas = Canvas(np.array([[0, 0], [SIDE, HEIGHT]]), "The largest groups of the hierarchy")
    cues = {node: _leading_cue(node) for node in nodes}
    used = [cue for cue in CUE_COLOURS if cue in cues.values()]
    floor = canvas.size[1] - KEY_ROW * -(-len(used) // KEY_COLUMNS) - 4
    places = dict(zip(nodes, _layout(found, nodes, floor - MARGIN / 2), strict=True))
    ties = [(node, child) for node in nodes for child in node.children if child in places]
    path = "".join(polyline(np.array([places[node], places[child]])) for node, child in ties)
    canvas.add_path(path, stroke=MUTED, stroke_width=0.8, opacity=0.55)
    for node, place in places.items():
        radius = 3.5 + 4 * np.sqrt(len(node.dots) / len(found.best))
        _disc(canvas, place, radius, CUE_COLOURS[cues[node]])
    for index, cue in enumerate(used):
        row, column = divmod(index, KEY_COLUMNS)
        x, y = MARGIN / 2 + 96 * column, floor + KEY_ROW * (row + 0.5)
        _disc(canvas, np.array([x, y]), 4.5, CUE_COLOURS[cue])
        text = canvas.drawing.text(cue, (x + 8, round(y + 4, 1)), font_size=12, font_family=FONT)
        canvas.drawing.add(text.fill(INK))
    return canvas


def _leading_cue(node: Node) -> str:
    """An overlay, such as proximity+size, counts as its second cue."""
    return min((cue.rpartition("+")[2] for cue in node.cues), key=list(CUE_COLOURS).index)


def _layout(found: Organisation, nodes: list[Node], bottom: float) -> np.ndarray:
    """Across: the middle of a node's dots, in an order that keeps groups whole. Up: log size."""
    seam_cuts = sorted((cut for cut in found.cuts if not cut.level), key=lambda cut: -cut.count)
    site_of = found.lowest.geometry.mesh.site_of
    rank = np.argsort(np.lexsort([cut.groups for cut in seam_cuts]))[site_of]
    across = np.array([rank[node.dots].mean() + 0.5 for node in nodes]) / (rank.max() + 1)
    sizes = np.log([len(node.dots) for node in nodes])
    down = (sizes.max() - sizes) / np.ptp(sizes) if np.ptp(sizes) else np.full(len(nodes), 0.5)
    top = MARGIN / 2
    return np.column_stack([top + across * (SIDE - MARGIN), top + down * (bottom - top)])


def _disc(canvas: Canvas, place: np.ndarray, radius: float, colour: str) -> None:
    centre, drawing = place.round(1).tolist(), canvas.drawing
    drawing.add(drawing.circle(centre, round(float(radius), 1), fill=colour, stroke="#ffffff"))
