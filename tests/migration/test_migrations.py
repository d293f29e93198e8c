import hashlib
from pathlib import Path

import pytest
import sqlalchemy
from alembic.script import ScriptDirectory

from glossbase.api import (
    GlossbaseError,
    Settings,
    connect,
    kwic,
    list_objects,
    perplexity,
    restore,
    score,
    show_lexicon,
    translate,
)
from glossbase.schema import REVISION, routines
from glossbase.schema.tables import metadata
from glossbase.store.migrate import configuration

FIRST_BACKUP = Path(__file__).with_name("backup-0001.zip")

_DEFINITIONS = """
WITH own AS (SELECT oid, relname, relkind FROM pg_class WHERE relnamespace = 'glossbase'::regnamespace
    AND relname NOT LIKE 'alembic%')
SELECT concat_ws(' ', relname, relkind, pg_get_partkeydef(oid), pg_get_indexdef(oid), pg_get_viewdef(oid),
    obj_description(oid, 'pg_class')) FROM own
UNION ALL SELECT concat_ws(' ', relname, attnum, attname, format_type(atttypid, atttypmod), attnotnull, attidentity,
    pg_get_expr(adbin, adrelid), col_description(own.oid, attnum))
FROM own JOIN pg_attribute ON attrelid = own.oid AND attnum > 0
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
UNION ALL SELECT relname || pg_get_constraintdef(c.oid) FROM own JOIN pg_constraint c ON conrelid = own.oid
UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'glossbase'::regnamespace
"""


def test_migrations_and_schema_agree(store, bare_url):
    with connect(bare_url, migrate=False) as plain:
        plain.execute("CREATE SCHEMA glossbase")
        with sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: plain.connection).begin() as connection:
            metadata.create_all(connection)
            plain.execute(routines())
            declared = sorted(plain.column(_DEFINITIONS))
    assert len(declared) > 300
    assert sorted(store.column(_DEFINITIONS)) == declared


def test_changed_routines_need_a_new_revision():
    head = ScriptDirectory.from_config(configuration()).get_revision("head")
    assert head.revision == REVISION
    assert head.module.routines == hashlib.sha256(routines().encode()).hexdigest()


def test_routines_load_over_themselves(sample):
    sample.execute(routines())
    assert sample.value("SELECT count(*) FROM matches('demo', 'Kutsche')") == 5


def test_every_view_and_function_has_a_comment(store):
    assert not store.column(
        "SELECT relname FROM pg_class WHERE relnamespace = 'glossbase'::regnamespace AND relkind = 'v' AND"
        " obj_description(oid, 'pg_class') IS NULL"
        " UNION ALL SELECT proname FROM pg_proc"
        " WHERE pronamespace = 'glossbase'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL"
    )


def test_a_newer_store_is_refused_untouched(sample):
    sample.execute("UPDATE alembic_version SET version_num = '9999'")
    before = sorted(sample.column(_DEFINITIONS))
    with pytest.raises(GlossbaseError, match="format 9999, which is newer"):
        connect(sample.url)
    assert (sample.revision(), sorted(sample.column(_DEFINITIONS))) == ("9999", before)


def test_the_first_schemas_backup_still_opens(store):
    restore(store, FIRST_BACKUP)
    assert store.revision() == REVISION
    assert len({row["kind"] for row in list_objects(store)}) == 12
    for method in ("bayes", "tfidf", "lsi"):
        best = translate(store, "the [bank] of the river", Settings("demo", ["demo"], method=method))[0]
        assert best["translation"] == "Ufer"
    assert len(list_objects(store, "space")) == 2  # the stored ones were used
    assert len(kwic(store, "Kutsche", corpus="demo")) == 5
    assert [round(row["recall"], 2) for row in score(store, "bayes", "demo") if row["word"] == "all"] == [56.25, 82.29]
    assert perplexity(store, "demo", corpus="demo")["oov"] == 0
    assert [row["target"] for row in show_lexicon(store, "terms") if row["status"] == "accepted"] == ["Kneipe"]
