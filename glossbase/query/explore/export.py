"""Writing a corpus or parallel text in a form that loads back the same."""

from pathlib import Path

from glossbase.errors import BadInput
from glossbase.files import compressed_output, output_format, text_output
from glossbase.formats import bitext
from glossbase.formats.conllu import conllu_lines
from glossbase.formats.records import Unit
from glossbase.formats.sources import PathLike
from glossbase.formats.vertical import vertical_lines
from glossbase.ingest.stored import stored_records
from glossbase.query.explore.arguments import find_corpus
from glossbase.store import objects
from glossbase.store.connection import Store


def export_corpus(
    store: Store, corpus: str, file: PathLike, *, file_format: str | None = None, replace: bool = False
) -> None:
    writers = {"conllu": conllu_lines, "vertical": vertical_lines}
    lines = writers[output_format(file, file_format, writers)]
    with store.transaction(), text_output(file, replace=replace) as out:
        found = find_corpus(store, corpus)
        out.writelines(
            line + "\n" for line in lines(stored_records(store, found), found.settings.get("attributes", ()))
        )


def export_parallel(
    store: Store,
    name: str,
    file: PathLike,
    target_file: PathLike | None = None,
    *,
    file_format: str | None = None,
    replace: bool = False,
) -> None:
    """Write TMX or XLIFF; or, given a second file, a sentence a line in each."""
    with store.transaction():
        parallel = objects.find(store, "parallel", name)
        langs = parallel.settings["source"], parallel.settings["target"]
        tags = parallel.settings.get("tags", langs)
        rows = store.stream(
            "SELECT a.text, b.text, a.metadata FROM sentence_text a JOIN sentence_text b USING (sentence)"
            " WHERE a.corpus = %s AND b.corpus = %s ORDER BY sentence",
            [f"{name}.{lang}" for lang in langs],
        )
        if target_file:
            if Path(file).resolve() == Path(target_file).resolve():
                raise BadInput("line pairs need two different files")
            with text_output(file, replace=replace) as left, text_output(target_file, replace=replace) as right:
                for source, target, _ in rows:
                    left.write(source + "\n")
                    right.write(target + "\n")
            return
        writers = {name: found.write for name, found in bitext.FORMATS.items() if found.write}
        write = writers[output_format(file, file_format, writers)]
        with compressed_output(file, replace=replace) as out:
            write(out, tags, (Unit(list(zip(tags, pair, strict=True)), None, metadata) for *pair, metadata in rows))
