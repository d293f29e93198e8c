"""A translator's job: technical terms, a document's terms, the glossary check and the memory."""

import json
import random
import re

import numpy as np

from benchmarks import in_context
from benchmarks.common import command, table, timed, typical
from glossbase import api
from glossbase.evaluate.shipped_weights import term_weights
from glossbase.ingest.documents import document_sentences
from glossbase.lang.frequencies import per_million
from glossbase.lang.passage import passages
from glossbase.lang.term_matching import ListedTerm
from glossbase.lang.text import fold, tokenize
from glossbase.query.check.glossary_check import Checker, Rule
from glossbase.query.terms import term_ranking

SUBJECTS = ("corp", "equi", "wind")


def _reference(lemma):
    return per_million(lemma, "en")


def acter(bench, subject):
    """The candidates' features, whether each is in the gold, and the gold's size."""
    sentences = passages(document_sentences(bench.data / f"terms/acter-{subject}.en.tar.xz", "en"), "en")
    gold = {
        line.split("\t")[0] for line in (bench.data / f"terms/acter-{subject}.en.terms.tsv").read_text().splitlines()
    }
    found = term_ranking.candidates(sentences, "en", _reference)
    rows = term_ranking.features(found, sentences, "en", _reference)
    return rows, np.array([any(fold(form) in gold for form in term.forms) for term in found]), len(gold)


def joined(sets):
    sets = list(sets)
    return [row for rows, _, _ in sets for row in rows], np.concatenate([right for _, right, _ in sets])


def document_terms(bench):
    sets = {subject: acter(bench, subject) for subject in SUBJECTS}
    rows = []
    for subject, (own, right, size) in sets.items():
        weights = term_weights(*joined(other for name, other in sets.items() if name != subject))
        best = np.argsort([-sum(weights.get(name, 0) * value for name, value in row.items()) for row in own])[:size]
        seconds, _ = command("terms", bench.data / f"terms/acter-{subject}.en.tar.xz", "--lang", "en")
        rows.append([subject, 100 * right[best].mean(), seconds])
    table("A document's terms, fitted on the other two subjects", ["Subject", "R-precision", "Seconds"], rows)


def _checker(glossary):
    """As the SQL function rulings does, it takes a small term with a capital translation for a noun."""
    nouns = {
        term for term, text in glossary.items() if term.islower() and re.fullmatch(r"(.* )?[A-ZÄÖÜ][^ ]*(?<!n)", text)
    }
    return Checker(
        {ListedTerm(t, "NOUN" * (t in nouns) or None, guessed=True): Rule([text]) for t, text in glossary.items()},
        "en",
        "de",
    )


def checking(bench):
    pairs = [json.loads(line) for line in (bench.data / "terms/wmt25.en-de.jsonl").read_text().splitlines()]
    nouns = sorted({term for pair in pairs for term in pair["proper"].values() if term.istitle()})
    draw, counts, alarms = random.Random(0), np.zeros(3), []
    for pair in pairs:
        sentence, target = passages([pair["en"]], "en")[0], tokenize(pair["de"], "de")
        others = [noun for noun in nouns if noun not in pair["proper"].values()]
        swapped = {term: draw.choice(others) for term in pair["proper"]}
        own, wrong = (list(_checker(glossary).findings(sentence, target)) for glossary in (pair["proper"], swapped))
        counts += len(swapped), len(own), len(wrong)
        alarms += [[row.term, row.expected[0], pair["de"]] for row in own]
    table(
        "The glossary check",
        ["Terms", "Alarms, %", "Swapped terms found, %"],
        [[int(counts[0]), *(100 * counts[1:] / counts[0])]],
    )
    table("The alarms", ["Term", "Expected", "Translation"], alarms)


def speed(bench):
    in_context.load(bench)
    files = [bench.work / f"checked.{lang}" for lang in ("en", "de")]
    for file in files:
        file.write_text("".join((bench.work / f"memory{file.suffix}").read_text().splitlines(keepends=True)[:5000]))
    (bench.work / "glossary.txt").write_text(
        "\n".join((bench.data / "lexicons/en-de.0-5000.txt").read_text().splitlines()[3000:7500])
    )
    api.ingest_glossary(bench.store, "checked", bench.work / "glossary.txt", source="en", target="de", replace=True)
    rows = [["check, 5,000 segments", timed(api.check, bench.store, files, glossaries=["checked"])]]
    api.drop(bench.store, "glossary", "checked")
    for text in (
        "time",
        "member state",
        "The committee has approved the report on human rights.",
        "I do not know what to do.",
    ):
        rows.append([f"memory: {text}", typical(api.search_memory, bench.store, text, memories=["memory"])])
    table("Speed", ["Call", "Seconds"], rows)


def main(bench):
    document_terms(bench)
    checking(bench)
    speed(bench)
