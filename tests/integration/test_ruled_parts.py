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
    assert "Ventildichtung" in ask("seal>abdichten", "The [valve seal] leaks.", pos="verb")
    assert ask("OIL>OIL", "The [oil pump] leaks.")[0] == "Ölpumpe"
