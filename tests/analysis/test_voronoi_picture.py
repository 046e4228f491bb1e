from xml.etree import ElementTree

import numpy as np
import pytest

from analysis.pictures.voronoi import sheet, stages
from analysis.pictures.voronoi.story import DETAILED_DOTS, MAX_DOTS
from grouping.patterns.structured import structured

RING = structured("ring", 150, np.random.default_rng(0)).points
ODD = [[(1, 1)], [(1, 1)] * 3, [(0, 0), (1, 2)], [(i, 0) for i in range(6)], RING * 1e-200]


def check_svg(text):
    for element in ElementTree.fromstring(text).iter():
        assert not element.tag.endswith("style")
        assert "style" not in element.attrib
        assert not any("nan" in value or "inf" in value for value in element.attrib.values())


@pytest.mark.parametrize("points", [RING, *ODD])
@pytest.mark.parametrize("model", ["voronoi", "voronoi-1987"])
def test_every_stage_is_plain_svg_and_on_the_sheet(points, model):
    whole = sheet(points, model)
    check_svg(whole)
    for stage in stages(points, model):
        assert stage.title in whole
        assert len(stage.frames) >= 2
        for _, svg in stage.frames:
            check_svg(svg)


def test_probabilities_move_as_they_converge():
    relaxing = [stage for stage in stages(RING) if stage.title.endswith("labels")]
    assert len(relaxing) == 3
    assert all(len({svg for _, svg in stage.frames}) >= 3 for stage in relaxing)


def test_the_ring_is_drawn_with_its_hole_and_its_blob():
    stage = next(stage for stage in stages(RING) if stage.title == "Borders and curves")
    assert stage.frames[-1][1].count("Z") == 3


def test_large_patterns_get_fewer_frames_and_huge_ones_are_refused():
    rng = np.random.default_rng(0)
    assert max(len(stage.frames) for stage in stages(rng.random((DETAILED_DOTS + 1, 2)))) <= 3
    with pytest.raises(ValueError, match="at most 20,000 dots"):
        sheet(rng.random((MAX_DOTS + 1, 2)))
