"""The public Python API. See docs/python.md."""

from glossbase.errors import GlossbaseError
from glossbase.ingest.arpa import import_lm
from glossbase.ingest.corpus import append_corpus, ingest_corpus
from glossbase.ingest.dictionary import ingest_dictionary
from glossbase.ingest.domain import draw_domain
from glossbase.ingest.parallel import ingest_parallel
from glossbase.ingest.semeval import ingest_answers, ingest_gold, ingest_task
from glossbase.query.explore import collocates, freq, keywords, kwic, run_sql
from glossbase.query.export import export_corpus
from glossbase.query.gloss import gloss
from glossbase.query.lexicon import (
    compare_lexicons,
    export_lexicon,
    review,
    save_as_dictionary,
    score_lexicon,
    show_lexicon,
    show_senses,
)
from glossbase.query.lm import export_lm, growth, perplexity, rank_alternatives, score_sentences
from glossbase.query.predict import predict
from glossbase.query.report import lexicon_report, run_report
from glossbase.query.scoring import answer_lines, compare, coverage, score, score_files
from glossbase.query.settings import Settings, SpaceSettings
from glossbase.query.translate import translate
from glossbase.store.backup import backup, restore
from glossbase.store.connection import Store, connect
from glossbase.store.objects import drop, list_objects
from glossbase.train.alignment import align, import_alignment
from glossbase.train.em import train_em
from glossbase.train.lexicon.extract import extract_lexicon
from glossbase.train.lexicon.inputs import Extraction
from glossbase.train.lm import train_lm
from glossbase.train.ranker import tune
from glossbase.train.seed import Filters
from glossbase.train.senses import induce_senses
from glossbase.train.vectors import train_vectors

__all__ = [
    "Extraction",
    "Filters",
    "GlossbaseError",
    "Settings",
    "SpaceSettings",
    "Store",
    "align",
    "answer_lines",
    "append_corpus",
    "backup",
    "collocates",
    "compare",
    "compare_lexicons",
    "connect",
    "coverage",
    "draw_domain",
    "drop",
    "export_corpus",
    "export_lexicon",
    "export_lm",
    "extract_lexicon",
    "freq",
    "gloss",
    "growth",
    "import_alignment",
    "import_lm",
    "induce_senses",
    "ingest_answers",
    "ingest_corpus",
    "ingest_dictionary",
    "ingest_gold",
    "ingest_parallel",
    "ingest_task",
    "keywords",
    "kwic",
    "lexicon_report",
    "list_objects",
    "perplexity",
    "predict",
    "rank_alternatives",
    "restore",
    "review",
    "run_report",
    "run_sql",
    "save_as_dictionary",
    "score",
    "score_files",
    "score_lexicon",
    "score_sentences",
    "show_lexicon",
    "show_senses",
    "train_em",
    "train_lm",
    "train_vectors",
    "translate",
    "tune",
]
