import json
import zipfile

import pytest

from benchmarks.faults import contents, orphans
from benchmarks.playground import load_everything
from glossbase.api import GlossbaseError, Settings, backup, connect, list_objects, restore, train_lm, translate, use
from glossbase.store import objects
from tests.engines import chat_server


def test_every_kind_moves_to_an_embedded_server_and_back(store, tmp_path):
    load_everything(store, tmp_path)
    with chat_server() as chat:
        use(store, engine=chat.url)
        translate(store, "We saw the [coach].", Settings("demo", ["demo"]))
    assert set(store.column("SELECT kind FROM object")) == set(objects.KINDS)
    before, listed = contents(store), list_objects(store)
    backup(store, tmp_path / "there.zip")
    assert (tmp_path / "there.zip").stat().st_mode & 0o077 == 0
    with connect(home=tmp_path / "home") as embedded:
        restore(embedded, tmp_path / "there.zip")
        assert contents(embedded) == before
        backup(embedded, tmp_path / "back.zip")
    train_lm(store, "later", corpus="demo")
    with pytest.raises(GlossbaseError, match="not empty"):
        restore(store, tmp_path / "back.zip")
    restore(store, tmp_path / "back.zip", replace=True)
    assert (contents(store), list_objects(store), orphans(store)) == (before, listed, [])
    assert translate(store, "We saw the [coach].", Settings("demo", ["demo"]))[0]["draft_origin"] == chat.url
    spaces = len(list_objects(store, "space"))
    assert translate(store, "a river [bank]", Settings("demo", ["demo"], method="tfidf"))[0]["translation"] == "Ufer"
    assert len(list_objects(store, "space")) == spaces
    train_lm(store, "later", corpus="demo")


@pytest.mark.parametrize("damage", ["cut", "missing table", "bad table", "newer"])
def test_a_bad_backup_changes_nothing(sample, tmp_path, damage):
    backup(sample, tmp_path / "good.zip")
    with zipfile.ZipFile(tmp_path / "good.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            data = good.read(name)
            if damage == "newer" and name == "manifest.json":
                data = json.dumps(json.loads(data) | {"revision": "9999"})
            if (damage, name) != ("missing table", "gold"):
                bad.writestr(name, data[:-9] if (damage, name) == ("bad table", "gold") else data)
    if damage == "cut":
        (tmp_path / "bad.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:-100])
    before = contents(sample)
    with pytest.raises(GlossbaseError, match="newer" if damage == "newer" else "damaged"):
        restore(sample, tmp_path / "bad.zip", replace=True)
    assert contents(sample) == before
