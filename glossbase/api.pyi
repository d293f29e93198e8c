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
from .formats.tables import table_bytes as table_bytes
from .ingest.corpus import append_corpus as append_corpus, ingest_corpus as ingest_corpus
from .ingest.dictionary import ingest_dictionary as ingest_dictionary
from .ingest.domain import draw_domain as draw_domain
from .ingest.glossary import ingest_glossary as ingest_glossary
from .ingest.lm import import_lm as import_lm
from .ingest.parallel import ingest_parallel as ingest_parallel
from .ingest.retagging import retag as retag
from .ingest.tasks import ingest_answers as ingest_answers, ingest_gold as ingest_gold, ingest_task as ingest_task
from .ingest.unit_edits import (
    add_unit as add_unit,
    correct_unit as correct_unit,
    remove_unit as remove_unit,
    show_unit as show_unit,
)
from .lang.installed import (
    add_language as add_language,
    list_languages as list_languages,
    remove_language as remove_language,
)
from .lang.tokenizer import bracketed as bracketed
from .progress import notes as notes
from .projects.accepted_findings import (
    accept_findings as accept_findings,
    list_accepted as list_accepted,
    reopen_findings as reopen_findings,
)
from .projects.glossary_edits import (
    add_to_glossary as add_to_glossary,
    glossary_history as glossary_history,
    remove_from_glossary as remove_from_glossary,
    show_glossary as show_glossary,
    undo_glossary as undo_glossary,
)
from .projects.lexicon_copies import promote_lexicon as promote_lexicon, save_as_dictionary as save_as_dictionary
from .projects.project_lists import (
    create_project as create_project,
    list_projects as list_projects,
    show_project as show_project,
    use as use,
)
from .projects.resolver import find_or_default as find_or_default
from .projects.review import correct as correct, review as review
from .projects.stored_drafts import delete_drafts as delete_drafts, list_drafts as list_drafts
from .query.check.finding_rows import CHECK_COLUMNS as CHECK_COLUMNS
from .query.check.findings_workbook import (
    export_findings as export_findings,
    findings_workbook as findings_workbook,
    unit_name as unit_name,
)
from .query.check.job_check import check as check
from .query.explore.arguments import conditions as conditions
from .query.explore.concordance import (
    count_matches as count_matches,
    kwic as kwic,
    kwic_sql as kwic_sql,
    with_metadata_columns as with_metadata_columns,
)
from .query.explore.export import export_corpus as export_corpus
from .query.explore.lemmas import similar as similar, sketch as sketch
from .query.explore.lm import (
    export_lm as export_lm,
    growth as growth,
    perplexity as perplexity,
    rank_alternatives as rank_alternatives,
    score_sentences as score_sentences,
)
from .query.explore.lm_scoring import score_file as score_file
from .query.explore.row_queries import lines_of_collocate as lines_of_collocate, lines_of_item as lines_of_item
from .query.explore.statistics import (
    collocates as collocates,
    corpus_keys as corpus_keys,
    freq as freq,
    keywords as keywords,
    list_metadata as list_metadata,
)
from .query.memory.memory_export import export_parallel as export_parallel
from .query.memory.search import search_memory as search_memory
from .query.terms.document_terms import terms as terms
from .query.terms.lexicon_entries import lexicon_terms as lexicon_terms, show_lexicon as show_lexicon
from .query.terms.review_sheets import import_review as import_review
from .query.terms.senses import show_senses as show_senses
from .query.terms.termbase_export import export_dictionary as export_dictionary, export_lexicon as export_lexicon
from .query.translate.drafting import draft_sentences as draft_sentences
from .query.translate.glossing import GLOSS_COLUMNS as GLOSS_COLUMNS, gloss as gloss
from .query.translate.input_text import read_drafts as read_drafts, read_lines as read_lines, sentence_at as sentence_at
from .query.translate.lookup import lookup as lookup
from .query.translate.settings import Settings as Settings, resources as resources, source_language as source_language
from .query.translate.suggestions import Offer as Offer
from .query.translate.word import TRANSLATE_COLUMNS as TRANSLATE_COLUMNS, prepare as prepare, translate as translate
from .sample.demo_project import demo as demo, load_sample as load_sample, remove_sample as remove_sample
from .store.admin import (
    client_url as client_url,
    psql_command as psql_command,
    run_sql as run_sql,
    status as status,
    stop_server as stop_server,
)
from .store.backup import backup as backup, restore as restore
from .store.connection import Store as Store, explain as explain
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
