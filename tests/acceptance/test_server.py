"""The embedded server, secrets, and several commands at once. These run the real program in processes of its own."""

import json
import os
import pwd
import subprocess
import sys
import threading
import time

import psutil
import pytest

from benchmarks.faults import orphans
from glossbase import programs
from glossbase.api import GlossbaseError, Settings, connect, drop, list_objects, predict, score
from glossbase.evaluate import runs as predicting
from glossbase.schema import REVISION
from glossbase.store import objects
from glossbase.store.connection import public_url
from glossbase.store.server import EmbeddedServer


def start(*arguments, **options):
    command = [sys.executable, "-m", "glossbase", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def finish(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return out


def test_two_first_starts_in_a_long_private_path_with_spaces(tmp_path, cli):
    above = tmp_path / "it's private, too"
    above.mkdir(mode=0o700)
    server = EmbeddedServer(above / ("long name " * 12).strip() / "hôme")
    try:
        first, second = (start("--home", server.home, "db", "status", "--format", "json") for _ in range(2))
        assert json.loads(finish(first))[0]["revision"] == json.loads(finish(second))[0]["revision"] == REVISION
        assert above.stat().st_mode & 0o777 == 0o700
        process = psutil.Process(server.pid())
        assert process.uids().real != 0
        assert not process.net_connections("inet")
        assert (
            finish(
                start(
                    "--home",
                    server.home,
                    "db",
                    "shell",
                    "--",
                    "-XAtc",
                    "SELECT current_setting('fsync'), count(*) FROM catalog",
                )
            )
            == "on|0\n"
        )
        with connect(cli("--home", server.home, "db", "url").strip()) as store:
            assert not store.value("SELECT rolsuper FROM pg_roles WHERE rolname = current_user")
        cli("--home", server.home, "db", "stop")
        assert cli.json("--home", server.home, "db", "status")[0]["state"] == "stopped"
        (server.cluster / "postmaster.pid").write_text(
            f"{os.getpid()}\n"
        )  # as after a reboot: another process has that id
        assert cli.json("--home", server.home, "list") == []
    finally:
        server.stop()


@pytest.mark.skipif(not programs.is_root(), reason="acting as another user needs root")
def test_another_user_cannot_connect(server, store):
    server.home.chmod(0o755)  # even in a home that anyone may enter
    command = [programs.postgres_bin() / "psql", "-Xc", "SELECT 1", store.url]
    assert subprocess.run(command, capture_output=True).returncode == 0
    result = subprocess.run(
        command, user=pwd.getpwnam("nobody").pw_uid, cwd="/", env={}, capture_output=True, text=True
    )
    assert "Permission denied" in result.stderr


def test_a_first_start_without_a_network_says_what_it_needs(tmp_path, monkeypatch, cli):
    monkeypatch.setenv("GLOSSBASE_PROGRAMS", str(tmp_path / "programs"))
    monkeypatch.setattr(programs, "CHANNEL", (tmp_path / "unreachable").as_uri())
    message = cli.fails("list")
    assert "needs a network" in message
    assert "--db URL" in message


def test_no_password_is_shown_or_stored(sample, cli, tmp_path):
    url = sample.url.replace("glossbase@", "glossbase:s3cret@")
    for command in (["db", "url"], ["db", "status"], ["lm", "train", "m"], ["list", "--format", "json"], ["--help"]):
        assert "s3cret" not in cli("--db", url, *command) + cli.err
    nowhere = f"host={tmp_path}"
    for bad in (
        f"postgresql://u:s3cret@/db?{nowhere}",
        f"postgresql://u:s3cret%zz@/db?{nowhere}",
        f"{nowhere} password=s3cret x",
    ):
        assert "s3cret" not in cli.fails("--db", bad, "list")
    for unescaped in (
        "postgresql://u:a@s3cret@host/db",
        "postgresql://u:s3cret/a@host/db",
        "postgresql://u:a@s3cret/b@host/db",
    ):
        with pytest.raises(GlossbaseError, match="malformed"):
            public_url(unescaped)


def test_an_own_server_keeps_glossbase_in_its_schema(bare_database, bare_url):
    bare_database.execute("DROP EXTENSION vector")
    bare_database.commit()
    with pytest.raises(GlossbaseError, match="as a superuser run: CREATE EXTENSION vector"):
        connect(bare_url)
    bare_database.execute(
        "CREATE SCHEMA extensions; GRANT USAGE ON SCHEMA extensions TO PUBLIC;"
        " CREATE EXTENSION vector SCHEMA extensions"
    )
    bare_database.commit()
    assert "Ufer" in finish(start("--db", bare_url, "demo"))
    assert bare_database.execute(
        "SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace"
    ).fetchone() == (0,)


def test_two_ingests_that_share_new_words(store, write):
    path = write("a.txt", "".join(f"neu{n} wort\n" for n in range(5000)))
    options = [path, "--lang", "de", "--spacy-model", "none"]
    processes = [start("ingest", "corpus", name, *options) for name in ("a", "b", "b")]
    errors = [process.communicate(timeout=120)[1] for process in processes]
    assert sorted(process.returncode for process in processes) == [0, 0, 1], errors
    assert any("another command is writing" in text or "exists already" in text for text in errors)
    assert [store.value("SELECT count(*) FROM matches(%s, 'neu77 wort')", [name]) for name in "ab"] == [1, 1]


@pytest.mark.parametrize("method", ["default", "tfidf"])
def test_eight_translations_fill_one_cache(sample, method):
    arguments = ["translate", "the river [bank]", "--method", method, "--format", "json"]
    outputs = {finish(process) for process in [start(*arguments) for _ in range(8)]}
    assert outputs == {finish(start(*arguments))}
    assert len(list_objects(sample, "space")) == (method == "tfidf")


@pytest.mark.parametrize("patient", [True, False])
def test_a_drop_during_a_predict(sample, monkeypatch, patient):
    monkeypatch.setattr(objects, "DROP_WAIT", "60s" if patient else "100ms")
    errors = []

    def drop_corpus():
        with connect(sample.url) as other, pytest.raises(GlossbaseError) as refusal:
            drop(other, "corpus", "demo")
        errors.append(str(refusal.value))

    dropper, store_answers = threading.Thread(target=drop_corpus), predicting.store_answers

    def midway(draft, answers):
        dropper.start()
        while dropper.is_alive() and not (patient and sample.value("SELECT count(*) FROM pg_locks WHERE NOT granted")):
            time.sleep(0.01)
        store_answers(draft, answers)

    monkeypatch.setattr(predicting, "store_answers", midway)
    predict(sample, "demo", "run", Settings(method="bayes"), connections=1)
    dropper.join()
    assert ("needed by run 'run'" if patient else "another command is using corpus 'demo'") in errors[0]
    assert score(sample, "run")[-1]["answered"] == 14
    assert not orphans(sample)


def test_a_workers_program_ends_with_a_killed_client():
    script = "import os, sys; from glossbase.workers import Workers; Workers(1).run(os.system, sys.argv[1])"
    with subprocess.Popen(
        [sys.executable, "-c", script, "echo $$; exec sleep 100"], stdout=subprocess.PIPE, text=True
    ) as client:
        program = psutil.Process(int(client.stdout.readline()))
        client.kill()
    program.wait(timeout=30)
    assert not program.is_running()
