"""Tagging a stored corpus again. Its text, sentences and metadata stay as they are."""

from contextlib import closing
from dataclasses import asdict

import numpy as np

from glossbase.errors import BadInput
from glossbase.formats.records import Document, Tagged, Text
from glossbase.ingest.parallel import read_side
from glossbase.ingest.spool import Chunk, Spool
from glossbase.ingest.stored import stored_records
from glossbase.ingest.tagging import Tagging
from glossbase.ingest.writing import write_corpus
from glossbase.lang import language
from glossbase.lang.taggers import lacks_tagger
from glossbase.progress import note
from glossbase.store import creation, objects, tokens
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import offsets
from glossbase.workers import Workers


def retag(
    store: Store,
    name: str,
    *,
    tagger: str | None = None,
    spacy_model: str | None = None,
    processes: int | None = None,
    replace: bool = False,
) -> list[Object]:
    """Tag a corpus, or each side of parallel text that has a tagger. Its files' own tags go only with `replace`."""
    with store.transaction():
        parallel = None if objects.lookup(store, "corpus", name) else objects.lookup(store, "parallel", name)
        names = [f"{name}.{parallel.settings[side]}" for side in ("source", "target")] if parallel else [name]
    untagged = []
    for own in names:
        with store.transaction():
            corpus = objects.find(store, "corpus", own)
            objects.check_not_foreign(store, corpus)
            if corpus.settings["tags"] == "file" and not replace:
                raise BadInput(
                    f"{corpus} has its files' own tags, which would be lost; replace them if you want that", "replace"
                )
            old = Tagging.of(corpus)
            tagging = Tagging.chosen(old.lang, tagger or old.tagger, spacy_model or old.spacy_model, old.seed)
            has_old_lemmas = not corpus.has_words and corpus.settings["tags"] != "file"
            if not tagging.spacy_model and not has_old_lemmas:
                untagged.append(old.lang)
                continue
            with (
                creation.remaking(store, corpus) as pending,
                Workers(processes) as workers,
                closing(Spool(old.lang)) as spool,
            ):
                pending.settings |= asdict(tagging)
                if has_old_lemmas and _needs_cutting(store, corpus):
                    _cut_anew(spool, store, corpus, workers)
                    pending.settings["word_breaks"] = True
                else:
                    _fill(spool, store, corpus)
                write_corpus(pending, spool, tagging, workers)
                if corpus.settings["attributes"]:
                    note(f"Its further attributes are gone: {', '.join(corpus.settings['attributes'])}.")
    if len(untagged) == len(names):
        raise lacks_tagger(untagged[0])
    for lang in untagged:
        note(f"Its side in '{lang}' has no tagger, and stays as it was.")
    return [objects.find(store, "corpus", own) for own in names]


def _needs_cutting(store: Store, corpus: Object) -> bool:
    """Of what format 0002 has cut: a memory's side, or a corpus that has characters for words."""
    if corpus.owner_id:
        [owner] = objects.by_ids(store, [corpus.owner_id])
        return owner.kind == "parallel" and owner.settings["input_format"] != "tokenized"
    is_raw = f"SELECT EXISTS (SELECT FROM sentence_{corpus.id} WHERE glued <> '{{}}')"
    return bool(language(corpus.settings["lang"]).word_breaks and store.value(is_raw))


def _cut_anew(spool: Spool, store: Store, corpus: Object, workers: Workers) -> None:
    if not corpus.owner_id:
        spool.fill(map(_as_text, stored_records(store, corpus)), workers)
        return
    [memory] = objects.by_ids(store, [corpus.owner_id])
    store.execute("DELETE FROM unit_fingerprint WHERE memory_id = %s AND lang = %s", [memory.id, spool.lang])
    side = "source" if memory.settings["source"] == spool.lang else "target"
    read_side(store, memory, side, 1, memory.summary["read"], spool, workers)


def _as_text(record: Document | Tagged) -> Document | Text:
    if isinstance(record, Document):
        return record
    glued = set(record.glued)
    text = "".join(word.form + " " * (place not in glued) for place, word in enumerate(record.words))
    return Text(text, "sentence", record.metadata)


def _fill(spool: Spool, store: Store, corpus: Object) -> None:
    forms = dict(store.stream("SELECT id, form FROM word WHERE corpus_id = %s", [corpus.id]))
    type_of = np.zeros(max(forms) + 1, np.int32)
    type_of[list(forms)] = [spool.types[form] for form in forms.values()]
    for found in tokens.read(store, corpus.id):
        between = [corpus.id, *found.ids[[0, -1]].tolist()]
        query = (
            "SELECT id, document_id, glued, metadata FROM sentence WHERE corpus_id = %s AND id "
            "BETWEEN %s AND %s ORDER BY id"
        )
        ids, documents, places, own = zip(*store.stream(query, between), strict=True)
        glued = np.zeros(len(found.tokens), bool)
        glued[
            [
                start + place - 1
                for start, some in zip(offsets(found.lengths).tolist(), places, strict=False)
                for place in some
            ]
        ] = True
        query = "SELECT id, metadata FROM document WHERE corpus_id = %s AND id BETWEEN %s AND %s"
        described = dict(store.stream(query, [corpus.id, min(documents), max(documents)]))
        spool.add(
            Chunk(
                found.mapped(type_of),
                glued,
                np.array(documents),
                described,
                {n: m for n, m in zip(ids, own, strict=True) if m},
            )
        )
