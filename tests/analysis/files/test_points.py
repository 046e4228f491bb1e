import io
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

from analysis.files.points import read_points, read_stimuli
from analysis.files.tables import Upload

DOTS = [[1.5, 2.25], [1030.125, 4.0], [-5.0, 6.5]]
CLEAN = "x,y\n1.5,2.25\n1030.125,4\n-5,6.5\n"
SAME_AS_CLEAN = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'x,y\n"1,5","2,25"\n"1030,125",4\n-5,"6,5"\n',
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces after commas": 'x, "y"\n1.5, "2.25"\n1030.125 , 4\n-5, 6.5\n',
    "case, order and units": "Y (px),note,X [px]\n2.25,a,1.5\n4,,1030.125\n6.5,c,−5\n",
    "title rows": "x and y of the dots, 2024\n\n" + CLEAN,
    "empty rows": "\nx,y\n1.5,2.25\n\n  \n1030.125,4\n,\n-5,6.5\n,\n\n",
    "trailing separators": "x,y\n1.5,2.25,\n1030.125,4,\n-5,6.5,\n",
    "short rows": "x,y,note\n1.5,2.25\n1030.125,4,far\n-5,6.5\n",
    "joined files": "x,y\n1.5,2.25\nx,y\n1030.125,4\n-5,6.5\n",
    "R write.csv": '"","x","y"\n"1",1.5,2.25\n"2",1030.125,4\n"3",-5,6.5\n',
    "R write.table": '"x" "y"\n"1" 1.5 2.25\n"2" 1030.125 4\n"3" -5 6.5\n',
    "NumPy savetxt": "# x y\n1.5e+00 2.25e+00\n1.030125e+03 4.0e+00\n-5.0e+00 6.5e+00\n",
    "no header": CLEAN[4:],
    "other names": "left,top\n" + CLEAN[4:],
    "aligned columns": "# run 3\n   1.5   2.25\n1030.125\t 4 \n# late\n  -5     6.5\n",
    "bare decimal commas": "1,5 2,25\n1030,125 4\n-5 6,5\n",
    "comments above": '## Groups: 2\n#made by "me", 2024\n% 3\n' + CLEAN,
    "comments above bare dots": '## Groups: 2\n# "a"b 7\n% 3\n// 4\n# x axis\n'
    + CLEAN[4:].replace(",", " "),
    "inner comments": "x,y\n## Groups: 2\n1.5,2.25\n# a,b,c\n#9,9\n1030.125,4\n-5,6.5\n#\n",
    "comments and names": "stimulus,x,y\n#1,1.5,2.25\n# a, b, c\n#1,1030.125,4\n## 2\n#1,-5,6.5",
    "a comment that names the columns": "# columns: id, x, y\n" + CLEAN,
    "a header in a comment": "## Groups: 2\n# " + CLEAN,
    "labels in runs": "label,x,y\na,1.5,2.25\na,1030.125,4\nb,-5,6.5\n",
    "bare with labels": "1.5 2.25 1\n1030.125 4 1\n-5 6.5 2\n",
}
REFUSED = {
    "": "is empty",
    "x,y\n": "no dots",
    "x\n1\n": "row 1: no column is named 'y'",
    "x,z\n1,2\n": "row 1: no column is named 'y'",
    "x,y,X\n1,2,3\n": "row 1: two columns are named 'x'",
    "x,y\n1,2\n\n3,\n": "row 4: y is empty",
    "x,y\n1,2\nNaN,3\n": "row 3: x 'NaN' is not a plain number",
    "x,y\n1e999,2\n": "row 2: x '1e999' is not",
    "x,y\n1_0,2\n": "row 2: x '1_0' is not",
    "x,y\n1,5,2,5\n3,4\n": "row 2: it has 4 cells, and the header has 2",
    "x,y\n5,2,1\n9,4,1\n": "row 2: it has 3 cells",
    'x,y,note\n1,2,"open\n3,4,b\n': "row 2: a quotation mark",
    'x,y\n"1,234",20\n': "row 2: x '1,234' may have a decimal or a thousands mark",
    "x;y\n1.234;20\n": "row 2: x '1.234' may have a decimal or a thousands mark",
    "x;y\n1,5;2,5\n1.234;3,5\n": "row 3: x '1.234' has another decimal mark",
    "NA 2\n3 4\n": "row 1: 'NA, 2' is neither a title nor numbers",
    "1 2\n#N/A #N/A\n": "row 2: x '#N/A'",
    "0 10 20\n1 30 40\n2 50 60\n": "unclear which columns are x and y",
    "id,left,top\n7,10,20\n9,30,40\n": "unclear which columns are x and y",
    "1 10 20\n1 30 40\n2 50 60\n2 70 80\n": "unclear which columns are x and y",
    "dataset,x,y\na,1,2\nb,3,4\n": "row 3: a second dataset, 'b'",
    "stimulus,x,y\na,1,2\nb,3,4\n": "row 3: a second stimulus, 'b'",
}


def upload(text, encoding="utf-8"):
    return Upload("dots.csv", text.encode(encoding))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return Upload("dots.xlsx", saved.getvalue())


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_each_form_gives_the_same_dots(form):
    assert read_points(upload(SAME_AS_CLEAN[form])).tolist() == DOTS


@pytest.mark.parametrize("text", REFUSED)
def test_a_doubtful_file_is_refused_with_its_row_and_cause(text):
    with pytest.raises(ValueError, match=f"^dots.csv.*{re.escape(REFUSED[text])}"):
        read_points(upload(text))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *[(each, ["é", "И", "Åsa", "田中", "👩‍🔧"]) for each in ("utf-8", "utf-8-sig", "utf-16")],
        ("utf-16-le", ["José"]),
        ("cp1252", ["José", "Müller", "Zoë", "Søren", "Åsa", "Peña", "João", "Hélène", "größe"]),
        ("cp1251", ["Иван", "Мария Петрова"]),
        ("cp932", ["ランダムな点のパターン"]),
        ("gb18030", ["随机点图案的第一个例子"]),
        ("cp949", ["무작위 점 패턴입니다"]),
    ],
)
def test_names_survive_their_encoding(encoding, names):
    for name in names:
        text = f"stimulus,dot,x,y\r\n{name},0,1,2\r\n{name},1,3,4\r\n"
        assert list(read_stimuli(upload(text, encoding))) == [name]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Łukasz"),
        ("cp1250", "Małgorzata"),
        ("cp1254", "Ayşe"),
        ("cp1253", "Νίκος"),
        ("mac_roman", "José"),
        ("mac_roman", "Müller"),
    ],
)
def test_another_code_page_changes_no_number_and_is_mentioned(encoding, name):
    notices, table = [], f"stimulus,dot,x,y\r\n{name},0,1,2\r\n{name},1,3,4\r\n"
    (points,) = read_stimuli(upload(table, encoding), notify=notices.append).values()
    assert points.tolist() == [[1, 2], [3, 4]]
    assert "save the file as CSV UTF-8" in notices[0]


def test_a_guessed_code_page_is_told_with_a_name_to_check():
    notices = []
    read_stimuli(upload("stimulus,x,y\nJosé,1,2\n"), notify=notices.append)
    read_stimuli(upload("Größe\nstimulus,x,y\nJo,1,2\n", "cp1252"), notify=notices.append)
    assert notices == []
    read_stimuli(upload("stimulus,x,y\nJosé,1,2\n", "cp1252"), notify=notices.append)
    assert "read as cp1252, which gives the stimulus 'José'" in notices[0]


def test_markup_in_a_cell_does_not_choose_the_encoding():
    for name in ("<meta charset=cp1251>é", "<meta charset=utf-16>", "<?xml encoding='cp932'?>é"):
        assert list(read_stimuli(upload(f"stimulus,x,y\n{name},1,2\n"))) == [name]


def test_names_stay_text():
    names = ["007", "7", "NA", "1e3", "1000", "TRUE"]
    text = "stimulus,x,y\n" + "".join(f"{name},1,2\n" for name in names)
    assert list(read_stimuli(upload(text))) == names


def test_a_workbook_gives_the_sheet_that_has_the_table():
    file = workbook(
        notes=[["Made in 2024"]],
        dots=[["Dots"], [], [None, "X", "Y"], *([None, *dot] for dot in DOTS)],
    )
    assert read_points(file).tolist() == DOTS
    assert read_points(workbook(only=DOTS)).tolist() == DOTS
    with pytest.raises(ValueError, match="sheets 'a' and 'b' both"):
        read_points(workbook(a=DOTS, b=DOTS))
    with pytest.raises(ValueError, match="sheet b, row 3: y '#DIV/0!'"):
        read_points(workbook(a=[], b=[["x", "y"], [1, 2], [3, "#DIV/0!"]]))


@pytest.mark.parametrize("first", [0, 1])
def test_stimuli_are_ordered_by_dot(first):
    text = f"stimulus,dot,x,y\nb,{first + 1},3,4\na,{first},5,6\nb,{first},1,2\n"
    found = read_stimuli(upload(text))
    assert {name: dots.tolist() for name, dots in found.items()} == {
        "b": [[1, 2], [3, 4]],
        "a": [[5, 6]],
    }


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,0,1,1\na,0,2,2", "row 3: stimulus 'a' has dot 0 twice"),
        ("a,0,1,1\na,2,2,2", "row 3: stimulus 'a' has no dot 1"),
        ("a,0,1,1\nb,1,2,2", "row 3: stimulus 'b' has no dot 0"),
        ("a,0.5,1,1", "row 2: dot '0.5' is not a whole number"),
        (",0,1,1", "row 2: stimulus is empty"),
    ],
)
def test_stimuli_need_each_dot_once(rows, cause):
    with pytest.raises(ValueError, match=cause):
        read_stimuli(upload(f"stimulus,dot,x,y\n{rows}\n"))


def test_a_points_file_is_one_stimulus_named_after_it(tmp_path):
    (tmp_path / "ring.v2.txt").write_text(CLEAN)
    np.testing.assert_array_equal(read_stimuli(tmp_path / "ring.v2.txt")["ring.v2"], DOTS)
    with pytest.raises(ValueError, match="No such file"):
        read_stimuli(tmp_path / "absent.csv")


def test_a_small_file_loads_no_heavy_library():
    script = (
        "import sys; from analysis.files.points import read_points;"
        "from analysis.files.tables import Upload; read_points(Upload('a', b'1 2'));"
        "print(sorted({'pandas', 'pyarrow', 'openpyxl', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
