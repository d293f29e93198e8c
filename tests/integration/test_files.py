"""Documents, archives and whole entries in; dictionaries and memories out, and back."""

import io
import tarfile
import zipfile

import pytest
from translate.storage import tbx, tmx, xliff

from glossbase import api
from glossbase.ingest.documents import document_sentences
from tests.messages import refused

SENTENCES = ["The pump & the valve leak.", "Replace the housing."]
ENTRIES = """Haus {n}; Gebäude {n} [arch.] | Häuser {pl} | ein Haus bauen :: house; building | houses | to build a house
von etw. abhängen {vi} :: to depend on sth.
Bruttoinlandsprodukt {n} /BIP/ :: gross domestic product /GDP/
"""
GLOSSARY = (
    "English;German;Status;Definition\nvalve;Klappe;admitted;\nvalve;Ventil;preferred;stops a "
    "flow\nvalve;Hahn;do not use;\n=sum;Summe;;\n"
)


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def pdf(*lines):
    from matplotlib.figure import Figure

    figure, out = Figure(), io.BytesIO()
    for number, line in enumerate(lines):
        figure.text(0.1, 0.9 - 0.04 * number, line)
    figure.savefig(out, format="pdf")
    return out.getvalue()


def pptx():
    from pptx import Presentation

    slides, out = Presentation(), io.BytesIO()
    slide = slides.slides.add_slide(slides.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = SENTENCES
    slides.save(out)
    return out.getvalue()


def odt():
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
    body = (
        "<text:h>The pump &amp; the valve<text:s/>leak.</text:h><text:p>Replace the <text:span>"
        "housing</text:span>.</text:p>"
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:text>{body}</office:text>"
        f"</office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


DOCUMENTS = {
    "a.html": lambda: (
        "<style>p{}</style><p>The <b>pump</b> &amp; the valve leak.<script>x()</script><p>Replace the housing."
    ),
    "a.md": lambda: "# The *pump* & the valve leak.\n\n- Replace the\n  [housing](other.md).\n",
    "a.vtt": lambda: (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<i>The pump</i> &amp; the\n\n00:02.000 --> 00:03.000\nvalve "
        "leak. Replace the housing.\n"
    ),
    "a.po": lambda: "".join(f'msgid "{text}"\nmsgstr "x"\n\n' for text in SENTENCES),
    "a.pdf": lambda: pdf("The pump & the valve", "leak. Replace the hous-", "ing."),
    "a.pptx": pptx,
    "a.odt": odt,
    "a.zip": lambda: zipped({"x/1.txt": SENTENCES[0], "x/2.zip": zipped({"2.txt": SENTENCES[1]}), "logo.png": "x"}),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_document_gives_its_text(write, name):
    assert document_sentences(write(name, DOCUMENTS[name]()), "en") == SENTENCES


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("scan.pdf", pdf, "no text"),
        ("cut.pdf", lambda: pdf("a")[:200], "PDF"),
        ("cut.docx", lambda: odt()[:90], "cut.docx"),
        ("bomb.zip", lambda: zipped({"a.txt": "a a\n" * 20_000_000}), "limit"),
        ("deep.zip", lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.txt": "a"})})}), "limit"),
    ],
)
def test_a_bad_document_is_refused_and_stores_nothing(store, write, name, make, message):
    with refused(api.BadInput, message):
        api.ingest_corpus(store, "c", write(name, make()), lang="en", spacy_model="none")
    assert api.list_objects(store) == []


def test_a_leipzig_archive_gives_its_sentences_and_years_stay(store, write, tmp_path):
    with tarfile.open(tmp_path / "eng.tar.gz", "w:gz") as archive:
        archive.add(write("eng-sentences.txt", "1\tOne dog.\n2\tTwo cats.\n"), "eng/eng_news_10K-sentences.txt")
        archive.add(write("eng-words.txt", "1\tdog\t1\n"), "eng/eng_news_10K-words.txt")
    assert document_sentences(tmp_path / "eng.tar.gz", "en") == ["One dog.", "Two cats."]
    assert document_sentences(write("y.txt", "1914\tA war began.\n1918\tIt ended.\n"), "en")[0] == "1914 A war began."


def test_lookup_shows_the_whole_entry_from_any_form(store, add_dictionary):
    add_dictionary(store, "d", ENTRIES, input_format="ding")
    first = api.lookup(store, "houses")[0]
    assert [first[key] for key in ("translation", "gender", "forms", "labels", "synonyms")] == [
        "Haus",
        "n",
        ["Häuser"],
        ["arch."],
        ["building"],
    ]
    assert first["examples"] == ["build a house = ein Haus bauen"]
    assert api.lookup(store, "depended")[0]["usage"] == "von etw. abhängen"
    assert api.lookup(store, "BIP")[0]["abbreviations"] == ["GDP"]
    with pytest.raises(api.NotFound, match="near spellings: gebäude"):
        api.lookup(store, "Gebaude")


def test_status_orders_and_forbids(store, add_dictionary):
    add_dictionary(store, "general", "valve\tHahn\n")
    add_dictionary(store, "client", GLOSSARY)

    def proposed(*glossaries):
        settings = api.Settings(dictionaries=["general"], glossaries=glossaries, source="en")
        return [row["translation"] for row in api.translate(store, "a [valve]", settings)]

    assert (proposed("client"), proposed()) == (["Ventil", "Klappe"], ["Hahn"])
    with refused(api.BadInput, "--status"):
        add_dictionary(store, "odd", GLOSSARY.replace("admitted", "so-so"))


@pytest.mark.parametrize("suffix", ["tbx", "xlsx", "csv", "tsv"])
@pytest.mark.parametrize("text", [GLOSSARY, ENTRIES], ids=["glossary", "ding"])
def test_a_dictionary_loads_back_the_same(store, add_dictionary, tmp_path, suffix, text):
    add_dictionary(store, "d", text)
    api.export_dictionary(store, "d", file := tmp_path / f"out.{suffix}")
    api.ingest_dictionary(store, "e", file, source="en", target="de")
    query = (
        "SELECT lang, source, target, pos, probability, status FROM dictionary_entry WHERE "
        "dictionary = %s ORDER BY 1, 2, 3"
    )
    assert store.rows(query, ["e"]) == store.rows(query, ["d"])
    word = "valve" if text is GLOSSARY else "house"
    one, other = ([row | {"dictionary": ""} for row in api.lookup(store, word, dictionaries=[name])] for name in "de")
    assert one == other
    if suffix == "tbx":
        assert word in [unit.source for unit in tbx.tbxfile.parsefile(str(file)).units]
    with pytest.raises(api.BadInput, match="doc"):
        api.export_dictionary(store, "d", tmp_path / "out.doc")


@pytest.mark.parametrize(("suffix", "peer"), [("tmx", tmx.tmxfile), ("xlf", xliff.xlifffile)])
def test_another_tool_reads_an_exported_memory(store, write, tmp_path, suffix, peer):
    pairs = [("A < B & C.", "A < B und C."), ("It leaks.", "Es tropft.")]
    files = [
        write(f"a.{lang}", "\n".join(side)) for lang, side in zip(("en", "de"), zip(*pairs, strict=True), strict=True)
    ]
    options = {"source": "en", "target": "de", "source_model": "none", "target_model": "none"}
    api.ingest_parallel(store, "p", files, **options)
    api.export_parallel(store, "p", file := tmp_path / f"out.{suffix}")
    assert [(unit.source, unit.target) for unit in peer.parsefile(str(file)).units] == pairs
    api.ingest_parallel(store, "q", file, **options)
    assert store.column("SELECT text FROM sentence_text WHERE corpus = 'q.de' ORDER BY sentence") == [
        pair[1] for pair in pairs
    ]
