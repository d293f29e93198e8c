"""Dropping repeated sentences."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from glossbase.ingest.spool import Spool
from glossbase.lang.tags import Word
from glossbase.store import tokens
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import Array

_PROBES = 2000  # beyond so many words, reading the whole corpus is quicker than its index


def possible_twins(store: Store, corpus: Object, spool: Spool, known: Mapping[Word, int]) -> Array:
    """The hashes of the stored sentences that have the rarest form of a new one."""
    ids: defaultdict[str, list[int]] = defaultdict(list)
    for word, number in known.items():
        ids[word.form].append(number)
    forms = [word if isinstance(word, str) else word.form for word in spool.types]
    # Ids were given by falling frequency; a form that the corpus lacks is the rarest of all.
    rarity = np.array([min(ids.get(form) or [2**31]) for form in forms])
    rarest = {int(rarity[sentence].max()) for chunk in spool for sentence in chunk.sentences.split()}
    wanted = [number for numbers in ids.values() if min(numbers) in rarest for number in numbers]
    hashes = np.zeros(max(known.values(), default=0) + 2, np.uint64)
    hashes[list(known.values())] = _form_hashes(word.form for word in known)
    if len(wanted) > _PROBES:
        chunks = tokens.read(store, corpus.id)
    else:
        query = f"SELECT id, words AS tokens FROM sentence_{corpus.id} WHERE words && %s::int[]"
        chunks = iter([tokens.fetch(store, query, [wanted])])
    return np.concatenate([replace(c, tokens=hashes.take(c.tokens, mode="clip")).hashes() for c in chunks])


def _form_hashes(forms: Iterable[str]) -> Array:
    return np.fromiter(map(hash, forms), np.int64).view(np.uint64)


def keep_first(spool: Spool, known: Array) -> int:
    forms = _form_hashes(word if isinstance(word, str) else word.form for word in spool.types)
    hashes = np.concatenate([known, *(chunk.sentences.mapped(forms).hashes() for chunk in spool.everything())])
    spool.keep = tokens.first_occurrences(hashes)[len(known) :]
    return int(np.count_nonzero(~spool.keep & (spool.lengths() > 0)))
