"""Random sequences of everything that a participant can do, against a model of the rules.

After each step the screen must show the model's groups, and the export must hold those that were
on the screen at each Next.
"""

import json
import random

import numpy as np
import pytest
from matplotlib.path import Path

from tests.support.exports import exported, rows
from tests.support.taking import loop_around

TRIALS, STEPS_PER_TRIAL = 4, 22
STIMULI = [{"name": "r", "generator": "random", "dots": [14], "count": TRIALS, "min_distance": 9}]
SIZES = [(420, 780), (780, 420)]


class Model:
    """The manual's rules. A state is the groups, which of them are tapped, and the open one."""

    def __init__(self):
        self.groups, self.tapped, self.selected = frozenset(), frozenset(), None
        self.past, self.future = [], []

    def owner(self, dot):
        return next((group for group in self.groups if dot in group), None)

    def change(self, removed, added=None, by_tap=False):
        was_open = self.selected if by_tap and self.selected in self.tapped else None
        added = added or None
        before = (self.groups, self.tapped, was_open)
        self.groups = self.groups - removed | ({added} if added else set())
        self.tapped = self.tapped - removed | ({added} if added and by_tap else set())
        self.selected = added if by_tap else None
        self.past.append((before, (self.groups, self.tapped, self.selected)))
        self.future = []

    def circle(self, inside):
        absorbed = {group for group in self.groups if group <= inside}
        if taken := frozenset(dot for dot in inside if self.owner(dot) in (None, *absorbed)):
            self.change(absorbed, taken)
        self.selected = None

    def take(self, dot):
        owner, open_group = self.owner(dot), self.selected if self.selected in self.tapped else None
        if owner and owner != open_group:
            self.selected = None if owner == self.selected else owner
        else:
            self.change({open_group}, (open_group or frozenset()) ^ {dot}, by_tap=True)

    def remove(self):
        if self.selected:
            self.change({self.selected})

    def clear(self):
        if self.groups:
            self.change(self.groups)

    def undo(self):
        if self.past:
            self.future.append(self.past.pop())
            self.groups, self.tapped, self.selected = self.future[-1][0]

    def redo(self):
        if self.future:
            self.past.append(self.future.pop())
            self.groups, self.tapped, self.selected = self.past[-1][1]

    def reload(self):
        self.selected = self.past[-1][1][2] if self.past else None


class Player:
    def __init__(self, taker, seed):
        self.taker, self.page, self.rng = taker, taker.page, random.Random(seed)
        self.is_offline, self.turns = False, 0

    def begin_trial(self, number):
        self.model, self.number, self.cursor = Model(), number, None
        self.taker.at_trial(number)

    def path(self):
        """A loop that may run through dots, but not so near a centre that rounding would decide."""
        dots, box = self.taker.dots(), self.page.locator(".stage svg").bounding_box()
        low = np.array([box["x"], box["y"]]) + 3
        high = low + np.array([box["width"], box["height"]]) - 6
        while True:
            near = np.argsort(np.hypot(*(dots - self.rng.choice(dots)).T))[: self.rng.randint(1, 6)]
            path = np.clip(loop_around(dots[near], self.rng.uniform(12, 40)), low, high)
            shifts = np.array([[0, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]])
            inside = [Path(path).contains_points(dots + shift) for shift in shifts]
            if (np.array(inside) == inside[0]).all():
                return path.tolist(), frozenset(np.flatnonzero(inside[0]).tolist())

    def click(self, name):
        box = self.taker.button(name).bounding_box()
        self.taker.draw([(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)])

    def stroke(self):
        path, inside = self.path()
        self.taker.draw(path)
        self.model.circle(inside)

    def tap(self):
        dot = self.rng.randrange(14)
        self.taker.tap(dot)
        self.model.take(dot)

    def keys(self):
        for _ in range(self.rng.randint(1, 5)):
            self.page.keyboard.press("PageDown")
            self.cursor = 0 if self.cursor is None else (self.cursor + 1) % 14
        self.page.keyboard.press("Space")
        self.model.take(self.cursor)

    def escape(self):
        self.page.keyboard.press("Escape")
        self.model.selected = None

    def tool(self):
        name, key, effect = self.rng.choice(
            [("Undo", "Control+z", self.model.undo)] * 4
            + [("Redo", "Control+y", self.model.redo)] * 2
            + [("Remove group", "Delete", self.model.remove), ("Clear", None, self.model.clear)]
        )
        if key and self.rng.random() < 0.5:
            self.page.keyboard.press(key)
        else:
            self.click(name)
        effect()

    def turn(self):
        """Half of the time under a stroke, which must then come to nothing."""
        path = self.path()[0] if self.rng.random() < 0.5 else None
        if path:
            self.taker.draw(path[:10], release=False)
        self.turns += 1
        self.taker.resize(*SIZES[self.turns % 2])
        if path and self.taker.device == "touch":
            self.taker.touch("touchEnd")
        elif path:
            self.taker.mouse("mouseReleased", 100, 100)

    def network(self):
        """The page itself stays within reach, so that a reload can come while trials wait."""
        self.is_offline = not self.is_offline
        if self.is_offline:
            self.page.route("**/api/participant/*/*", lambda route: route.abort())
        else:
            self.page.unroute("**/api/participant/*/*")

    def reload(self):
        self.page.reload()
        self.taker.at_trial(self.number)
        self.model.reload()
        self.cursor = None

    def step(self):
        weights = {self.stroke: 6, self.tap: 6, self.keys: 2, self.escape: 1, self.tool: 5}
        weights |= {self.turn: 1, self.network: 1, self.reload: 1}
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        action()
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        seen = self.taker.groups_on_screen()
        assert seen == sorted(map(sorted, self.model.groups)), action.__name__
        return seen


@pytest.mark.parametrize(("seed", "touch"), [(1, False), (2, True), (3, False), (4, True)])
def test_the_export_holds_the_groups_that_were_on_the_screen(lab, visit, tmp_path, seed, touch):
    annotation = {} if seed > 2 else None  # whose drafts go to the server too
    lab.study(stimuli=[STIMULI[0] | {"seed": seed}], annotation=annotation)
    taker = visit(viewport={"width": 420, "height": 780}, has_touch=touch, is_mobile=touch)
    taker.press("I agree to take part")
    taker.press("Start the study")
    player, on_screen = Player(taker, seed), []
    for number in range(1, TRIALS + 1):
        player.begin_trial(number)
        on_screen.append([player.step() for _ in range(STEPS_PER_TRIAL)][-1])
        if player.rng.random() < 0.5:
            taker.page.keyboard.press("Enter")
        else:
            player.click("Next")
    if player.is_offline:
        player.network()
    taker.finished()

    folder = exported(lab, tmp_path / "export")
    trials, responses = rows(folder / "trials.csv"), rows(folder / "responses.csv")
    assert [sorted(map(sorted, json.loads(each["answer"]))) for each in trials] == on_screen
    assert any(on_screen)
    for trial, groups in zip(trials, on_screen, strict=True):
        labels = [row["group"] for row in responses if row["stimulus"] == trial["stimulus"]]
        members = [
            [dot for dot, own in enumerate(labels) if own == each] for each in {*labels} - {"0"}
        ]
        assert sorted(members) == [group for group in groups if len(group) > 1]
