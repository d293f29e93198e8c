"""What every language must do; placeholders and word breaks; codes; and alternatives in a glossary's cell."""

import re

import pytest
from hypothesis import given, strategies as st
from icu4py.messageformat import MessageFormat

from glossbase.formats.dictionaries import read_entries
from glossbase.formats.sources import sources
from glossbase.lang import known_languages, language
from glossbase.lang.codes import language_tag
from glossbase.lang.frequencies import per_million
from glossbase.lang.morphology import lemmatize
from glossbase.lang.passage import passages
from glossbase.lang.taggers import stop_words
from glossbase.lang.tokenizer import located, readable, tokenize, written_tokens
from glossbase.progress import notes
from glossbase.query.check.number_check import check_numbers
from tests.unit.test_checks import pair, term_notes

# A lemma, and a text with another form of it.
INFLECTED = dict(
    line.split(None, 1)
    for line in """af huis huise;ar كتاب بالكتاب;bg град градовете;bs kuća kućama;ca casa cases;cs město městech
    cy llyfr llyfrau;da hus husene;de Haus Häusern;el πόλη πόλεις;en mouse mice;eo domo domojn;es ciudad ciudades
    et maja majades;eu etxe etxeak;fa کتاب کتاب‌ها;fi talo taloissa;fil bahay bahay;fr cheval chevaux;ga bád báid
    gd cat cait;gl cidade cidades;he ספר ספרים;hi लड़का लड़कों;hr kuća kućama;hu ház házakban;hy քաղաք քաղաքներ
    id buku bukunya;is hestur hestar;it libro libri;ja 読む 本を読みます;ka სახლი სახლში;km សៀវភៅ ខ្ញុំអានសៀវភៅ
    ko 도시 도시에서;la rosa rosarum;lb Haus Haiser;lo ປຶ້ມ ຂ້ອຍອ່ານປຶ້ມ;lt namas namuose;lv pilsēta pilsētās
    mk град градови;ml കുട്ടി കുട്ടികൾ;ms buku bukunya;my စာအုပ် စာအုပ်ဖတ်သည်;nb bok bøker;ne किताब किताबहरू
    nl huis huizen;nn bil bilane;no bok bøker;pl miasto mieście;pt cidade cidades;ro oraș orașele;ru город городах
    sk mesto mestách;sl mesto mestih;sq qytet qyteti;sr кућа кућама;sv bok böckerna;sw kitabu vitabu
    ta புத்தகம் புத்தகங்கள்;th หนังสือ ฉันอ่านหนังสือ;tl bahay bahay;tr kitap kitabı;uk місто містах;yi טיש טישן
    zh 城市 我喜欢这座城市""".replace("\n", ";").split(";")
)


@pytest.mark.parametrize("lang", known_languages())
def test_every_language(lang):
    lemma, text = INFLECTED[lang].split()
    other = "de" if lang == "en" else "en"
    [passage] = passages([f"%1$s{text} <b>{{name}}</b> &{lemma}"], lang, "none")
    assert {"%1$s", "<b>", "{name}", "</b>"} < set(passage.tokens)
    assert "&" not in passage.tokens
    assert "".join(written_tokens(text, lang)).strip() == text
    assert term_notes(f"{other} {lang}", f"zorp={lemma}", "zorp", text) == []
    assert term_notes(f"{other} {lang}", f"zorp={lemma}", "zorp", "xyz") != []
    assert term_notes(f"{lang} {other}", f"{lemma}=zorp", lemma, "xyz") != []
    written = MessageFormat("{n, number}", lang).format({"n": 12345.5})
    assert list(check_numbers([pair(f"{other} {lang}", "12345.5 x", written)])) == []
    assert list(check_numbers([pair(f"{other} {lang}", "12346.5 x", written)])) != []
    for pattern in (language(lang).pronouns, language(lang).infinitive):
        assert not pattern or not re.fullmatch(pattern, "")


@pytest.mark.parametrize(
    ("lang", "word"), [("no", "og"), ("hr", "koji"), ("sr", "само"), ("sr", "koji"), ("tl", "ang")]
)
def test_libraries_are_asked_under_their_own_codes(lang, word):
    assert word in stop_words(lang)
    assert per_million(word, lang) > 1000


@pytest.mark.parametrize(
    ("written", "tag"),
    [("SR_latn", "sr-Latn"), ("sr_RS@latin", "sr-Latn-RS"), ("zh-hant-tw", "zh-Hant-TW"), ("de_AT.UTF-8", "de-AT")],
)
def test_a_tag_keeps_its_script(written, tag):
    assert language_tag(written) == tag


@pytest.mark.parametrize(
    ("text", "lang", "tokens"),
    [
        ("パスワードを変更します。", "ja", "パスワード を 変更 し ます 。"),
        ("删除%d个文件夹", "zh", "删除 %d 个 文件夹"),
        ("無法連線到伺服器", "zh", "無法 連線 到 伺服器"),
        ("ฉันอ่านหนังสือ", "th", "ฉัน อ่าน หนังสือ"),
        ("保存(&S)", "ja", "保存"),
        ("%1$sRead%2$s {0} %(n)d", "en", "%1$s Read %2$s {0} %(n)d"),
        ("&Open E~xit Sa_ve", "en", "Open Exit Save"),
        ("R&D rock&roll max_size _very_ 5% off", "en", "R & D rock & roll max_size _ very _ 5 % off"),
        ("Datei lös_chen", "de", "Datei löschen"),
        ("(&F)", "en", "(&F)"),
        ("C:\\temp\\news a\\nb", "en", "C : \\ temp \\ news a \\n b"),
        ("l&#39;eau&nbsp;caf&eacute;", "fr", "l' eau café"),
        ('<a href="x y">Go</a> <Enter>', "en", "<a> Go </a> < Enter >"),
        ("{n, plural, one {file} other {# files}}", "en", "{n,plural, one{ file } other{ # files } }"),
        ("http://a.example/?b=%20&amp=c_d", "en", "http://a.example/?b=%20&amp=c_d"),
    ],
)
def test_words_and_what_is_none(text, lang, tokens):
    assert tokenize(text, lang) == tokens.split()


@pytest.mark.parametrize(
    ("form", "lang", "lemma"),
    [
        ("도시들에서", "ko", "도시"),
        ("먹었습니다", "ko", "먹다"),
        ("وبالمدرسة", "ar", "مدرسة"),
        ("Ankara’da", "tr", "Ankara"),
    ],
)
def test_what_is_written_on_a_word_is_no_part_of_its_lemma(form, lang, lemma):
    assert lemmatize(form, lang) == lemma


PIECES = [
    *"%{}<>&_~$\\()#, ;/\n\u00a0aZ1é字のก",
    "%s",
    "&amp;",
    "&#0;",
    "&#32;",
    "<b c=",
    "{n, plural,",
    " one {",
    "File",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["en", "fr", "ja", "zh", "th"]))
def test_the_ways_of_cutting_agree_and_lose_nothing(text, lang):
    tokens = located(text, lang)
    assert [token.text for token in tokens] == tokenize(text, lang)
    assert all(token.text and 0 <= token.start < token.end <= len(text) for token in tokens)
    assert "".join(written_tokens(text, lang)).strip() == " ".join(text.split())
    assert "".join(readable(text, lang).split()) == "".join(token.text for token in tokens)


@pytest.mark.parametrize(
    ("lang", "source", "cell", "terms"),
    [
        ("fr", "quick", "rapide, vite", ["rapide", "vite"]),
        ("fr", "delete", "supprimer / effacer", ["supprimer", "effacer"]),
        ("fr", "delete", "supprimer/effacer", ["supprimer", "effacer"]),
        ("de", "safety valve", "Sicherheitsventil, Überdruckventil", ["Sicherheitsventil", "Überdruckventil"]),
        ("ja", "delete", "削除、消去", ["削除", "消去"]),
        ("de", "on / off", "Ein / Aus", None),
        ("de", "speed", "km/h", None),
        ("de", "users", "Benutzer/innen", None),
        ("de", "speed", "Meter/Sekunde", None),
        ("de", "electric valve", "Ventil, elektrisch", None),
        ("de", "health and safety", "Gesundheit, Sicherheit", None),
        ("de", "closing valve", "Ventil, das schließt", None),
        ("de", "Acme", "Acme, Inc.", None),
        ("de", "hose", "Schlauch, der", None),
        ("de", "pump", "Pumpe, f", None),
        ("de", "teacher", "Lehrer / -in", None),
        ("de", "screw", "Schraube, verzinkt", None),
        ("de", "Acme", "Acme, Inc", None),
        ("de", "half", "0,5", None),
    ],
)
def test_a_cell_has_alternatives_only_where_that_is_plain(write, lang, source, cell, terms):
    [file] = sources(write("g.csv", f'en,{lang}\n"{source}","{cell}"\n'), "utf-8")
    with notes(silent=True) as said:
        [entry] = read_entries(file, ("en", lang), None)
    assert [term.text for term in entry.targets] == (terms or [cell])
    assert any("as alternatives" in note for note in said) == bool(terms)
    assert any("as one term" in note for note in said) == (not terms and len(cell) > 4)
