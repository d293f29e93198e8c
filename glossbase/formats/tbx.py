"""TBX term bases, in the 2008 and the 2019 standard."""

from collections.abc import Iterator

from glossbase.formats import xmlfile
from glossbase.formats.records import Entry
from glossbase.formats.sources import Lines, Source
from glossbase.lang.tags import word_class


def read_tbx(source: Source, _lines: Lines, langs: tuple[str, str]) -> Iterator[Entry]:
    """A concept's terms translate each other. Preferred terms come first; deprecated ones are left out."""
    for concept in xmlfile.elements(source, "termEntry", "conceptEntry"):
        terms: dict[str, list[str]] = {lang: [] for lang in langs}
        pos = None
        for section in concept:
            found = terms.get(xmlfile.language_of(section))
            if found is None:
                continue
            for term in section.iterfind(".//{*}term"):
                notes = {
                    node.get("type") or xmlfile.local_name(node): xmlfile.text_of(source, node)
                    for node in term.getparent().iter()
                }
                status = notes.get("administrativeStatus") or notes.get("normativeAuthorization") or ""
                pos = pos or word_class(notes.get("partOfSpeech", ""))
                if not status.startswith(("deprecated", "superseded")):
                    found.insert(0 if status.startswith("preferred") else len(found), xmlfile.text_of(source, term))
        yield Entry(tuple(terms[langs[0]]), tuple(terms[langs[1]]), pos)
