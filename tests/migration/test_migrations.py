import gzip
import json
import re
import subprocess
from pathlib import Path

import pytest
import sqlalchemy
from alembic.script import ScriptDirectory

from glossbase.api import (
    GlossbaseError,
    connect,
    restore,
)
from glossbase.schema import REVISION, routine_sql
from glossbase.schema.tables import metadata
from glossbase.store import routines
from glossbase.store.migrate import configuration
from glossbase.store.objects import KINDS
from tests.migration import released

RELEASES = sorted(path for path in Path(__file__).parent.iterdir() if path.name.isdigit())
GLOSSARIES = ("client", "reviewed", "my-glossary.de-en", "my-glossary.en-fr", "my-glossary.de-DE-en-US")

_DEFINITIONS = """
WITH own AS (SELECT oid, relname, relkind FROM pg_class WHERE relnamespace = 'glossbase'::regnamespace
    AND relname NOT LIKE 'alembic%' AND NOT relispartition)
SELECT concat_ws(' ', relname, relkind, pg_get_partkeydef(oid), pg_get_indexdef(oid), pg_get_viewdef(oid),
    obj_description(oid, 'pg_class')) FROM own
UNION ALL SELECT concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull, attidentity,
    pg_get_expr(adbin, adrelid), col_description(own.oid, attnum))
FROM own JOIN pg_attribute ON attrelid = own.oid AND attnum > 0 AND NOT attisdropped
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
UNION ALL SELECT relname || pg_get_constraintdef(c.oid) FROM own JOIN pg_constraint c ON conrelid = own.oid
UNION ALL SELECT pg_get_functiondef(oid) || obj_description(oid, 'pg_proc') FROM pg_proc
WHERE pronamespace = 'glossbase'::regnamespace
UNION ALL SELECT pg_get_triggerdef(t.oid) FROM own JOIN pg_trigger t ON tgrelid = own.oid WHERE NOT tgisinternal
"""


def test_migrations_and_schema_agree(store, bare_url):
    with connect(bare_url, migrate=False) as plain:
        plain.execute("CREATE SCHEMA glossbase")
        with sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: plain.connection).begin() as connection:
            metadata.create_all(connection)
            plain.execute(routine_sql())
            declared = sorted(plain.column(_DEFINITIONS))
    assert len(declared) > 300
    assert sorted(store.column(_DEFINITIONS)) == declared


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


def test_the_newest_revision_is_named():
    assert ScriptDirectory.from_config(configuration()).get_revision("head").revision == REVISION


def test_the_sweeper_knows_every_partitioned_table(store):
    listed = re.search(r"'\{(.*?)\}'", store.value("SELECT pg_get_viewdef('object_partition')"))[1].split(",")
    assert set(listed) == {
        name for name, table in metadata.tables.items() if table.kwargs.get("postgresql_partition_by")
    }


def test_changed_routines_load_without_a_revision(sample):
    before = sorted(sample.column(_DEFINITIONS))
    sample.execute(
        "UPDATE shipped SET data = '0' WHERE name = 'digest'; ALTER TYPE marked_word ADD ATTRIBUTE outdated int;"
        " CREATE OR REPLACE FUNCTION item_word(item text) RETURNS text RETURN 'outdated'"
    )
    connect(sample.url).close()
    assert sorted(sample.column(_DEFINITIONS)) == before


def test_a_migration_may_change_any_column(sample):
    with sample.transaction(rollback=True):
        routines.unload(sample)
        sample.execute("ALTER TABLE lemma ALTER count TYPE numeric; ALTER TABLE object DROP settings")
        assert not sample.value("SELECT count(*) FROM pg_proc WHERE pronamespace = 'glossbase'::regnamespace")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def old_url(release, bare_url, server):
    """A store as that release left it."""
    dump = gzip.decompress((release / "store.sql.gz").read_bytes())
    psql = [server.programs() / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", bare_url]
    subprocess.run(psql, input=dump, check=True, stdout=subprocess.DEVNULL)
    return bare_url


def rounded(value):
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return pytest.approx(value, rel=1e-5) if isinstance(value, float) else value


def assert_answers_as_before(release, cli, url):
    for name, rows in json.loads(gzip.decompress((release / "answers.json.gz").read_bytes())).items():
        if name not in released.QUESTIONS | released.JOB_QUESTIONS:  # a cache, which an upgrade may empty
            continue
        now = json.loads(cli("--db", url, *released.command(name)))
        if name == "objects":
            rows, now = ([row for row in side if row["kind"] not in ("encoding", "project")] for side in (rows, now))
            rows = [row | {"kind": "glossary", "inputs": []} if row["name"] in GLOSSARIES else row for row in rows]
            rows, now = (sorted(side, key=lambda row: (row["kind"], row["name"])) for side in (rows, now))
        rows = [{key: value for key, value in row.items() if not key.endswith("_parts")} for row in rows]
        if name == "defaults":
            rows = [row | {"languages": row["languages"].replace("de-DE-en-US", "de-en")} for row in rows]
        if name == "translate tuned":  # it has lost a feature, so its scores move a little
            rows = [{"translation": row["translation"], "score": pytest.approx(row["score"], abs=0.05)} for row in rows]
        assert len(now) == len(rows), name
        for old, new in zip(rows, now, strict=True):
            assert {key: new[key] for key in old} == {key: rounded(value) for key, value in old.items()}, name
    kinds = {row["kind"] for row in cli.json("--db", url, "sql", "SELECT kind FROM object")}
    assert kinds | {"glossary"} == set(KINDS)


def test_an_upgraded_store_equals_a_new_one_and_answers_as_before(store, release, old_url, cli):
    with connect(old_url) as upgraded:
        assert sorted(upgraded.column(_DEFINITIONS)) == sorted(store.column(_DEFINITIONS))
    assert_answers_as_before(release, cli, old_url)


def test_a_restored_backup_equals_a_new_store_and_answers_as_before(sample, release, cli):
    before = sorted(sample.column(_DEFINITIONS))
    sample.execute("CREATE VIEW public_names AS SELECT name FROM catalog")
    restore(sample, release / "backup.zip", replace=True)
    assert "tuned" in sample.column("SELECT name FROM public_names")
    sample.execute("DROP VIEW public_names")
    assert sorted(sample.column(_DEFINITIONS)) == before
    assert_answers_as_before(release, cli, sample.url)


@pytest.mark.parametrize("release", RELEASES[1:2])
def test_what_served_as_a_glossary_becomes_one(old_url, cli, write):
    def run(line):
        return cli.json("--db", old_url, *line.split())

    assert {row["name"] for row in run("list glossary")} == set(GLOSSARIES)
    assert [(row["source"], row["target"], row["status"], row["note"]) for row in run("glossary show client")][:2] == [
        ("gasket", "Dichtring", "preferred", "as on the drawings"),
        ("gasket", "Dichtung", "forbidden", None),
    ]
    assert [row["translation"] for row in run("translate [clamp]")] == ["Klemme", "Schelle"]
    assert run("translate [nozzle]")[0]["translation"] == "Düse"
    assert run("translate [shim]")[0]["translation"] == "Passscheibe"
    assert run(f"ingest glossary client {write('client.csv', released.GLOSSARY)}") == []
    assert run("glossary show client nut")[0]["by_hand"]
    run("glossary add client gasket Dichtung")
    assert run("translate [gasket]")[0]["translation"] == "Dichtung"
    assert run("unit correct old 2 Ventil!")[0]["source"] == "A valve!"
    cli("--db", old_url, "project", "create", "new", "--source", "en", "--target", "de")
    assert run("project show new") == []


OWN = {
    "my_forms": "VIEW {} AS SELECT form FROM token WHERE corpus = 'demo' AND sentence = 1",
    "my_lines": "VIEW {} AS SELECT * FROM kwic('demo', 'Ufer'), freq('demo', most => 1), lm_logp('demo', 'Bus')",
    "my_matches": "MATERIALIZED VIEW {} AS SELECT * FROM matches('demo', 'Ufer'), collocates('demo', 'Bank', 5, 5)",
    "my_answers": "VIEW {} AS SELECT translation FROM translate_word('a river [bank]', 'demo', 'demo', "
    "'bayes', most => 1)",
    "my_keywords": "VIEW {} AS SELECT keyword FROM keywords('de', 'demo')",
    "my_pairs": "VIEW {} AS SELECT source FROM dictionary_entry JOIN lexicon_entry USING (source, target)"
    " WHERE dictionary = 'saved' ORDER BY 1",
    "my_notes": "TABLE {} AS SELECT 'Wort' AS word",
}


def test_a_users_own_things_survive_and_are_named_by_backup(old_url, cli, tmp_path):
    with connect(old_url, migrate=False) as old:
        for name, definition in OWN.items():
            old.execute(f"CREATE {definition.format(name)}")
        old.execute("CREATE INDEX ON my_notes (fold(word)); GRANT SELECT ON vocabulary TO postgres")
        old.execute("CREATE TABLE own (n int) PARTITION BY LIST (n); CREATE TABLE own_999 PARTITION OF own DEFAULT")
        before = {name: old.rows(f"SELECT * FROM {name}") for name in OWN}
    with connect(old_url) as store:
        store.execute("REFRESH MATERIALIZED VIEW my_matches")
        assert {name: store.rows(f"SELECT * FROM {name}") for name in OWN} == before
        assert all(before.values())
        assert store.value("SELECT relacl::text LIKE '%postgres=r%' FROM pg_class WHERE relname = 'vocabulary'")
        assert store.value("SELECT to_regclass('own_999')::text")
    cli("--db", old_url, "db", "backup", tmp_path / "b.zip")
    assert set(re.findall(r"glossbase\.(\w+)", cli.err)) == {*OWN, "own"}


@pytest.mark.parametrize("release", RELEASES[:1])
def test_an_upgrade_that_would_break_a_users_view_touches_nothing(old_url):
    with connect(old_url, migrate=False) as old:
        old.execute("CREATE VIEW mine AS SELECT writes_compounds('de')")
        with pytest.raises(GlossbaseError, match="view mine depends on function writes_compounds"):
            connect(old_url)
        assert old.value("SELECT * FROM mine")
