"""A memory as files."""

from pathlib import Path

from glossbase.errors import BadInput
from glossbase.files import compressed_output, output_format, text_output
from glossbase.formats import bitext
from glossbase.formats.records import Unit
from glossbase.formats.sources import PathLike
from glossbase.formats.tmx import tags_in
from glossbase.projects.memory_units import all_units
from glossbase.store import objects
from glossbase.store.connection import Store


def export_parallel(
    store: Store,
    name: str,
    file: PathLike,
    target_file: PathLike | None = None,
    *,
    file_format: str | None = None,
    replace: bool = False,
) -> None:
    """Write TMX or XLIFF, with inline codes and properties; or, given a second file, a sentence a line in each."""
    with store.transaction():
        memory = objects.find(store, "parallel", name)
        tags, header, units = memory.settings["tags"], memory.settings.get("header"), all_units(store, memory)
        if target_file:
            if Path(file).resolve() == Path(target_file).resolve():
                raise BadInput("line pairs need two different files")
            with text_output(file, replace=replace) as left, text_output(target_file, replace=replace) as right:
                for unit in units:
                    left.write(unit.source + "\n")
                    right.write(unit.target + "\n")
            return
        writers = {name: found.write for name, found in bitext.FORMATS.items() if found.write}
        write = writers[output_format(file, file_format, writers)]
        query = "SELECT tmx FROM memory_unit WHERE memory_id = %s ORDER BY id LIMIT 1"
        tags = tags_in(store.value(query, [memory.id]), tags)  # so that all units have the client's, such as de-AT
        records = (
            Unit(
                [(tags[0], u.source), (tags[1], u.target)],
                None,
                u.metadata,
                codes=u.codes or (),
                tmx=u.tmx,
                header=header,
            )
            for u in units
        )
        with compressed_output(file, replace=replace) as out:
            write(out, tags, records)
