"""The designer's three-way merge, on any two edits."""

import copy

from hypothesis import given
from hypothesis import strategies as st

BASE = {
    "title": 0,
    "repeats": {"presentations": 0, "rotate": 0},
    "stimuli": [{"name": name, "seed": 0, "count": 0} for name in "ab"],
    "conditions": [],
    "blocks": [],
    "trial_questions": [],
    "questionnaire": [{"name": name, "text": 0} for name in "pq"],
}
PLACES = [
    ("title",), ("repeats", "presentations"), ("repeats", "rotate"), ("stimuli", 0, "seed"),
    ("stimuli", 0, "count"), ("stimuli", 1, "seed"), ("questionnaire", 1, "text"),
]  # fmt: skip
EDITS = st.dictionaries(st.sampled_from(PLACES), st.integers(1, 2))
COMBINE = """async ([base, mine, theirs, yields]) =>
  (await import("/static/js/designer/combining.js")).combine(base, mine, theirs, () => yields)"""


def edited(changes):
    definition = copy.deepcopy(BASE)
    for (*path, key), value in changes.items():
        part = definition
        for step in path:
            part = part[step]
        part[key] = value
    return definition


def test_every_change_is_kept_or_asked_about(web, new_page):
    page = new_page()
    page.goto(f"{web.url}/login")

    @given(EDITS, EDITS, st.booleans(), st.booleans())
    def check(mine, theirs, yields, they_remove):
        sides = [edited(mine), edited(theirs), edited(mine | theirs if yields else theirs | mine)]
        if they_remove:  # so that the two count their questions differently
            for side in sides[1:]:
                del side["questionnaire"][0]
        result = page.evaluate(COMBINE, [BASE, *sides[:2], yields])
        assert result["definition"] == sides[2]
        assert len(result["collisions"]) == sum(theirs.get(p, v) != v for p, v in mine.items())

    check()
    changed, removed = edited({("stimuli", 1, "seed"): 5}), BASE | {"stimuli": BASE["stimuli"][:1]}
    for yields, expected in ((False, changed), (True, removed)):
        result = page.evaluate(COMBINE, [BASE, changed, removed, yields])
        assert (result["definition"], len(result["collisions"])) == (expected, 1)
