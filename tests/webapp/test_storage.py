import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text, update

from tests.support.lab import Lab
from webapp.app import create_app
from webapp.settings import Settings
from webapp.storage import Base, db
from webapp.storage.connections import snapshot
from webapp.storage.models import Study, Trial


def test_the_migrations_make_the_tables_that_the_code_expects(each_lab):
    with each_lab.session() as session:
        assert (
            compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []
        )


def test_sqlite_syncs_each_commit_in_a_private_folder(lab):
    with lab.session() as session:
        pragmas = [
            session.scalar(text(f"PRAGMA {name}"))
            for name in ("journal_mode", "synchronous", "foreign_keys")
        ]
    assert pragmas == ["wal", 2, 1]
    assert lab.settings.data.stat().st_mode & 0o077 == 0


def test_the_secret_key_is_generated_once_for_each_database(lab, tmp_path):
    assert create_app(lab.settings).secret_key == lab.app.secret_key
    assert create_app(Settings(tmp_path / "other")).secret_key != lab.app.secret_key


def test_a_database_from_a_later_release_is_left_alone(lab):
    with lab.session() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    with pytest.raises(ValueError, match="a newer dotlab"):
        create_app(lab.settings)


def test_a_snapshot_does_not_change_and_does_not_block_saving(each_lab):
    each_lab.study()
    person = each_lab.enter("abc")
    with each_lab.app.app_context(), snapshot():
        assert db.session.scalar(select(func.count(Trial.id))) == 0
        with each_lab.app.app_context():
            assert person.put(0).status_code == 201
        assert db.session.scalar(select(func.count(Trial.id))) == 0
    assert len(each_lab.stored_trials()) == 1


def test_an_import_that_was_cut_off_is_hidden_and_then_removed(lab):
    lab.study()
    lab.enter("abc").put(0)
    with lab.session() as session:
        session.execute(update(Study).values(slug="~cut"))
    lab.catch_up()
    assert (lab.admin.get("/api/studies").json["studies"], len(lab.stored_trials())) == ([], 1)
    with lab.session() as session:
        session.execute(update(Study).values(created_at=0))
    lab.catch_up()
    assert lab.stored_trials() == []


def test_postgresql_does_not_compile_queries(postgresql, tmp_path):
    with Lab(Settings(tmp_path, postgresql)) as lab, lab.session() as session:
        session.rollback()
        assert session.scalar(text("SHOW jit")) == "off"
