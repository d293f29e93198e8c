"""Memories: what they keep, editing them, and a search that misses nothing."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import etree
from rapidfuzz.distance import Levenshtein

from glossbase import api
from tests.acceptance.test_workbench import until
from tests.integration.test_jobs import PAIRS, tmx

EN_DE = {"source": "en", "target": "de"}
RICH = """<tmx version="1.4"><header srclang="en-GB" creationtool="Other" segtype="sentence" datatype="html"/><body>
<tu tuid="7" creationdate="20200102T030405Z" changedate="20210102T030405Z" creationid="desk 4" usagecount="2">
<note>Keep it short.</note><prop type="x-part">A</prop><prop type="x-part">B</prop>
<tuv xml:lang="en-GB">
<seg>Press <bpt i="1" x="1">&lt;b&gt;</bpt>Start<ept i="1">&lt;/b&gt;</ept>.<ph x="2"/></seg></tuv>
<tuv xml:lang="de-AT" changeid="desk 5"><prop type="x-state">final</prop>
<seg><bpt i="1" x="1">&lt;b&gt;</bpt>Start<ept i="1">&lt;/b&gt;</ept>  drücken.<ph x="2"/></seg></tuv>
<tuv xml:lang="fr"><seg>Appuyez.</seg></tuv></tu>
<tu><tuv xml:lang="en-GB"><seg>FAQ</seg></tuv>
<tuv xml:lang="de-AT"><seg>Fragen, die uns oft gestellt werden</seg></tuv></tu>
<tu><tuv xml:lang="en-GB"><seg>OK</seg></tuv><tuv xml:lang="de-AT"><seg>OK</seg></tuv></tu>
</body></tmx>"""


def units_of(file):
    return [etree.tostring(unit, method="c14n") for unit in etree.parse(file).iter("tu")]


def matches(store, text, **options):
    return [(row["unit"], row["match"]) for row in api.search_memory(store, text, **options) if row["match"]]


@pytest.fixture
def rich(store, write):
    api.ingest_parallel(store, "m", write("in.tmx", RICH), **EN_DE)
    return store


def test_tmx_out_holds_what_tmx_in_held(rich, tmp_path):
    api.export_parallel(rich, "m", tmp_path / "out.tmx")
    assert units_of(tmp_path / "out.tmx") == units_of(tmp_path / "in.tmx")
    assert api.ingest_parallel(rich, "m", tmp_path / "out.tmx", append=True).summary["sentences"] == 3


def test_codes_pass_through_xliff(rich, tmp_path):
    api.export_parallel(rich, "m", tmp_path / "out.xlf")
    api.ingest_parallel(rich, "again", tmp_path / "out.xlf", **EN_DE)
    api.export_parallel(rich, "again", tmp_path / "out.tmx")
    assert api.show_unit(rich, "again", 1)["source"] == "Press <1/>Start<2/>.<3/>"
    assert [code.text for code in etree.parse(tmp_path / "out.tmx").iter("bpt", "ept")] == ["<b>", "</b>"] * 2


def test_a_correction_keeps_the_units_codes_and_properties(rich, cli, tmp_path):
    assert "no code <4/>" in cli.fails("unit", "correct", "m", "1", "<4/>")
    assert "<1/> and <2/> are a pair" in cli.fails("unit", "correct", "m", "1", "<1/>Start")
    cli("unit", "correct", "m", "1", "Tippen Sie auf <1/>Start<2/> & warten.<3/>")
    assert api.search_memory(rich, "Press Start.")[0]["target"] == "Tippen Sie auf Start & warten."
    assert (len(api.kwic(rich, "warten", corpus="m.de")), api.kwic(rich, "drücken", corpus="m.de")) == (1, [])
    api.export_parallel(rich, "m", tmp_path / "out.tmx")
    unit = etree.parse(tmp_path / "out.tmx").find(".//tu")
    assert "".join(unit.findall("tuv")[1].find("seg").itertext()) == "Tippen Sie auf <b>Start</b> & warten."
    assert [prop.text for prop in unit.iter("prop")] == ["A", "B", "final"]
    assert (unit.get("creationdate"), unit.get("changedate") > "2022") == ("20200102T030405Z", True)


def test_appending_adds_only_what_the_memory_never_had(store, write, cli):
    def append(pairs):
        return api.ingest_parallel(store, "m", write("a.tmx", tmx(pairs)), append=True, **EN_DE).summary["sentences"]

    assert [append(PAIRS[:4]), append(PAIRS[:4]), append(PAIRS[2:])] == [4, 4, 9]
    cli("unit", "remove", "m", "2")
    cli("unit", "correct", "m", "3", "Zwei Hähne tropfen.")
    assert append(PAIRS) == 8
    assert matches(store, "The valve is open.") == []
    [added] = cli.json("unit", "add", "m", *PAIRS[1])
    assert cli.json("unit", "add", "m", *PAIRS[1]) == [added]
    assert matches(store, "The valve is open.") == [(added["unit"], 100)]
    assert [row["aligned"] for row in api.kwic(store, "sell", corpus="m.en")] == [PAIRS[-1][1]]
    assert "no unit 2" in cli.fails("unit", "show", "m", "2")


def test_a_memory_is_appended_to_from_either_direction(store, write):
    api.ingest_parallel(store, "m", [write("a.en", "A dog.\n"), write("a.de", "Ein Hund.\n")], **EN_DE)
    files = [write("b.de", "Ein Hund.\nEine Katze.\n"), write("b.en", "A dog.\nA cat.\n")]
    assert api.ingest_parallel(store, "m", files, source="de", target="en", append=True).summary["sentences"] == 2
    assert api.search_memory(store, "A cat.")[0]["target"] == "Eine Katze."


def test_a_side_that_has_lost_its_codes_gets_the_others(rich, tmp_path):
    api.correct_unit(rich, "m", 1, "Start drücken.")
    api.correct_unit(rich, "m", 1, "<1/>Start<2/> drücken.")
    api.add_unit(rich, "m", "Stop.", "Halt.")
    api.export_parallel(rich, "m", tmp_path / "out.tmx")
    text = (tmp_path / "out.tmx").read_text()
    assert (text.count("<bpt"), text.count('lang="de-AT"'), "desk 5" in text) == (2, 4, False)


def test_the_memorys_usual_word_goes_first_and_one_unit_proves_little(store, write, add_dictionary, add_corpus):
    add_dictionary(store, "d", "impeller\tFlügelrad\n")
    add_corpus(store, "c", "das Flügelrad ist neu\n" * 50)
    api.ingest_parallel(store, "m", write("a.tmx", tmx(PAIRS)), **EN_DE)
    settings = api.Settings(memories=["m"])
    assert api.translate(store, "The [impeller] is new.", settings)[0]["translation"] == "Laufrad"
    add_dictionary(store, "more", "impeller\tLaufrad\n")
    assert api.translate(store, "The [impeller] is new.", settings)[0]["translation"] == "Laufrad"
    assert api.translate(store, "The [heart] is new.", settings)[0]["score"] < 0.2


def test_the_translation_of_a_neighbour_is_no_house_term(store, write, add_dictionary, add_corpus):
    add_dictionary(store, "d", "gasket\tDichtung\n")
    add_corpus(store, "c", "die Dichtung ist neu\n" * 50)
    together = [
        (f"Flange and gasket: {n}.", f"Flansch und {word}: {n}.") for n, word in enumerate(["Ring", "Gummi", "Filz"])
    ]
    apart = [(f"Flange: {n}.", f"Flansch: {n}.") for n in range(3)]
    api.ingest_parallel(store, "m", write("a.tmx", tmx(together + apart)), **EN_DE)
    rows = api.translate(store, "The [gasket] is new.", api.Settings(memories=["m"]))
    assert [(row["translation"], row["origin"]) for row in rows] == [("Dichtung", "dictionary"), ("Flansch", "memory")]


def test_a_correction_keeps_highlighted_text(store, write):
    api.ingest_parallel(store, "m", write("a.tmx", tmx([("Stop", 'Bitte <hi type="b">halt</hi>!')])), **EN_DE)
    assert api.show_unit(store, "m", 1)["target"] == "Bitte <1/>halt<2/>!"
    assert api.correct_unit(store, "m", 1, "<1/>Halt<2/>!")["target"] == "<1/>Halt<2/>!"


def test_a_reader_of_one_side_can_go_on_while_an_editor_waits(rich):
    with ThreadPoolExecutor() as pool, api.connect(rich.url) as other:
        with rich.transaction():
            rich.value("SELECT object_id('corpus', 'm.de')")
            added = pool.submit(api.add_unit, other, "m", "Stop.", "Halt.")
            until(lambda: rich.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            assert api.kwic(rich, "Fragen", corpus="m.de")[0]["aligned"] == "FAQ"
        assert added.result()["unit"] == 4


def test_a_unit_of_one_word_matches(rich):
    assert (matches(rich, "FAQ"), matches(rich, "faq")) == ([(2, 100)], [(2, 99)])


@pytest.mark.parametrize("seed", range(3))
def test_fuzzy_matches_are_those_of_a_scan(store, write, seed):
    draw = random.Random(seed)
    vocabulary = [f"w{letter}{other}" for letter in "abcdefghij" for other in "klmnopqr"]

    def words(count):
        return draw.choices(vocabulary, [1 / rank for rank in range(1, 81)], k=count)

    def varied(tokens):
        return [word for token in tokens for word in draw.choices([[token], [], words(1), words(2)], [6, 1, 1, 1])[0]]

    bases = [words(draw.choice([1, 2, 3, 5, 8, 13, 30, 120])) for _ in range(60)]
    units = [varied(base) or base for base in bases for _ in range(8)]
    for name, part in (("a", units[:300]), ("b", units[300:])):
        files = write("m.en", "".join(" ".join(unit) + "\n" for unit in part)), write("m.de", f"{name}\n" * len(part))
        api.ingest_parallel(store, "m", files, source_model="none", target_model="none", append=True, **EN_DE)
    for number in draw.sample(range(1, len(units) + 1), 12):
        units[number - 1] = varied(units[number - 1]) if number % 2 else []
        if units[number - 1]:
            api.correct_unit(store, "m", number, source=" ".join(units[number - 1]))
        else:
            api.remove_unit(store, "m", number)
    total = 0
    for query in [*(varied(base) or base for base in bases), *([*base, "unseen"] for base in bases)]:
        sizes = ((max(len(query), len(unit)), Levenshtein.distance(query, unit)) for unit in units)
        scan = {(number, 100 * (size - distance) // size) for number, (size, distance) in enumerate(sizes, 1)}
        expected = {match for match in scan if match[1] >= 50}
        assert set(matches(store, " ".join(query), source="en", limit=0)) == expected, query
        if len(query) > 4:
            best = sorted(expected, key=lambda match: match[::-1], reverse=True)[:1]
            assert matches(store, " ".join(query), source="en", limit=1) == best, query
        total += len(expected)
    assert total > 500


def test_a_common_form_means_its_common_lemma(store, write):
    rows = ["Funds\tNNP\tFunds", *["funds\tNNS\tfund"] * 4, "fund\tNN\tfund", "left\tJJ\tleft", "left\tVBD\tleave"]
    text = "".join(f"<s>\n{row}\n</s>\n" for row in [*rows, rows[-1]])
    corpus = api.ingest_corpus(store, "c", write("c.vrt", text), lang="en")
    assert store.column("SELECT key FROM unnest('{funds,left}'::text[]) form, lemma_of(%s, form)", [corpus.id]) == [
        "fund",
        "left",
    ]


def test_a_unit_is_found_in_the_less_likely_language_too(store, write):
    pairs = [("Gift", "Geschenk"), *((f"Poison {n}.", f"Gift {n}.") for n in range(3))]
    api.ingest_parallel(store, "m", write("a.tmx", tmx(pairs)), **EN_DE)
    assert [(row["target"], row["translation"]) for row in api.search_memory(store, "Gift")[:2]] == [
        ("Geschenk", None),
        ("[Poison] 2.", "Poison"),
    ]


def test_a_tokenized_memory_finds_what_is_typed(store, write):
    files = write("m.en", "It costs 5.50$ e.g.here .\nIt is old .\n"), write("m.de", "Es kostet .\nEs ist alt .\n")
    api.ingest_parallel(store, "m", files, input_format="tokenized", **EN_DE)
    api.add_unit(store, "m", "Stop, please.", "Halt, bitte.")
    api.correct_unit(store, "m", 2, source="Wait, it's new!")
    with pytest.raises(api.BadInput, match="holds tokenized text"):
        api.ingest_parallel(store, "m", write("a.tmx", tmx([("Go on, now.", "Weiter, jetzt.")])), append=True)
    texts = "It costs 5.50$ e.g.here .", "Wait, it's new!", "Stop, please."
    assert [[unit for unit, match in matches(store, text) if match == 100] for text in texts] == [[1], [2], [3]]


def test_edits_are_not_lost_unasked(rich, cli, tmp_path):
    load = "ingest", "parallel", "m", tmp_path / "in.tmx", "--source", "en", "--target", "de", "--replace"
    cli(*load)
    cli("unit", "remove", "m", "3")
    assert "1 edits of units, which would be lost" in cli.fails(*load)
    assert "--with-decisions" in cli.fails("drop", "parallel", "m")
    cli("project", "create", "acme", "--source", "en", "--target", "de")
    cli(*load[:-1], "--append", "--project", "acme")
    assert ({row["project"] for row in cli.json("list", "corpus")}, matches(rich, "OK", memories=["m"])) == (
        {"acme"},
        [],
    )
    cli(*load, "--overwrite")
    cli("drop", "parallel", "m")
    cli("glossary", "add", "g", "hose", "Schlauch", "--project", "acme")
    assert "glossary 'g' holds 1 edits" in cli.fails("drop", "project", "acme", "--cascade")


def test_a_listed_phrase_is_not_cut_to_one_of_its_words(store, write, add_dictionary, add_corpus):
    add_dictionary(store, "d", "potato\tpomme de terre\n", target="fr")
    add_corpus(store, "c", "la pomme de terre est bonne\nla pomme est rouge\nla terre est ronde\n" * 20, lang="fr")
    verbs = ("Peel", "Pelez"), ("Wash", "Lavez"), ("Cut", "Coupez"), ("Boil", "Cuisez"), ("Eat", "Mangez")
    pairs = [(f"{en} the potato.", f"{fr} la pomme de terre.") for en, fr in verbs]
    files = [
        write(f"m.{lang}", "\n".join(lines)) for lang, lines in zip(("en", "fr"), zip(*pairs, strict=True), strict=True)
    ]
    api.ingest_parallel(store, "m", files, source="en", target="fr")
    rows = api.translate(store, "The [potato] is new.", api.Settings(memories=["m"]))
    assert [(row["translation"], bool(row["memory"])) for row in rows] == [("pomme de terre", True)]
