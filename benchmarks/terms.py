"""A translator's job: a document's terms, and the memory."""

import numpy as np

from benchmarks import in_context_sets
from benchmarks.common import command, table, typical
from glossbase import api
from glossbase.evaluate.shipped_weights import term_weights
from glossbase.ingest.documents import document_sentences
from glossbase.lang.frequencies import per_million
from glossbase.lang.passage import passages
from glossbase.lang.text import fold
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


def speed(bench):
    in_context_sets.load(bench)
    rows = []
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
    speed(bench)
