"""What a glossary says of a term's parts and neighbours reaches as far as it should, and no further."""

import pytest

from glossbase import api

DING = """Dichtung {f} :: seal
Siegel {n} :: seal
Ventil {n} :: valve
Ring {m} :: ring
Ring {m} :: circlet
Gehäuse {n} :: housing
Schraube {f} :: screw
Schraube {f}; Bolzen {m} :: bolt
Kugel {f} :: ball
Lager {n} :: bearing
Öl {n} :: oil
Pumpe {f} :: pump
Wellendichtung {f}; Wellensiegel {n} :: shaft seal
Welle {f} :: shaft
Dichtung {f} :: gasket
Sternzeit {f}; siderische Zeit {f} :: sidereal time
Stern {m} :: star
Ölpumpe {f} :: oil pump; lubricating pump
Betriebszustand {m} :: operating state
Zustand {m} :: state
Kontrolle {f} :: control
Konten {pl} :: accounts
Licht {n} :: light
leicht {adj} :: light
Gleitringdichtung {f} :: mechanical seal
Ringdichtung {f} :: ring seal
Meldeventil {n} :: alarm valve
Notmeldeventil {n} :: distress valve
melden {vt} :: to report
Dichtringöl {n} :: sealing oil
Stellschrauben {pl} :: set screws
Transistor {m} :: gate transistor
Wartungstyp {m} :: maintenance type
Bettdecke {f} :: bed cover
Decke {f} :: blanket
Schlauch {m} | Schläuche {pl} :: hose | hoses
Strumpf {m} :: hose
Gartenschlauch {m} | Gartenschläuche {pl} :: garden hose | garden hoses
Ringe {pl} :: rings
Kindersitz {m} :: child seat
Sitz {m} :: seat
Kondensator {m} :: capacitor
Abdichtung {f} :: waterproofing
"""


@pytest.fixture
def ask(store, add_dictionary):
    """Rules are written term>translation, with ! for a ban."""
    add_dictionary(store, "words", DING, input_format="ding")

    def ask(rules, sentence, draft=None, langs=("en", "de"), memories=(), **entry):
        for term, translation in (rule.split(">") for rule in rules.split(", ")):
            banned = translation.startswith("!")
            api.add_to_glossary(store, "terms", langs, term, translation.lstrip("!"), forbidden=banned, **entry)
        settings = api.Settings(source=langs[0], glossaries=["terms"], memories=memories)
        with api.notes() as ask.notes:
            return [row["translation"] for row in api.translate(store, sentence, settings, draft=draft)]

    return ask


@pytest.mark.parametrize(
    ("sentence", "draft"),
    [
        ("The [shaft seal] leaks.", None),
        ("The [shaft seal] leaks.", "Die Wellendichtung leckt."),
        ("The [seal-ring] leaks.", "Der Dichtungsring leckt."),
    ],
)
def test_a_parts_ban_keeps_out_an_entry_and_a_drafts_word(ask, sentence, draft):
    translations = ask("seal>!Dichtung", sentence, draft)
    assert "siegel" in translations[0].lower() and "dichtung" not in " ".join(translations).lower()


def test_a_parts_ban_keeps_out_the_memorys_word(store, ask, write):
    sides = [
        write(name, "".join(line.format(n) for n in range(3)))
        for name, line in (("m.en", "Valve seal {}\n"), ("m.de", "Ventildichtung {}\n"))
    ]
    api.ingest_parallel(store, "m", sides, source="en", target="de")
    assert ask("oil>Öl", "Order a new [valve seal] today.", memories=["m"])[0] == "Ventildichtung"
    assert "Ventildichtung" not in ask("seal>!Dichtung", "Order a new [valve seal] today.", memories=["m"])


@pytest.mark.parametrize(("word", "wording"), [("Ventildichtung", "valve gasket"), ("Dichtungsring", "gasket ring")])
def test_no_piece_of_a_forbidden_phrase_takes_its_place(ask, word, wording):
    translations = ask("Dichtung>!gasket", f"Das ist [{word}] Nummer 4.", f"That is {wording} number 4.", ("de", "en"))
    assert translations and not {"valve", wording} & set(translations)
    assert any(f"The draft has '{wording}'" in note for note in ask.notes)


@pytest.mark.parametrize(
    ("rules", "sentence", "draft", "first"),
    [
        ("bolt>!Schraube", "Take the [valve screw] and a bolt.", None, "Schraube"),
        ("bolt>!Schraube", "Take the [screw] bolt.", "Nimm die Schraube.", "Schraube"),
        ("shaft>!Schaft", "The [property] of the shaft", "Die Eigenschaft der Welle", "Eigenschaft"),
        ("SEAL>!Dichtung", "The [seal] of the pump", "Die Dichtung der Pumpe", "Dichtung"),
        ("SEAL>!Dichtung", "The [valve seal] of the pump", "Die Ventildichtung der Pumpe", "Ventildichtung"),
        ("seal>!Dichtung", "The [seal] of the pump", "Die Abdichtung der Pumpe", "Abdichtung"),
        ("seal>!Dichtung", "The [roof seal] leaks.", "Die Dachabdichtung leckt.", "Dachabdichtung"),
        ("gate>!Tor", "The [gate capacitor] fails.", "Der Gate-Kondensator versagt.", "Gate-Kondensator"),
    ],
)
def test_a_ban_leaves_other_words_alone(ask, rules, sentence, draft, first):
    assert ask(rules, sentence, draft)[0] == first
    assert not any("forbidden" in note for note in ask.notes)


@pytest.mark.parametrize(
    ("rules", "sentence", "draft", "first"),
    [
        ("seal>Manschette", "The [valve seal] leaks.", "Die Ventildichtung leckt.", "Manschette"),
        ("seal>Manschette", "The [seal ring] leaks.", "Der Dichtungsring leckt.", "Manschettenring"),
        ("seal>Siegel", "The [shaft seal] leaks.", "Die Wellendichtung leckt.", "Wellensiegel"),
        ("seal>Manschette", "The [shaft seal] leaks.", "Die Wellendichtung leckt.", "Wellendichtung"),
        (
            "bearing>Lagerung, ball bearing>Kugellager",
            "The [ball bearing housing] is hot.",
            "Das Kugellagergehäuse ist heiß.",
            "Kugellagergehäuse",
        ),
    ],
)
def test_what_has_the_glossarys_word_for_a_part_goes_first(ask, rules, sentence, draft, first):
    assert ask(rules, sentence, draft)[0] == first


def test_a_verbs_entry_and_an_abbreviations_are_no_nouns_part(ask):
    draft = "Die Ventildichtung leckt."
    assert ask("seal>abdichten", "The [valve seal] leaks.", draft, pos="verb")[0] == "Ventildichtung"
    assert "Ventildichtung" in ask("seal>abdichten", "The [valve seal] leaks.", pos="verb")
    assert ask("OIL>OIL", "The [oil valve] leaks.")[:2] == ["Ventil", "Ölventil"]


@pytest.mark.parametrize(
    ("rules", "sentence", "draft", "first"),
    [
        ("oil>Öl", "Change the [pump oil] now.", "Wechseln Sie jetzt das Pumpenöl.", "Pumpenöl"),
        ("ring>Ring", "Take the [valve ring] off.", "Nimm den Ventilring ab.", "Ventilring"),
        ("time>Zeit", "Note the [sidereal time] now.", None, "Sternzeit"),
    ],
)
def test_a_short_word_is_found_in_its_compound(ask, rules, sentence, draft, first):
    assert ask(rules, sentence, draft)[0] == first


@pytest.mark.parametrize(
    ("rules", "sentence", "draft", "langs"),
    [
        ("oil>!Öl", "The [oil pump] leaks.", "Die Ölpumpe leckt.", ("en", "de")),
        ("oil>!Öl", "Change the [pump oil] now.", "Wechseln Sie jetzt das Pumpenöl.", ("en", "de")),
        ("Öl>!oil", "Die [Ölpumpe] leckt.", "The oil pump leaks.", ("de", "en")),
        ("Öl>!oil", "Die [Wellenölpumpe] leckt.", "The shaft oil pump leaks.", ("de", "en")),
    ],
)
def test_a_short_parts_ban_holds(ask, rules, sentence, draft, langs):
    assert rules.split("!")[1].lower() not in " ".join(ask(rules, sentence, draft, langs)).lower()
    assert ask.notes[0].startswith("The draft has") and "forbidden" in ask.notes[0]


@pytest.mark.parametrize(
    ("rules", "word", "first"),
    [("Stand>!state", "Betriebszustand", "operating state"), ("Rolle>!control", "Kontrolle", "control")],
)
def test_mere_letters_of_a_word_are_no_part_of_it(ask, rules, word, first):
    assert ask(rules, f"Hier fehlt [{word}] ganz.", langs=("de", "en"))[0] == first


@pytest.mark.parametrize(
    ("rules", "term", "entry", "is_barred"),
    [
        ("seal>!Dichtung", "mechanical seal", "Gleitringdichtung", True),
        ("valve>!Ventil", "distress valve", "Notmeldeventil", True),
        ("oil>!Öl", "sealing oil", "Dichtringöl", True),
        ("screw>!Schraube", "set screws", "Stellschrauben", True),
        ("child>!Kind", "child seat", "Kindersitz", True),
        ("gate>!Tor", "gate transistor", "Transistor", False),
        ("type>!Art", "maintenance type", "Wartungstyp", False),
        ("cover>!Deck", "bed cover", "Bettdecke", False),
    ],
)
def test_a_parts_ban_reaches_just_the_entries_that_are_made_with_it(ask, rules, term, entry, is_barred):
    assert entry in ask("star>Stern", f"Look at the [{term}] here.")
    assert (entry not in ask(rules, f"Look at the [{term}] here.")) == is_barred


@pytest.mark.parametrize(
    ("rules", "term", "plural"),
    [
        ("ring>!Ring", "rings", "Ringe"),
        ("hose>!Schlauch", "hoses", "Schläuche"),
        ("hose>!Schlauch", "garden hoses", "Gartenschläuche"),
    ],
)
def test_a_forbidden_words_plural_stays_out(ask, rules, term, plural):
    assert plural in ask("hose>!Strumpf, ring>!Reif", f"The [{term}] are old.")
    assert plural not in ask(rules, f"The [{term}] are old.")


def test_a_verbs_ban_leaves_a_nouns_part_alone(ask):
    assert (
        ask("seal>!Dichtung", "The [shaft seal] leaks.", "Die Wellendichtung leckt.", pos="verb")[0] == "Wellendichtung"
    )


def test_an_adjectives_entry_puts_no_guess_before_the_drafts_compound(ask):
    draft = "Das Lichtventil ist offen."
    assert ask("light>leicht", "The [light valve] is open.", draft, pos="adj")[0] == "Lichtventil"


@pytest.mark.parametrize("sentence", ["[Valve seal] leaks.", "[Valve] seal leaks."])
def test_case_counts_for_each_part_by_itself(ask, sentence):
    assert "Ventildichtung" in ask("SEAL>!Dichtung", sentence, "Ventildichtung leckt.")
    assert "Ventildichtung" not in ask("SEAL>!Dichtung", sentence.replace("seal", "SEAL"), "Ventildichtung leckt.")


@pytest.mark.parametrize("neighbour", ["OIL", "COIL"])
def test_a_neighbours_case_says_nothing_of_a_part(ask, neighbour):
    assert ask("OIL>!Öl", f"Check the {neighbour} [oil pump] now.")[0] == "Ölpumpe"


@pytest.mark.parametrize("rules", ["shaft>!Welle", "shaft seal>!Wellendichtung, shaft seal>!Wellensiegel"])
def test_forbidden_entries_are_not_said_to_be_missing(ask, rules):
    assert not {"Wellendichtung", "Wellensiegel"} & set(ask(rules, "The [shaft seal] leaks."))
    assert "no entry" not in " ".join(ask.notes).lower() and "forbidden" in ask.notes[0]


def test_a_ban_holds_in_a_drafts_compound_whose_other_part_is_unlisted(ask):
    assert "Radmutter" not in ask("wheel>!Rad", "The [wheel nut] is loose.", "Die Radmutter ist lose.")
    assert "The draft has 'Radmutter'" in ask.notes[0]
