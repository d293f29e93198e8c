"""The tables of what users edit: the lists of projects, their drafts, glossaries, memories, and review decisions."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from glossbase.schema.tables.parts import column, key_column, owner_column, partitioned, table

table(
    "listing",
    "What each project uses, and what is used outside any",
    Column("project_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), comment="NULL for a default"),
    column("role", Text, "glossary, memory, lexicon, dictionary or corpus"),
    Column("object_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    column("place", Integer, "The least comes first"),
    UniqueConstraint("project_id", "role", "object_id", postgresql_nulls_not_distinct=True),
)

table(
    "engine",
    "The engine that each project takes its drafts from",
    Column("project_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), comment="NULL outside any project"),
    column("name", Text, "A model on Hugging Face, a folder, or a chat server's address"),
    UniqueConstraint("project_id", postgresql_nulls_not_distinct=True),
)
table(
    "draft",
    "What engines have made of sentences",
    Column("project_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), comment="NULL outside any project"),
    column("engine", Text),
    column("source", Text, "The sentence's language"),
    column("target", Text),
    column("key", Text, "sentence_key()"),
    column("sentence", Text),
    column("translation", Text),
    column("analysis", JSONB, "Its words; see glossbase/schema/sql/context/6_draft.sql"),
    Column("made_at", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    Index("draft_key", "key", postgresql_using="hash"),
)

table(
    "glossary_change",
    "Each load, edit and undoing of a glossary",
    owner_column("glossary_id"),
    key_column("number", Integer),
    Column("made_at", DateTime(timezone=True), nullable=False, server_default=func.clock_timestamp()),
    column("action", Text),
    column("about", Text),
    column("undone", Boolean, "True too for an undoing, which is not undone in turn"),
    column("origin", Text, "Of a load: file, or lexicon and its name", null=True),
    column("loaded", JSONB, "Of a load: its entries, with which the next from that origin is compared", null=True),
    column("echoed", JSONB, "Of a load: by term, its entries before it came to repeat the user's edits", null=True),
)
table(
    "glossary_pair",
    "Every pair that a glossary has or had; see the view glossary_entry",
    Column("glossary_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    column("added_in", Integer, "glossary_change.number"),
    column("removed_in", Integer, "NULL while it counts", null=True),
    column("concept", BigInteger, "Shared by synonyms. With place, it gives the order"),
    column("place", Integer),
    column("decided_at", DateTime(timezone=True)),
    column("by_hand", Boolean, "It was typed, and not loaded"),
    column("source_standing", SmallInteger, "2 preferred, 1 admitted, -1 unreviewed, -2 forbidden"),
    column("target_standing", SmallInteger),
    column("source_key", Text, "Folded, and without an infinitive's marker or a reflexive pronoun"),
    column("target_key", Text),
    column("entry", JSONB, "The fields of Entry in glossbase/formats/entries.py, with one term a side"),
    *(
        Index(
            f"glossary_pair_{side}",
            f"{side}_key",
            "glossary_id",
            postgresql_ops={f"{side}_key": "text_pattern_ops"},
            postgresql_where=text("removed_in IS NULL"),
        )
        for side in ("source", "target")
    ),
    Index("glossary_pair_added", "glossary_id", "added_in"),
    Index("glossary_pair_removed", "glossary_id", "removed_in", postgresql_where=text("removed_in IS NOT NULL")),
)

partitioned(
    "memory_unit",
    "A memory's units. Its two corpora hold their words, under the same ids",
    "memory_id",
    column("id", BigInteger),
    column("source", Text, "Without inline codes"),
    column("target", Text),
    column("metadata", JSONB),
    column("codes", ARRAY(Text), "Each side as a seg of TMX, where it has more than its text", null=True),
    column("tmx", Text, "The whole tu, if it came from TMX", null=True),
    Index("memory_unit_key", "id", "memory_id", unique=True),
)
table(
    "retired_unit",
    "What has been corrected or removed in a memory, so that appending does not bring it back",
    owner_column("memory_id"),
    key_column("digest", comment="unit_digest()"),
)

table(
    "unit_fingerprint",
    "Units of one length, for fuzzy search; see glossbase/projects/unit_fingerprints.py",
    Column("memory_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), nullable=False),
    column("lang", Text),
    column("size", Integer, "Tokens"),
    column("ids", LargeBinary, "Eight bytes each, the high ones first"),
    column("tokens", LargeBinary, "The first byte of each folded token's SHA-256"),
    Index("unit_fingerprint_size", "memory_id", "lang", "size"),
)

table(
    "accepted_finding",
    "The findings of the check that the user has accepted as fine",
    Column("project_id", Integer, ForeignKey("object.id", ondelete="CASCADE"), comment="NULL outside any project"),
    column("id", Text, "A digest of what was found, and of the segment's two texts"),
    column("problem", Text),
    column("term", Text, null=True),
    column("source", Text),
    column("target", Text),
    column("file", Text),
    column("unit", Text, null=True),
    Column("accepted_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    UniqueConstraint("project_id", "id", postgresql_nulls_not_distinct=True),
)

table(
    "verdict",
    "A terminologist's decisions. They pass to the lexicon that replaces this one",
    owner_column("lexicon_id"),
    key_column("source", comment="The source term's key"),
    key_column("key", comment="The target term's key; empty where the source term is dismissed"),
    column("source_text", Text),
    column("target", Text),
    column("status", Text),
    column("note", Text, null=True),
    column("pos", Text, null=True),
    CheckConstraint("status IN ('accepted', 'rejected', 'forbidden', 'dismissed', 'proposed')", "verdict_status_check"),
)
