"""Writing an imported study in short transactions, under a hidden name until it is whole."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import insert, select, update
from sqlalchemy.exc import IntegrityError

import grouping
from analysis.dataset import Dataset
from analysis.files.packages import Package
from analysis.files.tables import read_table
from analysis.tasks import tasks
from webapp.erasure.deletion import remove_abandoned, remove_hidden
from webapp.exporting.codebook import references_schema
from webapp.importing.definitions import (
    NewVersion,
    exported_versions,
    outside_version,
    restored_versions,
)
from webapp.importing.people import People, Person
from webapp.importing.trials import Target
from webapp.storage import db
from webapp.storage.gradual import short_transaction
from webapp.storage.models import (
    Membership,
    Participant,
    Reference,
    StoredStimulus,
    Study,
    Trial,
    User,
    now,
)
from webapp.studies import audit
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import HIDDEN, add_version, new_study

BATCH_ROWS = 2_000
BATCH_BYTES = 1 << 20


def import_study(
    slug: str,
    title: str,
    dataset: Dataset,
    package: Package | None,
    owner: User | None,
    notices: Sequence[str] = (),
) -> list[str]:
    """Commit a closed study, or raise and leave nothing. Return the notices that its log gets."""
    _check_weights(dataset)
    exported = exported_versions(package)
    people, actor = People(dataset, package, len(exported) or 1), owner.name if owner else None
    versions: Iterable[NewVersion] = (
        restored_versions(title, dataset, exported, people.stimuli_by_version())
        if exported
        else [outside_version(title, dataset)]
    )
    remove_abandoned()
    with _hidden_study(slug) as study:
        targets = {each.number: _store_version(study, each) for each in versions}
        for batch in _batches(people.rows(targets)):
            with short_transaction():
                _store(study, batch)
        _store_references(study, package)
        study.slug, study.state = slug, "closed"
        study.parameters = dict(dataset.options.parameters)
        study.revision += 1
        if owner:
            db.session.add(Membership(study_id=study.id, user_id=owner.id, role="owner"))
        audit.record(study, "imported the study", f"{len(people.names):,} participants", actor)
        for notice in (noted := [*notices, *people.left_out()]):
            audit.record(study, "noted on import", notice, actor)
        try:
            db.session.commit()
        except IntegrityError:
            raise ValueError(f"the short name {slug!r} was just taken: choose another") from None
    return noted


def _check_weights(dataset: Dataset) -> None:
    try:
        grouping.check_parameters(dataset.options.parameters)
    except ValueError as error:
        raise ValueError(f"datapackage.json: the weights are not usable: {error}") from None


@contextmanager
def _hidden_study(slug: str) -> Iterator[Study]:
    study = new_study(slug, title="")
    study.slug, study_id = HIDDEN + secrets.token_hex(8), study.id
    try:
        db.session.commit()
        yield study
    except BaseException:
        db.session.rollback()
        remove_hidden(study_id)
        raise


def _store_version(study: Study, new: NewVersion) -> Target:
    with short_transaction():
        study.created_at = now()  # as in `_store`: it shows that this import is not abandoned
        add_version(study, new.definition, new.patterns, new.number, new.cohort)
        if new.created_at:
            study.version.created_at = new.created_at.timestamp()
    items = design_of(study.version).items
    rows = select(StoredStimulus.id, StoredStimulus.purpose, StoredStimulus.name).filter_by(
        study_id=study.id
    )
    stimuli = {
        (purpose, name): (key, items[key].dots)
        for key, purpose, name in db.session.execute(rows)
        if key in items
    }
    numeric = {
        each.name for each in new.definition.questionnaire if each.kind in ("number", "rating")
    }
    return Target(study.version.id, stimuli, numeric, design_of(study.version))


def _batches(people: Iterable[Person]) -> Iterator[list[Person]]:
    batch, rows, size = [], 0, 0
    for person in people:
        batch.append(person)
        rows += 1 + len(person.trials)
        size += sum(len(trial["answer"]) + len(trial["body"] or b"") for trial in person.trials)
        if rows >= BATCH_ROWS or size >= BATCH_BYTES:
            yield batch
            batch, rows, size = [], 0, 0
    if batch:
        yield batch


def _store(study: Study, people: list[Person]) -> None:
    shared = {"study_id": study.id}
    connection = db.session.connection()
    connection.execute(update(Study).filter_by(id=study.id).values(created_at=now()))
    added = insert(Participant).returning(Participant.pseudonym, Participant.id)
    ids = dict(connection.execute(added, [each.participant | shared for each in people]).all())
    trials = [
        trial | {"participant_id": ids[each.participant["pseudonym"]]}
        for each in people
        for trial in each.trials
    ]
    if trials:
        connection.execute(insert(Trial), trials)


def _store_references(study: Study, package: Package | None) -> None:
    """Those whose answers came too."""
    for task in tasks() if package and package.is_export else ():
        if not (file := package and package.table(references_schema(task).name)):
            continue
        table = read_table(file, ("stimulus", "participant", "presentation"))
        cells = (table.names(name).tolist() for name in ("stimulus", "participant"))
        chosen = {
            name: who
            for name, *who in zip(*cells, table.integers("presentation").tolist(), strict=True)
        }
        for name, (person, presentation) in chosen.items():
            trial = select(Trial.stimulus_id, Trial.id).filter_by(
                task=task.name, presentation=presentation, spoilt=None
            )
            trial = trial.join(Participant).filter_by(study_id=study.id, pseudonym=person)
            trial = trial.join(StoredStimulus, StoredStimulus.id == Trial.stimulus_id).filter_by(
                name=name, purpose="trial"
            )
            for stimulus_id, trial_id in db.session.execute(trial).all():
                db.session.merge(Reference(stimulus_id=stimulus_id, trial_id=trial_id))
