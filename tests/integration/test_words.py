"""Words of any script in corpora, memories and term lists; and adding a language's tagger."""

import pytest

from glossbase import api, programs
from glossbase.lang import installed, language
from glossbase.lang.tokenizer import tokens_by_character
from tests.integration.test_jobs import xliff

PRINTERS = {
    "ja": ("プリンター", "プリンターを追加します。 プリンターは空です。 このプリンターを消しますか？ 窓を閉じます。"),
    "zh": ("打印机", "添加打印机。 打印机是空的。 删除此打印机？ 关闭窗口。"),
    "th": ("เครื่องพิมพ์", "เพิ่มเครื่องพิมพ์ใหม่ เครื่องพิมพ์ว่างเปล่า ลบเครื่องพิมพ์นี้ไหม ปิดหน้าต่าง"),
    "ko": ("프린터", "프린터를_추가하세요. 프린터가_비었습니다. 프린터는_지울까요? 창을_닫으세요."),
}
SOURCES = ["Add a printer.", "The printer is empty.", "Delete this printer?", "Close the window."]


def memory(store, write, pairs, lang="de"):
    api.ingest_parallel(store, "m", write("m.xlf", xliff(pairs, "en", lang)), source="en", target=lang)


def printers(lang):
    return list(zip(SOURCES, [text.replace("_", " ") for text in PRINTERS[lang][1].split()], strict=True))


@pytest.mark.parametrize("lang", PRINTERS)
def test_the_memory_the_concordance_and_terms_know_words(store, write, lang):
    word, pairs = PRINTERS[lang][0], printers(lang)
    memory(store, write, pairs, lang)
    first = api.search_memory(store, "printer")[0]
    assert (first["translation"], first["count"]) == (word, 3)
    assert first["target_parts"][1].startswith(word)
    assert api.search_memory(store, word, source=lang)[0]["translation"] == "printer"
    assert api.search_memory(store, pairs[1][1])[0]["match"] == 100
    assert api.count_matches(store, word, corpus=f"m.{lang}") == 3
    terms = api.terms(None, write("doc.txt", "\n".join(target for _, target in pairs)), lang=lang)
    assert word in [row["term"] for row in terms[:5]]


def test_keys_and_placeholders_hide_no_word_in_a_memory(store, write):
    memory(store, write, [("Page &amp;layout of %1$s", "Seiten&amp;layout von %1$s"), ("Close it", "Zu")])
    [row] = api.search_memory(store, "Page layout of %1$s", source="en", pairs=1)
    assert (row["match"], row["target"].replace("[", "").replace("]", "")) == (100, "Seiten&layout von %1$s")
    assert api.search_memory(store, "layout", source="en")[0]["source"] == "Page &[layout] of %1$s"


def test_a_corpus_keeps_its_text_and_finds_the_hidden_word(store, write):
    text = 'Dru&cker <a href="x y">f&uuml;r</a> %s'
    api.ingest_corpus(store, "c", write("c.txt", text), lang="de")
    assert store.value("SELECT text FROM sentence_text") == text
    assert [api.count_matches(store, word) for word in ("Drucker", "für", "s")] == [1, 1, 0]


def test_a_defined_terms_plural_is_found(store, write):
    sources = ["He sends the Service Credits.", "She pays all Service Credits.", "A service credit is due."]
    memory(store, write, [(source, f"Gutschrift {n}") for n, source in enumerate(sources)])
    for text in ("service credit", "Service Credits"):
        assert sum(row["count"] for row in api.search_memory(store, text, source="en", pairs=1)) == 3


def test_text_that_format_0002_has_cut_is_searched_and_cut_anew(store, write, monkeypatch):
    pairs = printers("ja")
    with monkeypatch.context() as patch:
        patch.setattr("glossbase.ingest.segment.written_tokens", tokens_by_character)
        memory(store, write, [*pairs[:3], ("Print %s now", "%sを印刷")], "ja")
        api.ingest_corpus(store, "c", write("c.txt", pairs[0][1]), lang="ja")
    store.execute("UPDATE object SET settings = settings - 'word_breaks'")
    api.add_unit(store, "m", *pairs[3])
    for _ in range(2):
        for text in (pairs[1][1], pairs[3][1], "Print %s now"):
            assert api.search_memory(store, text)[0]["match"] == 100
        api.retag(store, "m")
    assert api.search_memory(store, "printer")[0]["translation"] == "プリンター"
    api.append_corpus(store, "c", write("more.txt", pairs[1][1]))
    assert api.count_matches(store, "プリンター", corpus="c") == 2
    api.retag(store, "c")
    assert api.count_matches(store, "プリンター", corpus="c") == 2
    assert store.column("SELECT form FROM token WHERE corpus = 'c' ORDER BY sentence, position")[:2] == [
        "プリンター",
        "を",
    ]


def test_retagging_renews_old_lemmas_where_there_is_no_tagger(store, write):
    api.ingest_corpus(store, "c", write("c.txt", "قرأت الرسالة وبالكتاب صور."), lang="ar")
    with pytest.raises(api.BadInput, match="no tagger for 'ar'"):
        api.retag(store, "c")
    store.execute("UPDATE object SET settings = settings - 'word_breaks'; UPDATE lemma SET text = '?', key = id")
    assert api.count_matches(store, '[lemma="كتاب"]') == 0
    api.retag(store, "c")
    assert api.count_matches(store, '[lemma="كتاب"]') == 1


def test_retagging_a_memory_passes_over_a_side_without_a_tagger(store, cli, write):
    memory(store, write, [("The printer is on.", "الطابعة تعمل.")], "ar")
    cli("retag", "m")
    assert "side in 'ar' has no tagger" in cli.err


def test_the_list_says_what_each_language_has(cli):
    rows = {row["code"]: row for row in cli.json("language", "list")}
    assert [rows[code]["tagger"] for code in ("de", "ko", "th")] == ["built in", "built in", None]
    assert (rows["th"]["words"], rows["sr"]["lemmas"], rows["el"]["licence"]) == ("icu", "simplemma", "CC BY-NC-SA 3.0")
    assert "no tagger for Thai" in cli.fails("language", "add", "th")


def test_a_non_commercial_tagger_needs_a_yes(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("GLOSSBASE_PROGRAMS", str(tmp_path / "programs"))
    for answer in ("", "n\n"):
        said = cli.fails("language", "add", "it", stdin=answer)
        assert all(text in said for text in ("36 MB", "CC BY-NC-SA 3.0", "--yes"))
    assert not (tmp_path / "programs").exists()
    with pytest.raises(api.BadInput, match="non-commercial"):
        api.add_language("el")


def test_an_added_tagger_tags_corpora_and_counts_in_the_check(store, cli, write, monkeypatch, tmp_path):
    api.ingest_glossary(store, "g", write("g.csv", "fr,en,pos\nferme,farm,noun\n"), source="fr", target="en")
    job = write("a.xlf", xliff([("Il ferme la porte du garage.", "He shuts the garage door.")], "fr", "en"))
    monkeypatch.setenv("GLOSSBASE_PROGRAMS", str(tmp_path / "programs"))
    assert len(api.check(store, job, glossaries=["g"])) == 1
    cli("language", "add", "French")
    assert "39 MB, under LGPL-LR" in cli.err
    assert installed.load_model(language("fr").model.name).meta["license"] == "LGPL-LR"
    assert api.check(store, job, glossaries=["g"]) == []
    api.ingest_corpus(store, "c", write("c.txt", "Elle habite une vieille ferme. Il ferme la porte."), lang="fr")
    assert api.count_matches(store, '[lemma="fermer" & pos="VERB"]') == 1
    cli("language", "remove", "fr")
    assert not programs.has_spacy_model("fr_core_news_md")
    assert "no tagger has been added" in cli.fails("language", "remove", "de")


def test_a_concordance_finds_text_however_its_sentence_was_cut(store, write):
    api.ingest_corpus(store, "c", write("c.txt", "她是研究生。\n他们研究生物。"), lang="zh")
    assert [api.count_matches(store, text) for text in ("他们研究生物", "研究生", "是研究生")] == [1, 1, 1]
