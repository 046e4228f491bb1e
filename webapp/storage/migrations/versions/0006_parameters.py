"""A study's weights, and its fits, name their model. Until now they were all cohesion's."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

REFIT = "webapp.results.fits:refit"


def upgrade() -> None:
    op.execute("ALTER TABLE studies RENAME COLUMN weights TO parameters")
    database, tables = op.get_bind(), sa.MetaData()
    tables.reflect(database, only=["studies", "jobs"])
    studies, jobs = tables.tables["studies"], tables.tables["jobs"]
    for key, weights in database.execute(sa.select(studies.c.id, studies.c.parameters)).all():
        if weights:
            database.execute(
                studies.update().filter_by(id=key).values(parameters={"cohesion": weights})
            )
    fits = sa.select(jobs.c.key, jobs.c.arguments).filter_by(handler=REFIT)
    for key, arguments in database.execute(fits).all():
        named = arguments | {"model": "cohesion"}
        new_key = hashlib.sha256(json.dumps([REFIT, named], sort_keys=True).encode()).hexdigest()
        database.execute(jobs.update().filter_by(key=key).values(key=new_key, arguments=named))
