import bz2
import gzip
import lzma
import unicodedata

import docx
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from glossbase import limits
from glossbase.errors import GlossbaseError
from glossbase.formats import bitext, semeval
from glossbase.formats.arpa import read_arpa
from glossbase.formats.conllu import conllu_lines
from glossbase.formats.corpora import FORMATS, read_corpus, read_files
from glossbase.formats.records import Document, Tagged, Text
from glossbase.formats.sources import Source, sources
from glossbase.formats.vertical import vertical_lines
from glossbase.lang.tags import Word
from tests.messages import refused

reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
CLEAN = "Der Bär.\n\nÖl\n"


def read(path, name=None, columns=None):
    return list(read_corpus(Source(path, columns=columns), name))


def texts(records):
    return [record.text for record in records if isinstance(record, Text)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crlf.txt", CLEAN.replace("\n", "\r\n")),
        ("cr.txt", CLEAN.replace("\n", "\r")),
        ("unended.txt", CLEAN.rstrip()),
        ("marks.txt", "\ufeffDer Bär.\n\n\ufeffÖl\n"),
        ("nfd.txt", unicodedata.normalize("NFD", CLEAN)),
        ("a.txt.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("a.txt.BZ2", bz2.compress(CLEAN.encode())),
        ("a.txt.xz", lzma.compress(CLEAN.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_files_as_saved_read_like_the_clean_one(write, name, content):
    assert read(write(name, content)) == [Text("Der Bär.", "paragraph"), Document({}), Text("Öl", "paragraph")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "gut\nBär\n".encode("latin-1"), r"a.txt, line 2: is not valid UTF-8.*--encoding"),
        ("a.txt", "gut".encode("utf-16"), "--encoding"),
        ("a.txt", "gut\na\0b\n", "line 2: holds a NUL"),
        ("a.txt.xz", lzma.compress(b"abc" * 100)[:-9], "cannot be read"),
        ("a.jsonl", '{"text": "a"}\n{"text": "\\u0000"}\n', "line 2: holds a NUL"),
        ("a.jsonl", '{"title": "a"}\n', 'line 1: .*"text"'),
        ("a.conllu", "1\tHund\n", "line 1: CoNLL-U has 10 columns"),
        ("a.vrt", "a\tNN\ta\nb\tNN\tb\nc\n", "line 3: expected 3 columns"),
        ("a.txt", "Der;ART;der\nBär;NN;Bär\nlief;VVFIN;laufen\n", "need tabs"),
        ("a.docx", "text", "is not a .docx file"),
        ("a.pdf", "%PDF", "not a readable PDF"),
    ],
    ids=range(11),
)
def test_bad_input_names_file_line_and_cause(write, name, content, message):
    with refused(GlossbaseError, message):
        read(write(name, content))


def test_a_named_encoding_is_used(write):
    assert texts(read_corpus(Source(write("a.txt", "Bär".encode("utf-16")), "utf-16"))) == ["Bär"]


@pytest.mark.parametrize(
    ("text", "limit"), [("a" * 501, "500 characters"), ("a " * 10_001, "10,000 tokens")], ids=["token", "sentence"]
)
def test_limits_on_tokenized_text(write, text, limit):
    with pytest.raises(GlossbaseError, match=f"line 1: .*limit of {limit}"):
        read(write("a.txt", text), "tokenized")


def test_conllu_keeps_contractions_and_skips_empty_nodes(write):
    rows = [
        ("1", "Er", "er", "PRON"),
        ("2-3", "im", "_", "_"),
        ("2", "in", "in", "ADP"),
        ("3", "dem", "_", "DET"),
        ("3.1", "x", "x", "X"),
    ]
    text = "# newdoc id = d1\n# genre = news\n# sent_id = 7\n" + "".join(
        "\t".join(row) + "\t_" * 6 + "\n" for row in rows
    )
    words = [
        Word("Er", "er", "PRON", "PRON"),
        Word("in", "in", "ADP", "ADP", (("span", "2"), ("surface", "im"))),
        Word("dem", "dem", "DET", "DET", (("span", "-1"), ("surface", ""))),
    ]
    assert read(write("a.txt", text)) == [Document({"id": "d1", "genre": "news"}), Tagged(words, [], {"sent_id": "7"})]


def test_vertical_structure_and_odd_lemmas(write):
    text = (
        '<doc year="1999">\n<s>\nBeuel\tNE\t<unknown>\n<g/>\n<\t$(\t<\n|\tXY\t|\nfällt\tVVFIN\tfallen|fällen\n'
        "</s>\n</doc>\n"
    )
    document, sentence = read(write("a.vrt", text))
    assert document == Document({"year": "1999"})
    assert [(word.form, word.lemma, word.pos) for word in sentence.words] == [
        ("Beuel", "Beuel", "PROPN"),
        ("<", "<", "PUNCT"),
        ("|", "|", "SYM"),
        ("fällt", "fallen", "VERB"),
    ]
    assert sentence.glued == [0]


@pytest.mark.parametrize(
    ("line", "columns"),
    [("Hunde\tHund\tNN", None), ("Hunde\tNN\tZ9\tHund", None), ("Hund\t7\tHunde\tNN", "lemma,-,form,tag")],
)
def test_vertical_columns_are_found_or_chosen(write, line, columns):
    [word] = read(write("a.vrt", line), None, columns)[0].words
    assert word == Word("Hunde", "Hund", "NN", "NOUN", (("column3", "Z9"),) * ("Z9" in line))


@pytest.mark.parametrize("quote", ['""', '\\"'])
def test_vertical_text_with_every_cell_in_quotes(write, quote):
    text = f'"word"\t"pos"\t"lemma"\n"{quote}"\t"$("\t"{quote}"\n"Hunde"\t"NN"\t"Hund"\n'
    assert read(write("a.txt", text)) == read(write("b.txt", '"\t$(\t"\nHunde\tNN\tHund\n'))


def test_vertical_text_with_the_lemma_first_is_not_misread(write):
    path = write("a.vrt", "".join(f"Hund{n}\tNN\tHund{n}{end}\n" for n in range(20) for end in ("", "e")))
    with pytest.raises(GlossbaseError, match="its columns are unclear"):
        read(path)
    assert read(path, None, "lemma,tag,form")[0].words[1] == Word("Hund0e", "Hund0", "NN", "NOUN")


def test_formats_are_recognised_by_content(write):
    assert texts(read(write("a.txt", "id\tsentence\n1\tEin Satz.\n2\tNoch einer.\n"))) == ["Ein Satz.", "Noch einer."]
    assert read(write("b.txt", '{"Text": "Satz.", "year": 2020}\n')) == [
        Document({"year": "2020"}),
        Text("Satz.", "paragraph"),
    ]
    assert texts(read(write("c.txt", "Es war einmal. Ein König\nhatte drei Töchter und\nkeinen Sohn.\n"))) == [
        "Es war einmal. Ein König hatte drei Töchter und keinen Sohn."
    ]


def test_folders_of_text_and_word_files(write, tmp_path):
    write("texts/b.txt", "Zwei.")
    write("texts/~$a.docx", "lock")
    document = docx.Document()
    document.add_paragraph("Ei").add_run("ns.")
    document.add_table(1, 1).cell(0, 0).text = "Zelle"
    document.save(tmp_path / "texts" / "a.docx")
    assert texts(read_files(sources(tmp_path / "texts", folders=True), None, [])) == [
        "Eins.",
        "Zelle",
        "Zwei.",
    ]


fields = st.text("aß<>&|\"'#=;/_1 ", min_size=1, max_size=5).map(str.strip).filter(lambda text: text not in ("", "_"))
metadata = st.dictionaries(st.sampled_from(["id", "year", "genre"]), fields.map(lambda text: " ".join(text.split())))
tagged = st.lists(
    st.builds(Word, fields, fields, fields, st.sampled_from(["NOUN", "X"]), st.just(())), min_size=1, max_size=4
).flatmap(
    lambda words: st.builds(
        Tagged, st.just(words), st.sets(st.integers(0, len(words) - 1)).map(sorted), metadata.map(lambda m: m or None)
    )
)


@reusing_files
@given(documents=st.lists(st.tuples(st.builds(Document, metadata), tagged, tagged), min_size=1, max_size=3))
@pytest.mark.parametrize(("lines", "name"), [(conllu_lines, "a.conllu"), (vertical_lines, "a.vrt")])
def test_what_is_written_reads_back(write, lines, name, documents):
    records = [record for document in documents for record in document]
    assert read(write(name, "\n".join(lines(records)))) == records


noise = st.lists(
    st.sampled_from(
        [*'a1\t\n <>/#="{}[]:;|-.\\', "<s>", "\t_" * 9, "\\data\\\n", "ngram 1=1\n", "\\1-grams:\n", "a.n 1 ::"]
    )
).map("".join)
READERS = [
    *(lambda source, name=name: read_corpus(source, name) for name in FORMATS),
    read_corpus,
    read_arpa,
    semeval.read_lines,
    semeval.read_task,
]


@reusing_files
@given(text=noise)
def test_noise_is_read_or_refused_by_name(write, text):
    for reader in READERS:
        try:
            list(reader(Source(write("noise", text))))
        except GlossbaseError as error:
            assert "noise" in str(error)


def pairs(found):
    return [(segment.source, segment.target) for segment in found]


def test_odd_line_separators_do_not_shift_pairs(write):
    left = write("a.en", "a\u2028b\x85c\x0cd\re\nf\n")
    assert pairs(bitext.read_aligned(Source(left), Source(write("a.de", "x\r\ny\r\n\r\n")))) == [
        ("a\u2028b\x85c\x0cd\re", "x"),
        ("f", "y"),
    ]


@pytest.mark.parametrize(("text", "message"), [("a\nb\nc\n", "has 3 lines and .* has 2"), ("a\rb\r", "CR alone")])
def test_unequal_files_are_refused(write, text, message):
    with refused(GlossbaseError, message):
        list(bitext.read_aligned(Source(write("a.en", text)), Source(write("a.de", "x\ny\n"))))


def tmx(english, prologue=""):
    variants = {"FR": "x", "EN-GB": english, "de-DE": "Ein <hi>Wort</hi>"}
    units = "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in variants.items())
    return f'<?xml version="1.0" encoding="UTF-16"?>{prologue}<tmx><body><tu>{units}</tu></body></tmx>'.encode("utf-16")


def test_tmx_with_regions_markup_and_a_dtd(write):
    path = write("a.tmx", tmx("A <bpt>&lt;b></bpt>word<ept>&lt;/b></ept>", '<!DOCTYPE tmx SYSTEM "missing.dtd">'))
    assert pairs(bitext.read_segments([Source(path)], ("en", "de"))) == [("A word", "Ein Wort")]


def test_no_outside_entity_is_expanded(write):
    prologue = f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{write("other.txt", "outside").as_uri()}">]>'
    with pytest.raises(GlossbaseError, match="not acceptable XML"):
        list(bitext.read_segments([Source(write("a.tmx", tmx("&x;", prologue)))], ("en", "de")))


@pytest.mark.parametrize(
    "text",
    [
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en-US" target-language="de"><body>'
        '<trans-unit><source>A <g id="1">dog</g></source><target>Ein Hund</target></trans-unit></body></file></xliff>',
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="de" trgLang="en"><file><unit>'
        "<segment><source>Ein Hund</source><target>A dog</target></segment></unit></file></xliff>",
    ],
    ids=["1.2", "2.0 reversed"],
)
def test_xliff(write, text):
    assert pairs(bitext.read_segments([Source(write("a.xlf", text))], ("en", "de"))) == [("A dog", "Ein Hund")]


def test_task_with_a_bare_ampersand_and_two_heads(write):
    text = (
        '\ufeff<corpus lang="english"><lexelt item="bank.n"><instance id="1"><context>R&TTE &amp;'
        " <head>bank</head>, <head>banks</head></context></instance></lexelt></corpus>"
    )
    [instance] = semeval.read_task(Source(write("a.data", text)))
    assert (instance.lang, instance.context, instance.heads) == ("en", "R&TTE & bank, banks", (8, 12, 14, 19))


def test_an_overlong_line_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARS", 100)
    with pytest.raises(GlossbaseError, match="line 2: is longer than the limit"):
        read(write("a.txt", "a" * 100 + "\n" + "a" * 101))


def test_vertical_text_under_a_title_and_a_header(write):
    text = "My corpus\n\nLemma\tWord\tPOS\nHund\tHunde\tNN\n.\t.\t$.\nja\tJa\tITJ\n"
    assert [[word.form for word in record.words] for record in read(write("a.vrt", text))] == [["Hunde", "."], ["Ja"]]
