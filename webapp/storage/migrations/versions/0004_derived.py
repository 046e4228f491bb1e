"""Predictions belong to a study.

The earlier predictions do not say whose they are, and include those of deleted studies. They are
dropped, and the worker computes them again.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.drop_table("predictions")
    op.create_table(
        "predictions",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "study_id",
            sa.Integer(),
            sa.ForeignKey("studies.id", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("skipped", sa.String()),
        sa.Column("arrays", sa.LargeBinary()),
        sa.UniqueConstraint("key", "study_id"),
    )
    op.create_index("ix_predictions_study_id", "predictions", ["study_id"])
    op.execute("UPDATE stimuli SET predicted = ''")
    op.execute(
        "DELETE FROM jobs WHERE study_id IS NULL"
        " OR handler IN ('webapp.results.predictions:predict_stimulus',"
        " 'webapp.results.reports:build_panel', 'webapp.results.reports:build_commonest')"
    )
    # Traces of earlier withdrawals: see `webapp.storage.scrubbing`.
    op.execute(
        "INSERT INTO settings (name, value) SELECT 'erased_at', '1'"
        " WHERE EXISTS (SELECT 1 FROM participants WHERE withdrawn_at IS NOT NULL)"
    )
