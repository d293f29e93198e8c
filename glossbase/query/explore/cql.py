"""The part of CQL that Glossbase supports, parsed into the JSON patterns that the SQL function `matches` runs."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from glossbase import limits
from glossbase.errors import BadInput, GlossbaseError
from glossbase.lang.tags import universal_pos

Pattern = list[dict[str, Any]]

_GRAMMAR = r"""
start: element+ ";"?
element: (bracket | value) [QUANTIFIER]
bracket: "[" [any] "]"
?any: all ("|" all)*
?all: unary ("&" unary)*
?unary: "!" unary -> negation
      | "(" any ")"
      | NAME OPERATOR value -> comparison
value: STRING [FLAGS]
NAME: /[A-Za-z_]+/
OPERATOR: "!=" | "="
STRING: /"(\\.|[^"\\])*"/ | /'(\\.|[^'\\])*'/
FLAGS: /%[a-z]+/
QUANTIFIER: /[?*+]/ | /\{ *\d{1,9} *(, *\d{0,9} *)?\}/ | /\{ *, *\d{1,9} *\}/
%ignore /\s+/
"""
_ATTRIBUTES = {
    "word": "form",
    "form": "form",
    "lemma": "lemma",
    "pos": "pos",
    "upos": "pos",
    "tag": "tag",
    "xpos": "tag",
}
_LITERAL = re.compile(r"(?:[^\\.^$*+?()\[\]{}|]|\\\W)*")
_UNSUPPORTED = {
    "within": "within is not supported; a match never leaves its sentence, and --where filters by metadata",
    "<": "structure tags are not supported; --where filters by metadata",
    "(": "groups of tokens are not supported",
    "|": 'alternatives between tokens are not supported; put them inside one: [word="a|b"]',
}


def is_cql(query: str) -> bool:
    return bool(re.search(r"""^\s*\(*\s*(\[|"[^"]*")|\[\s*\w+\s*!?=""", query))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _pointing(query: str, position: int | None, cause: str) -> GlossbaseError:
    position = len(query) if position is None else position
    start = max(position - 60, 0)
    return BadInput(f"CQL: {cause}\n  {query[start : position + 40]}\n  {' ' * (position - start)}^")


def parse(query: str) -> Pattern:
    if len(query) > limits.PATTERN_CHARS:
        raise BadInput(f"the query is longer than the limit of {limits.PATTERN_CHARS:,} characters")
    try:
        tree: Any = _parser().parse(query)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = "" if ended else query[error.pos_in_stream :]
        default = "the query ends too soon" if ended else "not supported here (--literal searches for the text itself)"
        cause = next((cause for start, cause in _UNSUPPORTED.items() if rest.startswith(start)), default)
        raise _pointing(query, len(query) - len(rest), cause) from None
    pattern = [
        {"where": _condition(query, part.children[0], 0), **_repeats(query, part.children[1])} for part in tree.children
    ]
    return checked(pattern)


def checked(pattern: Pattern) -> Pattern:
    if not 0 < len(pattern) <= limits.PATTERN_TOKENS:
        raise BadInput(f"a query has from 1 to {limits.PATTERN_TOKENS} tokens")
    return pattern


def _repeats(query: str, quantifier: Token | None) -> dict[str, int]:
    text = {None: "{1}", "?": "{0,1}", "*": "{0,}", "+": "{1,}"}.get(quantifier and str(quantifier), str(quantifier))
    low, comma, high = text.strip("{}").replace(" ", "").partition(",")
    fewest = int(low or 0)
    most = int(high or limits.PATTERN_REPEAT) if comma else fewest
    if quantifier and not fewest <= most <= limits.PATTERN_REPEAT:
        raise _pointing(query, quantifier.start_pos, f"a repeat runs upwards, to {limits.PATTERN_REPEAT} at most")
    return {"min": fewest, "max": most}


def _condition(query: str, node: Tree[Token] | None, depth: int) -> dict[str, Any] | None:
    if node is None:
        return None
    if depth > limits.PATTERN_DEPTH:
        raise BadInput(f"CQL: conditions are nested deeper than the limit of {limits.PATTERN_DEPTH}")
    children: list[Any] = node.children
    if node.data == "value":
        return _comparison(query, "form", *children)
    if node.data == "comparison":
        name, operator, value = children
        if name.lower() not in _ATTRIBUTES:
            raise _pointing(query, name.start_pos, "the attributes are word, lemma, pos and tag")
        found = _comparison(query, _ATTRIBUTES[name.lower()], *value.children)
        return {"not": found} if operator == "!=" else found
    parts = [_condition(query, child, depth + 1) for child in children]
    if node.data in ("any", "all"):
        return {"or" if node.data == "any" else "and": parts}
    return {"not": parts[0]} if node.data == "negation" else parts[0]


def _comparison(query: str, attribute: str, string: Token, flags: Token | None) -> dict[str, Any]:
    if flags and set(flags[1:]) - set("cl"):
        raise _pointing(query, flags.start_pos, "the flags are %c (ignore case) and %l (literal)")
    value, ignore_case = string[1:-1], "c" in (flags or "")
    regex = "l" not in (flags or "") and not _LITERAL.fullmatch(value)
    if regex:
        try:
            re.compile(value)
        except (re.error, RecursionError, OverflowError) as error:
            raise _pointing(query, string.start_pos, f"not a regular expression: {error}") from None
        # PostgreSQL's dialect reads \b as a backspace, and back references can take for ever.
        if any(escape in "bB123456789" for escape in re.findall(r"\\(.)", value)):
            raise _pointing(query, string.start_pos, "\\b and back references are not supported")
    else:
        value = re.sub(r"\\([\"'])" if "l" in (flags or "") else r"\\(.)", r"\1", value)
        if attribute == "pos" and universal_pos(value) != (value.upper() if ignore_case else value):
            raise _pointing(
                query, string.start_pos, 'pos is a universal tag such as "NOUN"; the corpus\'s own tags are in tag'
            )
    return {"attribute": attribute, "value": value, "regex": regex, "ignore_case": ignore_case}
