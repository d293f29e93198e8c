import unicodedata

import numpy as np
import pytest
from hypothesis import given, strategies as st

from glossbase import limits
from glossbase.formats.records import Text
from glossbase.ingest.segment import Job, segment
from glossbase.lang.codes import language_code
from glossbase.lang.morphology import lemmatize
from glossbase.lang.tags import universal_pos
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import tokenize
from glossbase.query.translate.marked_word import MarkedText, analyse


def sentences(*paragraphs, lang="de"):
    batch = segment(Job([Text(text, "paragraph") for text in paragraphs], lang, frozenset()))
    spelt = [
        batch.types[token] + ("" if glued else " ") for token, glued in zip(batch.tokens, batch.glued, strict=True)
    ]
    ends = np.cumsum(batch.lengths)
    return [
        "".join(spelt[end - length : end]).strip() for end, length in zip(ends, batch.lengths, strict=True) if length
    ]


@pytest.mark.parametrize(
    ("text", "lang", "tokens"),
    [
        ("I'll buy O'Neil's; don't!", "en", "I 'll buy O'Neil 's ; do n't !"),
        ("z.B. 1.000,50 € im EU-Rat...", "de", "z.B. 1.000,50 € im EU-Rat ..."),
        ("l'eau", "fr", "l' eau"),
        ("see https://example.org/a?b=1.", "en", "see https://example.org/a?b=1 ."),
        ("हिन्दी भाषा", "hi", "हिन्दी भाषा"),
    ],
)
def test_tokens(text, lang, tokens):
    assert tokenize(text, lang) == tokens.split()


def test_sentences_end_at_stops_but_not_at_abbreviations_or_ordinals():
    first, second = "Am 3. Mai kam Dr. Meier mit J. Roth.", "Er rief: „Halt!“"
    assert sentences(f"{first} {second} Dann ging er", "Neu") == [first, second, "Dann ging er", "Neu"]


def test_text_without_sentence_ends_is_cut():
    assert [len(s.split()) for s in sentences("wort " * 2500)] == [1000, 1000, 500]


@given(
    st.lists(st.text(st.sampled_from("aÄß1 .,!'\"-\n\t„“(") | st.characters(exclude_categories=["Cs"])), max_size=4),
    st.sampled_from(["de", "en", "fr"]),
)
def test_segmenting_loses_no_character(paragraphs, lang):
    assert "".join("".join(sentences(*paragraphs, lang=lang)).split()) == "".join("".join(paragraphs).split())


@pytest.mark.parametrize("text", ["a" * 5000, "a-" * 3000, "1." * 3000, "http://" + "x" * 3000, "." * 999])
def test_no_raw_token_passes_the_limit(text):
    tokens = tokenize(text, "de")
    assert "".join(tokens) == text
    assert max(map(len, tokens)) <= limits.TOKEN_CHARS


def test_keys_ignore_case_and_composition_but_keep_sharp_s():
    assert fold(unicodedata.normalize("NFD", "BÄR")) == "bär"
    assert fold("Maße") != fold("Masse")


def test_lemmas_keep_the_texts_spelling_of_sharp_s():
    assert [lemmatize(form, "de") for form in ("Fluss", "Flüsse", "geflossen", "Füße")] == [
        "Fluss",
        "Fluss",
        "fließen",
        "Fuß",
    ]


def test_tag_sets_and_language_names():
    tags = ["NN.Gen.Sg.Neut", "VVFIN", "VAFIN", "NNS", "JJ", "$.", "PROPN", "ZZZ"]
    assert list(map(universal_pos, tags)) == ["NOUN", "VERB", "AUX", "NOUN", "ADJ", "PUNCT", "PROPN", None]
    assert list(map(language_code, ["EN-GB", "German", "deu"])) == ["en", "de", "de"]


@pytest.mark.parametrize(
    ("sentence", "word", "pos"),
    [
        ("They sold the [coaches].", "coach", ["NOUN"]),
        ("She will [coach] them.", "coach", ["VERB"]),
        ("Two [central banks] agreed.", "central bank", ["NOUN"]),
        ("bank", "bank", None),
        ("a very [light] box", "light", ["ADJ"]),
        ("the box is [light].", "light", ["ADJ"]),
        ("there is [light] in it", "light", ["NOUN"]),
        ("I need to [charge] my phone", "charge", ["VERB"]),
        ("I went to [school].", "school", ["NOUN"]),
        ("they do not [mind]", "mind", ["VERB"]),
        ("she often [books] late", "book", ["VERB"]),
        ("[Show] me", "show", ["VERB"]),
        ("cheap [books] are rare", "book", ["NOUN"]),
        ("The ship [bore] the load.", "bear", ["VERB"]),
        ('to the ["bank".]', "bank", ["NOUN"]),
        ("the [bank’s] rules", "bank", ["NOUN"]),
        ("a [children's home]", "children's home", ["NOUN"]),
    ],
)
def test_marked_words(sentence, word, pos):
    passage = analyse(MarkedText.parse(sentence), "en")
    assert (passage.word, passage.pos and passage.pos[:1]) == (word, pos)
