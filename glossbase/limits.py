"""Limits on input, set well above real use. docs/formats.md states them."""

LINE_CHARS = 20_000_000
TOKEN_CHARS = 500  # four bytes a character still fit a B-tree index entry
SENTENCE_TOKENS = 10_000
RAW_SENTENCE_TOKENS = 1_000  # raw text without sentence ends is cut here, not refused
WHOLE_FILE_BYTES = 200_000_000  # task, office, PDF and HTML files, which are parsed in one piece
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
DRAFT_TOKENS = 300  # of a draft, and of its sentence
GLOSSARY_PAIRS = 500_000
TERM_CHARS = 200  # of one that is typed
NOTE_CHARS = 5_000
DOCUMENT_CHARS = 20_000_000  # of the files that `terms` reads

# The workbench
UPLOAD_BYTES = 2_000_000_000
REQUEST_BYTES = 1_000_000  # of one that is no upload
QUERY_SECONDS = 120
DOWNLOAD_ROWS = 100_000

ARCHIVE_DEPTH = 2  # an archive in an archive, and no further
ARCHIVE_RATIO = 200  # what an archive may unpack to, as a multiple of its size
ARCHIVE_FREE_BYTES = 50_000_000  # and what it may unpack to in any case
PARSER_BYTES = 1_500_000_000  # the memory and the time that a PDF or a workbook may take to read
PARSER_SECONDS = 120

TAGS = 20_000  # different ones in a corpus
