"""Placeholders, tags and inline codes that a translation has lost, added or broken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from glossbase.lang import language
from glossbase.lang.placeholders import Code, codes_in
from glossbase.query.check.findings import Finding, Pair

Keyed = list[tuple[str, Code]]  # each with what it must agree in

_PRINTF = frozenset("diouxXeEfFgGcsp@")  # any other letter shows a format of dates, whose parts are free to move
_CATEGORIES = re.compile(r"(?:zero|one|two|few|many|other|=\d+)\{")
_FRAME = ("branch", "end", "broken")


def check_placeholders(pairs: Sequence[Pair]) -> Iterator[Finding]:
    for pair in pairs:
        source, target = pair.source.coded, pair.target.coded
        ours, theirs = _codes(source, target, pair.source.lang), _codes(target, source, pair.target.lang)
        others = _codes(pair.plural.other_source, target, pair.source.lang) if pair.plural else []
        if source != target and (ours or theirs or others):
            yield from _compared(pair, ours, theirs, others)


def _codes(text: str, beside: str, lang: str) -> list[Code]:
    """With those inside a tag's attributes."""
    codes = []
    for code in codes_in(text, beside):
        is_percentage = code.kind == "qt" and (
            code.text not in beside if language(lang).percent_first else re.search(r"\d$", text[: code.start][-1:])
        )
        if code.kind != "escape" and not (is_percentage and code.text not in beside):
            codes.append(code)
        if code.kind == "tag" and "=" in code.text:
            inner = (one for one in codes_in(code.text[1:]) if one.kind != "escape" and one.kind != "qt")
            codes += [one._replace(start=code.start + 1 + one.start, end=code.start + 1 + one.end) for one in inner]
    return codes


def _keyed(codes: Sequence[Code], by_number: bool) -> Keyed:
    """`by_number`, %s %d and %2$d %1$s agree."""
    keyed, places, empties = [], count(1), count(0)
    for code in (code for code in codes if code.kind not in _FRAME):
        key = code.short
        if code.kind == "ordered" and by_number:
            key = f"%{next(places)}${key[1:]}"
        elif code.kind == "tag":
            key = re.sub(r"^<(br|hr|img)/>", r"<\1>", key.lower())
        elif code.kind == "braces" and key[1] in "}:!":
            key = f"{{{next(empties)}{key[1:]}"
        keyed.append((key, code))
    return keyed


def _beyond(keyed: Keyed, others: Keyed, *, repeats_count: bool) -> list[Code]:
    """The codes that the others lack, or have fewer of."""
    left, beyond = Counter(key for key, _ in others), []
    for key, code in keyed:
        left[key] -= 1
        if left[key] < 0 and (repeats_count or key not in {key for key, _ in others}):
            beyond.append(code)
    return beyond


def _compared(pair: Pair, ours: list[Code], theirs: list[Code], others: list[Code]) -> Iterator[Finding]:
    """`others` are those of a plural entry's other source."""
    by_number = any(code.kind == "numbered" for code in (*ours, *theirs))
    source, target, other = (_keyed(codes, by_number) for codes in (ours, theirs, others))
    has_branches = any(code.kind == "choice" for code in ours)  # of which languages have more or fewer
    missing = _beyond(source, target, repeats_count=not has_branches)
    added = [
        code
        for code in _beyond(target, max(source, other, key=len), repeats_count=not has_branches)
        if not _is_fair_repeat(code, target, source + other)
    ]
    if (plural := pair.plural) and plural.is_rare:
        missing = [code for code in missing if code is not _count_among(ours)]  # "one file" needs no number
    elif plural and (number := _count_among(others)) and not _count_among(ours) and not _count_among(theirs):
        missing.append(number._replace(start=0, end=0))
    if has_branches:  # the count may stand as # or by its name
        counts = {"#", *(re.sub(",.*", "}", code.short) for code in ours if code.kind == "choice")}
        has_both = all(any(code.short in counts for code in codes) for codes in (ours, theirs))
        missing, added = ([c for c in codes if not (has_both and c.short in counts)] for codes in (missing, added))
    if missing or added:
        lost, new = (", ".join(dict.fromkeys(code.text for code in codes)) for codes in (missing, added))
        said = f"{lost} has become {new}" if lost and new else f"{lost} is missing" if lost else f"{new} is added"
        yield _finding(pair, said, missing, added)
    elif fault := _wrong_order(ours, theirs, by_number) or _wrong_nesting(ours, theirs) or _wrong_frame(ours, theirs):
        yield _finding(pair, *fault)


def _is_fair_repeat(code: Code, target: Keyed, source: Keyed) -> bool:
    """A name or a number may be used again, as a language repeats a noun; but not right after itself."""
    if code.kind in ("ordered", "tag"):
        return False
    key = next(key for key, other in target if other is code)
    is_doubled = any(a == b == key and second.start - first.end < 2 for (a, first), (b, second) in pairwise(target))
    return not is_doubled and any(key == other for other, _ in source)


def _count_among(codes: Sequence[Code]) -> Code | None:
    """The placeholder that a plural entry's number most likely goes into."""
    values = [code for code in codes if code.kind != "tag"]
    numbers = (code for code in values if re.search(r"[diu]$|count|num|\bn\b|^%n", code.text))
    return next(numbers, values[0] if values else None)


Fault = tuple[str, list[Code], list[Code]] | None  # in words, and the codes to mark on each side


def _wrong_order(ours: Sequence[Code], theirs: Sequence[Code], by_number: bool) -> Fault:
    source, target = ([code for code in codes if code.kind == "ordered"] for codes in (ours, theirs))
    if by_number:
        is_mixed = target and any(code.kind == "numbered" for code in theirs) and len(target) != len(source)
        return ("numbered and unnumbered placeholders cannot be mixed", [], target) if is_mixed else None
    if len(source) != len(target) or not {code.text[-1] for code in source} <= _PRINTF:
        return None
    if [code.text for code in source] != [code.text for code in target]:
        return "unnumbered placeholders must keep their order", source, target
    return None


def _unpaired(codes: Sequence[Code]) -> list[Code]:
    """The closing tags that do not close the last one opened."""
    tags = [(code.short.lower().strip("</>{}"), code) for code in codes if code.kind == "tag"]
    closed, opened, wrong = {name for name, code in tags if _closes(code)}, list[str](), []
    for name, code in tags:
        if not _closes(code):
            opened += [name] * (name in closed and not code.text.endswith("/>"))
        elif not opened or opened.pop() != name:
            wrong.append(code)
    return wrong


def _closes(tag: Code) -> bool:
    return tag.text.startswith("</") or tag.text.endswith("}")


def _wrong_nesting(ours: Sequence[Code], theirs: Sequence[Code]) -> Fault:
    wrong = [] if _unpaired(ours) else _unpaired(theirs)
    return (f"{wrong[0].text} closes what is not open there", [], wrong[:1]) if wrong else None


def _wrong_frame(ours: Sequence[Code], theirs: Sequence[Code]) -> Fault:
    """An ICU message's braces must pair up, and its keywords stay as they are."""
    if any(code.kind == "broken" for code in ours):
        return None
    choices = [[code for code in codes if code.kind == "choice"] for codes in (ours, theirs)]
    if any(code.kind == "broken" for code in theirs):
        return "the message's braces do not pair up", choices[0][:1], choices[1][:1]
    source, target = ([code for code in codes if code.kind == "branch"] for codes in (ours, theirs))
    names = [{code.short for code in codes} for codes in (source, target)]
    lost = [code for code in source if code.short not in names[1] and not _CATEGORIES.fullmatch(code.short)]
    new = [code for code in target if code.short not in names[0] and not _CATEGORIES.fullmatch(code.short)]
    if lost or new:
        return "the message's keywords must stay as they are", lost, new
    if sum(code.short == "other{" for code in target) < len(choices[1]) and "other{" in names[0]:
        return "the message lacks its branch 'other'", choices[0][:1], choices[1][:1]
    return None


def _finding(pair: Pair, note: str, ours: Sequence[Code], theirs: Sequence[Code]) -> Finding:
    lost, new = (list(dict.fromkeys(code.text for code in codes)) for codes in (ours, theirs))
    source_marks, target_marks = ([(c.start, c.end) for c in codes if c.end] for codes in (ours, theirs))
    about = ", ".join(lost) or None, note, lost, ", ".join(new) or None
    return Finding(pair.index, "placeholder", *about, source_marks, target_marks, in_coded=True)
