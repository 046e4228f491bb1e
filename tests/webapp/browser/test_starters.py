"""Each starter, taken by mouse and by touch: the export holds just what was done."""

import json
import os

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browsers import serious_findings
from tests.support.exports import assert_imports_whole, exported, rows
from tests.support.taking import PHONE, Taker
from webapp.definition.starters import starter

# Where each dot is on the screen, whatever its shape.
PLACES = """dots => {
    const matrix = document.querySelector(".stage .pattern").getScreenCTM();
    return dots.map(([x, y]) => new DOMPoint(x, y).matrixTransform(matrix)).map(at => [at.x, at.y]);
}"""


def shortened(name):
    """The starter with one or two patterns in each set."""
    settings = starter(name).to_dict() | {"practice_trials": 1}
    settings["stimuli"] = [
        each
        | {
            "count": 1,
            "dots": each["dots"][:1],
            "cross": {key: values[-1:] for key, values in each["cross"].items()},
        }
        for each in settings["stimuli"][:2]
    ]
    return settings


class Player:
    """Answers whatever is put to it, and notes what it did."""

    def __init__(self, taker, name):
        self.taker, self.page, self.name, self.done = taker, taker.page, name, []

    def touch(self, control):
        control.tap() if self.taker.device == "touch" else control.click()

    def circle(self, dots, chosen):
        """Between the chosen dots and the rest there is a vertical line."""
        places = np.array(self.page.evaluate(PLACES, dots))
        left, right = places[chosen, 0].min(), places[chosen, 0].max()
        others = np.delete(places[:, 0], chosen)
        left = (left + max(others[others < left], default=left - 16)) / 2
        right = (right + min(others[others > right], default=right + 16)) / 2
        top, bottom = places[chosen, 1].min() - 12, places[chosen, 1].max() + 12
        self.taker.draw(
            [[left, top], [right, top], [right, bottom], [left, bottom], [left, top + 6]]
        )
        return sorted(chosen)

    def groups(self, dots, is_nested):
        across = np.array(self.page.evaluate(PLACES, dots))[:, 0]
        order = np.argsort(across).tolist()
        gaps = np.diff(across[order])
        cut = 2 + int(gaps[1:-1].argmax())
        parts = [order[:cut], order[cut:], order][: 2 + is_nested]
        return [self.circle(dots, part) for part in parts]

    def trial(self, block, shown):
        next_button, answer, replies = self.taker.button("Next"), None, {}
        expect(next_button).to_be_enabled()
        if block["task"] in ("lasso", "nested"):
            answer = self.groups(shown["dots"], block["task"] == "nested")
        elif block["task"] == "count":
            self.touch(self.taker.button(str(answer := 4)))
        for number, question in enumerate(block["trial_questions"]):
            if number or block["task"] != "none":
                self.touch(next_button)
                expect(self.page.locator(".question")).to_contain_text(question["text"])
                expect(next_button).to_be_enabled()
            replies[question["name"]] = self.reply(question, shown)
        if folder := os.environ.get("DOTLAB_TEST_PICTURES"):
            self.page.screenshot(
                path=f"{folder}/{self.name}-{self.taker.device}-{block['name']}.png"
            )
        assert self.done or serious_findings(self.page) == []
        self.touch(next_button)
        return {
            "stimulus": shown["stimulus"],
            "block": block["name"],
            "answer": answer,
            "replies": replies,
        }

    def reply(self, question, shown):
        if question["kind"] == "number":
            self.page.get_by_label(question["text"]).fill("14")
            return "14"
        if not question["lines"]:
            self.touch(self.page.get_by_role("radio", name="5"))
            return "5"
        self.touch(
            self.page.get_by_role(
                "radio", name=f"A line at {int(shown['angles']['side_b'] + 0.5)}°"
            )
        )
        return "side_b"

    def block(self, block, trials):
        self.taker.press("Start the practice")
        self.trial(block, block["practice"][0])
        if block["right_answers"]:
            self.taker.sees("You answered").press("Continue")
        self.taker.press("Start this part" if block["name"] else "Start the study")
        for index in range(block["start"], block["end"]):
            self.taker.at_trial(index + 1)
            self.done.append(self.trial(block, trials[index]))


@pytest.mark.parametrize(
    "name",
    ["reliability", "ambiguity", "brief", "numerosity", "similarity", "lattice", "hierarchy"],
)
def test_the_export_holds_what_was_done_and_imports_whole(lab, web, new_page, tmp_path, name):
    lab.study(**shortened(name))
    done = []
    for touch in (False, True):
        taker = Taker(new_page(**PHONE if touch else {}), touch)
        taker.page.goto(f"{web.url}/s/small?id=touch-{touch}")
        taker.press("I agree to take part")
        expect(taker.button("Start the practice")).to_be_visible()
        person, player = lab.enter(f"touch-{touch}"), Player(taker, name)
        for block in person.entry["blocks"]:
            player.block(block, person.trials())
        taker.finished()
        done += player.done

    folder = exported(lab, tmp_path / "export")
    replies = rows(folder / "replies.csv") if (folder / "replies.csv").exists() else []
    for row, did in zip(rows(folder / "trials.csv"), done, strict=True):
        own = [
            each
            for each in replies
            if (each["participant"], each["trial"]) == (row["participant"], row["trial"])
        ]
        assert (row["stimulus"], row["block"]) == (did["stimulus"], did["block"])
        assert json.loads(row["answer"] or "null") == did["answer"]
        assert (
            row["input_device"]
            in (["mouse", "keyboard"], ["touch", "keyboard"])[row["participant"] == "p0002"]
        )
        assert row["spoilt"] in ("", "mistimed")  # as a busy machine can
        assert row["spoilt"] or {each["question"]: each["reply"] for each in own} == did["replies"]
        assert all(float(each["ms"]) > 0 for each in own)
    assert_imports_whole(lab, folder)
