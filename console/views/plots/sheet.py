"""What a view shows. Its numbers are at full scale; each axis knows the unit in which to show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from engine.samples import Array

if TYPE_CHECKING:
    import pandas as pd

    from engine.analysis.envelope import Envelope

Span = tuple[float, float]
Colour = int | str  # a place among the overlay colours, or the name of one of the palette's
Style = Literal["line", "dashed", "marked", "dots", "bars", "area", "steps", "band", "ring"]
FAINT = "faint"  # a colour for what lies behind
TIME, FREQUENCY = "time", "frequency"


@dataclass(frozen=True)
class Axis:
    title: str = ""
    unit: str = ""
    factor: float = 1.0
    log: bool = False
    span: Span | None = None  # before any zoom; None fits the data
    from_zero: bool = False
    names: Sequence[str] = ()  # of the places 0, 1, 2…
    ticks: Sequence[float] = ()  # instead of round ones
    root: bool = False  # a square-root scale, which has room for both 1 and 30, and a place for 0

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.title, self.unit)))

    def place(self, values: Array | Sequence[float] | float) -> Array:
        """Along the axis: the shown value, or its logarithm or root."""
        shown = np.asarray(values, float) * self.factor
        if self.root:
            return np.sign(shown) * np.sqrt(np.abs(shown))
        return np.log10(np.where(shown > 0, shown, np.nan)) if self.log else shown

    def value(self, place: float) -> float:
        return (10**place if self.log else place * abs(place) if self.root else place) / self.factor


@dataclass(frozen=True)
class Series:
    name: str
    colour: Colour
    x: Array
    y: Array
    style: Style = "line"
    envelope: Envelope | None = None  # of a long series in time
    width: float = 0.7  # of a bar or a step, along x
    low: Array | None = None  # a band reaches from here up to `y`

    @classmethod
    def in_time(cls, name: str, colour: Colour, envelope: Envelope) -> Series:
        return cls(name, colour, envelope.channel.time, envelope.channel.values, envelope=envelope)

    def nearest(self, x: float) -> float:
        """The value at the sample nearest to `x`; NaN in a hole or beyond the ends. `self.x` must rise."""
        after = int(np.searchsorted(self.x, x))
        around = [row for row in (after - 1, after) if 0 <= row < len(self.x)]
        if not around:
            return np.nan
        row = min(around, key=lambda row: abs(self.x[row] - x))
        near = abs(self.x[row] - x) <= self.envelope.channel.period_s if self.envelope else len(around) == 2
        return float(self.y[row]) if near else np.nan


@dataclass(frozen=True)
class Plot:
    """Series on two axes; or `cells`, a matrix shaded over the span of `y`. The title is that of `y`."""

    x: Axis
    y: Axis
    series: Sequence[Series] = ()
    levels: Sequence[tuple[str, float]] = ()  # named lines across
    cells: pd.DataFrame | None = None
    square: bool = False  # a unit is as long on both axes


@dataclass(frozen=True)
class Sheet:
    plots: Sequence[Plot] = ()  # row by row
    columns: int = 1
    link: str = ""  # TIME or FREQUENCY: the plots zoom together, and take cursors
    keys: Sequence[tuple[str, Colour, Style]] = ()
    table: pd.DataFrame | None = None  # in the units shown
    tips: dict[str, str] = field(default_factory=dict)  # by the table's heading, with or without its unit
    note: str = ""  # with no plot and no table, why there is none
    about: str = ""  # what the plots' numbers are: their tooltip
