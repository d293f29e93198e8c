"""What Glossbase knows about words without a model: keys, tokens, language codes and tag sets."""

import re
import unicodedata
from functools import cache

from glossbase import limits
from glossbase.errors import GlossbaseError

_KEY_TABLE = {0x2019: "'", 0xAD: None}


def fold(text: str) -> str:
    """The twin of the SQL function fold. It lowers and does not casefold: Maße is not Masse."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).translate(_KEY_TABLE).lower()


# \w lacks combining marks, which many scripts write inside words, and the soft hyphen and joiners.
_LETTER = r"[\w\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d]"
_RUN = limits.TOKEN_CHARS // 10
_CLITIC = r"(?i:['’](?:s|ll|re|ve|d|m)|n['’]t)\b"


@cache
def token_pattern(lang: str) -> re.Pattern[str]:
    """Matches a token with the space after it, in text whose white space is single spaces.

    Every repeat is bounded, so an overlong string becomes several glued tokens and loses nothing.
    """
    word = rf"{_LETTER}{{1,{2 * _RUN}}}"
    inner = r"[-'’]"
    special = ""
    if lang == "en":
        special = rf"|(?<=\w){_CLITIC}|[A-Za-z]{{2,6}}?(?=[nN]['’][tT]\b)"
        inner = rf"(?!{_CLITIC})[-'’]"
    elif lang in ("fr", "it", "ca"):
        special = r"|[^\W\d]{1,6}['’](?=\w)"
    return re.compile(
        rf"(?:https?://[^ ]{{1,{8 * _RUN}}}(?<![.,;:!?)\]\"'])"
        rf"|(?:[^\W\d]\.){{2,8}}|\d{{1,30}}(?:[.,:]\d{{1,30}}){{1,8}}{special}"
        rf"|{word}(?:{inner}{_LETTER}{{1,{_RUN}}}){{0,7}}|\.{{2,{_RUN}}}|[^ ]) ?"
    )


def tokenize(text: str, lang: str) -> list[str]:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return [token.rstrip(" ") for token in token_pattern(lang).findall(text)]


def lemmatize(form: str, lang: str) -> str:
    """The form's dictionary lemma; the form itself if simplemma lacks the word or the language."""
    import simplemma

    if not any(map(str.isalpha, form)):
        return form
    try:
        lemma = simplemma.lemmatize(form.translate(_KEY_TABLE), lang=lang)
    except ValueError:
        return form
    # simplemma answers Flüsse with the old spelling Fluß. After ie and ei the ß is right: floss, fließen.
    return re.sub("(?<!ie)(?<!ei)ß", "ss", lemma) if "ss" in form and "ß" not in form else lemma


_LANGUAGE_NAMES = {
    "en": "eng english englisch inglés anglais",
    "de": "deu ger german deutsch alemán allemand",
    "es": "spa spanish spanisch español espagnol",
    "fr": "fra fre french französisch français francés",
    "it": "ita italian italienisch italiano italien",
    "nl": "nld dut dutch niederländisch nederlands",
    "pt": "por portuguese portugiesisch português",
    "sl": "slv slovene slovenian slowenisch slovenščina",
    "pl": "pol polish polnisch polski",
    "cs": "ces cze czech tschechisch čeština",
    "sv": "swe swedish schwedisch svenska",
    "ru": "rus russian russisch русский",
}
LANGUAGES = {name: code for code, names in _LANGUAGE_NAMES.items() for name in (code, *names.split())}


def primary_language(tag: str) -> str:
    """`en` for EN-GB, eng or English."""
    code = re.split(r"[-_ (]", fold(tag.strip()))[0]
    return LANGUAGES.get(code, code)


def language_code(tag: str) -> str:
    code = primary_language(tag)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise GlossbaseError(f"{tag!r} is not a language code; use one such as de or en")
    return code


def language_pair(source: str, target: str) -> tuple[str, str]:
    pair = language_code(source), language_code(target)
    if pair[0] == pair[1]:
        raise GlossbaseError("--source and --target must be different languages")
    return pair


UNKNOWN = "X"
CONTENT_POS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})

# Universal tag: the STTS tags, then the Penn Treebank's with TreeTagger's variants.
_TAG_SETS = {
    "NOUN": "NN TRUNC  NNS",
    "PROPN": "NE NNE  NNP NNPS NP NPS",
    "VERB": "VVFIN VVIMP VVINF VVIZU VVPP VVPPER  VB VBD VBG VBN VBP VBZ VV VVD VVG VVN VVP VVZ",
    "AUX": "VAFIN VAIMP VAINF VAPP VAPPER VMFIN VMINF VMPP VMPPER  MD VH VHD VHG VHN VHP VHZ",
    "ADJ": "ADJA ADJD  JJ JJR JJS",
    "ADV": "PAV PROAV PWAV  RB RBR RBS WRB",
    "ADP": "APPR APPRART APPO APZR  IN",
    "DET": "ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT  DT PDT WDT",
    "PRON": "PDS PIS PPER PPOSS PRELS PRF PWS  PRP PRP$ PP PP$ WP WP$ EX",
    "NUM": "CARD  CD",
    "CCONJ": "KON KOKOM  CC",
    "SCONJ": "KOUI KOUS  IN/THAT",
    "PART": "PTKA PTKANT PTKNEG PTKVZ PTKZU PTKMA PTKIFG PTKMWL  RP TO POS",
    "INTJ": "ITJ  UH",
    "PUNCT": "$ $, $( $*LRB*  SENT . , : ( ) `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "XY  # LS",
    "X": "FM  FW",
}
_TAGS = {tag: pos for pos, tags in _TAG_SETS.items() for tag in (pos, *tags.split())}


def universal_pos(tag: str) -> str | None:
    """The universal part of speech for an STTS, Penn or UD tag, such as NN.Gen.Sg.Neut."""
    tag = tag.upper()
    return _TAGS.get(tag) or _TAGS.get(tag.split(".")[0])


_WORD_CLASSES = {
    "NOUN": "n noun m f pl masc fem neut subst substantiv nomen",
    "VERB": "v verb vt vi vr",
    "ADJ": "a j adj adjective adjektiv",
    "ADV": "r adv adverb",
    "ADP": "prp prep preposition",
    "CCONJ": "conj conjunction",
    "PRON": "pron ppron pronoun",
    "DET": "art article",
    "NUM": "num numeral",
    "INTJ": "interj interjection",
}
_CLASSES = {label: pos for pos, labels in _WORD_CLASSES.items() for label in labels.split()}


def word_class(label: str) -> str | None:
    """The universal part of speech for a dictionary's or a user's label, such as `vt`, `noun` or `NN`."""
    return _CLASSES.get(label.strip(" .").lower()) or universal_pos(label.strip())
