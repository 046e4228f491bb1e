"""The files that describe an export: its descriptor, codebook and study definitions."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from sqlalchemy import select

import grouping
from analysis.files.packages import DESCRIPTOR
from grouping import Options
from webapp.exporting import codebook
from webapp.exporting.codebook import Schema
from webapp.exporting.scope import Scope
from webapp.storage import db
from webapp.storage.models import StoredStimulus, Study, Version
from webapp.studies.designs import design_of

STUDY_FILE = "study.json"


@dataclass(frozen=True)
class About:
    slug: str
    title: str
    description: str
    scope: Scope
    options: Options
    models: list[str]

    @property
    def coverage(self) -> str:
        return f"Covers: {self.scope}."

    @property
    def summary(self) -> str:
        return f"{self.description or 'Judgments of dot patterns.'}\n\n{self.coverage}"


def as_json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def study_versions(study: Study) -> dict[str, Any]:
    """Given patterns are left to the stimuli table, and how people are paid stays private."""
    versions = select(Version).filter_by(study_id=study.id).order_by(Version.number)
    stored = select(StoredStimulus.id, StoredStimulus.name).filter_by(study_id=study.id)
    names, described = dict(db.session.execute(stored).all()), []
    for each in db.session.scalars(versions).all():
        design = design_of(each)
        definition = design.definition.to_public_dict()
        for stimulus_set in definition["stimuli"]:
            if not stimulus_set["practice"]:  # no table has those
                stimulus_set |= {"patterns": list(stimulus_set["patterns"]), "details": {}}
        created = datetime.fromtimestamp(each.created_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        shown = [names[key] for key, item in design.items.items() if item.purpose == "trial"]
        described.append(
            {
                "version": each.number,
                "created_at": created,
                "counted_with": each.cohort,
                "definition": definition,
                "stimuli": shown,
            }
        )
    return {"versions": described}


def descriptor(about: About, resources: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "$schema": "https://datapackage.org/profiles/2.0/datapackage.json",
        "name": about.slug,
        "title": about.title,
        "description": about.summary,
        "dotlab": {
            "version": version("dotlab"),
            # What the next export may replace. Researchers may add resources of their own.
            "files": [*(resource["path"] for resource in resources), DESCRIPTOR],
            "selection": asdict(about.scope),
            "grid": about.options.grid,
            "parameters": about.options.parameters,
            "planned_models": about.models,
            "models": {
                name: grouping.model(name).version for name in grouping.chosen(about.models)
            },
        },
        "resources": resources,
    }


def table_schema(schema: Schema) -> dict[str, Any]:
    links = [
        {"fields": target.key, "reference": {"resource": target.name, "fields": target.key}}
        for target in (codebook.PARTICIPANTS, codebook.STIMULI, codebook.PATTERNS)
        if target.name != schema.name and set(target.key) <= set(schema.names)
        # Trials also name attention checks, which are not among the patterns.
        if (schema, target) != (codebook.TRIALS, codebook.PATTERNS)
    ]
    fields = [asdict(field) for field in schema.fields]
    return {"fields": fields, "primaryKey": schema.key} | ({"foreignKeys": links} if links else {})


def psych_ds_description(about: About, schemas: Sequence[Schema]) -> dict[str, Any]:
    fields = {field.name: field for schema in reversed(schemas) for field in schema.fields}
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": about.title,
        "description": about.summary,
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": field.description}
            for name, field in sorted(fields.items())
        ],
    }


def codebook_text(about: About, tables: dict[str, Schema]) -> str:
    """`tables` is keyed by path."""
    parts = [
        f"# Codebook: {_literal(about.title)}",
        about.coverage,
        "In CSV files, text that a spreadsheet would run as a formula has an apostrophe before it."
        f" {STUDY_FILE} holds each version of the study's definition, with the stimuli that it"
        " showed, and the first version that its participants are `counted_with`.",
        *(part for path, schema in tables.items() for part in _table_text(path, schema)),
        f"## {codebook.STROKES_FILE}",
        codebook.STROKES_DESCRIPTION,
    ]
    return "\n\n".join(parts) + "\n"


def _table_text(path: str, schema: Schema) -> Iterator[str]:
    yield f"## {path}"
    yield f"{_literal(schema.description)} One row for each {', '.join(schema.key)}."
    rows = [
        f"| {_column(field.name)} | {field.type} | {field.description} |" for field in schema.fields
    ]
    yield "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows])


def _literal(text: str) -> str:
    """Users' text in Markdown."""
    return "".join(
        f"\\{each}" if each in "\\`*_[]<>&#!" else each for each in " ".join(text.split())
    )


def _column(name: str) -> str:
    """A factor's name is a user's text."""
    return f"`{name}`" if name.isidentifier() else _literal(name).replace("|", "\\|")
