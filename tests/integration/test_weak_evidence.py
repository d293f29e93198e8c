"""What rests on little does not come first, and what a dictionary alone can tell is used."""

import pytest

from glossbase import api

DING = """Klinge {f} :: blade
Spitze {f} :: tip
Segel {n} :: sail
Naht {f} :: seam
Kai {m} :: quay
Korb {m}; Gondel {f} :: nacelle
Droschke {f} :: car
Auto {n} :: car
Siegel {n} [adm.] :: seal
Dichtung {f} [techn.] :: seal
Dichtung der Pumpe :: seal of the pump
Siegel am Kai :: seal on a quay
Amt {n} [adm.] :: office
Ventil {n} [techn.] :: valve
Pumpe {f} :: pump
für etw. anfällig sein {vi} :: to be liable to sth.
für etw. haftbar sein {vi} :: to be liable for sth.
zum Beispiel /z. B./; etwa {adv} :: for example /e.g./
"""


@pytest.fixture
def words(store, add_dictionary):
    add_dictionary(store, "words", DING, input_format="ding")
    return store


def ranked(store, sentence, **options):
    return [row["translation"] for row in api.translate(store, sentence, api.Settings(**options))]


def test_without_a_corpus_general_frequencies_rank(words):
    assert ranked(words, "[car]") == ["Auto", "Droschke"]
    assert ranked(words, "[car]", method="dictionary") == ["Droschke", "Auto"]


def test_subject_labels_and_phrases_choose_the_sense(words):
    def odds(sentence):
        scores = {row["translation"]: row["score"] for row in api.translate(words, sentence)}
        return scores["Dichtung"] / scores["Siegel"]

    assert odds("The office has a [seal].") < odds("It has a [seal].") < odds("The valve has a [seal].")
    assert odds("The pump has a [seal].") > 2 * odds("It has a [seal].")


def test_an_only_entry_is_not_certain(words):
    [row] = api.translate(words, "We walked to the [quay].")
    assert 0.3 < row["score"] < 0.95


@pytest.mark.parametrize(
    ("sentence", "source", "translation"),
    [
        ("She is [liable] for it.", "en", "haftbar"),
        ("She is [liable] to it.", "en", "anfällig"),
        ("Take fruit, [e.g.] pears.", "en", "z. B."),
        ("Nimm Obst, [z. B.] Birnen.", "de", "e.g."),
        ("Nimm Obst, [z.B.] Birnen.", "de", "e.g."),
    ],
)
def test_prepositions_and_abbreviations_find_their_entries(words, sentence, source, translation):
    assert ranked(words, sentence, source=source)[0] == translation


def test_an_abbreviation_is_named_as_its_entry_spells_it(words):
    assert api.translate(words, "Nimm Obst, [z.B.] Birnen.", api.Settings(source="de"))[0]["word"] == "z. B."


@pytest.mark.parametrize(("term", "head"), [("valve seal", "Dichtung"), ("seal of the quay", "Siegel")])
def test_a_terms_other_words_choose_its_heads_sense(words, term, head):
    rows = api.translate(words, f"Here is the [{term}].")
    assert (rows[0]["translation"], rows[0]["origin"]) == (head, "ending")
    assert rows[1]["guess"] and rows[1]["translation"].endswith(head.lower())


def test_a_saved_term_list_keeps_guesses_marked(words, write, cli):
    text = write("text.txt", "The quay seam broke. We saw the quay seam. A quay seam is long.\n")
    lines = cli("terms", text, "--lang", "en", "--target", "de", "--save", "job", "--format", "csv").splitlines()
    assert (
        lines[0].endswith(",guess") and lines[1].startswith("quay seam,Kainaht") and lines[1].lower().endswith(",true")
    )
    query = "SELECT target, reason FROM lexicon_entry WHERE lexicon = 'job' AND source = 'quay seam'"
    assert words.rows(query) == [{"target": "Kainaht", "reason": "guess"}]


def test_one_unit_of_a_memory_adds_no_word_to_an_entry(words, write):
    sides = [write("m.en", "He wrapped the blade in sealskin.\n"), write("m.de", "Er wickelte es in Robbenhaut.\n")]
    api.ingest_parallel(words, "m", sides, source="en", target="de")
    assert ranked(words, "Sharpen the [blade].", memories=["m"]) == ["Klinge"]


def test_a_similar_unit_puts_no_stray_word_above_the_entries(words, write):
    sides = [write("m.en", "He wrapped the blade in sealskin.\n"), write("m.de", "Er wickelte es in Robbenhaut.\n")]
    api.ingest_parallel(words, "m", sides, source="en", target="de")
    row = api.translate(words, "He wrapped the [blade] in paper.", api.Settings(memories=["m"]))[0]
    assert (row["translation"], row["draft_origin"]) == ("Klinge", "memory")


def test_a_similar_units_own_word_counts_where_its_other_words_are_known(words, write):
    sides = [
        write("m.en", "Now replace the seal on the pump.\n"),
        write("m.de", "Nun den Dichtring der Pumpe ersetzen.\n"),
    ]
    api.ingest_parallel(words, "m", sides, source="en", target="de")
    translations = ranked(words, "Now replace the [seal] on the valve.", memories=["m"])
    assert translations[0] == "Dichtring" and "Pumpe" not in translations


def test_a_guess_is_below_what_a_text_has_and_keeps_to_the_glossary(words, add_corpus):
    add_corpus(words, "c", "das Ventilsiegel hält\n" * 3)
    rows = api.translate(words, "The [valve seal] leaks.")
    assert [row["guess"] for row in rows] == [False, False, True] and rows[0]["translation"] == "Ventilsiegel"
    api.add_to_glossary(words, "terms", ("en", "de"), "seal", "Abdichtung")
    api.add_to_glossary(words, "terms", ("en", "de"), "seal", "Dichtung", forbidden=True)
    assert ranked(words, "The [valve seal] leaks.", glossaries=["terms"]) == ["Abdichtung", "Ventilabdichtung"]


@pytest.mark.parametrize("sentence", ["The [valve] seal leaks.", "The valve [seal] leaks.", "The [valve seal] leaks."])
@pytest.mark.parametrize("draft", [None, "Die Ventildichtung ist undicht.", "Die Dichtung des Ventils ist undicht."])
def test_a_forbidden_term_hides_in_no_compound_and_no_head(words, add_corpus, sentence, draft):
    add_corpus(words, "c", "die Ventildichtung hält\ndas Ventil hat eine Dichtung\n" * 6)

    def has_it(**options):
        rows = api.translate(words, sentence, api.Settings(**options), draft=draft)
        return any("dichtung" in row["translation"].lower() for row in rows)

    api.add_to_glossary(words, "terms", ("en", "de"), "seal", "Dichtung", forbidden=True)
    assert has_it(glossaries=["none"]) and not has_it(glossaries=["terms"])


def test_a_composition_that_no_text_has_is_a_guess_below_the_entries(words, add_corpus, cli):
    add_corpus(words, "c", "die Naht hält\ndie Spitze bricht\ndie Segelspitze flattert\n")
    rows = api.translate(words, "The [quay seam] broke.")
    assert [(row["translation"], row["guess"], row["gender"]) for row in rows] == [
        ("Naht", False, "f"),
        ("Kainaht", True, "f"),
    ]
    assert "GUESS" in cli("translate", "The [quay seam] broke.")
    row = api.translate(words, "The [sail tip] broke.")[0]
    assert (row["translation"], row["guess"]) == ("Segelspitze", False)


def test_a_corpus_on_the_subject_joins_the_general_one(words, add_corpus):
    add_corpus(words, "general", "der Korb ist voll\n" * 60 + "das Auto steht\n" * 600)
    add_corpus(words, "wind", "die Gondel dreht sich\n" * 20 + "ein Korb\n")
    api.create_project(words, "p", source="en", target="de", dictionaries=["words"], corpora=["general"])
    with words.for_project("p"):
        assert ranked(words, "The [nacelle] is heavy.")[0] == "Korb"
        api.use(words, corpus=["wind", "general"])
        row = api.translate(words, "The [nacelle] is heavy.")[0]
        assert (row["translation"], row["example"]) == ("Gondel", "die Gondel dreht sich")
        assert api.resources(words)["corpus"] == "general"


def test_only_a_verb_is_made_up_around_a_verb(store, add_dictionary):
    add_dictionary(store, "d", "Schraube {f} :: screw\npressen {vt} :: to press\n", input_format="ding")
    assert ranked(store, "The [screw press] is new.") == ["pressen"]
    assert api.translate(store, "We [screw-press] it.", pos="VERB")[1]["guess"]


def test_a_terms_head_makes_no_compound_with_a_neighbour(words, add_corpus):
    add_corpus(words, "c", "die Siegelspitze bricht\ndas Siegel hält\ndie Spitze bricht\n" * 6)
    assert "Siegelspitze" in ranked(words, "The [seal] tip broke.")
    assert "Siegelspitze" not in ranked(words, "The [pump seal] tip broke.")


def remembered(store, write, units, sentence, **loading):
    sides = [
        write(f"m.{lang}", "\n".join(side)) for lang, side in zip(("en", "de"), zip(*units, strict=True), strict=True)
    ]
    api.ingest_parallel(store, "m", sides, source="en", target="de", replace=True, **loading)
    return ranked(store, sentence, memories=["m"])


def test_a_name_in_the_memory_says_nothing_of_the_common_word(store, write, add_dictionary):
    add_dictionary(store, "d", "Wagenheber {m} :: jack\n", input_format="ding")
    units = [
        ("Yesterday Jack came home.", "Gestern kam Jack heim."),
        ("We have asked Jack.", "Wir haben Jack gefragt."),
        ("Then Jack left the room.", "Dann verließ Jack den Raum."),
    ]
    assert remembered(store, write, units, "Lift the wheel with a [jack].")[0] == "Wagenheber"
    assert remembered(store, write, units, "Nobody has seen [Jack] since.")[0] == "Jack"


def seal_units(neighbour, compound):
    return [
        (f"Clean the {neighbour} seal.", f"Bitte {compound} reinigen."),
        (f"One {neighbour} seal may age.", f"{compound} kann altern."),
        (f"Order one more {neighbour} seal.", f"Noch einmal {compound} bestellen."),
    ]


def test_a_memorys_compound_needs_its_other_part_in_the_sentence(words, write):
    units = seal_units("valve", "Ventilmanschette")
    assert "Ventilmanschette" not in remembered(words, write, units, "The door has a [seal].")
    assert remembered(words, write, units, "Nobody found the valve [seal] here.")[0] == "Ventilmanschette"


@pytest.mark.parametrize(
    ("neighbour", "word", "is_compound"),
    [("oil", "Ölmanschette", True), ("screw", "Schraubmanschette", True), ("end", "Verschluss", False)],
)
def test_a_memorys_compound_is_told_by_its_true_parts(words, write, add_dictionary, neighbour, word, is_compound):
    add_dictionary(words, "more", "oil\tÖl\nscrew\tSchraube\nend\tSchluss\ncuff\tManschette\n")
    units = seal_units(neighbour, word)
    assert word in remembered(words, write, units, f"Nobody found the {neighbour} [seal] here.")
    assert (word not in remembered(words, write, units, "The door has a [seal].")) == is_compound


@pytest.mark.parametrize(("pos", "model"), [(" {adv}", None), ("", "none")])
def test_a_memorys_form_of_an_entry_counts_for_that_entry(store, write, add_dictionary, pos, model):
    add_dictionary(store, "d", f"dringend{pos} :: badly\nschlecht{pos} :: badly\n", input_format="ding")
    units = [
        ("We badly need help.", "Wir brauchen dringend Hilfe."),
        ("It is badly wanted.", "Es wird dringend gesucht."),
        ("Rain is badly required.", "Regen ist dringend nötig."),
    ]
    assert remembered(store, write, units, "They [badly] lack water.", target_model=model) == ["dringend", "schlecht"]


def test_a_similar_units_compound_keeps_the_place_of_its_other_part(words, write):
    units = [("Always replace the pump seal after use.", "Nach Gebrauch immer den Pumpendichtring ersetzen.")]
    assert remembered(words, write, units, "Always replace the [seal] after use.")[0] in ("Dichtung", "Siegel")


@pytest.mark.parametrize("draft", ["Der Vertrag endet im Mai.", "Sorry, I cannot help with that."])
def test_a_draft_of_something_else_is_passed_over(words, draft):
    sentence = "The pump, the valve and the car have a [seal]."
    with api.notes() as notes:
        rows = api.translate(words, sentence, draft=draft)
    assert [row["score"] for row in rows] == [row["score"] for row in api.translate(words, sentence)]
    assert "No word of the draft seems to stand for 'seal'." in notes


def test_an_article_in_the_brackets_is_left_out_unless_the_whole_has_an_entry(words, add_dictionary):
    add_dictionary(words, "more", "the office\tdie Dienststelle\n")
    for pos in ("NOUN", "VERB"):
        marked, bare = "Clean [a seal] now.", "Clean a [seal] now."
        assert api.translate(words, marked, pos=pos) == api.translate(words, bare, pos=pos)
        query = "SELECT * FROM translate_word(%s, pos => %s)"
        assert words.rows(query, [marked, pos]) == words.rows(query, [bare, pos]) != []
    assert ranked(words, "Ask [the office] now.")[0] == "die Dienststelle"


@pytest.mark.parametrize("sentence", ["Stop. [The pump] leaks.", '"[The pump] leaks."', "STOP [THE PUMP] NOW"])
def test_an_article_may_have_a_capital_where_any_word_would(words, sentence):
    assert [(row["translation"], row["origin"]) for row in api.translate(words, sentence)] == [("Pumpe", "dictionary")]
    assert words.column("SELECT translation FROM translate_word(%s)", [sentence]) == ["Pumpe"]


def test_a_determiner_makes_no_compound(words, add_dictionary):
    add_dictionary(words, "more", "this\tdies\nno\tkein\nno load\tLeerlauf\n")
    assert ranked(words, "Close [this valve] now.") == ["Ventil"]
    assert ranked(words, "Close the [no load valve] now.") == ["Ventil", "Leerlaufventil"]


@pytest.mark.parametrize(
    ("lang", "noun", "sentence"),
    [
        ("af", "klep", "Maak ['n klep] oop."),
        ("da", "ventil", "Åbn [en ventil] nu."),
        ("el", "βαλβίδα", "[Η βαλβίδα] είναι ανοιχτή."),
        ("fr", "obturateur", "Ouvrez [l’obturateur] ici."),
        ("hu", "szelep", "Ez [egy szelep] itt."),
        ("nb", "ventil", "Åpne [en ventil] nå."),
        ("ro", "supapă", "Deschideți [o supapă] acum."),
        ("sv", "ventil", "Öppna [en ventil] nu."),
    ],
)
def test_other_languages_articles_are_left_out(store, write, lang, noun, sentence):
    api.ingest_dictionary(store, "d", write("d.tsv", f"{noun}\tvalve\n"), source=lang, target="en")
    [row] = api.translate(store, sentence, api.Settings(source=lang))
    assert (row["translation"], row["origin"]) == ("valve", "dictionary")


@pytest.mark.parametrize("sentence", ["It has [no seal] now.", "Clean the [A seal] now.", "Take 2 LH [A seal] sets."])
def test_what_adds_meaning_is_no_article(words, sentence):
    assert "dictionary" not in words.column("SELECT origin FROM translate_word(%s)", [sentence])
    assert api.translate(words, sentence)[0]["origin"] != "dictionary"


def test_the_table_cuts_a_long_example(words, add_corpus, cli):
    add_corpus(words, "c", "der Kai " + "ist,lang," * 45 + "genug\n")
    assert cli.json("translate", "The [quay]")[0]["example"].endswith("genug")
    table = cli("translate", "The [quay]")
    assert "ist,lang" in table and "…" in table and "genug" not in table


@pytest.mark.parametrize("gender", [" {m}", ""])
@pytest.mark.parametrize("model", [None, "none"])
def test_a_memorys_noun_is_not_taken_for_a_form_of_a_shorter_one(store, write, add_dictionary, gender, model):
    add_dictionary(
        store, "d", f"Halt{gender} :: support\nStütze{gender.replace('m', 'f')} :: support\n", input_format="ding"
    )
    units = [
        ("Replace the support here.", "Hier den Halter ersetzen."),
        ("A support is needed.", "Ein Halter ist nötig."),
        ("Order one support.", "Einen Halter bestellen."),
    ]
    assert remembered(store, write, units, "The shelf has a [support].", target_model=model)[0] == "Halter"


def test_an_untagged_memorys_plural_counts_for_its_entry(words, write, add_dictionary):
    add_dictionary(words, "more", "Spaltdichtring {m} :: seal\n", input_format="ding")
    verbs = [("Begin", "beginnen"), ("Work", "arbeiten"), ("Finish", "enden")]
    units = [(f"{verb} with the seals.", f"Mit den Spaltdichtringen {own}.") for verb, own in verbs]
    translations = remembered(words, write, units, "The door has a [seal].", target_model="none")
    assert translations[0] == "Spaltdichtring" and "Spaltdichtringen" not in translations


def test_a_term_in_capitals_with_an_article_is_no_name(store, write, add_dictionary):
    add_dictionary(store, "d", "Band {n} :: ribbon\n", input_format="ding")
    units = [
        ("You may hide the Ribbon.", "Sie können das Ribbon ausblenden."),
        ("Go back to the Ribbon.", "Zurück zum Ribbon."),
        ("Open the Ribbon to begin.", "Öffnen Sie zuerst das Ribbon."),
    ]
    assert remembered(store, write, units, "Your [ribbon] is empty.")[0] == "Ribbon"


def test_a_neighbour_with_its_own_word_in_the_draft_is_no_part_of_the_span(words, add_dictionary):
    add_dictionary(words, "more", "prime\tentlüften\nprime\teine Pumpe füllen\n")
    first = api.translate(words, "Prime the [pump valve].", draft="Entlüften Sie das Pumpen-Ventilchen.")[0]
    assert (first["origin"], first["span"]) == ("draft", "pump valve")


def test_a_noun_before_a_preposition_gets_no_verbs_entry(words, add_dictionary):
    ding = "Schraube {f} :: bolt\netw. an etw. festschrauben {vt} :: to bolt sth. to sth.\n"
    ding += "kraft {prp} :: virtue of\n"
    add_dictionary(words, "more", ding, input_format="ding")
    assert ranked(words, "We [bolt] it to the quay.")[0] == "festschrauben"
    assert ranked(words, "Tighten the [bolt] to the limit.") == ["Schraube"]
    assert ranked(words, "It holds by [virtue] of the law.") == ["kraft"]


def test_a_neighbours_entry_in_the_draft_is_not_offered_for_the_word(words, add_dictionary):
    add_dictionary(words, "more", "Öl {n} :: oil\nLeck {n} :: leak\n", input_format="ding")
    sentence, draft = "Stop the car if oil [leaks] from the pump.", "Stoppen Sie das Auto, wenn Öl aus der Pumpe rinnt."
    assert "Öl" not in [row["translation"] for row in api.translate(words, sentence, draft=draft, pos="noun")]


def test_a_glossarys_noun_is_not_forced_on_a_command(words, add_dictionary):
    add_dictionary(words, "more", "schrauben {vt} :: to bolt\n", input_format="ding")
    api.add_to_glossary(words, "terms", ("en", "de"), "bolt", "Schraube", pos="noun")
    assert ranked(words, "[Bolt] the cover to the frame.", glossaries=["terms"]) == ["schrauben"]
    assert ranked(words, "[Bolt] and nut are loose.", glossaries=["terms"])[0] == "Schraube"
    api.add_to_glossary(words, "terms", ("en", "de"), "cost", "Kosten", pos="noun")
    assert ranked(words, "[Cost] this month", glossaries=["terms"]) == ["Kosten"]


def test_an_entry_for_a_first_part_is_joined_without_its_dots(words, add_dictionary):
    add_dictionary(words, "more", "servo\tServo…\n")
    assert ranked(words, "The [servo valve] is open.") == ["Ventil", "Servoventil"]


def test_a_drafts_verb_may_stand_for_a_light_verb_with_its_noun(words, add_dictionary):
    add_dictionary(words, "more", "make\tmachen\ndecision\tEntscheiden\ntoday\theute\n")
    first = api.translate(words, "We [make] a decision today.", draft="Wir entscheiden heute.")[0]
    assert first["translation"] == "entscheiden"


def test_a_composition_is_spelt_with_the_drafts_hyphen(words):
    rows = api.translate(words, "The [quay seam] broke.", draft="Die Kai-Naht riss.")
    assert [row["translation"] for row in rows] == ["Kai-Naht", "Naht"]


def test_a_drafts_one_word_for_a_phrase_may_be_of_another_class(words):
    first = api.translate(words, "The pump runs [at night].", draft="Die Pumpe läuft nächtlich.")[0]
    assert first["translation"] == "nächtlich"
