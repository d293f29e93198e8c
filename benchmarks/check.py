"""The check: term matching in twelve languages, real jobs as reviewed and with errors put in, WMT25, and speed."""

import csv
import json
import lzma
import random
import re
from collections import Counter
from xml.sax.saxutils import escape

from lxml import etree

from benchmarks.common import DING, command, table, timed
from glossbase import api
from glossbase.formats.dictionaries import read_pairs

TERMS = ("missing", "forbidden")
_PLACEHOLDER = re.compile(r"%(?:\d\$)?[@sd]")


def _checked(bench, pairs, target, glossary):
    """The findings for pairs of texts, and a glossary that is a file or rows."""
    units = "".join(
        f'<trans-unit id="{number}"><source>{escape(one)}</source><target>{escape(other)}</target></trans-unit>'
        for number, (one, other) in enumerate(pairs, 1)
    )
    file = f'<file source-language="en" target-language="{target}"><body>{units}</body></file>'
    (job := bench.work / "job.xlf").write_text(f'<xliff version="1.2">{file}</xliff>')
    with bench.store.transaction(rollback=True):
        _load(bench, glossary, target)
        return api.check(bench.store, job, glossaries=["checked"])


def _load(bench, glossary, target):
    if isinstance(glossary, list):
        with (file := bench.work / "glossary.csv").open("w", newline="") as out:
            csv.writer(out).writerows([("en", target), *glossary])
        glossary = file
    api.ingest_glossary(bench.store, "checked", glossary, source="en", target=target)


def matching_errors(bench, path):
    """Of a language's items: all, those with a false alarm, and those that are missed."""
    items = list(csv.DictReader(path.read_text().split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE))
    names = ["zq" + "".join("bcdfghjklm"[int(digit)] for digit in f"{n:03}") + "x" for n in range(len(items))]
    pairs = [(f"Open the {name} now.", item["sentence"]) for name, item in zip(names, items, strict=True)]
    rows = _checked(bench, pairs, path.stem, [(name, item["term"]) for name, item in zip(names, items, strict=True)])
    alarmed = {row["segment"] for row in rows if row["problem"] == "missing"}
    wrong = [item for n, item in enumerate(items, 1) if (n in alarmed) == (item["present"] == "yes")]
    return items, *([item for item in wrong if item["present"] == word] for word in ("yes", "no"))


def term_matching(bench):
    rows = []
    for path in sorted(bench.data.glob("term-matching/*.tsv")):
        items, alarms, misses = matching_errors(bench, path)
        present = Counter(item["present"] for item in items)
        rows.append([path.stem, 100 * len(alarms) / present["yes"], 100 * len(misses) / present["no"]])
    means = [sum(row[column] for row in rows) / len(rows) for column in (1, 2)]
    table("Term matching", ["Language", "False alarms, %", "Misses, %"], [*rows, ["mean", *means]])


def job_files(bench):
    for path in sorted(bench.data.glob("jobs/app.*.xliff")):
        tag = path.suffixes[0][1:]
        units = etree.parse(path).iter("{*}trans-unit")
        pairs = [(unit.findtext("{*}source"), unit.findtext("{*}target")) for unit in units]
        yield tag, path, path.with_name(f"glossary.{tag}.tbx"), [pair for pair in pairs if pair[1]]


def job_findings(bench, tag, path, glossary):
    with bench.store.transaction(rollback=True):
        _load(bench, glossary, tag)
        return api.check(bench.store, path, glossaries=["checked"])


def wrong_terms(pairs, glossary, draw):
    """Where a source has a term and its target that term's translation, letter for letter, it gets another term's."""
    entries = [[term.text for term in entry.iter("term")] for entry in etree.parse(glossary).iter("termEntry")]
    entries = [entry for entry in entries if len(entry) == 2 and all(entry)]
    for source, target in pairs:
        for term, translation in entries:
            if re.search(rf"\b{re.escape(term)}s?\b", source, re.I) and translation.lower() in target.lower():
                other = draw.choice([text for _, text in entries if translation.lower()[:2] not in text.lower()])
                yield source, re.sub(re.escape(translation), other, target, flags=re.I)


def wrong_numbers(pairs, draw):
    """A number is changed or left out. The jobs have few, so every tenth pair first gets one on both sides."""
    added = [(f"{one} ({n})", f"{other} ({n})") for one, other in pairs[::10] for n in [draw.randrange(1, 5000)]]
    for source, target in [*pairs, *added]:
        for number in re.finditer(r"(?<![%\d])\d+(?!\$)", target):
            if number[0] in re.findall(r"(?<![%\d])\d+(?!\$)", source):
                for text in (str(int(number[0]) + draw.randrange(1, 9)), ""):
                    yield source, target[: number.start()] + text + target[number.end() :]


def wrong_placeholders(pairs):
    """Each is left out, broken in two ways, or doubled by one that the source lacks."""
    for source, target in pairs:
        for found in _PLACEHOLDER.finditer(target):
            for text in ("", found[0].replace("%", "% "), found[0][:-1], found[0] + " %9$d"):
                yield source, target[: found.start()] + text + target[found.end() :]


def jobs(bench):
    rows, totals = [], Counter()
    for tag, path, glossary, pairs in job_files(bench):
        counts = Counter(row["problem"] for row in job_findings(bench, tag, path, glossary))
        counts.update(segments=len(pairs), term=sum(counts[problem] for problem in TERMS))
        draw = random.Random(0)
        for kind, problems, wrong in (
            ("terms", TERMS, list(wrong_terms(pairs, glossary, draw))),
            ("numbers", ("number",), list(wrong_numbers(pairs, draw))),
            ("placeholders", ("placeholder",), list(wrong_placeholders(pairs))),
        ):
            found = {row["segment"] for row in _checked(bench, wrong, tag, glossary) if row["problem"] in problems}
            counts.update({kind: len(wrong), f"found {kind}": len(found)})
        rows.append((tag, counts))
        totals += counts
    put_in = ("terms", "numbers", "placeholders")
    table(
        "Real jobs: alarms in 100 reviewed segments, and the errors found of those put in",
        ["Language", "Segments", "Terms", "Numbers, placeholders", "Inconsistent", *put_in],
        [
            [
                tag,
                n["segments"],
                *(100 * c / n["segments"] for c in (n["term"], n["number"] + n["placeholder"], n["inconsistent"])),
                *(f"{100 * n[f'found {kind}'] / n[kind]:.1f}% of {n[kind]}" for kind in put_in),
            ]
            for tag, n in [*rows, ("all", totals)]
        ],
    )


def wmt25(bench):
    """Each sentence is checked against its own terms, and against those with other translations."""
    pairs = [json.loads(line) for line in (bench.data / "terms/wmt25.en-de.jsonl").read_text().splitlines()]
    nouns = sorted({term for pair in pairs for term in pair["proper"].values() if term.istitle()})
    draw, terms, found, alarms = random.Random(0), 0, 0, []
    for pair in pairs:
        others = [noun for noun in nouns if noun not in pair["proper"].values()]
        swapped = {term: draw.choice(others) for term in pair["proper"]}
        if swapped:
            own, wrong = (
                [r for r in _checked(bench, [(pair["en"], pair["de"])], "de", [*g.items()]) if r["problem"] in TERMS]
                for g in (pair["proper"], swapped)
            )
            terms, found = terms + len(swapped), found + len(wrong)
            alarms += [[row["term"], row["expected"][0], pair["en"], pair["de"]] for row in own]
    shares = [100 * len(alarms) / terms, 100 * found / terms]
    table("WMT25", ["Terms", "Alarms, %", "Swapped terms found, %"], [[terms, *shares]])
    table("The alarms", ["Term", "Expected", "Source", "Translation"], alarms)


def speed(bench):
    packed = [(bench.data / f"parallel/wmtnews.en-de.{lang}.txt.xz").read_bytes() for lang in ("en", "de")]
    lines = [lzma.decompress(side).decode().split("\n")[:5000] for side in packed]
    files = [bench.work / f"checked.{lang}" for lang in ("en", "de")]
    entries = sorted(pair for pair in read_pairs(DING, ("en", "de")) if pair[0].count(" ") < 3 and "," not in pair[1])
    _load(bench, random.Random(0).sample(entries, 20_000), "de")
    rows = []
    for name, texts in (
        ("5,000 segments", ["\n".join(side) for side in lines]),
        *((f"one segment of {size} sentences", [" ".join(side[:size]) for side in lines]) for size in (200, 400, 800)),
    ):
        for file, text in zip(files, texts, strict=True):
            file.write_text(text + "\n")
        whole = timed(command, "check", *files, "--glossary", "checked", statuses=(0, 1))
        rows.append([name, len(texts[0].split()), whole, timed(api.check, bench.store, files, glossaries=["checked"])])
    api.drop(bench.store, "glossary", "checked")
    table("Against 20,000 entries", ["Job", "Words", "The command, s", "A call, s"], rows)


def main(bench):
    term_matching(bench)
    jobs(bench)
    wmt25(bench)
    speed(bench)
