"""Taking a study in a real browser, as a participant does."""

import re

import numpy as np
from playwright.sync_api import expect

# Three well-separated clumps (dots 0-2, 3-5 and 6-7) and a stray (8).
DOTS = [[12, 14], [19, 12], [15, 21], [58, 16], [66, 20], [59, 25], [30, 60], [38, 63], [68, 66]]
CLUMPS = ([0, 1, 2], [3, 4, 5], [6, 7])
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
# For each dot, the topmost group at its centre and at points just outside its rim, or -1.
GROUPS_AT_DOTS = """() => {
    const groups = [...document.querySelectorAll(".stage .group")];
    const groupAt = (x, y) => groups.indexOf(
        document.elementsFromPoint(x, y).map(each => each.closest(".group")).find(Boolean));
    return [...document.querySelectorAll(".stage .dots circle")].map(dot => {
        const { x, y, width } = dot.getBoundingClientRect();
        return [0, ...Array(8).fill(0.6 * width)].map((reach, turn) => groupAt(
            x + width / 2 + reach * Math.cos(turn * Math.PI / 4),
            y + width / 2 + reach * Math.sin(turn * Math.PI / 4)));
    });
}"""


def fixed_study(count=1, **settings):
    patterns = {f"s{number}": [[x + number / 8, y] for x, y in DOTS] for number in range(count)}
    stimuli = [{"name": "own", "field": [80, 80], "patterns": patterns}]
    return {"stimuli": stimuli, "order": "fixed", **settings}


def loop_around(centres, margin=14, laps=1):
    turn = np.linspace(0, 2 * np.pi * laps, 14 * laps, endpoint=False)
    outward = np.column_stack([np.cos(turn), np.sin(turn)])
    return (centres[(centres @ outward.T).argmax(axis=0)] + margin * outward).tolist()


class Taker:
    def __init__(self, page, touch=False):
        self.page = page
        self.devtools = page.context.new_cdp_session(page)
        self.device = "touch" if touch else "mouse"

    def begin(self, link):
        self.page.goto(link)
        self.press("I agree to take part")
        self.press("Start the study")
        return self.at_trial(1)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def sees(self, words):
        expect(self.page.locator("main")).to_contain_text(words)
        return self

    def withdraw(self):
        self.press("Withdraw and delete my data")
        self.press("Delete my data")

    def resize(self, width, height):
        """Returns once the page has heard of it."""
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.wait_for_function("width => innerWidth === width", arg=width)
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def groups_on_screen(self):
        """As the eye has them. It fails if an outline leaves a dot partly in and partly out."""
        groups = {}
        for dot, around in enumerate(self.page.evaluate(GROUPS_AT_DOTS)):
            assert len(set(around)) == 1, f"an outline runs through dot {dot}"
            groups.setdefault(around[0], []).append(dot)
        return sorted(dots for group, dots in groups.items() if group >= 0)

    def at_trial(self, number):
        self.page.bring_to_front()
        expect(self.page.locator("h1")).to_have_text(re.compile(rf"Pattern {number} of"))
        expect(self.page.get_by_role("button", name="Next")).to_be_enabled()
        return self

    def next(self):
        self.press("Next")

    def dots(self):
        """Where the browser really draws each dot."""
        boxes = """all => all.map(dot => dot.getBoundingClientRect())
            .map(box => [box.x + box.width / 2, box.y + box.height / 2])"""
        return np.array(self.page.locator(".stage .dots circle").evaluate_all(boxes))

    def loop(self, dots, **shape):
        return loop_around(self.dots()[list(dots)], **shape)

    def circle(self, *dots):
        self.draw(self.loop(dots))

    def draw(self, path, release=True):
        for index, (x, y) in enumerate(path):
            if self.device == "touch":
                self.touch("touchMove" if index else "touchStart", (x, y))
            else:
                self.mouse("mouseMoved" if index else "mousePressed", x, y)
        if release and self.device == "touch":
            self.touch("touchEnd")
        elif release:
            self.mouse("mouseReleased", *path[-1])

    def tap(self, dot):
        self.draw([self.dots()[dot].tolist()])

    def touch(self, kind, *fingers):
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def mouse(self, kind, x, y):
        held = {"button": "left", "buttons": int(kind != "mouseReleased"), "clickCount": 1}
        self.devtools.send(
            "Input.dispatchMouseEvent",
            {"type": kind, "x": x, "y": y, "pointerType": self.device, **held},
        )

    def do_trials(self, numbers):
        for number in numbers:
            self.at_trial(number).circle(*CLUMPS[number % 3])
            self.next()

    def submit(self, lab):
        """End the last trial, and return its stored body."""
        self.next()
        self.finished()
        return lab.stored_trials()[-1]

    def finished(self):
        """The completion code."""
        return self.page.locator("#code").inner_text()
