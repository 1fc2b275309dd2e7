"""Grids of shaded numbers: the transfer matrix, which `gapwatch evaluate` draws too, and the models' skill."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from engine.analysis.reports import style, words
from engine.errors import InputError
from engine.samples import Array

if TYPE_CHECKING:
    from engine.analysis.campaign.outcome import Campaign
    from engine.analysis.campaign.transfer import Transfer

BLUES = ("#eef2f8", "#d3dff0", "#aac1e0", "#7c9dcb", "#4a72ab", "#26477a")
DARK_FROM = 4  # the shade from which a number is written in white
MOST_NUMBERED = 20  # rows of a matrix


@dataclass(frozen=True)
class Shades:
    steps: tuple[float, ...]  # one fewer than the blues
    digits: int  # of a number under 10

    def keys(self) -> dict[str, Artist]:
        names = [f"under {self.steps[0]:g}", *(f"{a:g}–{b:g}" for a, b in pairwise(self.steps))]
        return dict(zip([*names, f"over {self.steps[-1]:g}"], map(style.area_key, BLUES), strict=True))

    def draw(self, axes: Axes, values: Array, rows: Sequence[str], columns: Sequence[str]) -> None:
        """An unknown cell is left white, with a dash."""
        norm = BoundaryNorm(self.steps, len(BLUES), extend="both")
        edges = {"edgecolors": "white", "linewidth": 0.6 if len(rows) <= MOST_NUMBERED else 0.1}
        axes.grid(False)
        axes.pcolormesh(np.ma.masked_invalid(values), cmap=ListedColormap(BLUES), norm=norm, **edges)  # type: ignore[arg-type]
        for (row, column), value in np.ndenumerate(values if len(rows) <= MOST_NUMBERED else np.empty((0, 0))):
            colour = "white" if value >= self.steps[DARK_FROM - 1] else style.INK
            number = words.fixed(value, self.digits if abs(value) < 9.99 else 0)
            text = "< −99" if value < -99 else "> 999" if value > 999 else number
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=6, color=colour)
        axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
        axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
        axes.set_ylim(len(rows), 0)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)


TRANSFER_SHADES, SKILL_SHADES = Shades((1.1, 1.5, 2, 4, 10), 2), Shades((0, 0.5, 0.8, 0.9, 0.99), 3)


def transfer_matrix(campaign: "Campaign", transfer: "Transfer | None" = None) -> Figure:
    """The campaign's first, unless another is given."""
    transfer = transfer or campaign.transfer
    if transfer is None:
        raise InputError("there is no transfer matrix: it needs a model that learns, and two records alike")
    labels = style.literals(list(transfer.ratio.index))
    count, label_in = len(labels), style.room_for(labels)
    margins = label_in + 0.3, style.room_under(labels), 0.25
    panel_in, keys = float(np.clip(0.19 * count, 0.7, 5.5)), TRANSFER_SHADES.keys()
    figure, (axes,) = style.panels(
        1, 1, panel_in, campaign.simulated, x_label="Tested on", keys=keys, margins_in=margins
    )
    TRANSFER_SHADES.draw(axes, transfer.ratio.to_numpy(float), labels, labels)
    style.name_panel(axes, style.literal(transfer.title, 70) + ", as a ratio of RMS errors")
    style.fit_labels(axes, labels)
    axes.set_ylabel("Trained on")
    return figure
