"""Spoilt trials, drafts, several attempts by one ID, and who still owes a required answer."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("trials", sa.Column("spoilt", sa.String()))
    kept = {"sqlite_autoincrement": True}
    with op.batch_alter_table("participants", table_kwargs=kept) as people:
        people.add_column(sa.Column("attempt", sa.Integer(), nullable=False, server_default="1"))
        for name in ("replaced", "owes_answers"):
            people.add_column(
                sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
            )
        people.drop_constraint("uq_participants_study_id_kind_recruiter_id", type_="unique")
        people.create_unique_constraint(
            "uq_participants_study_id_kind_recruiter_id_attempt",
            ["study_id", "kind", "recruiter_id", "attempt"],
        )
    op.create_table(
        "drafts",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["participant_id"], ["participants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("participant_id", "position"),
    )
    tables = sa.MetaData()
    tables.reflect(op.get_bind(), only=["participants", "versions"])
    _mark_those_who_owe_answers(tables.tables["participants"], tables.tables["versions"])
    _cut_queries_off_ids(tables.tables["participants"])


def _mark_those_who_owe_answers(people: sa.Table, versions: sa.Table) -> None:
    database = op.get_bind()
    for version, definition in database.execute(
        sa.select(versions.c.id, versions.c.definition)
    ).all():
        required = {each["name"] for each in definition["questionnaire"] if each["required"]}
        unfinished = sa.select(people.c.id, people.c.answers).where(
            people.c.version_id == version,
            people.c.kind != "simulated",
            people.c.token.is_not(None),  # imported people have none, and keep their status
            people.c.outcome.is_(None),
        )
        for person, answers in database.execute(unfinished).all() if required else ():
            if required - answers.keys():
                database.execute(people.update().filter_by(id=person).values(owes_answers=True))


def _cut_queries_off_ids(people: sa.Table) -> None:
    """So that `aa11?x=1` is found again as `aa11`, unless that is somebody else's ID."""
    database = op.get_bind()
    rows = database.execute(sa.select(*people.c["id", "study_id", "kind", "recruiter_id"])).all()
    taken = {tuple(row[1:]) for row in rows}
    for person, study, kind, given in rows:
        clean = re.split(r"[?&][\w-]+=", given or "")[0]
        if clean and (study, kind, clean) not in taken:
            taken.add((study, kind, clean))
            database.execute(people.update().filter_by(id=person).values(recruiter_id=clean))
