"""Alembic's entry point. Revisions change tables; views and functions are then loaded from schema/sql."""

from alembic import context

from glossbase.schema import REVISION, SCHEMA, routines

connection = context.config.attributes["connection"]
context.configure(connection=connection, version_table_schema=SCHEMA)
before = context.get_context().get_current_revision()
context.run_migrations()
if before != REVISION and context.get_context().get_current_revision() == REVISION:
    connection.connection.driver_connection.execute(routines())
