"""Waiting jobs move to a table of their own, which is Huey's queue."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "queue",
        sa.Column(
            "key", sa.String, sa.ForeignKey("jobs.key", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("lane", sa.String, nullable=False),
        sa.Column("study_id", sa.Integer),
        sa.Column("user_id", sa.Integer),
        sa.Column("message", sa.LargeBinary),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("receipt", sa.String),
        sa.Column("takings", sa.Integer, nullable=False),
    )
    op.execute(
        "INSERT INTO queue (key, lane, study_id, due_at, takings) SELECT key,"
        " CASE priority WHEN 0 THEN 'analyses' ELSE 'jobs' END, study_id, touched_at, 0"
        " FROM jobs WHERE state NOT IN ('done', 'failed')"
    )
    op.drop_index("ix_jobs_state")
    with op.batch_alter_table("jobs") as jobs:
        for column in ("state", "priority", "attempts", "started_at"):
            jobs.drop_column(column)
