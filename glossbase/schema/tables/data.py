"""The tables of what users load: corpora, dictionaries, tasks and runs."""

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
    SmallInteger,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from glossbase.schema.tables.parts import column, key_column, owner_column, partitioned, table

# Named things

table(
    "object",
    "Every named thing; see the view catalog",
    Column("id", Integer, Identity(), primary_key=True),
    column("kind", Text),
    column("name", Text, "NULL only inside the transaction that creates it", null=True),
    column("settings", JSONB),
    Column("summary", JSONB, nullable=False, server_default="{}"),
    column("stale", Text, "Why it no longer reflects its inputs", null=True),
    Column("owner_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), comment="What it is a part of"),
    column("version", Text),
    Column("created_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    Column("edition", Integer, nullable=False, server_default="1", comment="Rises with each change in place"),
    Column("project_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), comment="The project whose own it is"),
    UniqueConstraint("kind", "name"),
)
table("dependency", "What each object was made from", owner_column("object_id"), owner_column("input_id"))
table(
    "shipped",
    "Data that comes with Glossbase's functions: the rules of languages, and the methods' weights",
    key_column("name"),
    column("data", JSONB),
)

# Corpora

partitioned(
    "document",
    "A corpus's documents",
    "corpus_id",
    column("id", BigInteger),
    column("metadata", JSONB),
    Index("document_key", "id", "corpus_id", unique=True),
)
partitioned(
    "sentence",
    "One row per sentence; see the views sentence_text and token",
    "corpus_id",
    column("id", BigInteger),
    column("document_id", BigInteger),
    column("words", ARRAY(Integer), "word.id of each token"),
    column("lemmas", ARRAY(Integer), "lemma.id of each token"),
    column("glued", ARRAY(SmallInteger), "Positions of the tokens with no space after them"),
    column("metadata", JSONB, null=True),
    column("tags", Text, "A character for each token's tag: its number among the corpus's classes", null=True),
    Index("sentence_key", "id", "corpus_id", unique=True),
    Index("sentence_words", "words", postgresql_using="gin"),
    *(
        Index(f"sentence_words_{n}", "words", postgresql_using="gin", postgresql_where=text(f"id % {n} = 0"))
        for n in (8, 64)
    ),
    Index("sentence_lemmas", "lemmas", postgresql_using="gin"),
)
partitioned(
    "word",
    "Each distinct combination of form, lemma and tag in a corpus",
    "corpus_id",
    column("id", Integer),
    column("count", BigInteger),
    column("lemma_id", Integer),
    column("form", Text),
    column("key", Text, "fold(form)"),
    column("lemma", Text),
    column("tag", Text, "The tagger's or the file's own tag"),
    column("pos", Text, "Universal part of speech; X if unknown"),
    column("attributes", JSONB, "A file's further columns; surface and span mark a contraction", null=True),
    Index("word_id", "id", "corpus_id", unique=True),
    Index("word_key", "key"),
    Index("word_lemma", "lemma_id"),
)
partitioned(
    "lemma",
    "A corpus's lemmas, regardless of case",
    "corpus_id",
    column("id", Integer),
    column("count", BigInteger),
    column("content", Boolean, "Whether it is mostly a content word"),
    column("key", Text, "fold(text)"),
    column("text", Text, "Its commonest spelling"),
    column("pos", Text, "Its commonest part of speech"),
    Index("lemma_id", "id", "corpus_id", unique=True),
    Index("lemma_key", "key"),
)

# Dictionaries

partitioned(
    "translation",
    "Dictionary pairs, once in each direction; see the view dictionary_entry",
    "dictionary_id",
    column("weight", REAL, "Summed over entries; a later synonym weighs less"),
    column("probability", REAL, "P(target | source)"),
    column("back_weight", REAL),
    column("back_probability", REAL, "P(source | target)"),
    column("headword", Boolean, "False if it occurs only among an entry's inflections and examples"),
    column("lang", Text, "The language of source"),
    column("source", Text, "fold() of the term looked up"),
    column("key", Text, "fold(target)"),
    column("target", Text),
    column("pos", Text, null=True),
    Column(
        "standing", SmallInteger, nullable=False, server_default="0", comment="2 preferred, 1 admitted, -1 unreviewed"
    ),
    Column("restricted", Boolean, nullable=False, server_default="false", comment="The other direction is forbidden"),
    column("senses", ARRAY(Integer), "dictionary_sense.id of the entries that have the pair", null=True),
    column("source_frequency", REAL, "Per million words of general text", null=True),
    column("target_frequency", REAL, null=True),
    Index("translation_source", "source", postgresql_using="hash"),
    Index(
        "translation_phrase",
        text("string_to_array(source, ' ')"),
        postgresql_using="gin",
        postgresql_where=text("strpos(source, ' ') > 0"),
    ),
)
partitioned(
    "dictionary_sense",
    "A dictionary's entries, whole and in the file's order",
    "dictionary_id",
    column("id", Integer),
    column("parent", Integer, "The headword of an inflection or a phrase", null=True),
    column("data", JSONB, "The fields of Entry in glossbase/formats/entries.py"),
    Index("dictionary_sense_key", "id", "dictionary_id", unique=True),
)
table(
    "stop_word",
    "The function words of a dictionary's languages",
    owner_column("dictionary_id"),
    key_column("lang"),
    key_column("key"),
)

table(
    "forbidden_pair",
    "Pairs that are never proposed while their dictionary is in use, once in each direction",
    owner_column("dictionary_id"),
    key_column("lang", comment="The language of source"),
    key_column("source", comment="fold() of the term looked up"),
    key_column("key", comment="fold(target)"),
    column("target", Text),
    column("sense", Integer, null=True),
)

# Tasks, gold and runs

table(
    "instance",
    "A word to translate, in its context",
    owner_column("task_id"),
    key_column("item", comment="Lemma and part of speech, as in bank.n"),
    key_column("id"),
    column("position", Integer),
    column("context", Text),
    column("heads", ARRAY(Integer), "Start and end of each marked word, in characters from 0"),
)
table(
    "gold",
    "The annotators' translations of each instance",
    owner_column("gold_id"),
    key_column("item"),
    key_column("instance"),
    key_column("key", comment="fold(translation)"),
    column("translation", Text),
    column("votes", Integer),
    CheckConstraint("votes >= 0"),
)
table(
    "prediction",
    "A run's ranked translations of each instance",
    owner_column("run_id"),
    key_column("item"),
    key_column("instance"),
    key_column("rank", Integer),
    column("translation", Text),
    column("score", REAL, null=True),
    column("origin", Text, "Where the candidate came from", null=True),
    column("evidence", ARRAY(Text), "Context words that spoke for it", null=True),
)
