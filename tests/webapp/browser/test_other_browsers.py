"""The study in Firefox and in WebKit, Safari's engine, and in browsers that are too old."""

import os
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from tests.support.browsers import program
from tests.support.servers import free_port, wait_until
from tests.support.taking import GROUPS_AT_DOTS, fixed_study, loop_around

CENTRES = """return [...document.querySelectorAll(".dots circle")]
    .map(dot => dot.getBoundingClientRect())
    .map(box => [box.x + box.width / 2, box.y + box.height / 2])"""


@contextmanager
def firefox(folder):
    log = str(folder / "log")
    binary = program("firefox-esr", "firefox")
    driver = Marionette(bin=binary, port=free_port(), headless=True, gecko_log=log)

    def drag(path):
        stroke = driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        stroke.pointer_move(*path[0]).pointer_down()
        for point in path[1:]:
            stroke.pointer_move(*point)
        stroke.pointer_up().perform()

    try:
        driver.start_session()
        yield driver, driver.navigate, drag
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    executable = program("WebKitWebDriver")
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x900x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(folder)}
            service = webdriver.WebKitGTKService(executable, env=os.environ | display)
            with webdriver.WebKitGTK(service=service) as driver:

                def drag(path):
                    stroke = ActionBuilder(driver, duration=0)
                    stroke.pointer_action.move_to_location(*path[0]).pointer_down()
                    for point in path[1:]:
                        stroke.pointer_action.move_to_location(*point)
                    stroke.pointer_action.pointer_up()
                    stroke.perform()

                yield driver, driver.get, drag
        finally:
            screen.terminate()


class Driven:
    def __init__(self, driver, visit, drag):
        self.driver, self.visit, self.drag = driver, visit, drag

    def find(self, path):
        return wait_until(lambda: self.driver.find_elements("xpath", path), 60)[0]

    def press(self, *names):
        for name in names:
            self.find(f"//button[.='{name}'][not(@disabled)]").click()

    def at_trial(self, number):
        self.find(f"//section[.//h1[starts-with(., 'Pattern {number} ')]]/button[not(@disabled)]")
        return np.array(self.driver.execute_script(CENTRES))

    def circle(self, centres):
        self.drag(np.round(loop_around(centres)).astype(int).tolist())

    def code(self):
        return self.find("//*[@id='code']").text


@pytest.fixture(params=[firefox, webkit])
def other(request, tmp_path):
    with request.param(tmp_path) as parts:
        yield Driven(*parts)


def test_every_task_can_be_taken(lab, web, other):
    question = {"name": "sleep", "text": "Hours of sleep?", "kind": "number"}
    repeats = {"presentations": 2, "rotate": True, "mirror": True}
    lab.study(**fixed_study(repeats=repeats, questionnaire=[question]))
    other.visit(f"{web.url}/s/small")
    other.press("I agree to take part", "Start the study")
    other.circle(other.at_trial(1)[:3])
    other.press("Next")
    other.circle(other.at_trial(2)[3:6])
    wait_until(lab.stored_trials)
    other.driver.refresh()
    centres = other.at_trial(2)
    for dot in (6, 7):
        other.drag([np.round(centres[dot]).astype(int).tolist()])
    around = other.driver.execute_script(f"return ({GROUPS_AT_DOTS})()")
    assert [set(each) for each in around] == [{group} for group in (-1, -1, -1, 0, 0, 0, 1, 1, -1)]
    other.press("Next")
    other.find("//input[@name='sleep']").send_keys("7,5")
    other.press("Continue")
    assert len(other.code()) == 8
    assert "7.5" in lab.admin.get("/studies/small/participants/1").text

    lab.study("count", **fixed_study(task="count", exposure_ms=500))
    other.visit(f"{web.url}/s/count")
    other.press("I agree to take part", "Start the study")
    other.at_trial(1)
    other.press("3", "Next")
    other.code()

    lab.study("roles", **fixed_study(task="roles"))
    other.visit(f"{web.url}/s/roles")
    other.press("I agree to take part", "Start the study", "Curve")
    other.circle(other.at_trial(1)[:3])
    other.press("Isolated", "Mark the rest", "Next")
    other.code()

    first, second, counted, marked = lab.stored_trials()
    assert (first.groups, second.groups) == ([[0, 1, 2]], [[3, 4, 5], [6, 7]])
    assert (counted.count, counted.input_device, counted.exposure_ms > 400) == (3, "mouse", True)
    assert marked.roles == ["curve"] * 3 + ["isolated"] * 6
    other.press("Withdraw and delete my data", "Delete my data")
    other.find("//h1[.='You have withdrawn']")
    assert len(lab.stored_trials()) == 3


@pytest.mark.parametrize("lack", ["delete AbortSignal.timeout", "delete Array.prototype.findLast"])
def test_an_old_browser_gets_the_unsuitable_device_ending_before_consent(
    lab, visit, new_page, lack
):
    endings = {"completed": {"code": "DONE"}, "incompatible_device": {"code": "DEVICE"}}
    lab.study(recruitment={"service": "prolific", "endings": endings})
    page = new_page()
    page.add_init_script(lack)
    taker = visit("?PROLIFIC_PID=abc", page)
    assert page.get_by_role("heading").all_inner_texts() == ["This device does not suit the study"]
    taker.press("Leave the study")
    assert taker.finished() == "DEVICE"
    assert page.get_by_role("link").get_attribute("href").endswith("complete?cc=DEVICE")
    assert lab.roster() == []
