"""Inline codes, kept: a memory holds each side as a <seg> of TMX, whatever format it came from."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from glossbase.errors import BadInput
from glossbase.formats.inline import is_deleted
from glossbase.formats.xmlfile import SAFE, Element, local_name, writable
from glossbase.lang.placeholders import codes_in

# XLIFF's codes, in versions 1.2 and 2, and TMX's for each. Those that hold text become a pair.
_FROM_XLIFF = {
    "bpt": "bpt",
    "bx": "bpt",
    "sc": "bpt",
    "ept": "ept",
    "ex": "ept",
    "ec": "ept",
    "ph": "ph",
    "x": "ph",
    "it": "it",
}
_AROUND_TEXT = ("g", "pc")
_MARKER = re.compile(r"<(\d{1,4})/>")


def parsed(xml: str) -> Element:
    return etree.fromstring(xml, etree.XMLParser(**SAFE))


def as_xml(element: Element) -> str:
    return str(etree.tostring(element, encoding="unicode", with_tail=False))


def text_seg(text: str) -> str:
    return f"<seg>{_escaped(text)}</seg>"


def _escaped(text: str | None) -> str:
    return escape(writable(text or ""), {"\r": "&#13;"})


def _code(name: str, content: str, **attributes: object) -> str:
    said = "".join(f" {key}={quoteattr(str(value))}" for key, value in attributes.items() if value)
    return f"<{name}{said}>{_escaped(content)}</{name}>"


def seg_from_xliff(side: Element, numbers: dict[str, int], data: dict[str, str]) -> str:
    """`numbers` has the unit's codes so far, by their id, and `data` its original data."""

    def pieces(node: Element) -> Iterator[str]:
        yield _escaped(node.text)
        for child in node:
            name, kind = local_name(child), (child.get("ctype") or child.get("type") or "").removeprefix("x-")
            number = numbers.setdefault(
                child.get("rid") or child.get("startRef") or child.get("id", ""), len(numbers) + 1
            )
            if name in _AROUND_TEXT:
                yield _code("bpt", data.get(child.get("dataRefStart"), ""), i=number, x=number, type=kind)
                yield from pieces(child)
                yield _code("ept", data.get(child.get("dataRefEnd"), ""), i=number)
            elif ours := _FROM_XLIFF.get(name):
                content = data.get(child.get("dataRef")) or "".join(child.itertext())
                place = {"open": "begin", "close": "end"}.get(child.get("pos"))
                about = {} if ours == "ept" else {"x": number, "type": kind, "pos": place}
                yield _code(ours, content, i=ours in ("bpt", "ept") and number, **about)
            elif not is_deleted(child):
                yield from pieces(child)
            yield _escaped(child.tail)

    return f"<seg>{''.join(pieces(side))}</seg>"


def xliff_side(name: str, seg: str) -> Element:
    """A <source> or <target> of XLIFF 1.2."""
    side, unnumbered = parsed(seg), count(1000)
    side.tag, pairs = name, {code.get("i"): code.get("x") or code.get("i") for code in side.iter("bpt")}
    for code in side.iter("bpt", "ept", "ph", "it", "ut", "hi"):
        said = dict(code.attrib)
        code.tag = {"ut": "ph", "hi": "g"}.get(code.tag, code.tag)
        code.attrib.clear()
        code.set("id", said.get("x") or pairs.get(said.get("i")) or str(next(unnumbered)))
        if "type" in said and code.tag != "ept":
            code.set("ctype", "x-" + re.sub(r"\s", "-", said["type"].removeprefix("x-")))
        if "pos" in said:
            code.set("pos", "open" if said["pos"] == "begin" else "close")
    return side


def _flat(seg: str) -> Element:
    """A <hi> around text becomes a pair of codes."""
    element = parsed(seg)
    for number, marked in enumerate(list(element.iter("hi")), 1000):
        marked.insert(0, etree.Element("bpt", dict(marked.attrib), i=str(number)))
        marked[0].tail, marked.text = marked.text, None
        marked.append(etree.Element("ept", i=str(number)))
    etree.strip_tags(element, "hi")
    return element


def with_markers(seg: str) -> str:
    """The text with <1/>, <2/> and so on for its codes."""
    element = _flat(seg)
    return (element.text or "") + "".join(f"<{number}/>{code.tail or ''}" for number, code in enumerate(element, 1))


def with_codes(seg: str) -> str:
    """The text with what its codes stand for, where that is a tag or a placeholder; else with <1>, </1> and <2/>."""
    element, numbers = _flat(seg), dict[str | None, str]()
    pieces = [element.text or ""]
    for code in element:
        content = "".join(code.itertext()).strip()
        number = code.get("x") or (numbers.get(code.get("i")) if code.tag == "ept" else code.get("i")) or "0"
        numbers.setdefault(code.get("i"), number)
        is_known = [one.text for one in codes_in(content, content.replace("<", "</")) if one.kind != "escape"]
        marker = {"bpt": "<{}>", "ept": "</{}>"}.get(code.tag, "<{}/>").format(number)
        pieces += [content if is_known == [content] else marker, code.tail or ""]
    return " ".join("".join(pieces).split())


def from_markers(text: str, old_seg: str) -> tuple[Element, int]:
    """A <seg> whose markers are the old one's codes, and how many of those it leaves out."""
    codes, seg = list(_flat(old_seg)), etree.Element("seg")
    first, *rest = _MARKER.split(writable(text)) if codes else [writable(text)]
    seg.text = first
    for number, tail in zip(map(int, rest[::2]), rest[1::2], strict=True):
        if not 0 < number <= len(codes):
            raise BadInput(f"there is no code <{number}/>; this side has {len(codes)}")
        seg.append(deepcopy(codes[number - 1]))
        seg[-1].tail = tail
    for number in {code.get("i") for code in codes if code.tag == "bpt"}:
        old, new = ([code.tag for code in some if code.get("i") == number] for some in (codes, seg))
        if new not in ([], old):
            marks = " and ".join(f"<{n}/>" for n, code in enumerate(codes, 1) if code.get("i") == number)
            raise BadInput(f"the codes {marks} are a pair: keep both, once and in this order, or neither")
    return seg, len(codes) - len(set(rest[::2]))
