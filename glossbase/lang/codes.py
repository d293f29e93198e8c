"""Language codes, names and regional variants."""

import re
from functools import cache

from glossbase.errors import BadInput
from glossbase.lang.text import fold

_NAMING = ("en", "de", "fr", "es", "it", "nl", "pt")  # the languages in which all names are known


@cache
def _names() -> dict[str, str]:
    """The names of the languages that have a two-letter code: their own, and those in a few large languages."""
    from langcodes.data_dicts import LANGUAGE_ALPHA3
    from language_data.names import code_to_names

    names = {"slovene": "sl"}
    for code in LANGUAGE_ALPHA3:
        known = code_to_names(code) if len(code) == 2 and code not in ("iw", "in", "ji", "jw", "mo", "sh") else {}
        names |= {fold(known[naming]): code for naming in (*_NAMING, code) if naming in known}
    return names


def language_named(word: str) -> str | None:
    """The two-letter code for a code or a name: de for DE, deu, ger, German or Deutsch."""
    from langcodes.data_dicts import LANGUAGE_ALPHA3, LANGUAGE_REPLACEMENTS

    word = fold(word)
    if len(word) > 3:
        return _names().get(word)
    code = word if len(word) == 2 else LANGUAGE_REPLACEMENTS.get(word, "")
    return code if len(code) == 2 and code in LANGUAGE_ALPHA3 else None


@cache
def region_named(name: str) -> str | None:
    """BR for Brazil or BR."""
    from langcodes import find_name

    if re.fullmatch("[A-Za-z]{2}|han[st]|latn|cyrl", name, re.IGNORECASE):
        return name.upper().replace("UK", "GB")
    try:
        region = find_name("territory", name).territory
    except LookupError:
        return None
    from language_data.names import code_to_names

    return region if region and fold(name) in map(fold, code_to_names(f"und-{region}").values()) else None


@cache
def language_tag(text: str) -> str:
    """en for eng or English, and en-GB for EN_gb or English (United Kingdom)."""
    first, *rest = re.findall(r"\w+", text.replace("_", " ")) or [""]
    code = fold(first) if len(first) == 2 else language_named(first) or fold(first)
    if not rest or rest[0] in ("01", "x"):  # the EU's memories write DA-01
        return code
    region = rest[-1].upper() if len(rest[-1]) == 2 or rest[-1].isdigit() else region_named(" ".join(rest))
    return f"{code}-{region.replace('UK', 'GB')}" if region else code


def primary_language(tag: str) -> str:
    """`en` for EN-GB, eng or English."""
    return language_tag(tag).partition("-")[0]


def language_code(tag: str) -> str:
    code = primary_language(tag)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise BadInput(f"{tag!r} is not a language code; use one such as de or en")
    return code


def language_pair(source: str, target: str) -> tuple[str, str]:
    pair = language_code(source), language_code(target)
    if pair[0] == pair[1]:
        raise BadInput("the source and the target must be different languages", "source", "target")
    return pair
