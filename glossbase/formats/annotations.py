"""Terms with Ding's annotations, which dict.cc and FreeDict share.

{grammar} [label] (gloss) <variant> /abbreviation/ ~reference, and placeholders such as sth. for what a word governs.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from glossbase.formats.entries import GENDERS, Entry, Term
from glossbase.lang import language
from glossbase.lang.rules import Language
from glossbase.lang.tags import word_class

_NOTE = re.compile(
    r"\{[^{}]*\}|\[[^\[\]]*\]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|<[^<>]*>"
    r"|(?<!\S)/[^/ ](?:[^/]{0,60}[^/ ])?/(?![^\s;,])|(?<!\S)~[^\s;]+"
)
_ANNOTATED = re.compile(r"[{\[(</~]")
# Labels that hold for their own term. Those of a subject hold for the whole sense.
_USAGE = re.compile(
    r"(e?Br|e?Am|Austr|NZ|Sc|Can|Ir|Dt|Ös|Schw|Bayr|BW|Lie|Lux|\w+dt|\w+ös|Südtirol|Berlin|Sachsen|India|ugs|coll|geh|"
    r"form|formal|slang|sl|vulg|pej|humor|hum|iron|poet|euphem|rare|selten|dated|obs|archaic|alt|veraltet|veraltend|"
    r"altertümlich|tm|österr|schweiz|regional|.*sprache|.*speech|.*parlance|former.*|frühere.*|becoming.*)\.?"
)


class Parsed(NamedTuple):
    terms: tuple[Term, ...]
    pos: str | None
    labels: tuple[str, ...]


def is_usage_label(label: str) -> bool:
    return bool(_USAGE.fullmatch(label))


def split_outside_notes(text: str, separators: str) -> list[str]:
    if not any(separator in text for separator in separators):
        return [text]
    masked = _NOTE.sub(lambda note: "_" * len(note[0]), text)
    cuts = [-1, *(found.start() for found in re.finditer(f"[{separators}]", masked)), len(text)]
    return [text[start + 1 : end] for start, end in pairwise(cuts)]


@cache
def _slots(lang: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """Patterns for any placeholder; for placeholders with the prepositions before them; for a possessive one."""
    rules = language(lang)
    one, owner = rules.placeholders or "(?!)", rules.possessive[0] or "(?!)"
    preposition = "|".join(rules.prepositions) or "(?!)"
    governed = rf"(?:((?:{preposition})(?: ?/ ?(?:{preposition}))*) )?(?:{one})"
    return (
        re.compile(rf"(?<![\w.])(?:{owner}|{one})"),
        re.compile(rf"(?<![\w.]){governed}(?: ?/ ?(?:(?:{preposition}) )?(?:{one}))*(?!\w)"),
        re.compile(rf"(?<![\w.]){owner}(?: ?/ ?{owner})*"),
    )


def _bare(text: str, lang: str, particle: bool) -> tuple[str, list[str]]:
    """A headword without placeholders, and other ways to look it up. A `particle` is part of its verb."""
    rules, (anywhere, governed, possessive) = language(lang), _slots(lang)
    words = text.split()
    if len(words) > 1 and words[0] == rules.infinitive_marker and text.rstrip()[-1] not in "!?":
        text = " ".join(words[1:])
    prepositions: list[str] = []

    def removed(match: re.Match[str]) -> str:
        if particle and not prepositions:
            prepositions.append("")
            return match[1] or ""
        prepositions.extend((match[1] or "").replace(" ", "").split("/"))
        return " "

    if anywhere.search(text):
        if text.lstrip()[0].isupper() and re.search(r"[.!?]\s*$", anywhere.sub("", text)):
            return " ".join(words), []  # a sentence needs its placeholders
        text = governed.sub(removed, possessive.sub(rules.possessive[1], text))
    text = " ".join(text.split()).replace(" ,", ",").replace(" / / ", " / ").strip(" ,/")
    # Where the object follows its word, so does the preposition.
    aliases = [f"{text} {word}" for word in prepositions if word] if rules.infinitive_marker else []
    if rules.infinitive_marker and text.startswith(rules.copula + " ") and text.count(" ") == 1:
        aliases += [alias.partition(" ")[2] for alias in (text, *aliases)]
    return text, aliases


def _term(text: str, lang: str) -> tuple[Term, str | None, list[str]]:
    """With its part of speech, and the labels of subjects."""
    notes: defaultdict[str, list[str]] = defaultdict(list)
    written = text
    if _ANNOTATED.search(text):
        governing = _slots(lang)[0]

        def shown(match: re.Match[str]) -> str:
            kind, inner = match[0][0], match[0][1:-1].strip()
            # (of sth.) and (for) say what the word governs.
            if kind == "(" and (governing.search(inner) or inner in language(lang).prepositions) and len(inner) < 40:
                return match[0]
            notes[kind].append(inner)
            return ""

        written = _NOTE.sub(shown, text)
        text = _NOTE.sub("", written)
    bare, aliases = _bare(text, lang, "" in notes.get("<", ()))
    usage = " ".join(written.split())
    usage = "" if usage.removeprefix(language(lang).infinitive_marker).strip() == bare or usage == bare else usage
    if not notes:
        return Term(bare, usage=usage, aliases=tuple(aliases)), None, []
    pos = None
    genders: list[str] = []
    forms: list[str] = []
    for inner in notes["{"]:
        parts = re.split(r" *[,;] *", inner)
        if all(part in GENDERS for part in parts):
            pos, genders = pos or "NOUN", genders or [GENDERS[part] for part in parts]
        elif found := word_class(parts[0]):
            pos = pos or found
        elif ";" in inner and "+" not in inner:
            forms += [part.strip() for part in inner.split(";")]
        if case := re.search(r"\+ ?\w+\.?", inner):
            usage = f"{usage or bare} {case[0]}"
    labels = list(filter(None, notes["["]))
    return (
        Term(
            bare,
            gender="/".join(genders),
            usage=usage,
            gloss="; ".join(filter(None, notes["("])),
            labels=tuple(filter(is_usage_label, labels)),
            forms=tuple(forms),
            abbreviations=tuple(part.strip() for inner in notes["/"] for part in inner.split(";") if part.strip()),
            aliases=(*aliases, *(inner for inner in notes["<"] if inner)),
        ),
        pos,
        [label for label in labels if not is_usage_label(label)],
    )


def parse_side(text: str, lang: str, separators: str = ";") -> Parsed:
    """The synonyms in one side of an entry."""
    terms: dict[str, Term] = {}
    pos, labels = None, []
    for synonym in split_outside_notes(text, separators):
        term, own_pos, subjects = _term(synonym, lang)
        pos = pos or own_pos
        labels += subjects
        if earlier := terms.get(term.text):  # the same word with another object
            usage = "; ".join(dict.fromkeys(filter(None, (earlier.usage, term.usage))))
            term = earlier._replace(usage=usage, aliases=tuple(dict.fromkeys(earlier.aliases + term.aliases)))
        if term.text:
            terms[term.text] = term
    return Parsed(tuple(terms.values()), pos, tuple(labels))


def annotated_entry(sides: Sequence[str], langs: Sequence[str], separators: str = ";", pos: str | None = None) -> Entry:
    parsed = [parse_side(side, lang, separators) for side, lang in zip(sides, langs, strict=True)]
    terms, rules = [side.terms for side in parsed], [language(lang) for lang in langs]
    pos = pos or parsed[0].pos or parsed[1].pos

    def articled(term: Term, own: Language) -> bool:
        article, _, rest = term.text.partition(" ")
        return (
            article in own.articles and bool(rest) and " " not in rest and (rest[0].isupper() or not own.capital_nouns)
        )

    # An article on both sides is no part of the word: die Gegenwart, the present.
    if all(any(articled(term, own) for term in side) for side, own in zip(terms, rules, strict=True)):
        terms = [
            tuple(term._replace(text=term.text.split()[1]) if articled(term, own) else term for term in side)
            for side, own in zip(terms, rules, strict=True)
        ]
        pos = pos or "NOUN"
    for side, own in zip(sides, rules, strict=True):
        if own.infinitive_marker and side.lstrip().startswith(own.infinitive_marker + " ") and pos in (None, "NOUN"):
            pos = "VERB"
    return Entry(terms[0], terms[1], pos, labels=tuple(dict.fromkeys(parsed[0].labels + parsed[1].labels)))
