"""Importing an ARPA model."""

import re
from collections.abc import Iterator
from itertools import chain

from glossbase.errors import choose
from glossbase.formats.arpa import Ngram, read_arpa
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.lang.codes import language_code
from glossbase.progress import note
from glossbase.store import bulk, creation, ngrams, objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

_COLUMNS = {"line": "int8", "n": "int2", "key": "bytea", "history": "bytea", "logp": "float4", "backoff": "float4"}
_ESCAPED = re.compile(r"\\+(<s>|</s>|<unk>)")
_UNKNOWN_LOGP = -100.0  # what KenLM assumes for a model without <unk>

_BLOCKS = """
INSERT INTO {table} (n, first, keys, {column})
SELECT n, (array_agg(key ORDER BY key))[1], array_agg(key ORDER BY key), array_agg(value ORDER BY key)
FROM (SELECT {key} AS key, {value} AS value, n, (row_number() OVER (ORDER BY {key}) - 1) / %s AS block
      FROM arpa WHERE n = %s AND {wanted}) numbered GROUP BY n, block ORDER BY block
"""


def import_lm(
    store: Store,
    name: str,
    file: PathLike,
    *,
    lang: str | None = None,
    unit: str = "form",
    lowercase: bool = False,
    encoding: str = "utf-8",
    replace: bool = False,
) -> Object:
    """Store an ARPA file. `unit` and `lowercase` say what its words are, so that text is scored alike."""
    [source] = sources(file, encoding)
    choose("unit", unit, dict.fromkeys(("form", "lemma", "pos", "tag")))
    settings = {"file": source.name, "lang": lang and language_code(lang), "unit": unit, "lowercase": lowercase}
    with creation.creating(store, "lm", name, settings, replace=replace) as pending:
        ids = {marker: number.to_bytes(4) for marker, number in ngrams.MARKERS.items()}
        store.execute(f"CREATE TEMP TABLE arpa ({', '.join(f'{name} {kind}' for name, kind in _COLUMNS.items())})")
        bulk.copy(store, "arpa", _COLUMNS, _rows(source, ids))
        if line := store.value("SELECT max(line) FROM arpa GROUP BY key HAVING count(*) > 1 ORDER BY 1 LIMIT 1"):
            raise source.error(line, "this n-gram occurs twice")
        totals = store.column("SELECT count(*) FROM arpa GROUP BY n ORDER BY n")
        for n in range(1, len(totals) + 1):
            for table, column, key, value, wanted in (
                ("ngram_block", "logps", "key", "logp", "true"),
                ("backoff_block", "weights", "history", "backoff", "backoff <> 0"),
            ):
                query = _BLOCKS.format(
                    table=pending.partition(table), column=column, key=key, value=value, wanted=wanted
                )
                store.execute(query, [ngrams.block_size(n, 4), n])
        store.execute("DROP TABLE arpa")
        texts = {key: word for word, key in reversed(ids.items())}
        words = ((int.from_bytes(key), word[1:] if _ESCAPED.fullmatch(word) else word) for key, word in texts.items())
        pending.copy("lm_word", ngrams.WORD_COLUMNS, words)
        pending.settings["order"] = len(totals)
        pending.summary["ngrams"] = totals
    return objects.find(store, "lm", name)


def _rows(source: Source, ids: dict[str, bytes]) -> Iterator[tuple[int, int, bytes, bytes, float, float]]:
    missing, found = set(ngrams.MARKERS), read_arpa(source)
    unigrams: list[Ngram] = []
    for ngram in found:
        unigrams.append(ngram)
        if len(ngram.words) > 1:
            break
    ordinary = missing.intersection(ngram.words[0] for ngram in unigrams)
    for line, words, logp, backoff in chain(unigrams, found):
        if len(words) == 1:
            # Some tools write the markers in capitals. Beside the marker itself, that is an ordinary word.
            if (marker := words[0].lower()) in missing and marker not in ordinary:
                ids[words[0]] = ids[marker]
                missing.discard(marker)
            missing.discard(words[0])
            ids.setdefault(words[0], (len(ids) + 1).to_bytes(4))
        try:
            last, *history = (ids[word] for word in reversed(words))
        except KeyError as error:
            raise source.error(line, f"the word {error.args[0][:40]!r} is not among the 1-grams") from None
        earlier = b"".join(history)
        yield line, len(words), earlier + last, last + earlier, logp, backoff
    if absent := missing - {"<unk>"}:
        raise source.error(None, f"its 1-grams lack {' and '.join(sorted(absent))}")
    if missing:
        note(f"{source} has no <unk>; unknown words get a log probability of {_UNKNOWN_LOGP:g}.")
        yield 0, 1, ids["<unk>"], ids["<unk>"], _UNKNOWN_LOGP, 0.0
