"""Language codes, names and regional variants."""

import re
from functools import cache

from glossbase.errors import BadInput
from glossbase.lang.text import fold

_NAMING = ("en", "de", "fr", "es", "it", "nl", "pt")  # the languages in which all names are known
_SAME = {"nb": "no", "fil": "tl", "iw": "he", "in": "id"}  # tools disagree on these languages' codes
_SCRIPTS = {code.lower(): code for code in "Latn Cyrl Hans Hant Arab Deva Guru Mong".split()} | {
    "latin": "Latn",
    "cyrillic": "Cyrl",
    "simplified": "Hans",
    "traditional": "Hant",
}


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
    """BR for Brazil or BR. A script counts as a region, and may stand before one: Latn-RS."""
    from langcodes import find_name

    first, _, rest = name.partition(" ")
    if script := _SCRIPTS.get(fold(first)):
        return "-".join(filter(None, (script, rest and region_named(rest))))
    if re.fullmatch("[A-Za-z]{2}", name):
        return name.upper().replace("UK", "GB")
    try:
        region = find_name("territory", name).territory
    except LookupError:
        return None
    from language_data.names import code_to_names

    return region if region and fold(name) in map(fold, code_to_names(f"und-{region}").values()) else None


@cache
def language_tag(text: str) -> str:
    """en for eng or English, en-GB for EN_gb or English (United Kingdom), and sr-Latn for sr@latin."""
    first, *rest = re.findall(r"\w+", re.sub(r"\.utf-?8", "", text, flags=re.IGNORECASE).replace("_", " ")) or [""]
    code = fold(first) if len(first) == 2 else language_named(first) or fold(first)
    script = next((_SCRIPTS[fold(word)] for word in rest if fold(word) in _SCRIPTS), None)
    rest, region = [word for word in rest if fold(word) not in _SCRIPTS], None
    if rest and rest[0] not in ("01", "x"):  # the EU's memories write DA-01
        region = rest[-1].upper() if len(rest[-1]) == 2 or rest[-1].isdigit() else region_named(" ".join(rest))
    return "-".join(filter(None, (code, script, region and region.replace("UK", "GB"))))


def are_one_language(code: str, other: str) -> bool:
    return _SAME.get(code, code) == _SAME.get(other, other)


def script_and_region(tag: str) -> tuple[str | None, str | None]:
    """Of a tag as `language_tag` gives it. A Chinese region implies its script."""
    code, *rest = tag.split("-")
    region = next((part for part in rest if len(part) != 4), None)
    implied = ("Hant" if region in ("TW", "HK", "MO") else "Hans") if code == "zh" and region else None
    return next((part for part in rest if len(part) == 4), implied), region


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
