"""An annotation project as its lead sees it, and what is listed before a launch."""

import re

from tests.support.exports import assert_imports_whole, exported, rows
from tests.support.taking import fixed_study

PROJECT = fixed_study(3, annotation={"annotators_per_pattern": 2, "patterns_per_annotator": 3})
STIMULI = "/studies/small/stimuli"


def text(lab, address):
    for _ in range(2):  # the first look asks for the counting
        lab.catch_up()
        page = lab.admin.get(address).text
    return " ".join(re.sub(r"<svg.*?</svg>|<[^>]+>", " ", page, flags=re.DOTALL).split())


def listed(lab, query):
    return re.findall(r"\bs\d\b", text(lab, f"{STIMULI}?{query}"))


def annotate(lab):
    """Both agree on s0 and differ on s1. The second has not done s2."""
    lab.study(**PROJECT)
    first, second = lab.enter("first").complete(groups=[[0, 1, 2]]), lab.enter("second")
    second.put(0, groups=[[0, 1, 2]])
    second.put(1, groups=[[3, 4, 5]])
    return first, second


def test_coverage_is_the_same_on_the_overview_and_under_stimuli(each_lab):
    annotate(each_lab)
    for address in ("/studies/small", STIMULI):
        page = text(each_lab, address)
        assert "Answers given 5 of 6 Patterns complete 2 of 3" in page
        assert "Still wanted: 1 answer, of which annotators now at work have been given 1" in page
    assert listed(each_lab, "show=lacking") == ["s2"]
    assert listed(each_lab, "show=disputed") == ["s1"]
    assert listed(each_lab, "sort=disagreement") == ["s1", "s0", "s2"]
    assert listed(each_lab, "sort=coverage") == ["s2", "s0", "s1"]
    assert re.search(
        "Consensus .* p0002 1 group .* p0001 1 group|Consensus .* p0001 1 group .* p0002 1 group",
        text(each_lab, f"{STIMULI}/2"),
    )


def test_asking_twice_for_more_annotators_hands_the_pattern_out_once_more(lab):
    annotate(lab)
    assert lab.visit("participants", "third", consent=True).json["code"] == "study_full"
    for _ in range(2):
        lab.admin.post(f"{STIMULI}/2", data={"annotators": 3})
    assert [each["stimulus"] for each in lab.enter("third").trials()] == ["s1"]
    assert lab.visit("participants", "fourth", consent=True).json["code"] == "study_full"


def test_a_reference_is_exported_imported_and_goes_with_its_giver(each_lab, tmp_path):
    _, second = annotate(each_lab)
    assert (
        each_lab.researcher("vera", False, small="viewer")
        .post(f"{STIMULI}/2", data={"accept": 5})
        .status_code
        == 403
    )
    each_lab.admin.post(f"{STIMULI}/1", data={"accept": 5})  # an answer to another pattern
    each_lab.admin.post(f"{STIMULI}/2", data={"accept": 5})
    assert (listed(each_lab, "show=accepted"), listed(each_lab, "show=unsettled")) == (
        ["s1"],
        ["s0"],
    )
    folder = exported(each_lab, tmp_path / "export", "--people=all")
    accepted = rows(folder / "reference_responses.csv")
    assert {(row["stimulus"], row["participant"]) for row in accepted} == {("s1", "p0002")}
    assert "".join(row["group"] for row in accepted) == "000111000"
    assert_imports_whole(each_lab, folder)
    each_lab.exclude("p0002")
    assert "It has no reference yet" in text(each_lab, f"{STIMULI}/2")
    second.post("withdrawal", secret=second.entry["withdrawal_secret"])
    assert not (exported(each_lab, folder, "--with-excluded") / "reference_responses.csv").exists()


def test_the_list_before_launch_empties_as_each_thing_is_mended(lab):
    def hindrances(site):
        page = lab.admin.get("/studies/small", base_url=site).text
        return re.findall(r"<li><strong>(?:<a [^>]*>)?([^<]*)", page)

    lab.study(state="draft")
    assert [each.split()[-1] for each in hindrances("http://192.168.1.5")] == [
        "placeholder.",
        "code.",
        "link.",
        "HTTPS.",
        "version.",
    ]
    lab.revise(consent="Ours", recruitment={"endings": {"completed": {"code": "DONE"}}})
    assert hindrances("https://lab.example.org") == ["Nobody has previewed this version."]
    lab.enter("me", preview=lab.preview_key()).complete()
    assert hindrances("https://lab.example.org") == []


def test_many_participants_are_excluded_and_restored_at_once(lab):
    lab.study()
    lab.study("other")
    for name, slug in (("a", "small"), ("b", "small"), ("c", "small"), ("d", "other")):
        lab.enter(name, slug)
    lab.exclude("p0001", "earlier")
    lab.admin.post("/studies/small/participants", data={"chosen": [1, 2, 4], "reason": "bots"})
    assert [each["exclusion_reason"] for each in lab.roster() + lab.roster("other")] == [
        "earlier",
        "bots",
        None,
        None,
    ]
    lab.admin.post("/studies/small/participants", data={"chosen": [1, 2, 3], "restore": ""})
    assert [each["exclusion_reason"] for each in lab.roster()] == [None] * 3
