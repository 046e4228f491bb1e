from xml.etree import ElementTree

import numpy as np

from analysis.pictures.canvas import INK, MUTED, PALETTE, grouping_picture
from grouping.stimulus import as_stimulus


def paths(svg):
    return [each.attrib for each in ElementTree.fromstring(svg).findall("{*}path")]


def test_a_group_is_its_hull_unless_that_would_take_in_another_dot():
    points = np.array([[0, 0], [9, 0], [0, 9], [9, 9], [4, 5]], float)
    hull, dots = paths(grouping_picture(as_stimulus(points), [1, 1, 1, 1, 1]))
    skeleton, _ = paths(grouping_picture(as_stimulus(points), [1, 1, 1, 1, 0]))
    assert (hull["d"].endswith("Z"), skeleton["d"].endswith("Z")) == (True, False)
    assert (dots["stroke"], dots["d"].count("M")) == (INK, 5)


def test_a_dense_pattern_colours_each_dot_by_its_group():
    points, labels = (
        np.random.default_rng(0).random((600, 2)),
        np.repeat([7, 0, 3], [100, 200, 300]),
    )
    drawn = {
        each["stroke"]: each["d"].count("M")
        for each in paths(grouping_picture(as_stimulus(points), labels))
    }
    assert drawn == {PALETTE[0]: 100, MUTED: 200, PALETTE[1]: 300}
