import csv
import gzip
import io

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from glossbase.errors import GlossbaseError
from glossbase.formats.annotations import parse_side
from glossbase.formats.dictionaries import FORMATS, read_dictionary
from glossbase.formats.entries import by_standing
from glossbase.formats.sources import Source
from tests.messages import refused

reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
PAIRS = [("dog", "Hund"), ("bear", "Bär"), ("cat", "Katze")]


def entries(path, langs=("en", "de"), name=None):
    return list(read_dictionary(Source(path), langs, name))


def texts(terms):
    return tuple(term.text for term in terms)


def pairs(path, **options):
    return [
        (source.text, target.text)
        for entry in entries(path, **options)
        for source in entry.sources
        for target in by_standing(entry.targets)
        if target.status != "forbidden"
    ]


def test_ding_annotations_and_sub_entries(write):
    text = (
        "# Version :: 1\n"
        "Bank {f} [fin.]; Geldinstitut {n} /GI/ (a; b) | | Banken {pl} :: bank <banque> ~money | | banks\n"
        "jdn./etw. besuchen {vt}; gehen :: to visit sb./sth.; to go {went; gone}\n"
    )
    found = [
        (texts(e.sources), texts(e.targets), e.pos, e.kind == "headword")
        for e in entries(write("de-en", text))
        if e.sources
    ]
    assert found == [
        (("bank",), ("Bank", "Geldinstitut"), "NOUN", True),
        (("banks",), ("Banken",), "NOUN", False),
        (("visit", "go"), ("besuchen", "gehen"), "VERB", True),
    ]
    assert pairs(write("de-en", text), langs=("de", "en"))[0] == ("Bank", "bank")


def test_ding_drops_an_article_only_where_both_sides_have_one(write):
    text = "die Gegenwart {f}; Jetztzeit {f} :: the present\nder Reihe nach :: the lot\nDen Haag :: the Hague\n"
    assert pairs(write("de-en", text)) == [
        ("present", "Gegenwart"),
        ("present", "Jetztzeit"),
        ("the lot", "der Reihe nach"),
        ("the Hague", "Den Haag"),
    ]


@given(
    st.lists(
        st.tuples(
            st.text("abcü", min_size=1), st.sampled_from(["", "{m}", "[a; b]", "(x (y; z))", "<v>", "/Abk./", "~ref"])
        ),
        min_size=1,
    )
)
def test_no_annotation_reaches_a_headword(synonyms):
    assert texts(parse_side("; ".join(f"{word} {note}" for word, note in synonyms), "de").terms) == tuple(
        dict.fromkeys(word for word, _ in synonyms)
    )


@pytest.mark.parametrize(
    "text",
    [
        "dog\tHund\nbear\tBär\ncat\tKatze",
        "dog Hund\nbear  Bär\n\ncat Katze\n",
        "dog;Hund;\r\n;;\r\nbear ; Bär;\r\ncat;Katze;\r\n",
        '\ufeff"dog","Hund"\n"bear", "Bär"\n"cat","Katze"\n',
        "My glossary, 2026\n\nEnglish;German\ndog;Hund\nbear;Bär\ncat;Katze\n",
        "My glossary\ndog\tHund\nbear\tBär\ncat\tKatze\n",
        "sep=;\nID;DEUTSCH;Notes;en-GB\n1;Hund;a pet;dog\n2;Bär;;bear\n3;Katze;;cat\n",
        "Source,Target,Status\ndog,Hund,accepted\ndog,Köter,rejected\nbear,Bär,\ncat,Katze,\n",
        "\tdog\t\tHund\n\tbear\t\tBär\n\tcat\t\tKatze\n",
        "# pets\ndog = Hund\nbear = Bär\ncat = Katze\n",
        "# DE-EN vocabulary database\tcompiled by dict.cc\n\nHund {m}\tdog\tnoun\t[zool.]\n"
        "B&auml;r {m}\tbear\nKatze {f}\tcat [Br.]\tnoun\n",
    ],
    ids=range(11),
)
def test_word_lists_as_people_save_them(write, text):
    assert pairs(write("list.csv", text)) == PAIRS


def test_words_that_look_like_a_header_are_entries(write):
    assert pairs(write("a.tsv", "it\tes\nEnglish\tEnglisch\nsource\tQuelle\n")) == [
        ("it", "es"),
        ("English", "Englisch"),
        ("source", "Quelle"),
    ]


@pytest.mark.parametrize("weights", ["1,200 35", "1.200 35", "1,200 0.7", "1.200 0,7", "1,200 1.200"])
def test_a_weight_that_may_be_thousands_is_refused(write, weights):
    with pytest.raises(GlossbaseError, match=r"line 1: the weight 1[.,]200 is ambiguous; write 1200 or 1[.,]2000"):
        entries(write("a.tsv", "bank\tBank\t{}\nbank\tUfer\t{}\n".format(*weights.split())))


@pytest.mark.parametrize(("weights", "other"), [("1,200 0,125", 0.125), ("1.200 3.5", 3.5), ("1.200 2.400", 2.4)])
def test_other_weights_settle_three_decimals(write, weights, other):
    found = entries(write("a.tsv", "bank\tBank\t{}\nbank\tUfer\t{}\n".format(*weights.split())))
    assert [entry.weight for entry in found] == [1.2, other]


def test_a_workbooks_numbers_are_never_ambiguous(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["bank", "Bank", 1.234])
    book.active.append(["bank", "Ufer", 35])
    book.save(tmp_path / "a.xlsx")
    assert [entry.weight for entry in entries(tmp_path / "a.xlsx")] == [1.234, 35]


def test_an_unknown_part_of_speech_is_kept_as_a_label(write):
    source = Source(write("g.csv", "en,de,pos\ndog,Hund,\uff4e\uff4f\uff55\uff4e\nas well,auch,idiom\n"))
    read = list(read_dictionary(source, ("en", "de"), None))
    assert [(entry.pos, entry.labels) for entry in read] == [("NOUN", ()), (None, ("idiom",))]
    assert list(source.skips.places.values()) == [["'idiom' in line 3"]]


def test_a_third_column_is_a_part_of_speech_or_a_weight(write):
    assert [(e.pos, e.weight) for e in entries(write("a.csv", "go;gehen;verb\ndog;Hund;0,25\n"))] == [
        ("VERB", 1),
        (None, 0.25),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dog,Hund,Köter\n", "line 1: it is unclear what column 3 holds.*--columns"),
        ("dog Hund\nice cream Eis\n", "line 2: .*by tabs"),
        ("English,French\ndog,chien\n", "line 1: its header names en and fr"),
        ("en,pos\nvalve,noun\n", "line 1: its header needs a column for each of en and de"),
        ("English,German\ndog,Hund,Köter\n", "line 2: has more cells"),
        ('dog,Hund\n"bear,Bär\ncat,Katze\n', "line 2: has a stray quotation mark"),
        ("Hund :: dog\nBär | Bären :: bear\n", "line 2: has 2 parts"),
    ],
    ids=range(7),
)
def test_ambiguous_lists_name_the_cause(write, text, message):
    with refused(GlossbaseError, message):
        entries(write("list.csv", text))


terms = st.text('xyzä "', min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)


@reusing_files
@given(
    rows=st.lists(st.tuples(terms, terms), min_size=1),
    delimiter=st.sampled_from("\t;,"),
    end=st.sampled_from(["\n", "\r\n"]),
    header=st.booleans(),
)
def test_what_a_spreadsheet_writes_reads_back(write, rows, delimiter, end, header):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows([("EN", "DE")] * header + rows)
    assert pairs(write("a.csv", text.getvalue())) == rows


@reusing_files
@given(
    text=st.lists(st.sampled_from([*'a1\t\n ;,|"{}[]()<>/#=', " :: ", "en", "de"])).map("".join),
    name=st.sampled_from([None, *FORMATS]),
)
def test_noise_is_read_or_refused_by_name(write, text, name):
    try:
        assert all(isinstance(term, str) for pair in pairs(write("noise", text), name=name) for term in pair)
    except GlossbaseError as error:
        assert "noise" in str(error)


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Pets",), (), ("German", "English"), *((target, source) for source, target in PAIRS)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert pairs(tmp_path / "a.xlsx") == PAIRS


def test_freedict_tei_in_the_direction_of_its_name(write):
    text = (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><entry><form><orth>Hund</orth></form><gramGrp>'
        "<pos>n</pos></gramGrp>"
        '<sense><cit type="trans"><quote>dog</quote><quote>dog</quote></cit><cit type="example">'
        "<quote>ein Hund</quote></cit></sense>"
        "</entry></body></text></TEI>"
    )
    assert pairs(write("deu-eng.tei", text)) == [("dog", "Hund")]


def test_freedict_dictd(write):
    body = b'dog /dog/\n1. Hund <masc>, Koeter\n   "a dog" - ein Hund\n see: {cat}\n'
    write("freedict-eng-deu.dict.dz", gzip.compress(body))
    assert len(body) == 67  # BD in dictd's digits
    assert pairs(write("freedict-eng-deu.index", "dog\tA\tBD\ndoggy\tA\tBD\n")) == [
        ("dog", "Hund"),
        ("dog", "Koeter"),
        ("a dog", "ein Hund"),
    ]


def test_tbx_2019_orders_by_status(write):
    def term(text, status):
        return (
            f'<termSec><term>{text}</term><termNote type="administrativeStatus">{status}Term-admn-sts</termNote>'
            "</termSec>"
        )

    german = term("Wauwau", "admitted") + term("Köter", "deprecated") + term("Hund", "preferred")
    text = (
        '<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry><langSec xml:lang="en-US"><termSec>'
        "<term>dog</term></termSec></langSec>"
        f'<langSec xml:lang="de">{german}</langSec></conceptEntry></body></text></tbx>'
    )
    assert pairs(write("a.xml", text)) == [("dog", "Hund"), ("dog", "Wauwau")]
