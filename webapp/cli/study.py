"""`dotlab study`: studies as YAML files."""

import json
from pathlib import Path
from typing import Any

import click

from webapp.cli.options import FILE
from webapp.cli.storage import data_option, stored_studies

study_file = click.argument("file", type=FILE)


@click.group()
def study() -> None:
    """Define studies in YAML files, and open, pause and close them."""


@study.command()
@click.argument("starter", default="lasso")
def new(starter: str) -> None:
    """Print a study file to start from.

    STARTER is lasso, 1993, count, annotation, reliability, ambiguity, brief, numerosity,
    similarity, lattice or hierarchy.
    """
    from webapp.definition.starters import starter_file

    click.echo(starter_file(starter).read_text("utf-8"), nl=False)


@study.command()
@study_file
def check(file: Path) -> None:
    """Check a study file, and store nothing."""
    from webapp.definition.files import read_definition
    from webapp.definition.patterns import study_patterns

    patterns = study_patterns(read_definition(file))
    click.echo(
        f"{file.name} is valid: {sum(each.purpose == 'trial' for each in patterns)} patterns"
    )


@study.command()
@study_file
@click.option("--slug", help="The short name in the study's link.  [default: the file's name]")
@data_option
def apply(file: Path, slug: str | None, data: Path | None) -> None:
    """Create a draft from a study file, or update the study."""
    from webapp.definition.files import read_definition
    from webapp.studies.lifecycle import apply_definition

    definition = read_definition(file)
    with stored_studies(data, create=True):
        line = _describe(apply_definition(slug or file.stem.lower(), definition))
    click.echo(line)


@study.command()
@click.argument("slug")
@data_option
def show(slug: str, data: Path | None) -> None:
    """Print a study's current version as YAML."""
    from webapp.definition.files import write_definition
    from webapp.studies.designs import design_of
    from webapp.studies.lifecycle import find_study

    with stored_studies(data):
        click.echo(write_definition(design_of(find_study(slug).version).definition), nl=False)


@study.command()
@click.argument("slug")
@click.argument("new_slug")
@data_option
def duplicate(slug: str, new_slug: str, data: Path | None) -> None:
    """Copy a study's design, without its data, as a draft."""
    from webapp.studies.designs import design_of
    from webapp.studies.lifecycle import create_study, find_study

    with stored_studies(data):
        line = _describe(create_study(new_slug, design_of(find_study(slug).version).definition))
    click.echo(line)


@study.command("list")
@data_option
def list_studies(data: Path | None) -> None:
    """List the studies."""
    from webapp.storage import db
    from webapp.studies.lifecycle import all_studies

    with stored_studies(data):
        for each in db.session.scalars(all_studies()):
            click.echo(_describe(each))


@study.command()
def schema() -> None:
    """Print the JSON Schema of a study file, for editors."""
    from webapp.definition import Definition

    described = Definition.model_json_schema()
    described["$defs"]["StimulusSet"]["properties"]["file"] = {"type": "string"}
    click.echo(json.dumps(described, indent=2))


def _add_state_command(name: str, state: Any, summary: str) -> None:
    @study.command(name, help=summary)
    @click.argument("slug")
    @data_option
    def change(slug: str, data: Path | None) -> None:
        from webapp.studies.lifecycle import find_study, set_state

        with stored_studies(data):
            found = find_study(slug)
            set_state(found, state)
            line = _describe(found)
        click.echo(line)


def _describe(found: Any) -> str:
    return f"{found.slug}\t{found.state}\tversion {found.version_number}\t{found.title}"


_add_state_command("open", "open", "Admit participants.")
_add_state_command("pause", "paused", "Admit nobody new, but let those at work finish.")
_add_state_command("close", "closed", "Store no more trials.")

COMMANDS = [study]
