"""Limits on input, set well above real use. docs/formats.md states them."""

LINE_CHARS = 20_000_000
TOKEN_CHARS = 500  # four bytes a character still fit a B-tree index entry
SENTENCE_TOKENS = 10_000
RAW_SENTENCE_TOKENS = 1_000  # raw text without sentence ends is cut here, not refused
WHOLE_FILE_BYTES = 200_000_000  # task and Word files, which are parsed in one piece
NAME_CHARS = 100
PATTERN_CHARS = 2_000
PATTERN_TOKENS = 32
PATTERN_DEPTH = 20
PATTERN_REPEAT = 100
CONTEXT_CHARS = 10_000
LATTICE_PATHS = 10_000
LM_ORDER = 9
DIMENSIONS = 2_000  # the most that pgvector indexes
GLOSS_TOKENS = 300
