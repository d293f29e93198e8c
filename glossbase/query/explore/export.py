"""Writing a corpus in a form that loads back the same."""

from glossbase.files import output_format, text_output
from glossbase.formats.conllu import conllu_lines
from glossbase.formats.sources import PathLike
from glossbase.formats.vertical import vertical_lines
from glossbase.ingest.stored import stored_records
from glossbase.query.explore.arguments import find_corpus
from glossbase.store.connection import Store


def export_corpus(
    store: Store, corpus: str, file: PathLike, *, file_format: str | None = None, replace: bool = False
) -> None:
    writers = {"conllu": conllu_lines, "vertical": vertical_lines}
    lines = writers[output_format(file, file_format, writers)]
    with store.transaction(), text_output(file, replace=replace) as out:
        found = find_corpus(store, corpus)
        out.writelines(line + "\n" for line in lines(stored_records(store, found), found.settings["attributes"]))
