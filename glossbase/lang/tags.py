"""Tagged words, and the tag sets and word classes that files use."""

import unicodedata
from typing import NamedTuple

from glossbase.errors import BadInput


class Word(NamedTuple):
    """A form with what is known of it; None is left for a tagger to fill in."""

    form: str
    lemma: str | None = None
    tag: str | None = None
    pos: str | None = None
    attributes: tuple[tuple[str, str], ...] = ()  # a file's further columns, by name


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
UNIVERSAL = tuple(_TAG_SETS)
_TAGS = {tag: pos for pos, tags in _TAG_SETS.items() for tag in (pos, *tags.split())}


def universal_pos(tag: str) -> str | None:
    """The universal part of speech for an STTS, Penn or UD tag, such as NN.Gen.Sg.Neut."""
    tag = tag.upper()
    return _TAGS.get(tag) or _TAGS.get(tag.split(".")[0])


_WORD_CLASSES = {
    "NOUN": "n noun pn m f pl masc fem neut subst substantiv nomen nom sustantivo",
    "VERB": "v verb verbe verbo vt vi vr",
    "ADJ": "a j adj adjective adjektiv",
    "ADV": "r adv adverb",
    "ADP": "prp prep preposition",
    "CCONJ": "conj conjunction",
    "PRON": "pron ppron pronoun",
    "DET": "art article",
    "NUM": "num numeral",
    "INTJ": "interj int interjection",
}
_CLASSES = {label: pos for pos, labels in _WORD_CLASSES.items() for label in labels.split()}


def word_class(label: str) -> str | None:
    """The universal part of speech for a dictionary's or a user's label, such as `vt`, `noun` or `NN`."""
    label = unicodedata.normalize("NFKC", label).strip()
    return _CLASSES.get(label.strip(" .").lower()) or universal_pos(label)


def named_class(label: str | None) -> str | None:
    """As `word_class`, for what a user has typed."""
    if label and not word_class(label):
        raise BadInput(f"unknown part of speech {label!r}; use one such as noun, verb, adj or adv", "pos")
    return word_class(label) if label else None
