"""CQL as CQP reads it, parsed into the JSON patterns of schema/sql/search."""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.lang.tags import UNIVERSAL
from glossbase.query.explore.regexes import for_postgresql, required_letters

Pattern = list[dict[str, Any]]
Condition = dict[str, Any] | None

_GRAMMAR = r"""
start: choice ["::" any] [within] ";"?
within: "within" (NAME | STRUCTURE | NUMBER [NAME])
choice: sequence ("|" sequence)*
sequence: (repeated | ahead | boundary)+
repeated: (token | "(" choice ")") [QUANTIFIER]
token: (TARGET | LABEL)* ("[" [any] "]" | value)
ahead: "[:" [any] ":]"
boundary: STRUCTURE
?any: all ("|" all)*
?all: unary ("&" unary)*
?unary: "!" unary -> negation
      | "(" any ")"
      | value
      | REFERENCE OPERATOR (value | REFERENCE [FLAGS]) -> comparison
value: STRING [FLAGS]
TARGET: "@"
LABEL.2: /\w+:(?![:\]])/
NAME: /[A-Za-z_]\w*/
NUMBER: /\d{1,6}/
REFERENCE: /\w+(\.\w+)?/
STRUCTURE: /<[^<>]*>/
OPERATOR: "!=" | "==" | "=" | "contains"
STRING: /"(\\.|[^"\\]|"")*"/ | /'(\\.|[^'\\])*'/
FLAGS: /%[a-z]+/
QUANTIFIER: /[?*+]/ | /\{ *\d{1,9} *(, *\d{0,9} *)?\}/ | /\{ *, *\d{1,9} *\}/
%ignore /\s+/
"""
_ATTRIBUTES = {
    "word": "form",
    "form": "form",
    "lc": "lower",
    "lemma": "lemma",
    "pos": "pos",
    "upos": "pos",
    "tag": "tag",
    "xpos": "tag",
}
_LITERAL = re.compile(r"(?:[^\\.^$*+?()\[\]{}|]|\\\W)*")
_SENTENCES_ONLY = "a match stays inside its sentence, and <s> is the only structure; a subcorpus chooses documents"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", maybe_placeholders=True)


class _Reader:
    def __init__(self, query: str, attributes: Collection[str], metadata: Callable[[], Collection[str]]) -> None:
        self.query, self.metadata = query, metadata
        self.attributes = {name: name for name in attributes} | _ATTRIBUTES
        self.labels: set[str] = set()
        self.tokens = 0

    def error(self, place: int | Token, cause: str, *settings: str) -> BadInput:
        position = place if isinstance(place, int) else place.start_pos or 0
        start = max(position - 60, 0)
        return BadInput(
            f"CQL: {cause}\n  {self.query[start : position + 40]}\n  {' ' * (position - start)}^", *settings
        )

    def whole(self, choice: Any, constraint: Any, within: Any) -> Pattern:
        pattern = self.choice(choice, 0)
        if constraint is not None:
            pattern.append({"given": self.condition(constraint, 0, inside=False)})
        limit, unit, *_ = [*within.children, None] if within else (None, None)
        if limit and limit.type == "NUMBER" and unit in (None, "word", "words"):
            pattern.append({"within": int(limit)})
        elif limit and (unit, limit) != ("s", "1") and limit.strip("</> ") != "s":
            raise self.error(limit, _SENTENCES_ONLY, "where")
        return pattern

    def choice(self, node: Any, depth: int) -> Pattern:
        _check_depth(depth)
        alternatives = [self.sequence(child.children, depth) for child in node.children]
        return alternatives[0] if len(alternatives) == 1 else [{"any": alternatives}]

    def sequence(self, nodes: list[Any], depth: int) -> Pattern:
        pattern: Pattern = []
        for number, node in enumerate(nodes):
            inner = node.children[0]
            if node.data == "ahead":
                pattern.append({"ahead": self.condition(inner, 0)})
            elif node.data == "boundary":
                outside = nodes[:number] if inner == "<s>" else nodes[number + 1 :]
                if inner not in ("<s>", "</s>") or any(other.data == "repeated" for other in outside):
                    raise self.error(inner, _SENTENCES_ONLY, "where")
                pattern.append({"at": "start" if inner == "<s>" else "end"})
            else:
                element = (
                    self.token(*inner.children) if inner.data == "token" else {"any": [self.choice(inner, depth + 1)]}
                )
                pattern.append(element | self.repeats(node.children[1]))
        return pattern

    def token(self, *children: Any) -> dict[str, Any]:
        *marks, condition = children
        self.tokens += 1
        if self.tokens > limits.PATTERN_TOKENS:
            raise BadInput(f"a query has from 1 to {limits.PATTERN_TOKENS} tokens")
        element: dict[str, Any] = {"where": self.condition(condition, 0)}
        labels = [mark.rstrip(":") for mark in marks]
        self.labels.update(labels)
        return element | ({"labels": labels} if labels else {})

    def repeats(self, quantifier: Token | None) -> dict[str, int]:
        if quantifier is None:
            return {}
        low, comma, high = (
            {"?": "0,1", "*": "0,", "+": "1,"}.get(str(quantifier), quantifier.strip("{}"))
            .replace(" ", "")
            .partition(",")
        )
        fewest = int(low or 0)
        most = int(high or limits.SENTENCE_TOKENS) if comma else fewest
        if fewest > most or max(fewest, int(high or 0)) > limits.PATTERN_REPEAT:
            raise self.error(quantifier, f"a repeat runs upwards, to {limits.PATTERN_REPEAT} at most")
        return {"min": fewest, "max": most}

    def condition(self, node: Tree[Token] | None, depth: int, *, inside: bool = True) -> Condition:
        """`inside` a token's brackets, an attribute without a label is that token's."""
        if node is None:
            return None
        _check_depth(depth)
        children: list[Any] = node.children
        if node.data == "value":
            if not inside:
                raise self.error(children[0], 'a constraint compares an attribute, as in a.word = "Bank"')
            return self.compared({"attribute": "form"}, "=", *children)
        if node.data == "comparison":
            name, operator, other, *flags = children
            operand = self.operand(name, inside)
            if isinstance(other, Token):
                found = operand | {"equals": self.operand(other, inside)} | self.flags(flags[0])[0]
            else:
                found = self.compared(operand, operator, *other.children)
            return {"not": found} if operator == "!=" else found
        parts = [self.condition(child, depth + 1, inside=inside) for child in children]
        return {"not": parts[0]} if node.data == "negation" else {"or" if node.data == "any" else "and": parts}

    def operand(self, reference: Token, inside: bool) -> dict[str, Any]:
        label, _, name = reference.rpartition(".")
        label = {"_": "", "target": "@"}.get(label, label)
        if label not in (*self.labels, "match", "" if inside else "matchend"):
            raise self.error(
                reference,
                f"no token before this has the label {label!r}" if label else "a constraint needs a label, as in a.pos",
            )
        if attribute := self.attributes.get(name.lower()):
            return {"attribute": attribute} | ({"label": label} if label else {})
        keys = self.metadata()
        if key := next((key for key in (name, re.sub("^(doc|text|s)_", "", name)) if key in keys), None):
            return {"attribute": key, "metadata": True}
        further = "".join(f", {name}" for name in self.attributes if name not in _ATTRIBUTES)
        raise self.error(
            reference, f"the attributes are word, lemma, pos, tag{further}; and the metadata {', '.join(keys)}"
        )

    def flags(self, flags: Token | None) -> tuple[dict[str, Any], bool]:
        """What a comparison ignores, and whether its string is literal."""
        if flags and set(flags[1:]) - set("cdl"):
            raise self.error(flags, "the flags are %c (ignore case), %d (ignore diacritics) and %l (literal)")
        letters = flags or ""
        return {
            name: True for letter, name in (("c", "ignore_case"), ("d", "ignore_accents")) if letter in letters
        }, "l" in letters

    def compared(self, operand: dict[str, Any], operator: str, string: Token, flags: Token | None) -> dict[str, Any]:
        found, literal = self.flags(flags)
        value = re.sub(r'(\\.)|""', lambda match: match[1] or '"', string[1:-1]) if string[0] == '"' else string[1:-1]
        if literal:
            value = re.escape(re.sub(r"\\([\"'])", r"\1", value))
        elif value.startswith("(?i)"):
            value, found["ignore_case"] = value[4:], True
        if operator == "contains":  # one of the values between bars
            value = rf"(?:.*\|)?(?:{value})(?:\|.*)?"
        if _LITERAL.fullmatch(value):
            found["value"] = re.sub(r"\\(.)", r"\1", value)
        else:
            try:
                found |= {"regex": True, "value": for_postgresql(value)} | (
                    {"contains": needed} if (needed := required_letters(value)) else {}
                )
            except ValueError as error:
                raise self.error(string, f"not a regular expression: {error}") from None
        simple = operand == {"attribute": "pos"} and not re.search(r"\\|\[:", value)
        if simple and not any(re.fullmatch(value, pos, re.IGNORECASE * ("ignore_case" in found)) for pos in UNIVERSAL):
            raise self.error(string, 'pos is a universal tag such as "NOUN"; the corpus\'s own tags are in tag')
        return operand | found


def _check_depth(depth: int) -> None:
    if depth > limits.PATTERN_DEPTH:
        raise BadInput(f"CQL: the query is nested deeper than the limit of {limits.PATTERN_DEPTH}")


def parse(query: str, attributes: Collection[str] = (), metadata: Callable[[], Collection[str]] = tuple) -> Pattern:
    """`attributes` are the corpus's further ones, and `metadata` gives its keys."""
    if len(query) > limits.PATTERN_CHARS:
        raise BadInput(f"the query is longer than the limit of {limits.PATTERN_CHARS:,} characters")
    reader = _Reader(query, attributes, metadata)
    try:
        tree = _parser().parse(query)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise reader.error(len(query), "the query ends too soon") from None
        advice = 'words and regular expressions stand in plain quotes, as in "Bank.*"; or search literally'
        raise reader.error(error.pos_in_stream or 0, f"not understood here: {advice}", "literal") from None
    return reader.whole(*tree.children)
