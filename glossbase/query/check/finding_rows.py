"""Findings as rows, with their places marked."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b

from glossbase.lang.tokenizer import marked_parts
from glossbase.query.check.findings import Finding, Mark, Pair
from glossbase.store.connection import Row

CHECK_COLUMNS = ("file", "segment", "problem", "term", "expected", "found", "source", "target", "unit", "note", "id")
_LONGEST = 2_000  # characters of a side that are shown whole
_AROUND = 200  # and of a longer one, those on each side of the place


def finding_rows(pairs: Sequence[Pair], findings: Sequence[Finding]) -> list[Row]:
    """An `id` follows from what was found and from the two texts, so it outlasts a new file's name and order."""
    by_pair = defaultdict[int, list[Finding]](list)
    for finding in findings:
        by_pair[finding.pair].append(finding)
    rows, seen = [], set[tuple[object, ...]]()
    for pair in (pair for pair in pairs if pair.index in by_pair):
        texts = blake2b(f"{pair.source.coded}\0{pair.target.coded}".encode(), digest_size=5)
        for finding in by_pair[pair.index]:
            # A message's branches may repeat a finding, and a language's only plural form is read with both sources.
            place = (pair.file, pair.line, pair.name, pair.plural.form) if pair.plural else pair.index
            if (key := (place, finding.problem, finding.term, finding.found if not finding.term else None)) in seen:
                continue
            seen.add(key)
            (digest := texts.copy()).update(repr((finding.problem, finding.term, [*finding.expected])).encode())
            source, target = _parts(pair, finding)
            rows.append(
                {
                    "file": pair.file,
                    "segment": pair.number,
                    "problem": finding.problem,
                    "term": finding.term,
                    "expected": list(finding.expected),
                    "found": finding.found,
                    "source": "".join(source),
                    "target": "".join(target),
                    "unit": pair.name[0],
                    "part": pair.name[1],
                    "line": pair.line,
                    "note": finding.note,
                    "id": digest.hexdigest(),
                    "source_parts": source,
                    "target_parts": target,
                }
            )
    return rows


def _parts(pair: Pair, finding: Finding) -> tuple[list[str], list[str]]:
    """A long side without marks is shown from where the other side has its first."""
    sides, marks = (pair.source, pair.target), (finding.source_marks, finding.target_marks)
    source, target = (side.coded if finding.in_coded else side.text for side in sides)
    share = next((own[0][0] / len(text) for own, text in zip(marks, (source, target), strict=True) if own), 0)
    return _marked(source, marks[0], share), _marked(target, marks[1], share)


def _marked(text: str, marks: Sequence[Mark], share: float) -> list[str]:
    first, last = 0, len(text)
    if len(text) > _LONGEST:
        place = min(marks)[0] if marks else int(share * len(text))
        first, last = max(place - _AROUND, 0), min(place + _AROUND, len(text))
    apart, reached = [], first
    for start, end in sorted(marks):
        if reached <= start < last:
            apart.append((start - first, min(end, last) - first))
            reached = end
    parts = marked_parts(text[first:last], apart)
    parts[0] = "…" * (first > 0) + parts[0]
    parts[-1] += "…" * (last < len(text))
    return parts
