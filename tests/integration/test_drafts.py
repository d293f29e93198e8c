"""A draft translation as evidence: the user's own, a close match in the memory, and an engine's."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from glossbase import api
from glossbase.engines import model_files
from glossbase.engines.interface import Attention, Hypothesis
from glossbase.errors import BadInput
from glossbase.projects.stored_drafts import Draft
from glossbase.query.terms import document_terms
from glossbase.query.translate.answers import answers
from glossbase.query.translate.draft_analysis import analysis
from glossbase.query.translate.marked_word import MarkedText, analyse
from glossbase.query.translate.ranker import Ranker
from tests.engines import PAIRS, chat_server, completion, tiny_model

DING = """Bank {f} :: bank
Ufer {n} :: bank
Trainer {m} :: coach
Kutsche {f} :: coach
Reisebus {m} :: coach
Pferd {n} :: horse
Gestade {n} :: shore
sehen {vt} :: to see
ziehen {vt} :: to pull
Siegel {n} :: seal
Dichtung {f} :: seal
Welle {f} :: shaft
Pumpe {f} :: pump
undicht sein {vi} :: to leak
entlassen {vt} :: to dismiss
abweisen {vt} :: to dismiss
Richter {m} :: judge
Klage {f} :: claim
Ereignis {n} :: event
Zwischenfall {m} :: adverse event
unerwünschtes Ereignis {n} :: adverse event
selten {adj} :: rare
Fluss {m} :: river
Geld {n} :: money
Spitze {f} :: tip
Blatt {n} :: blade
Tablette {f} :: pill
See {m} :: lake
See {f} :: sea
vulkanisch {adj} :: igneous
"""
COACH, TRAINER = "We saw the [coach].", PAIRS["We saw the coach."]


@pytest.fixture
def words(store, add_dictionary):
    """A dictionary and no corpus, and two clients that share it."""
    add_dictionary(store, "words", DING, input_format="ding")
    for name in ("acme", "other"):
        api.create_project(store, name, source="en", target="de", dictionaries=["words"])
    with store.for_project("acme"):
        yield store


@pytest.fixture
def chat():
    with chat_server() as server:
        yield server


def first(store, sentence, draft=None, **options):
    return api.translate(store, sentence, api.Settings(**options), draft=draft)[0]


@pytest.mark.parametrize(
    ("sentence", "marked", "translation", "origin"),
    [
        (COACH, "Wir sahen die [Kutschen].", "Kutsche", "dictionary"),
        (COACH, "Wir sahen den [Reisebus].", "Reisebus", "dictionary"),
        ("The judge [dismissed] the claim.", "Der Richter [wies] die Klage [ab].", "abweisen", "dictionary"),
        ("The judge [dismissed] the claim.", "Der Richter [verwarf] die Klage.", "verwerfen", "draft"),
        ("[Dismiss] the claim.", "[Weisen] Sie die Klage [zurück].", "zurückweisen", "draft"),
        ("The horses saw the [bank].", "Die Pferde sahen das [Gestade].", "Gestade", "draft"),
        (
            "[Adverse events] are rare.",
            "[Unerwünschte Ereignisse] sind selten.",
            "unerwünschtes Ereignis",
            "dictionary",
        ),
        (
            "The [bank] saw money on the bank of the river.",
            "Die [Bank] sah Geld am Ufer des Flusses.",
            "Bank",
            "dictionary",
        ),
        (
            "The bank saw money on the [bank] of the river.",
            "Die Bank sah Geld am [Ufer] des Flusses.",
            "Ufer",
            "dictionary",
        ),
    ],
)
def test_the_drafts_word_comes_first_and_is_marked(words, sentence, marked, translation, origin):
    row = first(words, sentence, marked.replace("[", "").replace("]", ""))
    assert (row["translation"], row["origin"], row["draft"], row["draft_origin"]) == (
        translation,
        origin,
        marked,
        "user",
    )


def test_a_compound_in_the_draft_speaks_for_its_part_and_says_what_else_it_translates(words):
    rows = api.translate(
        words, "The shaft [seal] of the pump leaks.", draft="Die Wellendichtung der Pumpe ist undicht."
    )
    assert {(row["translation"], row["span"], row["gender"]) for row in rows[:2]} == {
        ("Dichtung", "seal", "f"),
        ("Wellendichtung", "shaft seal", "f"),
    }


@pytest.mark.parametrize(
    ("sentence", "draft", "translations"),
    [
        ("We saw the [pill].", "Wir sahen die Tablette.", ["Tablette"]),
        ("We saw a [volcanic] river.", "Wir sahen einen vulkanischen Fluss.", ["vulkanisch"]),
    ],
)
def test_the_dictionary_mends_the_lemma_of_a_drafts_word(words, sentence, draft, translations):
    assert [row["translation"] for row in api.translate(words, sentence, draft=draft)] == translations


def test_a_head_with_two_genders_gives_that_of_the_words_own_entry_or_none(words):
    def gender(word):
        rows = api.translate(words, f"We saw the [{word}].", draft="Wir sahen die Nordsee.")
        return next(row["gender"] for row in rows if row["translation"] == "Nordsee")

    assert (gender("sea"), gender("ocean")) == ("f", None)


@pytest.mark.parametrize("draft", ["we saw the coach", "..."])
def test_a_draft_that_translates_nothing_is_passed_over(words, chat, draft):
    chat.reply = lambda _: (200, completion(draft))
    with api.notes() as notes:
        assert first(words, COACH, draft) == first(words, COACH, engine=chat.url) == first(words, COACH)
    assert "passed over" in notes[0] and api.list_drafts(words) == []


def test_a_compound_gets_the_drafts_whole_phrase(words):
    row = first(words, "Die [Blattspitze] ist selten.", "The blade tips are rare.", source="de")
    assert (row["translation"], row["draft"], row["guess"]) == ("blade tip", "The [blade tips] are rare.", False)


def test_a_drafts_compound_is_the_whole_term_and_takes_no_neighbour(words):
    rows = api.translate(words, "We saw the [shaft seal].", draft="Wir sahen neue Wellendichtungen.")
    assert rows[0]["translation"] == "Wellendichtung" and not any(" " in row["translation"] for row in rows)


def test_a_phrase_is_found_in_a_language_without_a_tagger(store, add_dictionary):
    pairs = "potato\tpomme de terre\nearth\tterre\neat\tmanger\nshaft\tarbre\nseal\tjoint\nleak\tfuir\n"
    add_dictionary(store, "french", pairs, target="fr")
    row = first(store, "We eat a [potato].", "Nous mangeons une pomme de terre.")
    assert (row["translation"], row["draft"]) == ("pomme de terre", "Nous mangeons une [pomme de terre].")
    assert first(store, "The [shaft seal] leaks.", "Le joint d'arbre fuit.")["translation"] == "joint d'arbre"


def test_another_sentences_draft_adds_nothing(words):
    with api.notes() as notes:
        rows = api.translate(
            words, "The judge saw the horses pull the [coach].", draft="Morgen regnet es im Süden stark."
        )
    assert {row["origin"] for row in rows} == {"dictionary"}
    assert "No word of the draft seems to stand for 'coach'." in notes


def test_the_glossary_has_the_last_word_and_a_forbidden_term_stays_out(words):
    api.add_to_glossary(words, "terms", ("en", "de"), "coach", "Kutsche")
    assert [row["translation"] for row in api.translate(words, COACH, draft=TRAINER)[:2]] == ["Kutsche", "Trainer"]
    api.add_to_glossary(words, "terms", ("en", "de"), "seal", "Dichtring", forbidden=True)
    sentences = ("The [seal] of the pump leaks.", "The [shaft seal] of the pump leaks.", "The [shaft] seal leaks.")
    for sentence, noun in product(sentences, ("Dichtringe", "Wellendichtring", "Öldichtring")):
        rows = api.translate(words, sentence, draft=f"Die {noun} der Pumpe ist undicht.")
        assert rows and not any("dichtring" in row["translation"].lower() for row in rows)


def test_a_note_names_the_drafts_forbidden_word(words):
    api.add_to_glossary(words, "terms", ("en", "de"), "coach", "Trainer", forbidden=True)
    with api.notes() as notes:
        api.translate(words, COACH, draft=TRAINER)
        api.gloss(words, "We saw the coach.", draft=TRAINER)
        api.translate(words, COACH, draft="Wir sahen die Kutsche.")
    assert [note for note in notes if "forbidden" in note] == [
        "The draft has 'Trainer' for 'coach', which is or holds a forbidden term."
    ] * 2


def test_a_close_match_in_the_memory_is_a_draft_for_the_words_that_it_has(words, write):
    ours = ["Yesterday we saw the coach on the bank.", *(f"Coach {n} is rare." for n in range(5))]
    theirs = ["Gestern sahen wir die Kutsche am Ufer.", *(f"Trainer {n} ist selten." for n in range(5))]
    api.ingest_parallel(words, "old", [write("old.en", "\n".join(ours)), write("old.de", "\n".join(theirs))])
    row = first(words, "Yesterday we saw the [coach] on the river.")
    assert (row["translation"], row["draft_origin"]) == ("Kutsche", "memory")
    assert row["draft"] == "Gestern sahen wir die [Kutsche] am Ufer."
    assert first(words, "Yesterday we saw the coach on the [river].")["draft"] is None
    assert first(words, "The horses pull a [coach].")["draft"] is None
    assert (
        first(words, "Yesterday we saw the [coach] on the bank.", "Gestern sahen wir den Trainer.")["draft_origin"]
        == "user"
    )


def test_a_file_of_drafts_goes_line_by_line(words, cli, write):
    text = write("text.txt", f"{COACH}\n\n{COACH}\n{COACH}\n")

    def drafted(content):
        rows = cli.json(
            "translate", "--file", text, "--drafts", write("d.txt", content), "--limit", 1, "--project", "acme"
        )
        return [row["draft"] and row["translation"] for row in rows]

    one, other = "Wir sahen die Kutsche.", "Wir sahen den Reisebus."
    assert drafted(f"{one}\n\n{other}\n{one}") == drafted(f"\ufeff{one}\r\n{other}\r\n{one}\r\n\r\n")
    assert drafted(f"{one}\n\n\n{other}\n") == ["Kutsche", None, "Reisebus"]
    assert "2 drafts for 3 sentences" in cli.fails(
        "translate", "--file", text, "--drafts", write("d.txt", f"{one}\n{one}\n")
    )
    assert "--drafts" in cli.fails("translate", "--file", text, "--draft", one)
    assert "Your draft: Wir sahen die [Kutsche]." in cli("translate", COACH, "--draft", one, "--project", "acme")
    glossed = cli("gloss", "We saw the coach.", "--draft", other, "--project", "acme").splitlines()
    assert glossed[1].split() == ["sehen", "Reisebus"] and glossed[-1] == f"Your draft: {other}"


def test_a_draft_past_the_limit_is_refused(words):
    with pytest.raises(BadInput, match="300 tokens"):
        first(words, COACH, "Kutsche " * 301)


def test_an_engines_drafts_are_stored_for_their_project_until_deleted(words, chat, cli):
    with api.notes() as notes:
        api.use(words, engine=chat.url)
    assert f"sent to {chat.url}" in notes[0] and not chat.seen
    with api.notes() as notes:
        assert first(words, COACH)["draft"] == "Wir sahen den [Trainer]."
    assert f"sent to {chat.url}" in notes[0]
    assert first(words, "We  [saw] the coach.")["draft"] == "Wir [sahen] den Trainer." and len(chat.prompts) == 1
    assert first(words, COACH, engine="none")["draft"] is None
    for project in ("other", None):
        with words.for_project(project):
            assert first(words, COACH)["draft"] is None and api.list_drafts(words) == []
            assert api.delete_drafts(words) == 0
    assert [row["draft"] for row in cli.json("drafts", "list", "--project", "acme")] == [TRAINER]
    assert cli.json("drafts", "list") == [] and "outside any project" in cli.err
    assert "no such draft" in cli.fails("drafts", "delete", "--engine", "best", "--project", "acme")
    assert len(api.list_drafts(words, "We saw the coach.", engine=chat.url)) == 1
    cli("drafts", "delete", COACH, "--engine", chat.url, "--project", "acme")
    assert first(words, COACH)["draft"] and len(chat.prompts) == 2
    with words.for_project(None):
        api.drop(words, "project", "acme")
    assert words.value("SELECT (SELECT count(*) FROM draft) + (SELECT count(*) FROM engine)") == 0


def test_sql_ranks_with_the_stored_draft_and_says_when_there_is_none(words, chat):
    api.use(words, engine=chat.url)
    sentence, query = "We saw the [bank].", "SELECT translation, score FROM translate_for('acme', %s, 'noun')"
    with api.notes() as notes:
        assert "Gestade" not in words.column(query, [sentence])
    assert "No draft of this sentence is stored" in notes[0]
    rows = api.translate(words, sentence, pos="noun")
    assert words.column(query, [sentence]) == [row["translation"] for row in rows]
    assert rows[0]["translation"] == words.value(query, [f"It was late. {sentence} We left."]) == "Gestade"
    chat.reply = lambda _: (200, completion("Wir sahen das Gestade."))
    api.translate(words, sentence := 'We saw <a href="far">the</a> [bank].')
    with api.notes() as notes:
        words.column(query, [sentence])
    assert "markup" in notes[0]


def test_the_prompt_has_the_sentence_its_neighbours_and_its_glossary_entries_alone(words, chat):
    for term, translation, forbidden in (
        ("coach", "Kutsche", False),
        ("coach", "Bus", True),
        ("horse", "Ross", False),
        ("the coach", "der Wagen", True),
    ):
        api.add_to_glossary(words, "terms", ("en", "de"), term, translation, forbidden=forbidden)
    row = first(words, f"It was cold. It was late. {COACH} We saw the horses. We left.", engine=chat.url)
    assert chat.prompts == [
        {
            "context": ["It was late.", "We saw the horses."],
            "glossary": [
                {"term": "the coach", "avoid": "der Wagen"},
                {"term": "coach", "use": "Kutsche"},
                {"term": "coach", "avoid": "Bus"},
            ],
            "sentence": "We saw the coach.",
        }
    ]
    assert (row["translation"], row["draft"]) == ("Kutsche", "Wir sahen den [Trainer].")


def test_a_document_is_drafted_once_for_gloss_and_terms(words, chat, cli, write):
    file, options = write("text.txt", "\n".join(PAIRS)), ("--engine", chat.url, "--project", "acme")
    glossed = cli.json("gloss", "--file", file, *options)
    assert [row["translation"] for row in glossed if row["word"] == "coach"] == ["Kutsche", "Trainer"]
    terms = {row["term"]: row for row in cli.json("terms", file, *options)}
    assert (terms["bank"]["translations"][0], terms["bank"]["source"]) == ("Gestade", "draft")
    assert sorted(prompt["sentence"] for prompt in chat.prompts) == sorted(PAIRS)


def test_terms_keeps_its_drafts_when_it_is_interrupted(words, chat, write, monkeypatch):
    """Nor does one sentence that the server fails on end the drafting."""

    def interrupt(*_):
        raise KeyboardInterrupt

    answer = chat.reply
    chat.reply = lambda body: answer(body) if chat.prompts[1:] else (500, {})
    monkeypatch.setattr(document_terms, "answers", interrupt)
    with pytest.raises(KeyboardInterrupt):
        api.terms(words, write("text.txt", "\n".join(PAIRS)), settings=api.Settings(engine=chat.url))
    assert chat.prompts[1:] and all(prompt["context"] for prompt in chat.prompts)
    assert {row["sentence"] for row in api.list_drafts(words)} == {prompt["sentence"] for prompt in chat.prompts[1:]}


def test_a_file_sends_each_sentence_once_with_one_neighbour_a_side(words, chat, cli, write):
    """Also those that the server refuses, or has nothing to say of."""
    text = write(
        "text.txt", "The seal leaks.\nWe saw a judge. We saw money. We saw a river.\nWe saw the coach.\nThe end.\n"
    )
    answer = chat.reply
    chat.reply = lambda body: (400, {}) if '"sentence": "The end' in body["messages"][1]["content"] else answer(body)
    options = ("--drafts", write("d.txt", "\nWir sahen viel.\n\n\n"), "--engine", chat.url, "--project", "acme")
    assert any(row["translation"] == "Trainer" and row["draft"] for row in cli.json("gloss", "--file", text, *options))
    assert sorted((prompt["sentence"], prompt["context"]) for prompt in chat.prompts) == [
        ("The end.", ["We saw the coach."]),
        ("The seal leaks.", ["We saw a judge."]),
        ("We saw the coach.", ["We saw a river.", "The end."]),
    ]


def test_of_a_marked_line_just_the_words_sentence_is_drafted_ahead(words, chat):
    lines = [f"It was late. {COACH} We left.", "We saw the [bank]. It was cold."]
    api.draft_sentences(words, lines, api.Settings(engine=chat.url), marked=True)
    assert sorted(prompt["sentence"] for prompt in chat.prompts) == ["We saw the bank.", "We saw the coach."]
    assert all(first(words, line, engine=chat.url)["draft"] for line in lines) and len(chat.prompts) == 2


def test_an_engine_that_is_down_leaves_the_answer_without_it(words, cli, write):
    with chat_server() as gone:
        pass
    rows = cli.json(
        "translate", "--file", write("text.txt", f"{COACH}\n" * 3), "--engine", gone.url, "--project", "acme"
    )
    assert len(rows) == 9 and not any(row["draft"] for row in rows)
    assert cli.err.count(f"Going without the engine {gone.url}: it cannot be reached") == 1


def test_a_reply_stays_text_and_the_key_is_nowhere(words, chat, cli, monkeypatch):
    monkeypatch.setenv("GLOSSBASE_ENGINE_KEY", "sk-of-the-test")
    chat.reply = lambda _: (200, completion("=A1 '); DROP TABLE draft; %(r)s {x} \\ \x1b[31m sk-of-the-test Kutsche"))
    out = cli("translate", COACH, "--engine", chat.url, "--format", "csv", "--project", "acme")
    assert "'=A1 '); DROP TABLE draft; %(r)s {x} \\ [31m" in out
    assert "sk-of" not in out + cli.err + words.value("SELECT d::text FROM draft d")


def test_a_local_model_is_set_up_by_one_command_and_refused_for_another_pair(words, cli, tmp_path, monkeypatch):
    pytest.importorskip("ctranslate2", reason="needs the engine extra")
    monkeypatch.setattr(model_files, "programs_folder", lambda: tmp_path / "programs")
    folder = tiny_model(tmp_path, "marian")
    api.create_project(words, "french", source="en", target="fr")
    assert "does not translate English to French" in cli.fails("use", "--engine", folder, "--project", "french")
    assert not (tmp_path / "programs").exists()
    cli("use", "--engine", folder, "--project", "acme")
    assert api.show_project(words, "acme")[-1]["name"] == str(folder)
    assert first(words, "The horses pull the [coach].")["translation"] == "Kutsche"
    (folder / "notes.txt").write_text("trained further")
    with api.notes() as notes:
        assert first(words, COACH.replace("We saw", "The horses pull"))["translation"] == "Kutsche"
    assert "its drafts are made anew" in notes[0] and len(api.list_drafts(words)) == 1
    backwards = ("translate", "Wir sahen die [Kutsche].", "--source", "de", "--project", "acme")
    assert cli.json(*backwards)[0]["translation"] == "coach" and "does not translate German to English" in cli.err
    assert "does not translate German to English" in cli.fails(*backwards, "--engine", folder)
    assert "engine" not in [row["role"] for row in api.use(words, forget=["engine"])]


def test_a_piece_of_any_hypothesis_is_no_translation_of_a_phrase(words):
    text = MarkedText.parse("Check the [rusty parts] today")

    def word_for_word(translation, share):
        spans = ([found.span() for found in re.finditer(r"\w+", one)] for one in (text.text, translation))
        return Hypothesis(translation, share, Attention(*spans, np.eye(5, dtype=np.float32)))

    best, other = "Prüfe die rostigen Teile heute", "Prüfe die alten Stücke heute"
    draft = Draft(
        "engine", best, analysis(text.text, [word_for_word(best, 0.6), word_for_word(other, 0.4)], "en", "de")
    )
    with words.transaction():
        [answer] = answers(Ranker(words, api.Settings()), [replace(analyse(text, "en"), draft=draft)])
    assert [one.translation for one in answer.suggestions] == ["rostigen Teile", "Teil"]
