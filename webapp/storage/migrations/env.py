"""Alembic runs this with the connection that `webapp.storage.connections` opened."""

from alembic import context

from webapp.storage.models import Setting

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Setting.metadata,
    render_as_batch=True,
)
context.run_migrations()
