"""Placeholders, tags and inline codes that a translation has lost, added or broken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from glossbase.lang import language
from glossbase.lang.placeholders import Code, codes_in
from glossbase.query.check.branches import by_branch
from glossbase.query.check.findings import Finding, Pair

Keyed = list[tuple[str, Code]]  # each with what it must agree in
Fault = tuple[str, list[Code], list[Code]] | None  # in words, and the codes to mark on each side

_PRINTF = frozenset("diouxXeEfFgGcsp@")  # any other letter shows a format of dates, whose parts are free to move
_CATEGORIES = re.compile(r"(?:zero|one|two|few|many|other|=\d+)\{")
_MANY = ("few", "many", "other", None)  # the branches that need their count
_FRAME = ("branch", "end", "broken")


def check_placeholders(pairs: Sequence[Pair]) -> Iterator[Finding]:
    for pair in pairs:
        source, target = pair.source.coded, pair.target.coded
        if source == target:
            continue
        ours, theirs = _both_sides(pair)
        if not (ours or theirs or pair.plural):
            continue
        if fault := _wrong_frame(ours, theirs):
            yield _finding(pair, *fault)
            continue
        for shown in by_branch([pair]):
            if fault := _compared(shown, *(_both_sides(shown) if shown.branch else (ours, theirs))):
                yield _finding(pair, *fault)


def _both_sides(pair: Pair) -> tuple[list[Code], list[Code]]:
    source, target = pair.source.coded, pair.target.coded
    return _codes(source, target, pair.source.lang), _codes(target, source, pair.target.lang)


def _codes(text: str, beside: str, lang: str) -> list[Code]:
    """With those inside a tag's attributes."""
    codes = []
    for code in codes_in(text, beside):
        may_be_percentage = language(lang).percent_first or text[code.start - 1 : code.start].isdigit()
        if code.kind != "escape" and not (code.kind == "qt" and may_be_percentage and code.text not in beside):
            codes.append(code)
        if code.kind == "tag" and "=" in code.text:
            inner = (one for one in codes_in(code.text[1:]) if one.kind != "escape" and one.kind != "qt")
            codes += [one._replace(start=code.start + 1 + one.start, end=code.start + 1 + one.end) for one in inner]
    return codes


def _keyed(codes: Sequence[Code], by_number: bool) -> Keyed:
    """`by_number`, %s %d and %2$d %1$s agree. So do # and the name of the count that it stands for."""
    keyed, places, empties, counted = [], count(1), count(0), ""
    for code in (code for code in codes if code.kind not in _FRAME):
        key = re.sub(r"0\.(?=S$)|\.0(?=s$)", "", code.short)  # these take their value and show nothing
        if code.kind == "ordered" and by_number:
            key = f"%{next(places)}${key[1:]}"
        elif code.kind == "tag":
            key = re.sub(r"^<(br|hr|img)/>", r"<\1>", key.lower())
        elif code.kind == "braces" and key[1] in "}:!":
            key = f"{{{next(empties)}{key[1:]}"
        elif code.kind == "choice" and not key.endswith("select,"):
            counted = re.sub(",.*", "}", key)
        keyed.append((counted if code.kind == "count" else key.replace(",number}", "}"), code))
    return keyed


def _beyond(keyed: Keyed, others: Keyed) -> Keyed:
    """The codes that the others lack, or have fewer of."""
    left, beyond = Counter(key for key, _ in others), Keyed()
    for key, code in keyed:
        left[key] -= 1
        if left[key] < 0:
            beyond.append((key, code))
    return beyond


def _compared(pair: Pair, ours: list[Code], theirs: list[Code]) -> Fault:
    others = _codes(pair.plural.other_source, pair.target.coded, pair.source.lang) if pair.plural else []
    by_number = any(code.kind == "numbered" for code in (*ours, *theirs))
    source, target, other = (_keyed(codes, by_number) for codes in (ours, theirs, others))
    counts = {re.sub(",.*", "}", code.short) for code in ours if code.kind == "choice"}
    # A name or a number may be used again, as a language repeats a noun; but not right after itself.
    doubled = {a for (a, first), (b, second) in pairwise(target) if a == b and second.start - first.end < 2}
    repeatable = ({key for key, code in source + other if code.kind not in ("ordered", "tag")} | counts) - doubled
    missing = [code for key, code in _beyond(source, target) if key not in counts or pair.branch in _MANY]
    added = [code for key, code in _beyond(target, max(source, other, key=len)) if key not in repeatable]
    if pair.plural and (number := _count_among(ours, others)):
        if pair.plural.is_rare:  # "one file" needs no number
            missing = [code for code in missing if code is not number]
        elif number not in ours and len(theirs) < len(others):
            missing.append(number._replace(start=0, end=0))
    if missing or added:
        lost, new = (" ".join(dict.fromkeys(code.text for code in codes)) for codes in (missing, added))
        said = f"{lost} has become {new}" if lost and new else f"{lost} is missing" if lost else f"{new} is added"
        return said, missing, added
    return _wrong_order(ours, theirs, by_number) or _wrong_nesting(ours, theirs) or _stray_sign(pair, ours)


def _count_among(ours: Sequence[Code], others: Sequence[Code]) -> Code | None:
    """The placeholder for a plural entry's number: one that its two sources do not share, or else the likeliest."""
    longer, shorter = sorted((ours, others), key=len, reverse=True)
    shared = {code.text for code in shorter}
    values = [code for code in longer if code.kind != "tag"]
    unshared = [code for code in values if code.text not in shared]
    numbers = [code for code in values if re.search(r"[diu]$|count|num|\bn\b|^%n", code.text)]
    return next(iter(unshared or numbers or (values if len(values) == 1 else [])), None)


def _stray_sign(pair: Pair, ours: Sequence[Code]) -> Fault:
    """Where the format would choke on it: % for %%, or a brace that nothing opens."""
    kinds, texts = {code.kind for code in ours}, (pair.source.coded, pair.target.coded)
    is_printf = "%%" in texts[0] and not kinds.isdisjoint(("ordered", "numbered", "named"))
    if not (signs := "%" * is_printf + "{}" * ("braces" in kinds)) or _outside_codes(texts[0], signs):
        return None
    strays = _outside_codes(texts[1], signs)
    return (f"{strays[0].text} stands alone, which breaks the format", [], strays) if strays else None


def _outside_codes(text: str, signs: str) -> list[Code]:
    inside = {place for code in codes_in(text) for place in range(code.start, code.end)}
    return [Code("stray", char, n, n + 1) for n, char in enumerate(text) if char in signs and n not in inside]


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
    if choices[0] and not choices[1]:
        return "the message's choice is missing, or its keyword is misspelt", choices[0], choices[1]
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
