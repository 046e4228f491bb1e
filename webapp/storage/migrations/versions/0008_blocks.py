"""A trial has its own task, time and replies; a stimulus has a look and a reference."""

import zlib
from contextlib import suppress

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


class Timed(msgspec.Struct):
    duration_ms: float | None = None


def upgrade() -> None:
    for table in ("stimuli", "kept_patterns"):
        op.add_column(table, sa.Column("look", sa.JSON(none_as_null=True)))
    op.add_column(
        "stimuli", sa.Column("extra_annotators", sa.Integer, nullable=False, server_default="0")
    )
    op.execute("DELETE FROM tallies")  # the worker adds them up again
    op.add_column("tallies", sa.Column("tasks", sa.String, nullable=False, server_default=""))
    op.add_column("trials", sa.Column("task", sa.String, nullable=False, server_default="lasso"))
    op.add_column("trials", sa.Column("duration_ms", sa.Double))
    op.add_column("trials", sa.Column("replies", sa.LargeBinary))
    _fill_trials()
    with op.batch_alter_table(
        "participants", table_kwargs={"sqlite_autoincrement": True}
    ) as people:
        people.drop_column("group_every_dot")  # their version says it
    op.create_table(
        "accepted_references",
        sa.Column(
            "stimulus_id",
            sa.Integer,
            sa.ForeignKey("stimuli.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column(
            "trial_id", sa.Integer, sa.ForeignKey("trials.id", ondelete="CASCADE"), nullable=False
        ),
    )
    op.create_index("ix_accepted_references_trial_id", "accepted_references", ["trial_id"])


def _fill_trials() -> None:
    database = op.get_bind()
    own = sa.text("SELECT id, body FROM trials WHERE participant_id = :person")
    fill = sa.text("UPDATE trials SET task = :task, duration_ms = :ms WHERE id = :id")
    for person, task in database.execute(sa.text("SELECT id, task FROM participants")).all():
        trials = database.execute(own, {"person": person}).all()
        if rows := [{"id": key, "task": task, "ms": _duration(body)} for key, body in trials]:
            database.execute(fill, rows)


def _duration(body: bytes | None) -> float | None:
    with suppress(msgspec.DecodeError, RecursionError, zlib.error):
        return msgspec.json.decode(zlib.decompress(body or b""), type=Timed).duration_ms
    return None
