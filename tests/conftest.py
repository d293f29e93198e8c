"""Every test gets a database of its own on a real server: the embedded one, as a role that is no superuser."""

import io
import json
import logging
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from pytest_postgresql import factories

import glossbase.cli
from glossbase.ingest.corpus import ingest_corpus
from glossbase.ingest.dictionary import ingest_dictionary
from glossbase.sample.demo_project import load_sample
from glossbase.store.opening import connect
from glossbase.store.server import EmbeddedServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SERVER = EmbeddedServer(Path(tempfile.mkdtemp(prefix="glossbase-tests-")))
DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_sessionstart():
    SERVER.start()


def pytest_sessionfinish():
    SERVER.stop()
    shutil.rmtree(SERVER.home)


def _migrate(dbname, **_):
    with connect(SERVER.url("postgres", dbname), migrate=False) as admin:
        admin.execute(f'GRANT CREATE ON DATABASE "{dbname}" TO glossbase; CREATE EXTENSION IF NOT EXISTS vector')
    connect(SERVER.url(database=dbname)).close()


def _load_sample(dbname, **_):
    with connect(SERVER.url(database=dbname)) as store:
        load_sample(store, "demo")


_where = {"host": str(SERVER.socket_folder()), "port": 5432, "user": "postgres"}
bare_server = factories.postgresql_noproc(**_where, dbname="bare")
empty_server = factories.postgresql_noproc(**_where, dbname="empty", load=[_migrate])
sample_server = factories.postgresql_noproc(**_where, dbname="sample", load=[_migrate, _load_sample])
bare_database = factories.postgresql("bare_server")
empty_database = factories.postgresql("empty_server")
sample_database = factories.postgresql("sample_server")


@pytest.fixture(scope="session")
def server():
    return SERVER


@pytest.fixture
def bare_url(bare_database):
    """A database with pgvector and nothing of Glossbase's."""
    bare_database.execute(f"GRANT CREATE ON DATABASE {bare_database.info.dbname} TO glossbase")
    bare_database.commit()
    return SERVER.url(database=bare_database.info.dbname)


@pytest.fixture
def store(empty_database, monkeypatch):
    with connect(SERVER.url(database=empty_database.info.dbname)) as opened:
        monkeypatch.setenv("GLOSSBASE_DB", opened.url)
        yield opened


@pytest.fixture
def sample(sample_database, monkeypatch):
    """A store with the demo's corpus, dictionary, task and gold, all called demo."""
    with connect(SERVER.url(database=sample_database.info.dbname)) as opened:
        monkeypatch.setenv("GLOSSBASE_DB", opened.url)
        yield opened


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test may reach the developer's own store."""
    monkeypatch.delenv("GLOSSBASE_DB", raising=False)
    monkeypatch.setenv("GLOSSBASE_HOME", str(tmp_path / "home"))
    logger = logging.getLogger("glossbase")
    logger.handlers, logger.propagate = [], True
    logger.setLevel(logging.INFO)
    yield
    EmbeddedServer(tmp_path / "home").stop()


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the benchmark data is not at ../shared/data")
    return DATA


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def add_corpus(write):
    """Loads text without spaCy: by default, a sentence a line."""

    def add(store, name, text, **options):
        options = {"lang": "de", "input_format": "tokenized", "spacy_model": "none"} | options
        return ingest_corpus(store, name, write(f"{name}.txt", text), **options)

    return add


@pytest.fixture
def add_dictionary(write):
    def add(store, name, text, **options):
        return ingest_dictionary(store, name, write(f"{name}.dic", text), **{"source": "en", "target": "de"} | options)

    return add


class Command:
    """Runs the command line in this process, through the same entry point as the installed script."""

    def __init__(self, monkeypatch, capsys):
        self.monkeypatch, self.capsys = monkeypatch, capsys

    def run(self, arguments, stdin=""):
        self.monkeypatch.setattr(sys, "argv", ["glossbase", *map(str, arguments)])
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        self.capsys.readouterr()
        with pytest.raises(SystemExit) as exit:
            glossbase.cli.main()
        self.out, self.err = self.capsys.readouterr()
        if isinstance(exit.value.code, str):
            self.err += exit.value.code
        self.status = exit.value.code
        return bool(exit.value.code)

    def __call__(self, *arguments, stdin=""):
        assert not self.run(arguments, stdin), self.err
        return self.out

    def json(self, *arguments, stdin=""):
        return json.loads(self(*arguments, "--format", "json", stdin=stdin))

    def fails(self, *arguments, stdin=""):
        assert self.run(arguments, stdin), self.out
        return self.err


@pytest.fixture
def cli(monkeypatch, capsys):
    return Command(monkeypatch, capsys)
