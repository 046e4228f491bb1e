"""The manual names every command, setting, route and model, and its links lead somewhere."""

import re
from pathlib import Path

import click

import grouping
from analysis.files.sources import Upload
from webapp.app import create_app
from webapp.cli import main
from webapp.definition import Definition
from webapp.definition.files import read_definition
from webapp.participation.answers import TrialBody
from webapp.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
PAGES = {page: page.read_text() for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
MANUAL = "\n".join(PAGES.values())


def commands(group=main, path="dotlab"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def missing(names, text=MANUAL):
    return sorted(
        {name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)}
    )


def test_every_command_and_option_is_documented():
    assert missing(name for name, _ in commands()) == []
    options = [
        each
        for _, command in commands()
        for each in command.params
        if isinstance(each, click.Option)
    ]
    assert missing(each.opts[0] for each in options if not each.hidden) == []
    assert missing(each.envvar for each in options if each.envvar) == []


def test_every_setting_of_a_study_is_documented():
    schema = Definition.model_json_schema()
    settings = [name for part in (schema, *schema["$defs"].values()) for name in part["properties"]]
    assert missing(settings, PAGES[ROOT / "docs/study-file.md"]) == []


def test_every_model_route_and_trial_field_is_documented(tmp_path):
    assert missing(name for name in grouping.names() if not name.startswith("code-")) == []
    rules = map(str, create_app(Settings(tmp_path)).url_map.iter_rules())
    routes = [
        re.sub(r"<(?:.*?:)?(\w+)>", lambda name: name[1].upper(), rule)
        for rule in rules
        if rule.startswith("/api/")
    ]
    assert missing([*routes, *TrialBody.__struct_fields__], PAGES[ROOT / "docs/api.md"]) == []


def test_the_example_study_files_are_valid():
    examples = re.findall(r"```yaml\n(title:.*?)```", MANUAL, re.DOTALL)
    assert examples
    assert all(read_definition(Upload("example", each.encode())).stimuli for each in examples)


def test_links_between_pages_lead_somewhere():
    for page, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (page.parent / target).exists(), (page.name, target)
