"""The tables. Big ones are partitioned by the object that owns them, so that dropping it is instant."""

from typing import Any

from pgvector.sqlalchemy import HALFVEC, SPARSEVEC, VECTOR
from sqlalchemy import (
    REAL,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = MetaData()


def _column(name: str, kind: Any, comment: str | None = None, *, null: bool = False) -> Column[Any]:
    return Column(name, kind, nullable=null, comment=comment)


def _key(name: str, kind: Any = Text, comment: str | None = None) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False, comment=comment)


def _owner(name: str) -> Column[Any]:
    return Column(name, Integer, ForeignKey("object.id", ondelete="CASCADE"), primary_key=True)


def _table(name: str, comment: str, *items: Any) -> Table:
    return Table(name, metadata, *items, comment=comment)


def _partitioned(name: str, comment: str, owner: str, *items: Any) -> Table:
    """Unique indexes stand in for primary keys here, since they can be built after loading."""
    return Table(
        name, metadata, _column(owner, Integer), *items, comment=comment, postgresql_partition_by=f"LIST ({owner})"
    )


# Named things

_table(
    "object",
    "Every named thing; see the view catalog",
    Column("id", Integer, Identity(), primary_key=True),
    _column("kind", Text),
    _column("name", Text, "NULL only inside the transaction that creates it", null=True),
    _column("settings", JSONB),
    Column("summary", JSONB, nullable=False, server_default="{}"),
    _column("stale", Text, "Why it no longer reflects its inputs", null=True),
    Column("owner_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), comment="What it is a part of"),
    _column("version", Text),
    Column("created_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    Column("edition", Integer, nullable=False, server_default="1", comment="Rises with each change in place"),
    UniqueConstraint("kind", "name"),
)
_table("dependency", "What each object was made from", _owner("object_id"), _owner("input_id"))
_table(
    "default_choice",
    "What `glossbase use` remembers",
    _owner("object_id"),
    _key("role", comment="corpus, dictionary, glossary or memory"),
    Column("chosen_at", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
)
_table(
    "shipped",
    "Data that comes with Glossbase's functions: the rules of languages, and the methods' weights",
    _key("name"),
    _column("data", JSONB),
)

# Corpora

_partitioned(
    "document",
    "A corpus's documents",
    "corpus_id",
    _column("id", BigInteger),
    _column("metadata", JSONB),
    Index("document_key", "id", "corpus_id", unique=True),
)
_partitioned(
    "sentence",
    "One row per sentence; see the views sentence_text and token",
    "corpus_id",
    _column("id", BigInteger),
    _column("document_id", BigInteger),
    _column("words", ARRAY(Integer), "word.id of each token"),
    _column("lemmas", ARRAY(Integer), "lemma.id of each token"),
    _column("glued", ARRAY(SmallInteger), "Positions of the tokens with no space after them"),
    _column("metadata", JSONB, null=True),
    _column("tags", Text, "A character for each token's tag: its number among the corpus's classes", null=True),
    Index("sentence_key", "id", "corpus_id", unique=True),
    Index("sentence_words", "words", postgresql_using="gin"),
    *(
        Index(f"sentence_words_{n}", "words", postgresql_using="gin", postgresql_where=text(f"id % {n} = 0"))
        for n in (8, 64)
    ),
    Index("sentence_lemmas", "lemmas", postgresql_using="gin"),
)
_partitioned(
    "word",
    "Each distinct combination of form, lemma and tag in a corpus",
    "corpus_id",
    _column("id", Integer),
    _column("count", BigInteger),
    _column("lemma_id", Integer),
    _column("form", Text),
    _column("key", Text, "fold(form)"),
    _column("lemma", Text),
    _column("tag", Text, "The tagger's or the file's own tag"),
    _column("pos", Text, "Universal part of speech; X if unknown"),
    _column("attributes", JSONB, "A file's further columns; surface and span mark a contraction", null=True),
    Index("word_id", "id", "corpus_id", unique=True),
    Index("word_key", "key"),
    Index("word_lemma", "lemma_id"),
)
_partitioned(
    "lemma",
    "A corpus's lemmas, regardless of case",
    "corpus_id",
    _column("id", Integer),
    _column("count", BigInteger),
    _column("content", Boolean, "Whether it is mostly a content word"),
    _column("key", Text, "fold(text)"),
    _column("text", Text, "Its commonest spelling"),
    _column("pos", Text, "Its commonest part of speech"),
    Index("lemma_id", "id", "corpus_id", unique=True),
    Index("lemma_key", "key"),
)

# Dictionaries

_partitioned(
    "translation",
    "Dictionary pairs, once in each direction; see the view dictionary_entry",
    "dictionary_id",
    _column("weight", REAL, "Summed over entries; a later synonym weighs less"),
    _column("probability", REAL, "P(target | source)"),
    _column("back_weight", REAL),
    _column("back_probability", REAL, "P(source | target)"),
    _column("headword", Boolean, "False if it occurs only among an entry's inflections and examples"),
    _column("lang", Text, "The language of source"),
    _column("source", Text, "fold() of the term looked up"),
    _column("key", Text, "fold(target)"),
    _column("target", Text),
    _column("pos", Text, null=True),
    Column(
        "standing", SmallInteger, nullable=False, server_default="0", comment="2 preferred, 1 admitted, -1 unreviewed"
    ),
    Column("restricted", Boolean, nullable=False, server_default="false", comment="The other direction is forbidden"),
    _column("senses", ARRAY(Integer), "dictionary_sense.id of the entries that have the pair", null=True),
    _column("source_frequency", REAL, "Per million words of general text", null=True),
    _column("target_frequency", REAL, null=True),
    Index("translation_source", "source", postgresql_using="hash"),
    Index(
        "translation_phrase",
        text("string_to_array(source, ' ')"),
        postgresql_using="gin",
        postgresql_where=text("strpos(source, ' ') > 0"),
    ),
)
_partitioned(
    "dictionary_sense",
    "A dictionary's entries, whole and in the file's order",
    "dictionary_id",
    _column("id", Integer),
    _column("parent", Integer, "The headword of an inflection or a phrase", null=True),
    _column("data", JSONB, "The fields of Entry in glossbase/formats/entries.py"),
    Index("dictionary_sense_key", "id", "dictionary_id", unique=True),
)
_table(
    "stop_word", "The function words of a dictionary's languages", _owner("dictionary_id"), _key("lang"), _key("key")
)

_table(
    "forbidden_pair",
    "Pairs that are never proposed while their dictionary is in use, once in each direction",
    _owner("dictionary_id"),
    _key("lang", comment="The language of source"),
    _key("source", comment="fold() of the term looked up"),
    _key("key", comment="fold(target)"),
    _column("target", Text),
    _column("sense", Integer, null=True),
)

# Tasks, gold and runs

_table(
    "instance",
    "A word to translate, in its context",
    _owner("task_id"),
    _key("item", comment="Lemma and part of speech, as in bank.n"),
    _key("id"),
    _column("position", Integer),
    _column("context", Text),
    _column("heads", ARRAY(Integer), "Start and end of each marked word, in characters from 0"),
)
_table(
    "gold",
    "The annotators' translations of each instance",
    _owner("gold_id"),
    _key("item"),
    _key("instance"),
    _key("key", comment="fold(translation)"),
    _column("translation", Text),
    _column("votes", Integer),
    CheckConstraint("votes >= 0"),
)
_table(
    "prediction",
    "A run's ranked translations of each instance",
    _owner("run_id"),
    _key("item"),
    _key("instance"),
    _key("rank", Integer),
    _column("translation", Text),
    _column("score", REAL, null=True),
    _column("origin", Text, "Where the candidate came from", null=True),
    _column("evidence", ARRAY(Text), "Context words that spoke for it", null=True),
)

# Models of context

# Caches have no unique key: of two commands that fill one at once, neither waits for the other.
_table(
    "profile",
    "A cache of the lemmas found around a candidate. Dimensions are lemma ids",
    Column("corpus_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    _column("key", Text),
    _column("wide", SPARSEVEC(), "Counts in its samples' sentences"),
    _column("wide_total", Integer),
    _column("near", SPARSEVEC(), "Counts within three tokens of it"),
    _column("near_total", Integer),
    _column("example_id", BigInteger, "A sample of readable length", null=True),
    Column("serial", BigInteger, Identity(), nullable=False),
    Index("profile_key", "key", postgresql_using="hash"),
)
_table(
    "candidate_cache",
    "A cache of each source word's candidates, with the evidence that needs no context",
    Column("corpus_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    _column("request", Text),
    _column("candidates", JSONB),
    Column("serial", BigInteger, Identity(), nullable=False),
    Index("candidate_cache_request", "request", postgresql_using="hash"),
)
_partitioned(
    "word_vector",
    "Unit-length vectors of a corpus's frequent content lemmas",
    "vectors_id",
    _column("lemma_id", Integer),
    _column("pos", Text),
    _column("embedding", HALFVEC()),
    Index("word_vector_key", "lemma_id", "vectors_id", unique=True),
)
_partitioned(
    "space_feature",
    "A space's vocabulary, with all that is needed to transform a new context",
    "space_id",
    _column("dimension", Integer, "From 0"),
    _column("lemma_id", Integer),
    _column("slot", SmallInteger, "0: anywhere in the context; -1, 1: just before, just after the word"),
    _column("weight", REAL),
    _column("projection", VECTOR(), "Its row of the RP, LSI, LDA or SOM matrix", null=True),
    Index("space_feature_lemma", "lemma_id"),
)
_partitioned(
    "space_sample",
    "A space's samples as vectors, never zero",
    "space_id",
    _column("candidate", Integer, "From 1, into the space's settings.candidates"),
    _column("sentence_id", BigInteger, "NULL for a centroid", null=True),
    _column("mass", REAL, "The vector's L1 norm"),
    _column("cell", Integer, "space_cell.id, in an approximate space", null=True),
    _column("sparse", SPARSEVEC(), null=True),
    _column("dense", HALFVEC(), null=True),
    Index("space_sample_cell", "cell", postgresql_where=text("cell IS NOT NULL")),
)
_partitioned(
    "space_posting",
    "The sparse vectors of a space under cosine or overlap, by dimension",
    "space_id",
    _column("dimension", Integer, "From 0"),
    _column("samples", ARRAY(BigInteger), "sentence_id x 2^20 + candidate"),
    _column("entries", ARRAY(REAL)),
    Index("space_posting_key", "dimension", "space_id", unique=True),
)
_partitioned(
    "space_cell",
    "Small clusters of an approximate space's samples",
    "space_id",
    _column("id", Integer),
    _column("centre", HALFVEC()),
)
_table(
    "encoded_word",
    "A cache of single words' vectors under an encoder",
    Column("encoding_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    _column("lang", Text),
    _column("key", Text),
    Index("encoded_word_key", "key", postgresql_using="hash"),
    _column("embedding", HALFVEC()),
)

# N-gram models

_partitioned(
    "lm_word",
    "A language model's vocabulary. Ids 1, 2 and 3 are <unk>, <s> and </s>",
    "lm_id",
    _column("id", Integer),
    _column("text", Text),
    Index("lm_word_id", "id", "lm_id", unique=True),
    Index("lm_word_text", "text"),
)
_partitioned(
    "ngram_block",
    "Runs of n-grams in key order; see the view ngram",
    "lm_id",
    _column("n", SmallInteger),
    _column("first", LargeBinary, "keys[1]"),
    _column("keys", ARRAY(LargeBinary), "Four bytes a word id: the history, latest word first, then the word"),
    _column("counts", ARRAY(BigInteger), "NULL in an imported model", null=True),
    _column("logps", ARRAY(REAL)),
    Index("ngram_block_key", "n", "first"),
)
_partitioned(
    "backoff_block",
    "Runs of back-off weights in key order",
    "lm_id",
    _column("n", SmallInteger),
    _column("first", LargeBinary),
    _column("keys", ARRAY(LargeBinary), "The history, latest word first"),
    _column("weights", ARRAY(REAL)),
    Index("backoff_block_key", "n", "first"),
)

# Senses and lexicons

_partitioned(
    "link",
    "Word alignments of each sentence pair, as source and target positions in turn, from 0",
    "alignment_id",
    _column("sentence_id", BigInteger),
    _column("forward", ARRAY(SmallInteger)),
    _column("reverse", ARRAY(SmallInteger)),
    Index("link_key", "sentence_id", "alignment_id", unique=True),
)
_table(
    "sense_translation",
    "A word's translations in parallel text, with the source-side features of each",
    _owner("senses_id"),
    _key("word"),
    _key("pos"),
    _key("translation"),
    _column("count", BigInteger),
    _column("features", ARRAY(Text), "Heaviest first"),
    _column("weights", ARRAY(REAL), "Global times local weight"),
)
_table(
    "sense_cluster",
    "A word's senses: cliques of similar translations; see the view sense",
    _owner("senses_id"),
    _key("word"),
    _key("pos"),
    _key("number", Integer),
    _column("translations", ARRAY(Text), "Most frequent first"),
    _column("threshold", REAL, null=True),
)
_table(
    "lexicon_term",
    "The terms of both corpora, with context vectors over target-language features",
    _owner("lexicon_id"),
    _key("side", comment="source or target"),
    _key("id", Integer),
    _column("key", Text),
    _column("text", Text),
    _column("frequency", BigInteger),
    _column("mass", REAL, "The vector's L1 norm"),
    _column("hubness", REAL, "Mean cosine with its nearest terms of the other side"),
    _column("vector", SPARSEVEC(), null=True),
    _column("example", Text, "A sentence, where the term comes from a document and no corpus", null=True),
    Index("lexicon_term_key", "key"),
)
_table(
    "lexicon_feature",
    "What each dimension of a lexicon's vectors stands for",
    _owner("lexicon_id"),
    _key("dimension", Integer, "From 1"),
    _column("text", Text),
)
_table(
    "lexicon_candidate",
    "Ranked translations of each source term; see the view lexicon_entry",
    _owner("lexicon_id"),
    _key("source_id", Integer),
    _key("rank", Integer),
    _column("target_id", Integer),
    _column("score", REAL),
    _column("reason", Text, null=True),
)
_table(
    "verdict",
    "A terminologist's decisions. They pass to the lexicon that replaces this one",
    _owner("lexicon_id"),
    _key("source", comment="The source term's key"),
    _key("key", comment="The target term's key"),
    _column("source_text", Text),
    _column("target", Text),
    _column("status", Text),
    _column("note", Text, null=True),
    CheckConstraint("status IN ('accepted', 'rejected') OR note IS NOT NULL", "verdict_status_check"),
)
