"""Word alignment of parallel text: with eflomal, or imported from any aligner."""

import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from subprocess import CalledProcessError

import numpy as np

from glossbase.errors import BadInput, missing_extra
from glossbase.formats.links import link_lines
from glossbase.formats.sources import PathLike, sources
from glossbase.lang import language
from glossbase.progress import note, progress
from glossbase.projects.memory_units import sides
from glossbase.store import creation, objects, tokens, wire
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.objects import Object
from glossbase.store.tokens import Sentences
from glossbase.store.wire import Array
from glossbase.workers import Workers

_EFLOMAL_TOKENS = 1024  # from this length on, eflomal leaves a sentence without links


def _texts(store: Store, parallel: Object, column: str) -> list[Sentences]:
    return [tokens.joined(list(tokens.read(store, side.id, column))) for side in sides(store, parallel)]


def _write(pending: Pending, ids: Array, directions: list[list[Array]]) -> None:
    columns = [
        wire.arrays(np.concatenate(links), wire.offsets(np.array([len(found) for found in links])), ">i2")
        for links in directions
    ]
    pending.copy(
        "link",
        {"sentence_id": "int8", "forward": "bytea", "reverse": "bytea"},
        zip(ids.tolist(), *columns, strict=True),
    )
    pending.summary = {"sentences": len(ids), "links": [sum(map(len, links)) // 2 for links in directions]}


def _run_eflomal(texts: list[Sentences]) -> list[str]:
    """The forward and the reverse links, a line for each pair."""
    import eflomal

    # Ids, because eflomal would split a word at any white space inside it.
    lines = [(" ".join(map(str, sentence.tolist())) for sentence in text.split()) for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("forward", "reverse")]
        try:
            eflomal.Aligner().align(*lines, links_filename_fwd=str(files[0]), links_filename_rev=str(files[1]))
        except CalledProcessError as error:
            raise BadInput(f"eflomal ended with status {error.returncode}; nothing was stored") from None
        return [file.read_text() for file in files]


def align(store: Store, parallel: str, *, replace: bool = False) -> Object:
    """Align lemmas in both directions. eflomal takes no seed, so only the stored links make results repeatable."""
    if not find_spec("eflomal"):
        raise missing_extra("Word alignment (unless you import the links)", "align", "align import")
    with store.transaction():
        found = objects.find(store, "parallel", parallel)
        settings = {"aligner": "eflomal", "automatic": True}
        with creation.creating(store, "alignment", parallel, settings, inputs=[found], replace=replace) as pending:
            texts = _texts(store, found, "lemmas")
            if long := int((np.maximum(texts[0].lengths, texts[1].lengths) >= _EFLOMAL_TOKENS).sum()):
                note(f"{long:,} pairs have {_EFLOMAL_TOKENS:,} tokens or more, and get no links.")
            shorter, longer = np.sort([text.lengths for text in texts], axis=0)
            odd = longer > found.settings["max_ratio"] * shorter
            if odd.any() and not any(language(lang).word_breaks for lang in found.langs):
                note(f"{odd.sum():,} pairs differ too much in length, and get no links.")
                texts = [text.only_sentences(~odd) for text in texts]
                if odd.all():
                    raise BadInput(f"{found} has no pair to align; load it with a higher ratio", "max_ratio")
            with progress("Aligning"), Workers(1) as workers:
                outputs = workers.run(_run_eflomal, texts)
            directions = [
                [np.array(line.split(), np.int16) for line in links.replace("-", " ").split("\n")[:-1]]
                for links in outputs
            ]
            _write(pending, texts[0].ids, directions)
    return objects.find(store, "alignment", parallel)


def import_alignment(
    store: Store, parallel: str, file: PathLike, reverse: PathLike | None = None, *, replace: bool = False
) -> Object:
    """Store `i-j` links, a line for every input pair. Both files put the source position first; one serves for both."""
    inputs = sources([file, reverse] if reverse else [file])
    with store.transaction():
        found = objects.find(store, "parallel", parallel)
        if found.settings["input_format"] != "tokenized":
            raise BadInput(
                f"links count the aligner's tokens, so load {found} as tokenized text", "input_format=tokenized"
            )
        settings = {"aligner": "imported", "files": [source.name for source in inputs]}
        with creation.creating(store, "alignment", parallel, settings, inputs=[found], replace=replace) as pending:
            left, right = _texts(store, found, "words")
            directions = []
            for source in inputs:
                lines, expected = [np.array(links, np.int16) for _, links in link_lines(source)], found.summary["read"]
                if len(lines) < left.ids[-1] or any(map(len, lines[expected:])):
                    raise source.error(None, f"has {len(lines):,} lines, but {found} was read from {expected:,} pairs")
                directions.append([lines[number - 1] for number in left.ids.tolist()])
                for number, links, *lengths in zip(
                    left.ids.tolist(), directions[-1], left.lengths, right.lengths, strict=True
                ):
                    if (links.reshape(-1, 2) >= lengths).any():
                        raise source.error(
                            number, f"a link lies outside this pair of {lengths[0]} and {lengths[1]} tokens"
                        )
            _write(pending, left.ids, [directions[0], directions[-1]])
    return objects.find(store, "alignment", parallel)


@dataclass(frozen=True)
class Aligned:
    """Both sides as word ids, and each direction's links as source token x all target tokens + target token."""

    source: Sentences
    target: Sentences
    forward: Array
    reverse: Array

    @classmethod
    def load(cls, store: Store, parallel: Object) -> "Aligned":
        alignment = objects.find(store, "alignment", parallel.name)
        source, target = _texts(store, parallel, "words")
        starts = [wire.offsets(text.lengths) for text in (source, target)]

        def links(column: str) -> Array:
            query = (
                f"SELECT sentence_id AS id, {column}::int[] AS tokens FROM link"
                f" WHERE alignment_id = %s AND {column} <> '{{}}'"
            )
            found = tokens.fetch(store, query, [alignment.id])
            rows = np.searchsorted(source.ids, found.ids)[found.rows[::2]]
            return np.unique(
                (starts[0][rows] + found.tokens[::2]) * len(target.tokens) + starts[1][rows] + found.tokens[1::2]
            )

        return cls(source, target, links("forward"), links("reverse"))

    def ends(self, links: Array) -> tuple[Array, Array]:
        """The index of each link's source token and of its target token."""
        return np.divmod(links, len(self.target.tokens))

    @property
    def both(self) -> Array:
        return np.intersect1d(self.forward, self.reverse, assume_unique=True)
