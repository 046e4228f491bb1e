import json

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from analysis.files.sources import Upload
from grouping.patterns.structured import KINDS
from tests.support.lab import SMALL_STUDY
from webapp.definition import Definition, parse_definition
from webapp.definition.files import read_definition, write_definition
from webapp.definition.patterns import study_patterns
from webapp.definition.starters import STARTERS, started_from

CLEAN = """\
title: Größe
stimuli:
  - name: few
    generator: random
    dots: [6, 8]
"""


def read(text):
    return read_definition(Upload("study.yaml", text.encode() if isinstance(text, str) else text))


@pytest.mark.parametrize("starter", STARTERS)
def test_a_definition_survives_its_file(starter):
    definition = started_from(starter, "null")
    definition = definition.model_copy(update={"consent": "# Yes\n\n- no: 1\n", "description": "~"})
    assert read(write_definition(definition)) == definition


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        f"---\n# a note\n{CLEAN}target:\n---\n".encode(),
        json.dumps(yaml.safe_load(CLEAN)).encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_study(saved):
    assert read(saved) == read(CLEAN)


def test_what_looks_like_a_number_or_a_truth_value_stays_text():
    study = read(
        CLEAN + "language: no\ngroup_every_dot: yes\n"
        "recruitment: {endings: {completed: {code: 0123}}}\n"
        "questionnaire: [{name: q, text: 1e3, kind: choice, choices: [yes, no, 1.50]}]\n"
    )
    assert (study.language, study.group_every_dot) == ("no", True)
    assert study.recruitment.endings["completed"].code == "0123"
    assert study.questionnaire[0].choices == ["yes", "no", "1.50"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("    cuont: 3\n", r"line 6: stimuli\[0\].cuont: .* use 'count'"),
        ("    min_distance: 40\n", r"line 3: stimuli\[0\]: 8 dots do not fit .* at most 2 dots"),
        ("order: shuffled\n", "line 6: order: .*'random', 'blocked'"),
        (
            "conditions:\n  - {name: a, stimuli: [fwe]}\n",
            r"line 7: conditions\[0\].stimuli: .* use 'few'",
        ),
        ("texts: {nxt: Weiter}\n", "line 6: texts.nxt: .* use 'next'"),
        (
            "recruitment: {service: prolific}\n",
            "line 6: recruitment: add the recruiter's completion code",
        ),
        (
            "recruitment: {endings: {completed: {redirect: 'javascript:x'}}}\n",
            "starts with https://",
        ),
        ('conditions: [{name: "a\\nb"}]\n', "keep this to one line"),
        ("grid: [40, 80]\n", "line 6: grid: the set 'few' reaches outside"),
        ("title: Again\n", "line 6: 'title' is given twice"),
        ("\ttarget: 3\n", "line 6: "),
        pytest.param("x: " + "[" * 20 + "]" * 20, "nested more than 16", id="deep"),
        pytest.param("x: " + "[" * 50_000, "line 6: .*nest", id="endless"),
        pytest.param(
            "a0: &a0 [1, 1]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "more than 4,000,000 values",
            id="aliases",
        ),
    ],
)
def test_an_error_names_the_place_and_the_remedy(more, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN + more)


def test_a_set_can_name_a_table_beside_the_file(lab, tmp_path):
    (tmp_path / "dots.csv").write_text("Stimulus;X;Y\n10;1,5;2\n10;3;4\n2;0;0\n2;9;9\n")
    file = tmp_path / "pilot.yaml"
    file.write_text("title: Pilot\norder: fixed\nstimuli: [{name: own, file: dots.csv}]\n")
    assert "draft\tversion 1" in lab.run("study", "apply", file).output
    lab.run("study", "open", "pilot")
    trials = lab.enter("abc", "pilot").trials()
    assert [(each["stimulus"], each["dots"][0]) for each in trials] == [
        ("10", [1.5, 2]),
        ("2", [0, 0]),
    ]
    assert "open\tversion 1" in lab.run("study", "apply", file).output
    file.write_text(lab.run("study", "show", "pilot").output + "target: 5\n")
    assert "open\tversion 2" in lab.run("study", "apply", file).output
    assert "copy\tdraft" in lab.run("study", "duplicate", "pilot", "copy").output
    with pytest.raises(ValueError, match="upload the table in the designer"):
        read("title: T\nstimuli: [{name: own, file: dots.csv}]")


def test_growing_a_set_keeps_its_earlier_patterns():
    def patterns(**changes):
        definition = parse_definition(
            SMALL_STUDY | {"stimuli": [SMALL_STUDY["stimuli"][0] | changes]}
        )
        return {each.name: each.points.tolist() for each in study_patterns(definition)}

    assert patterns().items() < patterns(dots=[4, 6, 8], count=3).items()
    assert patterns(seed=2) != patterns()


@pytest.mark.parametrize("kind", KINDS)
def test_every_structured_generator_makes_stimuli(kind):
    stimuli = [{"name": "set", "generator": kind, "dots": [300], "field": [400, 300]}]
    (pattern,) = study_patterns(parse_definition(SMALL_STUDY | {"stimuli": stimuli}))
    assert pattern.points.shape == (300, 2)
    assert np.all((pattern.points >= 0) & (pattern.points <= (400, 300)))


def test_an_edit_based_on_an_old_version_is_refused(lab):
    lab.study()
    body = {"definition": SMALL_STUDY | {"title": "Mine"}, "version": "stale"}
    reply = lab.admin.post("/studies/small/design", json=body)
    assert (reply.status_code, reply.json["saved"]["definition"]["title"]) == (409, "A small study")
    assert (
        lab.admin.put("/api/studies/small/definition", json=body["definition"]).json["version"] == 2
    )


SCHEMA = Definition.model_json_schema()
KEYS = st.sampled_from(
    sorted(
        {key for part in (SCHEMA, *SCHEMA["$defs"].values()) for key in part["properties"]}
        | {"file", "<<"}
    )
)
WORDS = st.sampled_from(
    ["random", "ring", "count", "choice", "sona", "completed", "", "\0", "http://["]
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 9)
    | st.integers()
    | st.floats()
    | st.text(max_size=4)
    | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
CHANGES = st.dictionaries(KEYS, VALUES, max_size=1)


@given(st.binary() | st.text(" \n:-[]{}&*!|>'\"#?a1,%@").map(lambda text: (CLEAN + text).encode()))
def test_any_file_gives_a_study_or_a_message(content):
    try:
        assert read(content).stimuli
    except ValueError as error:
        assert str(error).startswith("study.yaml")


def test_no_definition_causes_a_server_error(lab):
    lab.study(state="draft")

    @given(CHANGES, CHANGES)
    def check(of_study, of_set):
        definition = SMALL_STUDY | {"stimuli": [SMALL_STUDY["stimuli"][0] | of_set]} | of_study
        assert (
            lab.admin.post(
                "/studies/small/design/check", json={"definition": definition}
            ).status_code
            < 500
        )
        assert lab.admin.put("/api/studies/small/definition", json=definition).status_code < 500
        try:
            read(yaml.safe_dump(definition))
        except ValueError as error:
            assert str(error).startswith("study.yaml, line")

    check()


def test_an_encoding_that_yaml_forbids_is_named_as_the_cause():
    with pytest.raises(ValueError, match="save it as UTF-8"):
        read(CLEAN.encode("cp1252"))
