"""A design that is too large is refused at once, and a large one leaves the server to others."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.support.lab import SMALL_STUDY
from webapp.definition import DefinitionError, generating, parse_definition
from webapp.definition.patterns import study_patterns

# Sends each file in a process that cannot grow by more than this, and reports processor time.
MEMORY_CAP = 500 * 2**20
CAPPED = f"""
import json, resource, sys, time
from pathlib import Path
from tests.support.lab import Lab
from webapp.settings import Settings

folder = Path(sys.argv[1])
lab = Lab(Settings(folder / "data"))
lab.study()
lab.admin.get("/new")
size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + {MEMORY_CAP},) * 2)

def send(name, method, address, body):
    started = time.process_time()
    reply = lab.admin.open(address, method=method, data=body)
    print(json.dumps([name, address, reply.status_code, time.process_time() - started, reply.text]))

for file in folder.glob("*.yaml"):
    send(file.name, "POST", "/new", dict(slug="big", file=(file.open("rb"), "s.yaml")))
for file in folder.glob("*.json"):
    send(file.name, "PUT", "/api/studies/small/definition", file.read_bytes())
    body = b'{{"slug": "big", "definition": %s}}' % file.read_bytes()
    for address in ("/api/studies", "/studies/small/design", "/studies/small/design/check"):
        send(file.name, "POST", address, body)
"""


def aliased(dot, times):
    more = "".join(f"      p{number}: *dots\n" for number in range(times))
    dots = ",".join([dot] * 5_000)
    return f"title: T\nstimuli:\n  - name: s\n    patterns:\n      p: &dots [{dots}]\n{more}"


def with_patterns(patterns):
    return json.dumps({"title": "T", "stimuli": [{"name": "s", "patterns": patterns}]})


def repeated(value, times):
    return "[" + ",".join([value] * times) + "]"


def oversized():
    """Each file's name and text, with words of its refusal."""
    yield "issue.yaml", aliased("[a,b]", 260), "1,000,000 dots"
    yield "numbers.yaml", aliased("[1,2]", 260), "1,000,000 dots"
    yield "errors.yaml", aliased("[a,b]", 199), "give a number"
    question = "&q {" + ",".join(f"k{number}: 1" for number in range(1_000)) + "}"
    yield "keys.yaml", f"questionnaire: [{question}{', *q' * 3_000}]", "100,000 values"
    yield "text.yaml", f"title: &t {'x' * 10**6}\nx: {repeated('*t', 50_000)}", "aliases"
    yield "flat.yaml", "x: " + repeated("1", 20_000_000), "at most"
    yield "block.yaml", "x:\n" + "- 1\n" * 2_000_000, "100,000 values"
    yield "lists.json", '{"x": ' + repeated("[]", 20_000_000) + "}", "at most"
    yield "groups.json", '{"conditions": ' + repeated("{}", 2_000_000) + "}", "100,000 values"
    yield "keys.json", json.dumps(dict.fromkeys(range(2_000_000))), "100,000 values"
    yield "texts.json", '{"conditions": ' + repeated('"ab"', 2_000_000) + "}", "100,000 values"
    yield "errors.json", with_patterns({n: [["a", "b"]] * 50 for n in range(10_000)}), "a number"
    hidden = with_patterns('{"p": ' + repeated("@]", 5_000_000) + "}").replace("@", r"\u005b")
    yield "hidden.json", hidden, ""


def test_what_is_too_large_is_refused_quickly_and_in_little_memory(tmp_path):
    expected = {}
    for name, text, expected[name] in oversized():
        (tmp_path / name).write_text(text)
    output = subprocess.check_output([sys.executable, "-c", CAPPED, tmp_path], text=True)
    replies = [json.loads(line) for line in output.splitlines()]
    assert {name for name, *_ in replies} == set(expected)
    for name, address, status, seconds, text in replies:
        print(name, address, round(seconds, 2))
        assert (status, expected[name] in text, len(text) < 20_000) == (422, True, True), name
        assert seconds < 3, (name, address)  # under one, on a machine that is not busy


def test_a_study_at_the_limits_passes_the_quick_checks(lab):
    dots = [[number % 70, number // 70] for number in range(50)]
    stimuli = [{"name": "s", "patterns": dict.fromkeys(map(str, range(20_000)), dots)}]
    definition = SMALL_STUDY | {"stimuli": stimuli, "annotation": {}}
    reply = lab.admin.post("/api/studies", json={"slug": "large", "definition": definition})
    assert reply.status_code == 201


def slow_sets(count, **changes):
    slow = {"generator": "random", "dots": [1_000], "min_distance": 0, "clustering": -1} | changes
    return SMALL_STUDY | {"stimuli": [{"name": f"s{number}", **slow} for number in range(count)]}


def test_a_slow_design_is_generated_in_another_process_with_the_same_dots(monkeypatch):
    definition = parse_definition(slow_sets(12))
    monkeypatch.setattr(generating, "SECONDS_IN_THIS_PROCESS", float("inf"))
    started = time.process_time()
    here = study_patterns(definition)
    halfway = time.process_time()
    monkeypatch.setattr(generating, "SECONDS_IN_THIS_PROCESS", 0.01)
    elsewhere = study_patterns(definition)
    assert time.process_time() - halfway < (halfway - started) / 2
    assert [each.name for each in here] == [each.name for each in elsewhere]
    assert all(np.array_equal(a.points, b.points) for a, b in zip(here, elsewhere, strict=True))


def test_a_problem_in_the_other_process_keeps_its_place(monkeypatch):
    monkeypatch.setattr(generating, "SECONDS_IN_THIS_PROCESS", -1)
    stimuli = [*SMALL_STUDY["stimuli"], {"name": "few", "generator": "ring", "dots": [5]}]
    with pytest.raises(DefinitionError, match=r"stimuli\[1\]: 5 dots are too few"):
        study_patterns(parse_definition(SMALL_STUDY | {"stimuli": stimuli}))


def test_checking_a_large_design_draws_only_some_of_it(lab):
    lab.study()
    body = {"definition": slow_sets(100, dots=[5_000])}
    reply = lab.admin.post("/studies/small/design/check", json=body).json
    assert reply["patterns"] == [1] * 100
    assert 1 <= sum(map(len, reply["previews"])) <= 6
