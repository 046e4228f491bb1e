"""Writing an imported study in short transactions, under a hidden name until it is whole."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import delete, insert, select, update
from sqlalchemy.exc import IntegrityError

import grouping
from analysis.dataset import Dataset
from analysis.files.packages import Package
from webapp import audit
from webapp.definition import Definition
from webapp.importing.definitions import exported_definitions, imported_definition
from webapp.importing.people import People, Person, Stimuli
from webapp.storage import db
from webapp.storage.connections import is_sqlite
from webapp.storage.models import Event, Membership, Participant, Stimulus, Study, Trial, User, now
from webapp.studies import ABANDONED_AFTER, HIDDEN, create_study, design_of

# No study that somebody names can start with this.
BATCH_ROWS = 2_000
BATCH_BYTES = 1 << 20


def import_study(
    slug: str, title: str, dataset: Dataset, package: Package | None, owner: User | None
) -> Study:
    """Commit a closed study, or raise and leave nothing."""
    _check_weights(dataset)
    exported = exported_definitions(package)
    definition = imported_definition(title, dataset, exported, package)
    people, actor = People(dataset, package, exported), owner.name if owner else None
    remove_abandoned()
    with _hidden_study(slug, definition) as study:
        for batch in _batches(people.rows(_stimuli(study))):
            with _short_transaction():
                _store(study, batch)
        study.slug, study.state = slug, "closed"
        study.weights = dict(dataset.options.weights) if dataset.options.weights else None
        study.revision += 1
        if owner:
            db.session.add(Membership(study_id=study.id, user_id=owner.id, role="owner"))
        audit.record(study, "imported the study", f"{len(people.names):,} participants", actor)
        try:
            db.session.commit()
        except IntegrityError:
            raise ValueError(f"the short name {slug!r} was just taken: choose another") from None
    return study


def remove_abandoned() -> None:
    """Delete what an import left when its process was killed."""
    stale = select(Study.id).where(
        Study.slug.startswith(HIDDEN), Study.created_at < now() - ABANDONED_AFTER
    )
    for study_id in db.session.scalars(stale).all():
        _remove(study_id)


def _check_weights(dataset: Dataset) -> None:
    if dataset.options.weights:
        try:
            grouping.predict("cohesion", [(0, 0), (1, 0), (5, 5)], weights=dataset.options.weights)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"datapackage.json: the weights are not usable: {error}") from None


@contextmanager
def _hidden_study(slug: str, definition: Definition) -> Iterator[Study]:
    study = create_study(slug, definition)
    study.slug, study_id = HIDDEN + secrets.token_hex(8), study.id
    db.session.execute(delete(Event).filter_by(study_id=study_id))
    try:
        db.session.commit()
        yield study
    except BaseException:
        db.session.rollback()
        _remove(study_id)
        raise


def _stimuli(study: Study) -> Stimuli:
    items = design_of(study.version).items
    rows = select(Stimulus.id, Stimulus.purpose, Stimulus.name).filter_by(study_id=study.id)
    return {
        (purpose, name): (key, items[key].dots) for key, purpose, name in db.session.execute(rows)
    }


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
    shared = {"study_id": study.id, "version_id": study.version.id}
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


def _remove(study_id: int) -> None:
    hidden = select(Study.id).where(Study.id == study_id, Study.slug.startswith(HIDDEN))
    people = select(Participant.id).where(Participant.study_id.in_(hidden)).limit(20)
    while some := db.session.scalars(people).all():
        with _short_transaction():
            db.session.execute(delete(Participant).where(Participant.id.in_(some)))
    db.session.execute(delete(Study).where(Study.id.in_(hidden)))
    db.session.commit()


@contextmanager
def _short_transaction() -> Iterator[None]:
    """SQLite's writers poll for the lock instead of queueing, so leave it free half the time."""
    started = time.monotonic()
    yield
    db.session.commit()
    if is_sqlite():
        time.sleep(min(time.monotonic() - started, 0.1))
