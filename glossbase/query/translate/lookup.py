"""Looking a word up: all that the dictionaries say of it, by sense."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple

from glossbase import limits
from glossbase.errors import BadInput, NotFound
from glossbase.formats.entries import STANDING, Entry, Term, by_standing
from glossbase.lang import language
from glossbase.lang.codes import language_code
from glossbase.lang.morphology import is_word, lemmatize
from glossbase.lang.text import fold, term_key
from glossbase.projects.glossary_pairs import concepts_of, glossary_key, pairs_with
from glossbase.projects.memory_units import sides
from glossbase.projects.resolver import chosen, lacking
from glossbase.store.connection import Row, Store
from glossbase.store.dictionary_senses import sense_entry
from glossbase.store.objects import Object

_EXAMPLES = 8
_NEAR = 8
_ACCENTED = "aäàáâãå cçč eéèêë iíìîï nñ oöóòôõø sßš uüúùû zž"

# A pair that an inflection gives leads to its headword. A dictionary that was learnt has pairs without a sense.
_SENSES = """
SELECT t.*, coalesce(p.id, s.id) AS sense, coalesce(p.data, s.data) AS data,
       ARRAY(SELECT c.data FROM dictionary_sense c WHERE c.dictionary_id = t.dictionary_id
             AND c.id BETWEEN coalesce(p.id, s.id) + 1 AND coalesce(p.id, s.id) + %(examples)s
             AND c.parent = coalesce(p.id, s.id) AND c.data ->> 'kind' = 'phrase' ORDER BY c.id) AS phrases
FROM unnest(%(ids)s::int[]) d, unnest(%(keys)s::text[]) wanted, LATERAL (
    SELECT dictionary_id, source, key, target, pos, weight, headword, standing, coalesce(senses, '{NULL}') AS senses
    FROM translation WHERE dictionary_id = d AND source = wanted AND lang = %(lang)s
    UNION ALL SELECT dictionary_id, source, key, target, NULL, 0, true, -2, ARRAY[sense]
    FROM forbidden_pair WHERE dictionary_id = d AND source = wanted AND lang = %(lang)s) t
CROSS JOIN unnest(t.senses) number
LEFT JOIN LATERAL (SELECT * FROM dictionary_sense WHERE dictionary_id = d AND id = number OFFSET 0) s ON true
LEFT JOIN LATERAL (SELECT * FROM dictionary_sense
                   WHERE dictionary_id = d AND id = s.parent AND s.data ->> 'kind' = 'inflection' OFFSET 0) p ON true
ORDER BY array_position(%(ids)s::int[], d), array_position(%(keys)s::text[], wanted), t.standing DESC,
         coalesce(s.data ->> 'kind' = 'phrase', NOT t.headword), t.weight DESC, number, t.key
"""
_STATUSES = {standing: status for status, standing in STANDING.items()}


class Sense(NamedTuple):
    dictionary: Object
    key: str  # under which it was found
    entry: Entry  # from the language looked up
    examples: list[Entry]


def find_senses(
    store: Store, dictionaries: Sequence[Object], lang: str, keys: list[str], examples: int = 0
) -> list[Sense]:
    """In glossaries and dictionaries, the likeliest first."""
    listed = [sense for one in dictionaries if one.kind == "glossary" for sense in _concepts(store, one, lang, keys)]
    by_id, found = {one.id: one for one in dictionaries if one.kind == "dictionary"}, {}
    params = {"ids": list(by_id), "keys": keys, "lang": lang, "examples": examples and examples + 3}
    for row in store.rows(_SENSES, params):
        dictionary = by_id[row["dictionary_id"]]
        if (identity := (dictionary.id, row["sense"] or (row["source"], row["key"], row["pos"]))) in found:
            continue
        if row["data"]:
            entries = [sense_entry(data) for data in (row["data"], *row["phrases"][:examples])]
            entry, *phrases = entries if lang == dictionary.settings["source"] else map(Entry.reversed, entries)
        else:
            entry, phrases = (
                Entry((Term(row["source"]),), (Term(row["target"], _STATUSES[row["standing"]]),), row["pos"]),
                [],
            )
        found[identity] = Sense(dictionary, row["source"], entry, phrases)
    return listed + list(found.values())


def _concepts(store: Store, glossary: Object, lang: str, keys: list[str]) -> Iterator[Sense]:
    step = 1 if lang == glossary.settings["source"] else -1
    own = pairs_with(store, glossary, lang, keys)
    if not own:
        return
    others = [(pair.source, pair.target)[::step][1].text for pair in own]
    concepts = {pair.concept for pair in own}
    with_synonyms = [
        p for p in pairs_with(store, glossary, min(glossary.langs - {lang}), others) if p.concept in concepts
    ]
    entries = [entry if step == 1 else entry.reversed() for entry in concepts_of(with_synonyms)]
    for entry in sorted(entries, key=lambda entry: -max(STANDING[term.status] for term in entry.targets)):
        spellings = {
            glossary_key(text, lang): text for term in entry.sources for text in (term.text, *term.abbreviations)
        }
        if key := next((key for key in keys if glossary_key(key, lang) in spellings), None):
            yield Sense(glossary, fold(spellings[glossary_key(key, lang)]), entry, [])


@dataclass(frozen=True)
class Remarks:
    """What an entry says of one of its terms."""

    gender: str | None = None
    usage: str | None = None
    labels: list[str] = field(default_factory=list)
    status: str | None = None

    @classmethod
    def of(cls, entry: Entry, term: Term) -> "Remarks":
        return cls(
            term.gender or None,
            term.usage or None,
            list(dict.fromkeys(term.labels + entry.labels)),
            term.status or None,
        )


def what_is_said(store: Store, dictionaries: Sequence[Object], lang: str, words: list[str]) -> dict[str, Remarks]:
    """By the spelling and the key of each translation, from its likeliest sense."""
    said: dict[str, Remarks] = {}
    senses = find_senses(store, dictionaries, lang, words)
    spelt = {term.text for sense in senses for term in sense.entry.targets}
    for sense in senses:
        target = min(sense.dictionary.langs - {lang})
        for term in (term for term in sense.entry.targets if term.status != "forbidden"):
            remarks = Remarks.of(sense.entry, term)
            for key in (term.text, term_key(term.text, target), *map(fold, term.abbreviations)):
                if key != term.text and key in spelt:
                    continue  # Ansteigen says nothing of ansteigen
                if not said.setdefault(key, remarks).gender and remarks.gender:
                    said[key] = replace(said[key], gender=remarks.gender)
    return said


def _edits(word: str, letters: Collection[str]) -> set[str]:
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    swapped = {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
    return swapped | {a + letter + b[gone:] for a, b in cuts for letter in ("", *letters) for gone in (0, 1)}


def near_spellings(store: Store, dictionaries: Sequence[Object], langs: Sequence[str], word: str) -> list[str]:
    """Headwords one slip away; or two, if those are accents or double letters. The fullest entries first."""
    word = fold(word)[:40]
    letters = {*word, *"abcdefghijklmnopqrstuvwxyz -äöüßé"}

    def slight(text: str) -> set[str]:
        doubled = {text[: i + 1] + text[i:] for i in range(len(text))}
        accents = {
            text[:i] + other + text[i + 1 :]
            for i, letter in enumerate(text)
            for group in _ACCENTED.split()
            if letter in group
            for other in group
        }
        return doubled | accents | {text.replace(a, b) for a, b in (("ae", "ä"), ("oe", "ö"), ("ue", "ü"), ("ss", "ß"))}

    tried = _edits(word, letters).union(*map(slight, slight(word))) - {word}
    return store.column(
        "SELECT source FROM ("
        "    SELECT source, weight FROM translation WHERE dictionary_id = ANY (%(dictionary)s::int[])"
        "    AND source = ANY (%(tried)s) AND lang = ANY (%(langs)s)"
        "    UNION ALL SELECT term_key, 100 FROM unnest(%(glossary)s::int[]) id, LATERAL (SELECT * FROM term_pair"
        "    WHERE owner_id = id AND term_key = ANY (%(tried)s) AND lang = ANY (%(langs)s) OFFSET 0) pair"
        ") near GROUP BY source ORDER BY sum(weight) DESC, source LIMIT %(most)s",
        {kind: [one.id for one in dictionaries if one.kind == kind] for kind in ("dictionary", "glossary")}
        | {"tried": list(tried), "langs": list(langs), "most": _NEAR},
    )


def lookup(
    store: Store,
    word: str,
    *,
    source: str | None = None,
    dictionaries: Sequence[str] = (),
    glossaries: Sequence[str] = (),
    corpus: str | None = None,
) -> list[Row]:
    """A row for each translation in each sense of a word, from any of its forms.

    It looks in both directions, unless `source` names the word's language. Outside a project, named dictionaries are
    searched alone. Frequencies are those of the corpus named, the first that is listed, or the largest.
    """
    word, wanted = " ".join(word.split()), [language_code(source)] if source else []
    if not 0 < len(word) <= limits.TOKEN_CHARS or "\0" in word:
        raise BadInput(f"give a word or a phrase of 1 to {limits.TOKEN_CHARS} characters")
    with store.transaction():
        books = chosen(store, "glossary", glossaries or ["none"] * bool(dictionaries and not store.project), wanted)
        books += [one for one in chosen(store, "dictionary", dictionaries, wanted, beside=books) if one not in books]
        if not books:
            raise lacking(store, "dictionary", wanted)
        langs = wanted or list(dict.fromkeys(one.settings[side] for one in books for side in ("source", "target")))
        corpora = chosen(store, "corpus", [corpus] if corpus else [], beside=books)
        if not store.project:
            corpora.sort(key=lambda one: -one.summary["tokens"])
        rows: list[Row] = []
        for lang in langs:
            senses = find_senses(store, [one for one in books if lang in one.langs], lang, _keys(word, lang), _EXAMPLES)
            rows += [row for number, sense in enumerate(senses, 1) for row in _rows(sense, number, lang)]
        if not rows:
            near = near_spellings(store, books, langs, word)
            raise NotFound(
                f"no entry for {word!r} in {', '.join(one.name for one in books)}"
                + (f"; near spellings: {', '.join(near)}" if near else "")
            )
        if not corpus and {row["target"] for row in rows} - {lang for one in corpora for lang in one.langs}:
            corpora += [side for memory in chosen(store, "memory") for side in sides(store, memory)]
        return _with_frequencies(store, rows, corpora)


def _keys(word: str, lang: str) -> list[str]:
    """As written, and with the first word, the last or all as their lemmas. A noun may be typed in lower case."""
    rules, words = language(lang), word.split()
    if len(words) > 1 and words[0] == rules.infinitive_marker:
        return [fold(word), *_keys(" ".join(words[1:]), lang)]
    lemmas = [lemmatize(part, lang) for part in words]
    spellings = [words, [*words[:-1], lemmas[-1]], [lemmas[0], *words[1:]], lemmas]
    recased = [lemmatize(text, lang) for text in (word.lower(), word.capitalize())] if len(words) == 1 else []
    keys = list(
        dict.fromkeys([word, *(fold(" ".join(parts)) for parts in spellings), *map(fold, recased), fold(word) + "."])
    )
    bases = [fold(word).removesuffix(ending) + base for base, ending in rules.endings if fold(word).endswith(ending)]
    return keys if len(set(map(fold, keys))) > 2 or is_word(words[-1], lang) else keys + bases


def _rows(sense: Sense, number: int, lang: str) -> Iterator[Row]:
    entry = sense.entry
    own = next(
        (t for t in entry.sources if sense.key in map(fold, (t.text, *t.aliases, *t.abbreviations, *t.forms))),
        entry.sources[0],
    )
    for term in by_standing(entry.targets):
        yield {
            "source": lang,
            "target": min(sense.dictionary.langs - {lang}),
            "dictionary": sense.dictionary.name,
            "sense": number,
            "word": own.text,
            "word_gender": own.gender or None,
            "word_usage": own.usage or None,
            "word_forms": list(own.forms),
            "word_labels": list(own.labels),
            "word_status": own.status or None,
            "word_abbreviations": list(own.abbreviations),
            "synonyms": [other.text for other in entry.sources if other is not own],
            "pos": entry.pos,
            "translation": term.text,
            **asdict(Remarks.of(entry, term)),
            "forms": list(term.forms),
            "abbreviations": list(term.abbreviations),
            "gloss": "; ".join(dict.fromkeys(filter(None, (t.gloss for t in (*entry.sources, *entry.targets)))))
            or None,
            "definition": entry.definition or None,
            "note": "; ".join(filter(None, (entry.note, own.note, term.note))) or None,
            "examples": [
                " = ".join(side[0].usage or side[0].text for side in (e.sources, e.targets)) for e in sense.examples
            ],
        }


def _with_frequencies(store: Store, rows: list[Row], corpora: Sequence[Object]) -> list[Row]:
    """Of single words; counting a phrase takes a search."""
    counts: dict[tuple[str, str], int] = {}
    names = {}
    for lang in {row["target"] for row in rows}:
        if corpus := next((one for one in corpora if lang in one.langs), None):
            names[lang] = corpus.name
            texts = list({row["translation"] for row in rows if row["target"] == lang})
            keys = [term_key(text, lang) for text in texts]
            query = "SELECT CASE WHEN strpos(key, ' ') = 0 THEN term_frequency(%s, key) END FROM unnest(%s::text[]) key"
            counts |= zip(((lang, text) for text in texts), store.column(query, [corpus.id, keys]), strict=True)
    return [
        row | {"frequency": counts.get((row["target"], row["translation"])), "corpus": names.get(row["target"])}
        for row in rows
    ]
