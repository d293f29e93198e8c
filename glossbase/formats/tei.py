"""FreeDict's TEI sources."""

from collections.abc import Iterator

from glossbase.formats import xmlfile
from glossbase.formats.dictd import direction
from glossbase.formats.entries import GENDERS, Entry, Term
from glossbase.formats.sources import Lines, Source
from glossbase.formats.xmlfile import Element, text_of
from glossbase.lang.codes import primary_language
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold

_TRANSLATION = ("trans", "translation", "translationEquivalent")


def _texts(source: Source, node: Element, *paths: str) -> tuple[str, ...]:
    found = (text_of(source, e) for path in paths for e in node.iterfind("{*}" + path.replace("/", "/{*}")))
    return tuple(dict.fromkeys(filter(None, found)))


def _terms(source: Source, node: Element, *paths: str) -> tuple[Term, ...]:
    genders = _texts(source, node, "gramGrp/gen", "gen", "form/gramGrp/gen")
    gender = "/".join(GENDERS.get(fold(text).rstrip("."), text) for text in genders)
    forms = _texts(source, node, "form[@type='infl']/orth", "form/form[@type='infl']/orth")
    texts = _texts(source, node, *paths)
    return tuple(Term(text, gender=gender, forms=forms) for text in texts if text not in forms or text == texts[0])


def _senses(source: Source, node: Element, outer: Entry) -> Iterator[Entry]:
    """What a sense does not say itself, it has from the sense or the entry around it."""
    pos = _texts(source, node, "gramGrp/pos", "gramGrp/gram[@type='pos']", "form/gramGrp/pos", "pos")
    heads = _terms(source, node, "form/orth")
    quotes = [
        term
        for citation in node.iterfind("{*}cit")
        if citation.get("type") in _TRANSLATION
        for term in _terms(source, citation, "quote", "form/orth")
    ]
    entry = Entry(
        heads or outer.sources,
        tuple({term.text: term for term in (*quotes, *_terms(source, node, "trans/tr"))}.values()),
        word_class(pos[0]) if pos else None if heads else outer.pos,
        labels=outer.labels + _texts(source, node, "usg"),
        definition="; ".join(_texts(source, node, "def", "sense/def")),
        note="; ".join(_texts(source, node, "note")),
    )
    if entry.targets:
        yield entry
    for example in node.iterfind("{*}cit[@type='example']"):
        if translated := _terms(source, example, "cit/quote"):
            yield Entry(_terms(source, example, "quote"), translated, kind="phrase")
    for inner in node.iterchildren("{*}sense", "{*}hom", "{*}re", "{*}entry"):
        yield from _senses(source, inner, entry)


def read_tei(source: Source, _lines: Lines, tags: tuple[str, str]) -> Iterator[Entry]:
    forward = direction(source, tags)[0] == primary_language(tags[0])
    translated = defined = False
    for element in xmlfile.elements(
        source, "entry", keep=lambda e: next(e.iterancestors("{*}entry"), None) is not None
    ):
        entries = list(_senses(source, element, Entry((), ())))
        translated |= bool(entries)
        if not entries:
            defined |= element.find(".//{*}def") is not None
            source.skip(element.sourceline, "a headword with no translation")
        yield from entries if forward else map(Entry.reversed, entries)
    if defined and not translated:
        raise source.error(None, 'has only <def>, which may be definitions; translations stand in <cit type="trans">')
