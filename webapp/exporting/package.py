"""One export, from a single snapshot of the database to the last file."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import PurePosixPath
from typing import Any

from analysis.dataset import Dataset
from analysis.files.packages import DESCRIPTOR
from analysis.files.writing import write_batches
from webapp.exporting import codebook, judgments, metadata, people
from webapp.exporting.destinations import Destination
from webapp.exporting.scope import Scope
from webapp.exporting.spool import Spool
from webapp.exporting.trials import replies_table, trials_table
from webapp.results.datasets import load_dataset
from webapp.storage.connections import snapshot
from webapp.storage.models import Study
from webapp.studies import audit
from webapp.studies.designs import design_of

WORKBOOK_FILE = "tables.xlsx"
# Told only their extensions, validators would check these files as if each were one plain table.
_FORMATS = {
    ".jsonl": {"format": "json-lines", "mediatype": "application/jsonl"},
    ".parquet": {"format": "apache-parquet", "mediatype": "application/vnd.apache.parquet"},
    ".xlsx": {
        "format": "office-open-xml",
        "mediatype": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    },
}


def export_study(
    study: Study, scope: Scope, form: str, destination: Destination, actor: str | None = None
) -> int:
    """Write a data package in a `form` of `FORMATS`. Return how many people's answers it holds."""
    audit.record(study, "exported the data", f"{form}: {scope}", actor)
    with ExitStack() as cleanup:
        with snapshot():
            description = design_of(study.version).definition.description
            destination.write(metadata.STUDY_FILE, metadata.as_json(metadata.study_versions(study)))
            dataset = load_dataset(study, scope)
            about = metadata.About(
                study.slug, study.title, description, scope, dataset.options, dataset.models
            )
            stored = _stored_tables(study, scope, dataset, destination)
            tables = [cleanup.enter_context(closing(table)) for table in stored]
        files = {_write_table(destination, table, form): table for table in tables}
        # Loaded late, pandas moves into the memory that reading the data set has freed.
        from webapp.exporting.results import result_tables

        for table in result_tables(dataset):
            files[_write_table(destination, cleanup.enter_context(closing(table)), form)] = table
        _describe(destination, about, files, form)
    return len(dataset.people)


def _stored_tables(
    study: Study, scope: Scope, dataset: Dataset, destination: Destination
) -> Iterator[Spool]:
    yield judgments.stimuli_table(dataset)
    yield judgments.patterns_table(study, dataset)
    yield from judgments.answer_tables(dataset)
    yield people.participants_table(study, scope)
    with destination.open(codebook.STROKES_FILE) as strokes:
        yield trials_table(study, scope, strokes)
    yield from judgments.reference_tables(study, scope)
    for make in (replies_table, people.questionnaire_table):
        if (replies := make(study, scope)).rows:
            yield replies
        else:
            replies.close()


def _write_table(destination: Destination, table: Spool, form: str) -> str:
    name = table.schema.name
    path = {
        "parquet": f"{name}.parquet",
        "psych-ds": f"data/description-{name}_data.csv",
    }.get(form, f"{name}.csv")
    with destination.open(path) as file:
        if form == "parquet":
            from pyarrow import parquet

            with parquet.ParquetWriter(file, table.arrow, compression="zstd") as writer:
                for batch in table.batches():
                    writer.write_batch(batch)
        else:
            batches = (each.columns for each in table.batches())
            # Psych-DS takes a byte-order mark for part of the first column's name.
            write_batches(file, table.schema.names, batches, for_excel=form != "psych-ds")
    return path


def _describe(
    destination: Destination, about: metadata.About, files: dict[str, Spool], form: str
) -> None:
    schemas = {path: table.schema for path, table in files.items()}
    if form == "excel":
        from webapp.exporting.workbook import write_workbook

        with destination.open(WORKBOOK_FILE) as file:
            write_workbook(file, list(files.values()), [about.title, about.coverage])
    if form == "psych-ds":
        described = metadata.psych_ds_description(about, list(schemas.values()))
        destination.write("dataset_description.json", metadata.as_json(described))
    destination.write("codebook.md", metadata.codebook_text(about, schemas))
    resources = [
        _resource(path, schemas.get(path)) | destination.written[path]
        for path in sorted(destination.written, key=lambda path: path not in schemas)
    ]
    destination.write(DESCRIPTOR, metadata.as_json(metadata.descriptor(about, resources)))


def _resource(path: str, schema: codebook.Schema | None) -> dict[str, Any]:
    form = _FORMATS.get(PurePosixPath(path).suffix, {})
    if schema is None:
        return {"name": PurePosixPath(path).stem, "path": path} | form
    resource = {"name": schema.name, "path": path, "description": schema.description}
    if path.endswith(".parquet"):
        return resource | form  # it carries its own types
    return resource | {
        "type": "table",
        "format": "csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True, "header": True},
        "schema": metadata.table_schema(schema),
    }
