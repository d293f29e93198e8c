"""Language codes and names."""

import re

from glossbase.errors import BadInput
from glossbase.lang.text import fold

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
        raise BadInput(f"{tag!r} is not a language code; use one such as de or en")
    return code


def language_pair(source: str, target: str) -> tuple[str, str]:
    pair = language_code(source), language_code(target)
    if pair[0] == pair[1]:
        raise BadInput("--source and --target must be different languages")
    return pair
