"""Bringing a store to the newest format with Alembic, in one transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files

import psycopg
import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from glossbase.errors import GlossbaseError
from glossbase.schema import REVISION, SCHEMA
from glossbase.store import routines
from glossbase.store.connection import Store, explain


def configuration() -> Config:
    config = Config()
    config.set_main_option("script_location", str(files("glossbase") / "migrations").replace("%", "%%"))
    return config


def check_known(revision: str | None, what: str) -> None:
    known = {script.revision for script in ScriptDirectory.from_config(configuration()).walk_revisions()}
    if revision is not None and revision not in known:
        raise GlossbaseError(
            f"{what} has format {revision}, which is newer than this Glossbase knows; "
            "nothing was touched. Upgrade Glossbase"
        )


@contextmanager
def migrating(url: str) -> Iterator[tuple[Store, Callable[[str], None]]]:
    """A store inside a transaction, and a function that takes its tables up to a revision."""
    with Store(url) as store:
        store.connection.autocommit = False
        engine = sqlalchemy.create_engine(
            "postgresql+psycopg://", creator=lambda: store.connection, poolclass=sqlalchemy.NullPool
        )
        try:
            with engine.begin() as connection:
                store.execute("SELECT pg_advisory_xact_lock(hashtextextended('glossbase migration', 0))")
                config = configuration()
                config.attributes |= {"connection": connection, "schema": SCHEMA}
                yield store, partial(command.upgrade, config)
        except sqlalchemy.exc.DBAPIError as error:
            if isinstance(error.orig, psycopg.errors.DependentObjectsStillExist):
                raise routines.in_the_way(error.orig) from error
            if isinstance(error.orig, psycopg.Error):
                raise explain(error.orig) from error
            raise


def migrate(store: Store) -> None:
    with migrating(store.url) as (session, upgrade_to):
        check_known(session.revision(), "this store")
        _prepare(session)
        if session.revision() != REVISION or not routines.are_current(session):  # else another command was quicker
            routines.unload(session)
            upgrade_to("head")
            routines.load(session)
    store.configure()


def _prepare(store: Store) -> None:
    if store.connection.info.server_version < 150000:
        raise GlossbaseError("Glossbase needs PostgreSQL 15 or later")
    if store.value("SHOW server_encoding") != "UTF8":
        raise GlossbaseError("the database must be created with ENCODING 'UTF8'")
    try:
        store.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
    except GlossbaseError as error:
        raise GlossbaseError(
            f"this database lacks pgvector ({error}). Install it, and as a superuser run: CREATE EXTENSION vector"
        ) from None
    version = store.value("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    if [int(part) for part in version.split(".")[:2]] < [0, 8]:
        raise GlossbaseError(f"Glossbase needs pgvector 0.8 or later, and this database has {version}")
    if not store.value("SELECT to_regnamespace(%s)::text", [SCHEMA]):
        store.execute(f"CREATE SCHEMA {SCHEMA}")
    store.configure()
