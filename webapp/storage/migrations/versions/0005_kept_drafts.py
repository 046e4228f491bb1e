"""Copies of drafts, for their booklets. Any draft that exists may have been printed already."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "kept_drafts",
        sa.Column("uid", sa.String(), primary_key=True),
        sa.Column(
            "study_id",
            sa.Integer(),
            sa.ForeignKey("studies.id", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("definition", sa.JSON(), nullable=False),
        sa.Column("stimuli", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.UniqueConstraint("study_id", "number"),
    )
    op.create_table(
        "kept_patterns",
        sa.Column(
            "draft_uid",
            sa.String(),
            sa.ForeignKey("kept_drafts.uid", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("stimulus_id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("coordinates", sa.LargeBinary(), nullable=False),
    )
    op.execute(
        "INSERT INTO kept_drafts (uid, study_id, number, definition, stimuli, created_at)"
        " SELECT uid, study_id, 1, definition, stimuli, created_at FROM versions"
        " WHERE study_id IN (SELECT id FROM studies WHERE state = 'draft')"
    )
    op.execute(
        "INSERT INTO kept_patterns (draft_uid, stimulus_id, name, coordinates)"
        " SELECT uid, stimuli.id, name, coordinates FROM stimuli JOIN kept_drafts USING (study_id)"
    )
