from .errors import (
    BadInput as BadInput,
    Busy as Busy,
    Cancelled as Cancelled,
    GlossbaseError as GlossbaseError,
    NotFound as NotFound,
)
from .evaluate.alignments import score_alignment as score_alignment
from .evaluate.charts import draw_sweep as draw_sweep
from .evaluate.lexicons import (
    compare_lexicons as compare_lexicons,
    score_lexicon as score_lexicon,
    sweep_lexicon as sweep_lexicon,
)
from .evaluate.report import lexicon_report as lexicon_report, run_report as run_report
from .evaluate.runs import predict as predict, predict_grid as predict_grid
from .evaluate.scoring import (
    answer_lines as answer_lines,
    compare as compare,
    coverage as coverage,
    frequency_bins as frequency_bins,
    run_signature as run_signature,
    score as score,
    score_files as score_files,
)
from .evaluate.tuning import tune as tune
from .formats.corpora import read_lines as read_lines
from .ingest.corpus import append_corpus as append_corpus, ingest_corpus as ingest_corpus
from .ingest.dictionary import ingest_dictionary as ingest_dictionary
from .ingest.domain import draw_domain as draw_domain
from .ingest.lm import import_lm as import_lm
from .ingest.parallel import ingest_parallel as ingest_parallel
from .ingest.tasks import ingest_answers as ingest_answers, ingest_gold as ingest_gold, ingest_task as ingest_task
from .progress import notes as notes
from .query.explore.concordance import (
    collocates as collocates,
    count_matches as count_matches,
    freq as freq,
    keywords as keywords,
    kwic as kwic,
    kwic_sql as kwic_sql,
)
from .query.explore.export import export_corpus as export_corpus
from .query.explore.lm import (
    export_lm as export_lm,
    growth as growth,
    perplexity as perplexity,
    rank_alternatives as rank_alternatives,
    score_sentences as score_sentences,
)
from .query.terms.decisions import review as review, save_as_dictionary as save_as_dictionary
from .query.terms.entries import show_lexicon as show_lexicon
from .query.terms.export import export_lexicon as export_lexicon
from .query.terms.senses import show_senses as show_senses
from .query.translate.glossing import GLOSS_COLUMNS as GLOSS_COLUMNS, gloss as gloss
from .query.translate.settings import Settings as Settings
from .query.translate.word import TRANSLATE_COLUMNS as TRANSLATE_COLUMNS, translate as translate
from .sample.showing import demo as demo
from .store.admin import (
    client_url as client_url,
    psql_command as psql_command,
    run_sql as run_sql,
    status as status,
    stop_server as stop_server,
)
from .store.backup import backup as backup, restore as restore
from .store.connection import Store as Store, explain as explain
from .store.defaults import find_or_default as find_or_default, use as use
from .store.objects import Object as Object, drop as drop, list_objects as list_objects
from .store.opening import Pool as Pool, connect as connect, upgrade as upgrade
from .train.alignment import align as align, import_alignment as import_alignment
from .train.em import train_em as train_em
from .train.lexicon.extract import extract_lexicon as extract_lexicon
from .train.lexicon.inputs import Extraction as Extraction
from .train.lexicon.inspection import lexicon_features as lexicon_features
from .train.lm import train_lm as train_lm
from .train.seed import Filters as Filters
from .train.senses import induce_senses as induce_senses
from .train.space_settings import SpaceSettings as SpaceSettings
from .train.vectors import train_vectors as train_vectors
