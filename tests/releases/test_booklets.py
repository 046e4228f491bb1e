"""A release kept no record of what it printed, so any of its drafts may be on paper."""

import sqlite3
from contextlib import closing

from tests.support.paper import booklet, drawn, revise


def test_a_releases_draft_keeps_its_key_when_edited_after_the_upgrade(each_lab, release):
    with closing(sqlite3.connect(release / "backup.dotlab")) as backup, backup:
        backup.execute("UPDATE studies SET state = 'draft' WHERE slug = 'demo'")
    each_lab.run("restore", release / "backup.dotlab")
    stimuli = [{"name": "random", "generator": "random", "dots": [6, 8], "count": 5}]
    each_lab.study("twin", stimuli=stimuli)
    revise(each_lab, "demo", stimuli=[stimuli[0] | {"count": 6, "seed": 9}])
    then = drawn(booklet(each_lab, "demo", version="draft-1", copy=2))
    assert len(then) == 10 and then == drawn(booklet(each_lab, "twin", copy=2))
    assert len(drawn(booklet(each_lab, "demo", copy=2))) == 12
