"""What stands in a text and is no word: placeholders, tags, and the frame of an ICU message."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

ADDRESS = r"(?:https?://|www\.)[^\s<>\"{}]{1,400}(?<![.,;:!?)\]'”“»«])"
_NAME = r"[\w.-]{1,60}"
_CONVERSION = (
    r"[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*|(?<=0\.)))?(?:(?:hh|ll|[hlzjtLq])(?=[diouxXeEfFgGsc]))?[A-Za-z@]"
)
_KINDS = {
    "escape": r"%%|\\n|\(\s?[&_~]\w\s?\)",  # (&F) is an accelerator key
    # %(name)s  %{name}  %#@name@  %NAME%  %PRODUCT  {{ name }}  {% tag %}  ${name}  $(NAME)  $NAME$  &name;
    "named": rf"%(?:\({_NAME}\)|<{_NAME}>){_CONVERSION}|%\{{{_NAME}\}}|%(?:\d\$)?#@\w{{1,60}}@"
    r"|(?<!\d)%(?:[A-Za-z]\w{2,60}%(?![\w@(])|[A-Z_]{4,60}\b)|\{\{[^{}]{1,80}\}\}|\{%[^{}]{1,200}%\}"
    rf"|\$\{{{_NAME}\}}|\$\({_NAME}\)|\$[A-Z]\w{{0,60}}\$|&[A-Za-z][\w.-]{{1,60}};",
    "numbered": rf"%\d{{1,2}}\${_CONVERSION}",
    # After a number, a per cent sign may take an ending: 100%ig, 50%-os.
    "ordered": rf"(?:(?<!\d)(?<!\d\s)%{_CONVERSION}|%(?:[sd@]|\.\df|l+[du])(?![a-z])"
    r"|(?<!\d)%(?:[sd@]|[A-Za-z]\b))",
    "qt": r"%L?\d{1,2}(?![\d$]|[.,]\d)",
    "choice": rf"\{{\s*{_NAME}\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?",
    "braces": rf"\{{\s?(?:[$-]?{_NAME}(?:\[\w{{1,30}}\])?)?(?:[:!][^{{}}]{{1,40}}"
    r"|\s?,\s?(?:-?\d|number|date|time|spellout|ordinal|duration)[^{}]{0,60})?\s?\}",
    "tag": r"</?[A-Za-z0-9][\w:.-]{0,40}"
    r"(?:\s+[\w:-]{1,40}=(?:\"[^\"<>]{0,300}\"|'[^'<>]{0,300}'|[^\s<>\"']{1,300})){0,12}"
    r"\s?/?>|\{[\dbiu^_]{1,4}>|<[\dbiu^_]{1,4}\}",
}
_CODE = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
_OUTSIDE = re.compile(rf"(?=[%{{<&$\\(hw])(?:(?P<address>{ADDRESS})|{_CODE})")
_IN_BRANCH = re.compile(rf"{_CODE}|(?P<end>\}})|(?P<count>#)")
_AFTER_BRANCH = re.compile(r"\s*(?:(?P<branch>=?[\w-]{1,40}\s*\{)|(?P<end>\}))")
_ALONE = re.compile(r"<(?:a|b|i|u|p|em|br|hr|li|ul|ol|img|span|div|strong|[a-z]{0,3}\d+)>", re.IGNORECASE)
_PATH = re.compile(r"(?:\b[A-Za-z]:(?:\\\S*)?|\\\\\S*)$")
_MARKS = re.compile(r"[%{}<>$\\]|&\w.*;")


class Code(NamedTuple):
    kind: str  # a key of _KINDS; or an ICU message's branch, count or end, or `broken` where its frame breaks off
    text: str
    start: int
    end: int

    @property
    def short(self) -> str:
        """Without white space, and a tag without its attributes."""
        text = re.sub(r"\s.*?(/?>)$", r"\1", self.text, flags=re.DOTALL) if self.kind == "tag" else self.text
        return "".join(text.split())


def codes_in(text: str, beside: str = "") -> Iterator[Code]:
    """In their order. <Enter> is a key's name, unless it is closed in the text, or in the one `beside` it."""
    if not _MARKS.search(text) and "(" not in text:
        return
    closed, place, depth = set(re.findall(r"</([\w:.-]{1,41})", text + beside)), 0, 0
    while found := (_IN_BRANCH if depth else _OUTSIDE).search(text, place):
        kind, place = str(found.lastgroup), found.end()
        name = re.fullmatch(r"<([\w:.-]+)>", found[0])
        is_entity = found[0][0] == "&" and found[0][1:] in html5
        is_in_path = found[0] == "\\n" and _PATH.search(text, max(found.start() - 260, 0), found.start())
        if (
            kind == "address"
            or is_entity
            or is_in_path
            or (name and name[1] not in closed and not _ALONE.fullmatch(found[0]))
        ):
            continue
        yield Code(kind, found[0], found.start(), place)
        if kind in ("choice", "end"):
            depth += kind == "choice"
            if following := _AFTER_BRANCH.match(text, place):
                kind, place = str(following.lastgroup), following.end()
                yield Code(kind, following[kind], following.start(kind), place)
            else:
                yield Code("broken", "", place, place)
            depth -= kind != "branch"
    if depth:
        yield Code("broken", "", len(text), len(text))


def stand_in(token: str) -> str:
    """What a tagger is shown for a code: a quotation mark for markup, and a name for a placeholder."""
    return '"' if token[0] in "<\\" or token[-1] == "{" else "X"


def is_code(token: str) -> bool:
    """Whether a token with letters is a placeholder or markup, or a piece of one."""
    return bool(_MARKS.search(token)) and not re.match(ADDRESS, token)
