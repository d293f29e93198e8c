"""Finding the word to translate, whatever it is: by its tag, with its particle, or part by part."""

import pytest

from glossbase import api

DING = """Rose {f} :: rose
steigen {vi} :: to rise
tragen {vt} :: to bear; to carry
langweilen {vt} :: to bore
etw. durchführen {vt} :: to carry out sth.
von etw. abhängen {vi} :: to depend on sth.
stellen {vt} :: to put
schauen {vi} :: to look
jdn. betreuen {vt} :: to look after sb.
etw. zurückstellen {vt} :: to defer sth.
Herzinfarkt {m} :: heart attack; coronary
Herz {n} :: heart
Infarkt {m} :: infarct
Pumpe {f} :: pump
Gehäuse {n} :: housing
Bruttoinlandsprodukt {n} /BIP/ :: gross domestic product /GDP/
Auto {n}; Wagen {m} :: car
Gondel {f} :: car (of a cableway)
Karre {f} [ugs.] :: motor
Motor {m} :: motor
Motor {m} :: engine
"""


@pytest.fixture
def words(store, add_corpus, add_dictionary):
    add_dictionary(store, "ding", DING, input_format="ding")
    add_corpus(
        store,
        "de",
        "die Rose blüht\nPreise steigen\nKosten tragen\nder Wagen\ndas Auto\ndie Gondel\ndie Karre\nder Motor\n",
    )
    add_corpus(store, "en", "the heart beats\n" * 30 + "a heart attack\nthe pump housing\n", lang="en")
    return store


@pytest.mark.parametrize(
    ("source", "sentence", "translation", "span"),
    [
        ("en", "Prices [rose] sharply last year.", "steigen", "rose"),
        ("en", "She picked a lovely [rose] in the garden.", "Rose", "rose"),
        ("en", "The claimant [bore] the costs.", "tragen", "bore"),
        ("en", "We will [carry] the test out tomorrow.", "durchführen", "carry … out"),
        ("en", "It [depends] on the weather.", "abhängen", "depends"),
        ("en", "She will [look] after them.", "betreuen", "look after"),
        ("en", "Our [GDP] has grown.", "BIP", "GDP"),
        ("en", "Open the [pump housing] now.", "Pumpengehäuse", "pump housing"),
        ("en", "The [motor] is loud.", "Motor", "motor"),
        ("de", "Er [stellt] den Antrag zurück.", "defer", "stellt … zurück"),
        ("de", "Er hatte einen [Herzinfarkt].", "heart attack", "Herzinfarkt"),
        ("de", "Das [Pumpengehäuse] ist undicht.", "pump housing", "Pumpengehäuse"),
    ],
)
def test_the_word_is_found(words, source, sentence, translation, span):
    first = api.translate(words, sentence, api.Settings(source=source))[0]
    assert (first["translation"], first["span"]) == (translation, span)


def test_rows_name_their_sense(words):
    senses = {row["translation"]: row["sense"] for row in api.translate(words, "the [car]", api.Settings(source="en"))}
    assert senses["Auto"] == senses["Wagen"] != senses["Gondel"]


def test_the_sentences_around_count(sample):
    def first(*around):
        return api.translate(sample, "We like the [coach].", around=around)[0]["translation"]

    assert first("The team trains for the match.", "Every player scored a goal.") == "Trainer"
    assert first("Two horses pull it to the castle.", "The king sat inside.") == "Kutsche"


def test_tuning_to_a_file(sample, write):
    rows = [
        "sentence\tright",
        "a boat by the river [bank]\tbank",
        "a [coach] for the team\tkutsche",
        "the river [bank]\tbank",
    ]
    api.tune(sample, "odd", file=write("gold.tsv", "\n".join(rows + rows[1:] * 20)))
    answers = [
        api.translate(sample, "the river [bank]", api.Settings(ranker=name))[0]["translation"] for name in (None, "odd")
    ]
    assert answers == ["Ufer", "Bank"]
    with pytest.raises(api.BadInput, match="tab-separated header"):
        api.tune(sample, "other", file=write("bad.tsv", "a [bank]\tBank\n"))


def test_a_gold_file_may_bring_drafts(sample, write):
    rows = ["sentence\tright\tdraft", "the [bank]\tufer\tdas Ufer", "a [coach]\tkutsche\teine Kutsche"]
    ranker = api.tune(sample, "drafted", file=write("gold.tsv", "\n".join(rows + rows[1:] * 10)))
    assert ranker.summary["weights"]["draft_has"] > 0


def test_a_word_is_given_its_own_sentence():
    text = "Dr. Oak came [late]. We sat on the bank.  It rained."
    assert api.sentence_at(text, 35, 39, "en") == ("We sat on the [bank].", ["Dr. Oak came (late). ", "It rained."])
