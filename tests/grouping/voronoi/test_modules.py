"""Each module has a task that the grouper passes with it, and fails without it."""

import numpy as np
import pytest

from analysis.scores import ari
from grouping import ROLES
from grouping.patterns.structured import structured
from grouping.patterns.structured_shapes import beads, heading
from grouping.voronoi.contours import fill
from grouping.voronoi.lowest import lowest_level
from grouping.voronoi.modules import MODULES
from grouping.voronoi.organisation import organise
from grouping.voronoi.outline import Outline
from tests.grouping.voronoi.shapes import disc, grid, line, together

SEEDS = range(8)
TASKS = {}


def task(module, passing=0.9, failing=0.5):
    """A task scores a pattern from 0 to 1, and its mean over the seeds is held to these marks."""

    def register(score):
        TASKS[module] = score, passing, failing
        return score

    return register


def agreement(labels, truth):
    return ari(labels, truth).item()


def overlap(found, wanted):
    return (found & wanted).sum() / (found | wanted).sum()


def has_node(found, wanted):
    return any(np.array_equal(node.dots, np.flatnonzero(wanted)) for node in found.nodes)


def halves_found(kind, rng, without):
    pattern = structured(kind, 300, rng)
    found = organise(pattern.points, {"seams", *without})
    return has_node(found, pattern.labels == 1) and has_node(found, pattern.labels == 2)


@task("interior")
def dense_patch_beside_sparse(rng, without):
    pattern = structured("densities", 400, rng)
    lowest = lowest_level(pattern.points, without)
    return agreement(lowest.labels, pattern.labels) * (lowest.interior.mean() > 0.5)


@task("border", failing=0.8)
def rim_of_a_disc(rng, without):
    points, ring = disc(rng, 0.1)
    return overlap(lowest_level(points, without).roles == ROLES.index("border"), ring == 6)


@task("curve")
def dotted_curves(rng, without):
    pattern = structured("curves", 80, rng)
    return (lowest_level(pattern.points, without).roles == ROLES.index("curve")).mean()


@task("interior-correction", 0.95, 0.945)
def interior_of_a_shaken_disc(rng, without):
    points, ring = disc(rng, 0.2, rings=9)
    lowest = lowest_level(points, without)
    return overlap(lowest.interior[lowest.geometry.mesh.site_of], ring < 9)


@task("border-correction", 0.85, 0.8)
def border_of_a_shaken_disc(rng, without):
    points, ring = disc(rng, 0.2, rings=9)
    lowest = lowest_level(points, without)
    mesh = lowest.geometry.mesh
    return overlap(mesh.degrees_in(lowest.border)[mesh.site_of] == 2, ring == 9)


@task("curve-correction")
def bars_stay_apart(rng, without):
    pattern = structured("bars-spacing", 200, rng)
    return agreement(lowest_level(pattern.points, without).labels, pattern.parts)


@task("merging")
def shaken_lattice_stays_whole(rng, without):
    return (lowest_level(grid(rng, 0.2, 12, 12), without).labels == 1).all()


def mends_a_notch(rng, without, border_follows):
    """A dot just inside the rim is wrongly not interior, and the border may dip in to it too."""
    points, ring = disc(rng, 0.02)
    lowest = lowest_level(points)
    mesh, interior = lowest.geometry.mesh, lowest.interior.copy()
    on_rim = mesh.faces[lowest.border.repeat(2) & (mesh.apexes >= 0)]
    corners = mesh.sites[mesh.triangles[on_rim]]
    notch = on_rim[np.abs(corners - np.roll(corners, 1, axis=1)).std(axis=1).argmin()]
    interior[mesh.triangles[notch]] = False
    border = lowest.border.copy()
    border[mesh.rims[notch] >> 1] ^= border_follows
    # Filling cracks, the last resort, would hide the difference.
    off, no_rails = {"cracks", *without}, np.zeros(len(ring), bool)
    filled = fill(lowest.geometry, lowest.groups, interior, border, no_rails, off)
    return set(Outline(mesh, filled).contours()[0].outer) == set(np.flatnonzero(ring == 6))


@task("gaps")
def unconfirmed_notch(rng, without):
    return mends_a_notch(rng, {"smoothing", *without}, border_follows=False)


@task("smoothing", 0.7, 0.2)
def confirmed_notch(rng, without):
    return mends_a_notch(rng, without, border_follows=True)


@task("bars", 0.8)
def one_contour_round_a_neck(rng, without):
    ends = [grid(rng, 0.04, 6, 6, (x, 0)) for x in (0, 12)]
    points, part = together(*ends, grid(rng, 0.04, 6, 2, (6, 2)))
    contours = lowest_level(points, without).contours
    return len(contours) == 1 and set(np.flatnonzero(part == 3)) <= set(contours[0].outer)


@task("corners", failing=0.75)
def corners_of_a_square(rng, without):
    (contour,) = lowest_level(grid(rng, 0.08, 10, 10), without).contours
    return np.isin([0, 9, 90, 99], contour.outer).mean()


@task("cracks", 0.8, 0.6)
def no_holes_in_a_shaken_disc(rng, without):
    contours = lowest_level(disc(rng, 0.22, rings=9)[0], without).contours
    return len(contours) == 1 and not contours[0].holes


@task("splitting")
def arms_of_a_bend(rng, without):
    points = beads([(-12, 16), (0, 0), (12, 16)], 42, rng)
    found = organise(points, {"seams", *without})
    return has_node(found, np.arange(42) < 21) and has_node(found, np.arange(42) >= 21)


@task("proximity")
def bars_by_spacing(rng, without):
    return halves_found("bars-spacing", rng, {"token-curves", *without})


@task("orientation")
def bars_by_orientation(rng, without):
    return halves_found("bars-orientation", rng, without)


@task("size")
def bars_by_size(rng, without):
    return halves_found("bars-size", rng, without)


@task("token-curves")
def arc_of_blobs_with_a_spur(rng, without):
    arc = 50 * heading(np.linspace(1, 2.14, 7))
    spur = [(0, 50 - 9.5 * step) for step in (1, 2, 3)]
    points, part = together(*(disc(rng, 0.05, 2)[0] + centre for centre in (*arc, *spur)))
    return has_node(organise(points, {"seams", *without}), part <= 7)


@task("terminators")
def bars_whose_tips_line_up(rng, without):
    """Every bar has the same middle, so only their tips tell the first six from the rest."""
    reaches = rng.normal([24, 24, 24, 24, 24, 24, 33, 19, 30], 0.1)
    points, part = together(*(line(rng, (4 * i, -y), (4 * i, y)) for i, y in enumerate(reaches)))
    return has_node(organise(points, {"seams", *without}), part <= 6)


@task("cycle")
def pairs_of_pairs(rng, without):
    places = [(x + 7 * i, y) for x in (0, 90) for y in (0, 22) for i in (0, 1)]
    points, part = together(*(disc(rng, 0.05, 2)[0] + place for place in places))
    found = organise(points, {"seams", *without})
    return has_node(found, part <= 2) and has_node(found, part <= 4)


@task("seams")
def randomly_sampled_rings(rng, without):
    pattern = structured("random-rings", 400, rng)
    return agreement(organise(pattern.points, without).best, pattern.labels)


def mean_score(module, without):
    return np.mean([TASKS[module][0](np.random.default_rng(seed), without) for seed in SEEDS])


@pytest.mark.parametrize("module", MODULES)
def test_the_task_is_passed_with_the_module(module):
    assert mean_score(module, set()) >= TASKS[module][1]


@pytest.mark.parametrize("module", MODULES)
def test_the_task_is_failed_without_the_module(module):
    assert mean_score(module, {module}) <= TASKS[module][2]


def test_an_unknown_module_is_named():
    with pytest.raises(ValueError, match="unknown module 'gap'"):
        organise([[0, 0]], ["gap"])
