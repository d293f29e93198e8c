"""Alembic's entry point. Revisions change tables and their data; store/routines.py sees to views and functions."""

from alembic import context

attributes = context.config.attributes
context.configure(connection=attributes["connection"], version_table_schema=attributes["schema"])
context.run_migrations()
