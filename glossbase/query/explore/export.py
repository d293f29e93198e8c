"""Writing a corpus as CoNLL-U or vertical text, in a form that loads back the same."""

import re

from glossbase.errors import choose
from glossbase.files import text_output
from glossbase.formats.conllu import conllu_lines
from glossbase.formats.sources import PathLike
from glossbase.formats.vertical import vertical_lines
from glossbase.ingest.stored import stored_records
from glossbase.query.explore.concordance import find_corpus
from glossbase.store.connection import Store


def export_corpus(
    store: Store, corpus: str, file: PathLike, *, file_format: str | None = None, replace: bool = False
) -> None:
    guessed = "vertical" if re.search(r"\.(vrt|vert)\b", str(file)) else "conllu"
    lines = choose("format", file_format or guessed, {"conllu": conllu_lines, "vertical": vertical_lines})
    with store.transaction(), text_output(file, replace=replace) as out:
        out.writelines(line + "\n" for line in lines(stored_records(store, find_corpus(store, corpus))))
