import pytest

from analysis.files import row_sources
from analysis.files.points import DotLimit, read_points, read_stimuli
from analysis.files.sources import MIB, Limit
from analysis.files.tables import TableFile
from tests.analysis.files.test_points import CLEAN, DOTS, upload, workbook


@pytest.mark.parametrize("file", [upload(CLEAN + "\n" * 1_000), workbook(dots=DOTS)])
def test_a_file_may_reach_its_limit_but_not_pass_it(file):
    assert len(read_stimuli(file, DotLimit(3, 3))["dots"]) == 3
    with pytest.raises(ValueError, match="has more than 2 rows, which is the limit"):
        read_stimuli(file, DotLimit(2, 3))
    with pytest.raises(ValueError, match="'dots' has 3 dots, and the limit is 2"):
        read_stimuli(file, DotLimit(3, 2))


def test_long_files_and_lines_are_refused_by_name():
    with pytest.raises(ValueError, match="holds 2 MiB, and the limit is 1"):
        TableFile(upload("1" * 2 * MIB), ["x"], limit=Limit(bytes=MIB))
    with pytest.raises(ValueError, match="a line of over"):
        read_points(upload("," * row_sources.MAX_LINE_BYTES))
