"""The tables of what is learnt: caches, vectors, n-gram models, senses and lexicons."""

from pgvector.sqlalchemy import HALFVEC, SPARSEVEC, VECTOR
from sqlalchemy import (
    REAL,
    BigInteger,
    Column,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from glossbase.schema.tables.parts import column, key_column, owner_column, partitioned, table

# Models of context

# Caches have no unique key: of two commands that fill one at once, neither waits for the other.
table(
    "profile",
    "A cache of the lemmas found around a candidate. Dimensions are lemma ids",
    Column("corpus_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    column("key", Text),
    column("wide", SPARSEVEC(), "Counts in its samples' sentences"),
    column("wide_total", Integer),
    column("near", SPARSEVEC(), "Counts within three tokens of it"),
    column("near_total", Integer),
    column("example_id", BigInteger, "A sample of readable length", null=True),
    Column("serial", BigInteger, Identity(), nullable=False),
    Index("profile_key", "key", postgresql_using="hash"),
)
table(
    "candidate_cache",
    "A cache of each source word's candidates, with the evidence that needs no context",
    Column("corpus_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    column("request", Text),
    column("candidates", JSONB),
    Column("serial", BigInteger, Identity(), nullable=False),
    Index("candidate_cache_request", "request", postgresql_using="hash"),
)
partitioned(
    "word_vector",
    "Unit-length vectors of a corpus's frequent content lemmas",
    "vectors_id",
    column("lemma_id", Integer),
    column("pos", Text),
    column("embedding", HALFVEC()),
    Index("word_vector_key", "lemma_id", "vectors_id", unique=True),
)
partitioned(
    "space_feature",
    "A space's vocabulary, with all that is needed to transform a new context",
    "space_id",
    column("dimension", Integer, "From 0"),
    column("lemma_id", Integer),
    column("slot", SmallInteger, "0: anywhere in the context; -1, 1: just before, just after the word"),
    column("weight", REAL),
    column("projection", VECTOR(), "Its row of the RP, LSI, LDA or SOM matrix", null=True),
    Index("space_feature_lemma", "lemma_id"),
)
partitioned(
    "space_sample",
    "A space's samples as vectors, never zero",
    "space_id",
    column("candidate", Integer, "From 1, into the space's settings.candidates"),
    column("sentence_id", BigInteger, "NULL for a centroid", null=True),
    column("mass", REAL, "The vector's L1 norm"),
    column("cell", Integer, "space_cell.id, in an approximate space", null=True),
    column("sparse", SPARSEVEC(), null=True),
    column("dense", HALFVEC(), null=True),
    Index("space_sample_cell", "cell", postgresql_where=text("cell IS NOT NULL")),
)
partitioned(
    "space_posting",
    "The sparse vectors of a space under cosine or overlap, by dimension",
    "space_id",
    column("dimension", Integer, "From 0"),
    column("samples", ARRAY(BigInteger), "sentence_id x 2^20 + candidate"),
    column("entries", ARRAY(REAL)),
    Index("space_posting_key", "dimension", "space_id", unique=True),
)
partitioned(
    "space_cell",
    "Small clusters of an approximate space's samples",
    "space_id",
    column("id", Integer),
    column("centre", HALFVEC()),
)

# N-gram models

partitioned(
    "lm_word",
    "A language model's vocabulary. Ids 1, 2 and 3 are <unk>, <s> and </s>",
    "lm_id",
    column("id", Integer),
    column("text", Text),
    Index("lm_word_id", "id", "lm_id", unique=True),
    Index("lm_word_text", "text"),
)
partitioned(
    "ngram_block",
    "Runs of n-grams in key order; see the view ngram",
    "lm_id",
    column("n", SmallInteger),
    column("first", LargeBinary, "keys[1]"),
    column("keys", ARRAY(LargeBinary), "Four bytes a word id: the history, latest word first, then the word"),
    column("counts", ARRAY(BigInteger), "NULL in an imported model", null=True),
    column("logps", ARRAY(REAL)),
    Index("ngram_block_key", "n", "first"),
)
partitioned(
    "backoff_block",
    "Runs of back-off weights in key order",
    "lm_id",
    column("n", SmallInteger),
    column("first", LargeBinary),
    column("keys", ARRAY(LargeBinary), "The history, latest word first"),
    column("weights", ARRAY(REAL)),
    Index("backoff_block_key", "n", "first"),
)

# Senses and lexicons

partitioned(
    "link",
    "Word alignments of each sentence pair, as source and target positions in turn, from 0",
    "alignment_id",
    column("sentence_id", BigInteger),
    column("forward", ARRAY(SmallInteger)),
    column("reverse", ARRAY(SmallInteger)),
    Index("link_key", "sentence_id", "alignment_id", unique=True),
)
table(
    "sense_translation",
    "A word's translations in parallel text, with the source-side features of each",
    owner_column("senses_id"),
    key_column("word"),
    key_column("pos"),
    key_column("translation"),
    column("count", BigInteger),
    column("features", ARRAY(Text), "Heaviest first"),
    column("weights", ARRAY(REAL), "Global times local weight"),
)
table(
    "sense_cluster",
    "A word's senses: cliques of similar translations; see the view sense",
    owner_column("senses_id"),
    key_column("word"),
    key_column("pos"),
    key_column("number", Integer),
    column("translations", ARRAY(Text), "Most frequent first"),
    column("threshold", REAL, null=True),
)
table(
    "lexicon_term",
    "The terms of both corpora, with context vectors over target-language features",
    owner_column("lexicon_id"),
    key_column("side", comment="source or target"),
    key_column("id", Integer),
    column("key", Text),
    column("text", Text),
    column("frequency", BigInteger),
    column("mass", REAL, "The vector's L1 norm"),
    column("hubness", REAL, "Mean cosine with its nearest terms of the other side"),
    column("vector", SPARSEVEC(), null=True),
    column("example", Text, "A sentence, where the term comes from a document and no corpus", null=True),
    column("pos", Text, null=True),
    Index("lexicon_term_key", "key"),
)
table(
    "lexicon_feature",
    "What each dimension of a lexicon's vectors stands for",
    owner_column("lexicon_id"),
    key_column("dimension", Integer, "From 1"),
    column("text", Text),
)
table(
    "lexicon_candidate",
    "Ranked translations of each source term; see the view lexicon_entry",
    owner_column("lexicon_id"),
    key_column("source_id", Integer),
    key_column("rank", Integer),
    column("target_id", Integer),
    column("score", REAL),
    column("reason", Text, null=True),
)
