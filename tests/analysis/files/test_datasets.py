import json
import re
import shutil

import numpy as np
import pytest

from analysis.files.datasets import Reading, read_dataset, read_export
from analysis.files.strays import Strays
from analysis.files.tables import Upload
from grouping import Options

STIMULI = "stimulus,dot,x,y\nb,0,0,0\nb,1,1,0\nb,2,5,5\nb,3,6,5\na,0,1,1\na,1,2,2\n"
HEADER = "participant,stimulus,dot,group\n"


def read(*responses, stimuli=STIMULI, **reading):
    tables = [Upload("r.csv", text.encode()) for text in responses]
    return read_dataset(Upload("s.csv", stimuli.encode()), tables, reading=Reading(**reading))


def judgment(labels, who="p", first=0):
    return "".join(f"{who},b,{dot},{label}\n" for dot, label in enumerate(labels, first))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([7, 7, 3, 3], [1, 1, 2, 2]),
        (["left", "alone", "0", "left"], [1, 0, 0, 1]),
        ([0, "0.0", 2, "2.0"], [0, 0, 1, 1]),
        (["1.1", "1.10", "1.1", "1.10"], [1, 2, 1, 2]),
    ],
)
def test_any_labels_become_canonical(given, expected):
    assert read(HEADER + judgment(given)).patterns[1].groupings.values.tolist() == [expected]


def test_people_patterns_and_answers_are_sorted_whatever_the_order_of_rows():
    rows = [
        f"{who},a,{again},{dot},{again - 1}\n"
        for who in ("NA", "007")
        for again in (2, 1)
        for dot in (1, 0)
    ]
    dataset = read("participant,stimulus,presentation,dot,group\n" + "".join(rows))
    first, second = dataset.patterns
    assert (dataset.people, first.name, second.groupings.values.shape) == (
        ["007", "NA"],
        "a",
        (0, 4),
    )
    assert first.groupings.person.tolist() == [0, 0, 1, 1]
    assert first.groupings.presentation.tolist() == [1, 2, 1, 2]
    assert first.groupings.values.tolist() == [[0, 0], [1, 1]] * 2


def test_dots_may_count_from_one_in_both_files():
    stimuli = "stimulus,dot,x,y\nb,1,0,0\nb,2,1,0\nb,3,5,5\n"
    dataset = read(HEADER + judgment([0, 4, 4], first=1), stimuli=stimuli)
    assert dataset.patterns[0].groupings.values.tolist() == [[0, 1, 1]]


def with_conditions(*answers):
    """Each answer is a person, a presentation, and the condition cells of its two dots."""
    rows = [
        f"{who},a,{again},{dot},1,{cell}\n"
        for who, again, *cells in answers
        for dot, cell in enumerate(cells)
    ]
    text, notices = "participant,stimulus,presentation,dot,group,condition\n" + "".join(rows), []
    return read(text, notify=notices.append).conditions, notices


def test_a_blank_condition_cell_takes_the_persons_condition():
    assert with_conditions(("q", 1, "", "slow"), ("p", 1, "fast", " ")) == (["fast", "slow"], [])
    assert with_conditions(("q", 1, "", ""), ("p", 1, "fast", "fast")) == (
        ["fast", ""],
        ["r.csv gives no condition for 'q'."],
    )


@pytest.mark.parametrize(
    "slip", [[("p", 1, "fast", "fsat")], [("p", 1, "fast", ""), ("p", 2, "fsat", "")]]
)
def test_a_condition_cell_that_differs_is_refused(slip):
    with pytest.raises(ValueError, match="'p' has the condition 'fsat' here, but 'fast' in row 4"):
        with_conditions(("q", 1, "slow", "slow"), *slip)


def test_a_condition_that_varies_within_everyone_is_left_out_with_a_word():
    answers = [(who, again, name, name) for who in "pq" for again, name in enumerate("ab", 1)]
    assert with_conditions(*answers) == (
        [],
        ["r.csv: the column 'condition' is not used, as it varies within people."],
    )


def test_counts_and_roles_are_told_by_their_columns():
    counts = "Participant;Stimulus;Figure;Count;Condition\np;b;1;2;brief\np;a;2;0;brief\n"
    roles = "participant,stimulus,dot,role\nq,a,1,Border\nq,a,0,curve\n"
    notices = []
    dataset = read(counts, roles, HEADER + judgment([1, 1, 2, 2], "r"), notify=notices.append)
    a, b = dataset.patterns
    assert (dataset.people, dataset.conditions, notices) == (list("pqr"), ["brief", "", ""], [])
    assert (a.answers["count"].values.tolist(), b.answers["count"].values.tolist()) == ([0], [2])
    assert (a.answers["roles"].values.tolist(), b.groupings.person.tolist()) == ([[2, 1]], [2])
    with pytest.raises(ValueError, match="both hold counts"):
        read(counts, counts)
    with pytest.raises(ValueError, match="row 3: count is empty"):
        read(counts.replace(";0;", ";;"))
    with pytest.raises(ValueError, match=r"has no row for dot 1$"):
        read(roles.replace("q,a,1,Border\n", ""), strays=Strays(missing_rows=True))


def test_names_that_may_be_slips_are_mentioned():
    _, notices = with_conditions(("Bo", 1, "fast", ""), ("bo.", 1, "Fast", ""))
    assert [each.partition(" are kept apart")[0] for each in notices] == [
        "r.csv: the participants 'Bo' and 'bo.'",
        "r.csv: the conditions 'fast' and 'Fast'",
    ]


def test_a_missing_column_is_named_for_the_task_that_was_meant():
    with pytest.raises(ValueError, match="no column is named 'participant' in 'stimulus, count'"):
        read("stimulus,count\na,1\n")


def test_comments_and_unused_columns_of_responses():
    rows = judgment([1, 1, 2, 2], who="#12").replace("\n", ",yes\n## Groups: 2\n# a, b, c, d, e\n")
    notices = []
    dataset = read("participant,stimulus,dot,group,practice\n" + rows, notify=notices.append)
    assert (dataset.people, dataset.patterns[1].groupings.values.tolist()) == (
        ["#12"],
        [[1, 1, 2, 2]],
    )
    assert notices == ["r.csv: the column 'practice' is not used."]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", " has a header but no responses"),
        (judgment([1, 1, 2]), ", row 2: participant 'p', stimulus 'b' has no row for dot 3"),
        (judgment([1, 1, 2, 2]) * 2, ", row 6: participant 'p', stimulus 'b' has dot 0 already"),
        (
            judgment([1, 1, 2, 2], first=1),
            ", row 5: stimulus 'b' has no dot 4: its dots are 0 to 3",
        ),
        ("p,c,0,1\n", ", row 2: stimulus 'c' is not among the stimuli"),
        (judgment(["", "", "NA", "NA"]), ", row 2: no dot of this answer has a group"),
        (judgment([1, 1, 2, 2], who="p" * 201), ", row 2: participant 'ppp"),
    ],
)
def test_responses_that_do_not_fit_name_the_row_and_the_cause(rows, cause):
    with pytest.raises(ValueError, match=re.escape(f"r.csv{cause}")):
        read(HEADER + rows)


@pytest.fixture
def export(tmp_path):
    folder = tmp_path / "export"
    folder.mkdir()
    tables = {
        "stimuli": STIMULI,
        "responses": HEADER + judgment([1, 1, 0, 0], "p2"),
        "counts": "participant,stimulus,count\np3,a,2\n",
        "roles": "participant,stimulus,dot,role\np1,a,0,Curve\np1,a,1,isolated\n",
        "participants": "participant,kind,condition\np1,real,y\np2,simulated,z\np3,real,\n",
    }
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text)
    resources = [{"name": name, "path": f"{name}.csv"} for name in tables]
    descriptor = {"title": "Dots", "resources": resources, "dotlab": {"grid": [80, 60]}}
    (folder / "datapackage.json").write_text(json.dumps(descriptor))
    return folder


@pytest.mark.parametrize("zipped", [False, True])
def test_an_export_brings_its_settings_and_every_task(export, zipped):
    source = shutil.make_archive(export, "zip", export.parent, "export") if zipped else export
    dataset = read_export(source)
    assert (dataset.title, dataset.options, dataset.simulated) == ("Dots", Options((80, 60)), 1)
    assert (dataset.people, dataset.conditions) == (["p1", "p2", "p3"], ["y", "z", ""])
    a, b = dataset.patterns
    assert (a.answers["count"].values.tolist(), a.answers["count"].person.tolist()) == ([2], [2])
    assert (a.answers["roles"].values.tolist(), b.groupings.person.tolist()) == ([[2, 3]], [1])


def test_a_folder_may_hold_counts_alone_and_its_tables_must_agree(export):
    for name in ("datapackage.json", "responses.csv", "roles.csv"):
        (export / name).unlink()
    assert read_export(export).people == ["p3"]
    (export / "counts.csv").write_text("participant,stimulus,count,condition\np3,a,2,x\np1,a,2,\n")
    assert read_export(export).conditions == ["y", "x"]
    (export / "counts.csv").write_text("participant,stimulus,count,condition\np1,a,2,x\n")
    with pytest.raises(ValueError, match="'p1' has the condition 'y' here, but 'x' in another"):
        read_export(export)


def test_an_export_is_refused_if_a_table_is_missing_or_lies_outside_it(export):
    (export / "counts.csv").rename(export.parent / "counts.csv")
    with pytest.raises(ValueError, match="is incomplete"):
        read_export(export)
    descriptor = export / "datapackage.json"
    descriptor.write_text(descriptor.read_text().replace('"counts.csv', '"../counts.csv'))
    with pytest.raises(ValueError, match="is incomplete"):
        read_export(export)
    with pytest.raises(ValueError, match="is not an export"):
        read_export(export.parent)


def test_the_reference_data_are_read(reference_data):
    people = read_export(reference_data / "people")
    assert (len(people.people), len(people.patterns)) == (43, 28)
    assert np.sum([len(each.groupings) for each in people.patterns]) == 2408
    assert len(read_export(reference_data / "classic").patterns) == 11
