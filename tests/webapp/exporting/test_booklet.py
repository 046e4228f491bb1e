import os
import re
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing

import numpy as np
import pytest
from sqlalchemy import func, select

from tests.support.paper import booklet, drawn, named, revise, sheets, stamps
from webapp.erasure.deletion import delete_study
from webapp.exporting.booklet import _as_shown
from webapp.participation.plans import Step
from webapp.storage.models.booklets import KeptDraft, KeptPattern
from webapp.studies import lifecycle

MORE = [{"name": "random", "generator": "random", "dots": [6, 8, 90], "count": 3, "seed": 2}]
# The key of copy 7 as release 0.1.0 printed it: its patterns, and a checksum of their drawings.
RELEASED = {
    "random": ("a-6-2 a-6-1 b-7-1 a-8-1 a-8-2 a-6-1 a-8-1 b-7-1 a-8-2 a-6-2", 2590242432),
    "blocked": ("a-6-2 b-7-1 a-8-1 a-8-2 a-6-1 b-7-1 a-8-1 a-6-2 a-6-1 a-8-2", 3262466399),
    "latin_square": ("b-7-1 a-8-2 a-6-1 a-6-2 a-8-1 b-7-1 a-8-2 a-6-1 a-6-2 a-8-1", 4170654773),
    "fixed": ("a-6-1 a-8-1 a-6-2 a-8-2 b-7-1 a-6-1 a-8-1 a-6-2 a-8-2 b-7-1", 538144700),
}


def everything_printed(lab, **query):
    return [
        sheets(booklet(lab, copy=3, **query)),
        sheets(booklet(lab, copy=3, key="on", **query)),
        booklet(lab, table="answers", copy=3, **query),
        booklet(lab, table="stimuli", **query),
    ]


def test_a_key_has_its_copys_order(varied):
    plain, key = booklet(varied, copy=3), booklet(varied, copy=3, key="on")
    assert drawn(plain) == drawn(key)
    assert plain.count("<circle") == key.count("<text ") == 2 * (6 + 8 + 5)
    assert any(drawn(booklet(varied, copy=copy)) != drawn(plain) for copy in (1, 2))
    assert "random-6-1" in key and "random-6-1" not in plain
    assert "<i>" not in key and "<b>" not in key


def test_the_keys_numbers_follow_turned_dots():
    step = Step(1, 1, rotation=90, mirrored=True)
    np.testing.assert_allclose(_as_shown(np.array([[10.0, 20]]), (0, 0, 80, 80), step), [[60, 70]])


@pytest.mark.parametrize("order", RELEASED)
def test_copies_printed_by_the_release_keep_their_keys(lab, order):
    lab.study(
        order=order,
        stimuli=[
            {"name": "a", "generator": "random", "dots": [6, 8], "count": 2},
            {"name": "b", "generator": "random", "dots": [7]},
            {"name": "c", "generator": "random", "dots": [30]},
        ],
        conditions=[{"name": "x"}, {"name": "y", "stimuli": ["a", "b"]}],
        repeats={"presentations": 2, "rotate": True, "mirror": True},
        attention={"checks": 2},
    )
    revise(lab, stimuli=MORE, conditions=[])
    key = booklet(lab, version=1, copy=7, condition="y", key="on")
    pictures = "".join(drawn(key)).replace("#111111", "#111")  # as the release spelt its ink
    assert (" ".join(named(key)), zlib.crc32(pictures.encode())) == RELEASED[order]


def test_every_sheet_names_its_version_condition_and_copy(varied):
    query = {"copy": 12, "condition": "count", "per_page": 2}
    assert stamps(booklet(varied, **query)) == {"Version 1 · Condition count · Copy 12"}
    assert stamps(booklet(varied, key="on", **query)) == {
        "Key · Version 1 · Condition count · Copy 12"
    }


def test_an_earlier_version_opens_as_it_was_printed(each_lab):
    each_lab.study()
    printed = everything_printed(each_lab)
    revise(each_lab, stimuli=MORE, title="Another title", task="count")
    assert stamps(booklet(each_lab)) == {"Version 2 · Copy 1"}
    assert everything_printed(each_lab, version=1) == printed
    assert "Each version has its own key" in booklet(each_lab, key="on")


def test_a_printed_draft_outlives_edits_and_the_opening(each_lab):
    each_lab.study(state="draft")
    first = everything_printed(each_lab)
    revise(each_lab, title="Never printed")
    revise(each_lab, stimuli=MORE)
    second = everything_printed(each_lab)
    assert stamps(booklet(each_lab)) == {"Draft 2 · Copy 1"}
    revise(each_lab, order="fixed")
    each_lab.run("study", "open", "small")
    assert stamps(booklet(each_lab)) == {"Version 1 · Copy 1"}
    assert everything_printed(each_lab, version="draft-1") == first
    assert everything_printed(each_lab, version="draft-2") == second != first


def test_kept_drafts_are_backed_up_and_go_with_their_study(each_lab, tmp_path):
    each_lab.study(state="draft")
    booklet(each_lab)
    # In a process of its own, which has not loaded the pages.
    url, backup = each_lab.settings.database_url, tmp_path / "backup"
    where = {"DOTLAB_DATABASE_URL": url} if url else {"DOTLAB_DATA": str(each_lab.settings.data)}
    command = [sys.executable, "-m", "webapp", "backup", backup]
    subprocess.run(command, env=os.environ | where, check=True)
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT count(*) FROM kept_patterns").fetchone() == (4,)
    with each_lab.session() as session:
        delete_study(lifecycle.find_study("small"))
        for table in (KeptDraft, KeptPattern):
            assert session.scalar(select(func.count()).select_from(table)) == 0


def test_a_booklet_is_never_quietly_another_one(lab):
    lab.study(conditions=[{"name": "old"}])
    revise(lab, conditions=[{"name": "new"}])
    for address in ("?version=3", "?version=draft-1", "/answers.csv?condition=old"):
        assert lab.admin.get(f"/studies/small/booklet{address}").status_code == 400
    reply = lab.admin.get("/studies/small/booklet?version=1&condition=new")
    assert (reply.status_code, sheets(reply.text)) == (400, [])
    assert '<option value="old">' in reply.text


def test_the_parts_of_a_long_booklet_stay_with_their_version(lab):
    lab.study(stimuli=[{"name": "many", "generator": "random", "dots": [3], "count": 201}])
    following = re.search(r'href="([^"]+)">Next', booklet(lab))[1].replace("&amp;", "&")
    revise(lab, stimuli=MORE)
    last = lab.admin.get(following).text
    assert (len(sheets(last)), stamps(last)) == (1, {"Version 1 · Copy 1"})


def test_a_table_that_no_spreadsheet_holds_is_refused(lab):
    dots = [[x, y] for x in range(100) for y in range(50)]
    patterns = {f"p{number}": dots for number in range(11)}
    lab.study(stimuli=[{"name": "dense", "patterns": patterns}], repeats={"presentations": 20})
    reply = lab.admin.get("/studies/small/booklet/answers.csv")
    assert (reply.status_code, reply.json["code"]) == (422, "too_many_rows")


@pytest.mark.parametrize(
    ("condition", "instruction", "on_each_sheet"),
    [
        ("-lasso", "With a pen", "<circle"),
        ("count", "In the box", 'class="blank"'),
        ("roles", "number beside the dot", "<strong>4</strong> Isolated"),
    ],
)
def test_each_task_can_be_done_on_paper(varied, condition, instruction, on_each_sheet):
    cover, *others = sheets(booklet(varied, condition=condition))
    assert instruction in " ".join(cover.split())
    assert not re.search("let go|the cross|a moment|tap ", cover)
    assert others and all(on_each_sheet in sheet for sheet in others)


def test_a_booklet_is_translated_through_the_studys_texts(lab):
    texts = {
        "paper_instructions_roles": "**Schreiben** Sie <b>",
        "paper_prompt_roles": "Eine Zahl je Punkt:",
        "paper_version": "Fassung {number} {x}",
        "paper_copy": "Heft",
        "role_curve": "Kurve",
    }
    lab.study(task="roles", language="de", texts=texts, instructions="Tippen Sie")
    page = booklet(lab, copy=4)
    cover, first, *_ = sheets(page)
    assert "<strong>Schreiben</strong> Sie &lt;b&gt;" in cover and "Tippen" not in cover
    assert "Eine Zahl je Punkt:" in first and "Kurve" in first
    assert stamps(page) == {"Fassung 1 {x} · Heft 4"}


@pytest.mark.parametrize(
    "settings",
    [
        {"instructions": "OURS"},
        {"texts": {"instructions_lasso": "OURS"}},
        {
            "conditions": [{"name": "a", "instructions": "OURS"}],
            "texts": {"paper_instructions_lasso": "For all"},
        },
    ],
)
def test_the_researchers_instructions_are_not_lost_on_paper(lab, settings):
    lab.study(**settings)
    page = booklet(lab)
    assert "OURS" in sheets(page)[0] and "that you wrote for the screen" in page
