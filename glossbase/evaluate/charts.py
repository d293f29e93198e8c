"""Charts for reports, and the article's Figure 1."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from glossbase.errors import choose
from glossbase.files import binary_output
from glossbase.store.connection import Row

_COLOURS = ["#1f6fb2", "#e08a1e", "#2f9e6e", "#a04ba0", "#c4453c", "#6b5b3e"]
_MOST_BARS = 40


@contextmanager
def _axes(width: float, height: float) -> Iterator[Axes]:
    """Labels are users' words: dollars in them are no formula, and the browser draws letters that our font lacks."""
    style = {
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "glossbase",
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        axes = Figure((width, height), layout="constrained").subplots()
        axes.set_prop_cycle(color=_COLOURS)
        yield axes


def bars(labels: Sequence[str], series: Mapping[str, Sequence[float]], unit: str, ceiling: Sequence[float] = ()) -> str:
    """Grouped bars as an SVG element; `ceiling` is drawn as a line over each group."""
    labels, width = labels[-_MOST_BARS:], 0.8 / len(series)
    with _axes(10, 3) as axes:
        for number, (name, values) in enumerate(series.items()):
            axes.bar(
                [x + width * (number + 0.5) - 0.4 for x in range(len(labels))],
                values[-_MOST_BARS:],
                width,
                label=f" {name}",
            )
        if ceiling:
            starts, ends = ([x + shift for x in range(len(labels))] for shift in (-0.4, 0.4))
            axes.hlines(ceiling[-_MOST_BARS:], starts, ends, colors="#333333", label="perfect")
        axes.set_xticks(
            range(len(labels)),
            [label[:24] for label in labels],
            rotation=45 * (len(labels) > 8),
            ha="right" if len(labels) > 8 else "center",
        )
        axes.set_ylabel(unit)
        axes.legend(frameon=False, ncols=6, loc="lower left", bbox_to_anchor=(0, 1))
        svg = io.StringIO()
        _figure(axes).savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    # HTML needs no prologue and no namespaces.
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg.getvalue()[svg.getvalue().index("<svg") :], count=2)


def _figure(axes: Axes) -> Figure:
    assert isinstance(axes.figure, Figure)
    return axes.figure


def draw_sweep(rows: Sequence[Row], file: Path, *, replace: bool = False) -> None:
    kind = choose("picture type", file.suffix.lower(), {".png": "png", ".svg": "svg", ".pdf": "pdf"})
    with _axes(7, 4) as axes, binary_output(file, replace=replace) as out:
        for method in dict.fromkeys(row["method"] for row in rows):
            points = sorted((row["min_weight"], row["mrr"]) for row in rows if row["method"] == method)
            axes.plot(*zip(*points, strict=True), marker="o", label=method)
        axes.set(xlabel="minimum feature weight", ylabel="MRR")
        axes.legend(frameon=False)
        _figure(axes).savefig(out, format=kind, dpi=110)
