"""Whatever is wrong with a definition is said in plain words."""

import copy
import re

import pytest
from pydantic import ValidationError

from tests.support.lab import SMALL_STUDY
from tests.webapp.test_definition import CLEAN, read
from webapp.definition import Definition, DefinitionError, parse_definition
from webapp.definition.explaining import WORDING

JARGON = re.compile(r"Input |should|String|pattern '|Value error|IPv6|\[key\]|[\^{}]|validation")
WRONG = [
    None, "", " ", "x", "X y\n", "\0", "\ud800", "x" * 60_000, "9" * 5_000, "http://[", "nan",
    True, -1, 0, 1.5, -1e13, 10**30, float("inf"), [], [1], [1] * 5_001, [[1]], {}, {1: 2},
    {"": 1}, {"x": 1},
]  # fmt: skip
EVERY_PART = SMALL_STUDY | {
    "stimuli": [
        *SMALL_STUDY["stimuli"],
        {"name": "own", "field": [9, 9], "patterns": {"a": [[1, 2]]}},
    ],
    "conditions": [{"name": "a", "stimuli": ["own"]}],
    "annotation": {},
    "questionnaire": [{"name": "q", "text": "?", "kind": "choice", "choices": ["a"]}],
    "recruitment": {
        "endings": {"completed": {"code": "C"}},
        "sona": {"site": "https://example.org", "experiment_id": 1, "credit_token": "t"},
    },
    "texts": {"next": "Weiter"},
    "grid": [80, 80],
}


def spoiled(part):
    """Copies of `part` with one value, at any depth, wrong."""
    yield from WRONG
    keys = part if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else ()
    for key in keys:
        for value in spoiled(part[key]):
            changed = copy.copy(part)
            changed[key] = value
            yield changed


def test_every_kind_of_error_in_every_setting_has_its_own_plain_words():
    kinds = set()
    for data in spoiled(Definition.model_validate(EVERY_PART).to_dict()):
        try:
            Definition.model_validate(data)
        except ValidationError as error:
            kinds |= {each["type"] for each in error.errors()}
            with pytest.raises(DefinitionError) as refusal:
                parse_definition(data)
            for problem in refusal.value.problems:
                assert not JARGON.search(str(problem)), problem
                assert len(str(problem)) < 300
    assert kinds == {*WORDING, "extra_forbidden"}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("language: German\n", "language: give a language tag, such as en, de or pt-BR"),
        ("questionnaire: [{name: Age, text: a}]\n", "up to 40 lower-case letters"),
        ("target: many\n", "target: give a whole number"),
        ("target: 2000000\n", "target: give 1,000,000 or less"),
        ("grid: [80]\n", "give two numbers"),
        ("mask: true\n", "there is no setting 'mask' here: use 'mask_ms'"),
        ("jingle: true\n", "there is no setting 'jingle' here: remove it"),
        ("duration: 200\n", "there is no setting 'duration' here: remove it"),
        ("tsak: count\n", "use 'task'"),
        ("Target: 5\n", "use 'target'"),
        ("exposure: 200\n", "use 'exposure_ms'"),
        ("cuont: 5\n", "remove it"),
        ("rotate: true\n", "it belongs under repeats"),
        ("    target: 5\n", "it belongs at the top"),
        ("recruitment: {endings: {completed: {cdoe: A}}}\n", "use 'code'"),
        ("recruitment: {endings: {done: {code: A}}}\n", "'done' will not do: choose 'completed'"),
        ("description: Note: this\n", "line 6: .* put a text in quotes"),
        ("\ttarget: 3\n", "line 6: indent with spaces"),
        ("grid: [80, 80\ntarget: 3\n", "a bracket is not closed"),
        ("consent: 'Hello\n", "a quotation mark is not closed"),
        ('consent: "C:\\data"\n', "single quotes"),
    ],
)
def test_a_slip_gets_the_remedy_that_fits_it(more, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN + more)
