"""A segment's text without the codes that TMX, XLIFF and the tools put in it."""

import re
from collections.abc import Iterator

from glossbase.formats.sources import Source
from glossbase.formats.xmlfile import Element, local_name

_PAIRED = frozenset("bpt ept it bx ex sc ec sm em".split())
_ALONE = frozenset("ph x ut".split())
_GAP = "\ue000"  # where a code stood that parts words
_BREAK = re.compile(r"</?(br|p|li|div|td|th|tr|h\d)\b|\b(lb|pb|cb|tab)\b|\\(par|line|tab|[nt])\b|[\n\t]", re.IGNORECASE)
_INVISIBLE = re.compile(r"soft.?hyphen|optional.?hyphen|&shy|\\-|\u00ad|bookmark|proofErr", re.IGNORECASE)
_HYPHEN = re.compile(r"no.?break\w*.?hyphen|non.?breaking.?hyphen|\\_", re.IGNORECASE)
# OmegaT's numbered tags, and HTML. <Enter> is text.
_ESCAPED = re.compile(
    r"</?[a-z]{1,3}\d+/?>|</?(?:a|b|i|u|p|em|br|li|ul|ol|sub|sup|div|img|font|span|strong)(?:\s+[\w-]+=[^<>]*)?\s*/?>"
)
_PHRASE_PAIRED = re.compile(r"\{[\dbiu^_]+>|<[\dbiu^_]+\}")


def is_deleted(element: Element) -> bool:
    return "delet" in element.get("mtype", "") or any(k.endswith("tctype") and v == "del" for k, v in element.items())


def _pieces(node: Element) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        name = local_name(child)
        if name in _PAIRED or name in _ALONE:
            code = " ".join([*child.values(), *child.itertext()])
            if _HYPHEN.search(code):
                yield "\u2011"
            elif _BREAK.search(code) or (name in _ALONE and not _INVISIBLE.search(code)):
                yield _GAP
        elif not is_deleted(child):
            yield from _pieces(child)
        yield child.tail or ""


def without_tags(text: str, *, numbered: bool = False) -> str:
    """With `numbered`, {2} is a code too, as Phrase writes them."""
    if numbered or _PHRASE_PAIRED.search(text):
        text = re.sub(r"\{(\d+|j)\}", _GAP, _PHRASE_PAIRED.sub("", text))
    text = _ESCAPED.sub(lambda tag: _GAP if tag[0].endswith("/>") or _BREAK.match(tag[0]) else "", text)
    if _GAP in text:
        text = re.sub(rf"(?<=[\w.,;:!?)]){_GAP}+(?=[\w(])", " ", text).replace(_GAP, "")
    return " ".join(text.split())


def plain_text(element: Element, *, numbered: bool = False) -> str:
    return without_tags("".join(_pieces(element)), numbered=numbered)


def has_more(element: Element | None, text: str) -> bool:
    """Whether a segment has codes, tags or line breaks beside its plain text."""
    return element is not None and bool(len(element) or (element.text or "") != text)


def segment_text(source: Source, element: Element | None) -> str:
    if element is None:
        return ""
    return source.clean(element.sourceline, plain_text(element, numbered=source.suffix == ".mxliff"))
