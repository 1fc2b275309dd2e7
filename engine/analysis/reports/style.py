"""The look of every figure. It is set on each figure itself: pyplot and rcParams are shared between threads."""

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from engine.analysis.reports.trace import Trace
from engine.analysis.reports.words import printable, shortened
from engine.catalogue import Priority
from engine.forecast.protocol import HORIZONS_S
from engine.samples import Array

Look = dict[str, Any]  # an artist's properties

INK, MUTED, RULE, PALE, BLUE, PALE_BLUE = "#1f1f1f", "#5f6670", "#c9cdd3", "#f2f4f6", "#2d548b", "#b9cbe4"
SIMULATED = "#6a3d9a"
PRIORITY_COLOURS = {Priority.CAUTION: "#e3b800", Priority.WARNING: "#ef7d00", Priority.ALARM: "#c8102e"}
LIMIT = PRIORITY_COLOURS[Priority.ALARM]
SERIES = (BLUE, "#2a9d8f", "#8c6d46", "#b5589c", "#56a8dd", INK, "#7f9a2d", "#8a8f98")  # no alarm colours
MARKERS = "osD^vP*X"
LIMIT_LOOK: Look = {"color": LIMIT, "linestyle": "--", "linewidth": 0.9}
BASELINE_LOOK: Look = {"color": MUTED, "marker": "x", "linestyle": ":", "markersize": 3}  # persistence's

WIDTH_IN = 6.85  # the text's, on A4
TYPE_PT, SMALL_PT = 7.5, 6.5
LINE_IN = 0.17  # of the legend
RIGHT_IN = 0.16
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# Both renderers write text as text, and find a font for what matplotlib's lacks.
warnings.filterwarnings("ignore", message=r"Glyph \d+ .* missing from")


def literal(text: str, most: int = 40) -> str:
    """A user's text, for a figure."""
    return shortened(printable(text), most).replace("$", r"\$")


def literals(texts: Sequence[str], most: int = 18) -> list[str]:
    """Short, and no two alike: those that would be are numbered."""
    short = [literal(text, most) for text in texts]
    return [text if short.count(text) == 1 else f"{text} ({number})" for number, text in enumerate(short, 1)]


def series_look(number: int) -> Look:
    """Told apart in grey too, by their markers."""
    kind = number % len(SERIES)
    return {"color": SERIES[kind], "marker": MARKERS[kind], "linestyle": "-", "markersize": 3}


def line_key(**look: Any) -> Artist:
    return Line2D([], [], **{"linewidth": 1, **look})


def area_key(colour: str, **look: Any) -> Artist:
    return Patch(**{"facecolor": colour, "linewidth": 0, **look})


def panels(
    count: int,
    columns: int,
    panel_in: float,
    simulated: bool,
    *,
    x_label: str = "",
    keys: Mapping[str, Artist] | None = None,
    margins_in: tuple[float, float, float] = (0.56, 0.22, 0.1),
    shared_x: bool = False,
) -> tuple[Figure, list[Axes]]:
    """Panels row by row, under a legend. `margins_in` is the room to the left of, under and over each.

    The layout is fixed, which is several times quicker than one that is fitted, and aligns one figure with the next.
    """
    keys, (left, under, over) = keys or {}, margins_in
    rows, key_columns = math.ceil(count / columns), _key_columns(list(keys))
    head = LINE_IN * max(math.ceil(len(keys) / key_columns), simulated) + 0.03
    between = over + (0.04 if shared_x else under)
    foot, panel_width = under + 0.17 * bool(x_label), WIDTH_IN / columns - left - RIGHT_IN
    height = head + over + rows * panel_in + (rows - 1) * between + foot
    figure = Figure((WIDTH_IN, height), dpi=200, facecolor="white")
    grid = figure.add_gridspec(
        rows, columns, left=left / WIDTH_IN, right=1 - RIGHT_IN / WIDTH_IN, bottom=foot / height,
        top=1 - (head + over) / height, wspace=(left + RIGHT_IN) / panel_width, hspace=between / panel_in,
    )  # fmt: skip
    all_axes = []
    for number in range(count):
        axes = figure.add_subplot(grid[number])
        is_lowest = number + columns >= count
        _dress(axes, x_ticks=10 // columns + 1, labelled=is_lowest or not shared_x)
        axes.set_xlabel(x_label if is_lowest else "")
        all_axes.append(axes)
    figure.align_ylabels()
    if keys:
        look = {"frameon": False, "fontsize": TYPE_PT, "borderaxespad": 0, "borderpad": 0.2, "columnspacing": 1.4}
        figure.legend(list(keys.values()), list(keys), loc="upper left", ncols=key_columns, labelspacing=0.4, **look)
    if simulated:
        stamp: Look = {"color": SIMULATED, "fontsize": TYPE_PT, "fontweight": "bold"}
        figure.text(1 - RIGHT_IN / WIDTH_IN, 1 - 0.105 / height, "SIMULATED", ha="right", **stamp)
    return figure, all_axes


def _key_columns(names: Sequence[str]) -> int:
    widths_in, room_in = [0.44 + 0.056 * len(name) for name in names], WIDTH_IN - 0.85
    return max(1, len(names) if sum(widths_in) <= room_in else int(room_in / max(widths_in)))


def _dress(axes: Axes, x_ticks: int, labelled: bool) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=MUTED, linewidth=0.6)
    axes.tick_params(which="both", labelsize=SMALL_PT, color=MUTED, labelcolor=INK, length=2.5, width=0.6, pad=2)
    axes.tick_params(labelbottom=labelled, grid_color="#e3e6ea", grid_linewidth=0.5)
    axes.grid(axis="y")
    axes.set_axisbelow(True)
    for axis, ticks in ((axes.xaxis, x_ticks), (axes.yaxis, 5)):
        axis.label.set(fontsize=TYPE_PT, color=INK)
        axis.labelpad = 2.5
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
        formatter = ScalarFormatter(useOffset=False)
        formatter.set_powerlimits((-4, 6))
        axis.set_major_formatter(formatter)
        axis.get_offset_text().set_fontsize(SMALL_PT)


def name_panel(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", fontsize=TYPE_PT, color=INK, pad=3, y=1)


def room_for(labels: Sequence[str]) -> float:
    """The longest tick label's length, in inches."""
    return 0.06 * max(map(len, labels), default=0) + 0.06


def _must_turn(labels: Sequence[str]) -> bool:
    return len(labels) * room_for(labels) > WIDTH_IN - 0.8


def room_under(labels: Sequence[str]) -> float:
    """For these along the foot of a panel as wide as the page."""
    return room_for(labels) + 0.05 if _must_turn(labels) else 0.22


def fit_labels(axes: Axes, labels: Sequence[str]) -> None:
    axes.tick_params(axis="x", labelrotation=90 * _must_turn(labels))


def horizon_axis(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(HORIZONS_S, [f"{horizon_s:g}" for horizon_s in HORIZONS_S])
    axes.set_xlim(HORIZONS_S[0] / 1.2, HORIZONS_S[-1] * 1.2)


def decades(axes: Axes, low: float, high: float) -> None:
    """Label an upright axis of logarithms as powers of ten. A log scale would be far slower, and write mathtext."""
    low = min(low, high - 2)
    powers = range(math.floor(high), math.ceil(low) - 1, -1 - int((high - low) // 5))
    axes.set_yticks(powers, ["10" + str(power).translate(_RAISED) for power in powers])
    axes.set_ylim(low, high)


def draw_dots(axes: Axes, x: Array, y: Array, colour: str) -> None:
    """As one path of very short strokes, which keeps the file small."""
    strokes = np.c_[x, y, x + 1e-4, y, np.full((len(x), 2), np.nan)].reshape(-1, 2)
    (dots,) = axes.plot(*strokes.T, color=colour, linewidth=1.1, solid_capstyle="round", alpha=0.6)
    dots.get_path().should_simplify = False


def say_empty(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", fontsize=TYPE_PT, color=MUTED)
    axes.set_yticks([])


def draw_trace(axes: Axes, trace: Trace) -> None:
    """A line where the samples are few, and the band between their extremes where they are many. Holes stay open."""
    time, low, high = trace.bins()
    if np.isfinite(low).any():
        axes.fill_between(time, low, high, facecolor=PALE_BLUE, edgecolor=BLUE, linewidth=0.55, joinstyle="round")
