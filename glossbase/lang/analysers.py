"""The libraries that know one language's words, and bring their own dictionary: Sudachi, Kiwi and pymorphy3."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate
from threading import Lock
from typing import Any, Protocol

from glossbase.lang.tags import UNKNOWN, Word

_CACHED = 200_000


class WordAnalyser(Protocol):
    def lemmas(self, form: str) -> list[str]:
        """All that the form may stand for, the likeliest first."""

    def knows(self, form: str) -> bool: ...

    def parts(self, form: str) -> list[str]:
        """The words that a compound is made of."""

    def tag(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[Word]: ...


def _classes(**tags: str) -> dict[str, str]:
    return {tag: pos for pos, listed in tags.items() for tag in listed.split()}


def _spelt_out(forms: Sequence[str], spaces: Sequence[bool]) -> tuple[str, list[int]]:
    """A sentence's text, and where each token starts."""
    pieces = [form + " " * space for form, space in zip(forms, spaces, strict=True)]
    return "".join(pieces), [0, *accumulate(map(len, pieces))][:-1]


class Japanese:
    _CLASSES = _classes(
        NOUN="名詞 接尾辞 接頭辞",
        PROPN="固有名詞",
        NUM="数詞",
        PRON="代名詞",
        VERB="動詞",
        AUX="助動詞",
        ADJ="形容詞 形状詞",
        DET="連体詞",
        ADV="副詞",
        ADP="助詞",
        CCONJ="接続詞",
        INTJ="感動詞",
        PUNCT="補助記号",
        SYM="記号",
    )
    _MOST_CHARS = 10_000  # Sudachi refuses text of 49,150 bytes

    def __init__(self) -> None:
        import sudachipy

        self._dictionary, self._lock = sudachipy.Dictionary(dict="small"), Lock()
        self._tokenizer = self._dictionary.tokenizer()

    def _morphemes(self, text: str) -> list[Any]:
        with self._lock:  # a tokenizer serves one thread at a time
            return list(self._tokenizer.tokenize(text[: self._MOST_CHARS]))

    def cut(self, text: str) -> list[str]:
        return [surface for morpheme in self._morphemes(text) if (surface := morpheme.raw_surface())]

    def lemmas(self, form: str) -> list[str]:
        """With their standard spellings: サーバー for サーバ."""
        alone = self._morphemes(form)
        entries = [*(alone if len(alone) == 1 else ()), *self._dictionary.lookup(form)]
        return [text for entry in entries for text in (entry.dictionary_form(), entry.normalized_form())]

    def knows(self, form: str) -> bool:
        return bool(len(self._dictionary.lookup(form)))

    def parts(self, form: str) -> list[str]:
        """Sudachi leaves a run of katakana whole if it is no entry."""
        if len(form) < 6 or self.knows(form):
            return [form]
        size = next((size for size in range(len(form) - 3, 2, -1) if self.knows(form[:size])), 0)
        return [form[:size], *self.parts(form[size:])] if size else [form]

    def tag(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[Word]:
        text, starts = _spelt_out(forms, spaces)
        by_span, words = {(m.begin(), m.end()): m for m in self._morphemes(text)}, list[Word]()
        for form, start in zip(forms, starts, strict=True):
            morpheme = by_span.get((start, start + len(form)))
            kind, detail, *_ = (morpheme or self._morphemes(form)[-1]).part_of_speech()
            lemma = morpheme.dictionary_form() if morpheme and not form.isascii() else form
            pos = self._CLASSES.get(detail) or self._CLASSES.get(kind, UNKNOWN)
            if lemma in ("する", "できる") and words and words[-1].pos == "NOUN":  # it makes a verb of the noun
                words[-1], pos = words[-1]._replace(pos="VERB"), "AUX"
            elif pos == "VERB" and detail == "非自立可能" and words and words[-1].form in ("て", "で"):
                pos = "AUX"
            words.append(Word(form, lemma, kind, pos))
        return words


class Korean:
    """A token is a word with its particles or endings, and its lemma is the word alone."""

    _CLASSES = _classes(
        NOUN="NNG NNB XSN XPN XR ETN SL SH",
        PROPN="NNP",
        NUM="NR SN",
        PRON="NP",
        VERB="VV XSV",
        ADJ="VA XSA VCN",
        AUX="VX VCP",
        DET="MM",
        ADV="MAG XSM",
        CCONJ="MAJ",
        INTJ="IC",
        ADP="JKS JKC JKG JKO JKB JKV JKQ JX JC",
        PUNCT="SF SP SS SSO SSC SE SO",
        SYM="SW",
    )
    _VERBS = ("VV", "VA", "VX", "VCN", "XSV", "XSA")
    _READINGS = 5

    def __init__(self) -> None:
        from kiwipiepy import Kiwi

        # The further dictionaries hold names and misspellings, and take thrice as long to load.
        self._kiwi = Kiwi(num_workers=1, load_default_dict=False, load_typo_dict=False, load_multi_dict=False)

    def _word(self, form: str, start: int, morphemes: Sequence[Any]) -> Word:
        tag = UNKNOWN
        for morpheme in morphemes:
            own, before = morpheme.tag.partition("-")[0], form[: max(morpheme.start - start, 0)]
            if own in self._VERBS:
                return Word(form, f"{before}{morpheme.form}다", own, self._CLASSES[own])
            if before and self._is_ending(morpheme):
                return Word(form, before, tag, self._CLASSES.get(tag, UNKNOWN))
            tag = own
        return Word(form, form, tag, self._CLASSES.get(tag, UNKNOWN))

    @staticmethod
    def _is_ending(morpheme: Any) -> bool:
        """A particle, the copula, the plural, or what makes a verb of a noun."""
        return bool(morpheme.tag.startswith(("J", "VCP", "XSV", "XSA")) or morpheme.form == "들")

    def lemmas(self, form: str) -> list[str]:
        lemmas = []
        for morphemes, _ in self._kiwi.analyze(form, self._READINGS):
            lemmas.append(self._word(form, 0, morphemes).lemma or form)
            lemmas += [form[: one.start] for one in morphemes if one.start and self._is_ending(one)]
        return lemmas

    def knows(self, form: str) -> bool:
        return not any(morpheme.oov or morpheme.tag == "SL" for morpheme in self._kiwi.tokenize(form))

    def parts(self, form: str) -> list[str]:
        nouns = [one.form for one in self._kiwi.tokenize(form) if one.tag in ("NNG", "NNP", "SL")]
        return nouns if all(len(noun) > 1 for noun in nouns) else []

    def tag(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[Word]:
        (text, starts), of_token = _spelt_out(forms, spaces), defaultdict(list)
        for morpheme in self._kiwi.tokenize(text):
            of_token[bisect_right(starts, morpheme.start) - 1].append(morpheme)
        return [self._word(form, starts[place], of_token[place]) for place, form in enumerate(forms)]


class Slavic:
    """pymorphy3 ranks a form's readings by their frequency, and does not look at the sentence."""

    _CLASSES = _classes(
        NOUN="NOUN LATN",
        VERB="VERB INFN GRND PRTS",
        ADJ="ADJF ADJS COMP PRTF",
        ADV="ADVB PRED",
        NUM="NUMR NUMB ROMN",
        PRON="NPRO",
        ADP="PREP",
        CCONJ="CONJ",
        PART="PRCL",
        INTJ="INTJ",
        PUNCT="PNCT",
    )
    _NAMES = frozenset(("Name", "Surn", "Patr", "Geox", "Orgn", "Trad"))

    def __init__(self, lang: str) -> None:
        from pymorphy3 import MorphAnalyzer

        self._morph = MorphAnalyzer(lang=lang)
        self._readings = lru_cache(_CACHED)(self._read)

    def _read(self, form: str) -> list[Word]:
        words = []
        for reading in self._morph.parse(form):
            lemma, tag, said = reading.normal_form, str(reading.tag), reading.tag.grammemes
            pos = "DET" if "Apro" in said else self._CLASSES.get(tag[:4], UNKNOWN)
            if pos == "NOUN" and said & self._NAMES:
                lemma, pos = lemma.capitalize(), "PROPN"
            lemma = lemma if "ё" in form.lower() else lemma.replace("ё", "е")  # most writers leave the dots out
            words.append(Word(form, form if form.isascii() else lemma, tag[:4], pos))
        return words or [Word(form, form, UNKNOWN, UNKNOWN)]

    def lemmas(self, form: str) -> list[str]:
        return [word.lemma or form for word in self._readings(form)]

    def knows(self, form: str) -> bool:
        return bool(self._morph.word_is_known(form))

    def parts(self, form: str) -> list[str]:
        return [form]

    def tag(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[Word]:
        return [self._readings(form)[0] for form in forms]


ANALYSERS: dict[str, Callable[[], Any]] = {
    "sudachi": cache(Japanese),
    "kiwi": cache(Korean),
    "pymorphy3-ru": cache(partial(Slavic, "ru")),
    "pymorphy3-uk": cache(partial(Slavic, "uk")),
}


def word_analyser(name: str) -> WordAnalyser:
    analyser: WordAnalyser = ANALYSERS[name]()
    return analyser
