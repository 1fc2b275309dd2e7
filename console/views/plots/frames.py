"""Lay a sheet's plots out in a rectangle: their ranges, their ticks, and the points that are in view."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from console import wording
from console.views.plots.sheet import Axis, Plot, Series, Sheet, Span
from console.views.scales import round_step
from engine.samples import Array

LEFT, RIGHT, TITLE, BOTTOM, ROW_NAMES, TURNED_NAMES = 48, 14, 19, 32, 104, 58  # pixels round a plot
LOG_DECADES = 9  # at most, under the greatest value


@dataclass(frozen=True)
class Frame:
    """`x`, `y` and `points` are places along the axes."""

    plot: Plot
    box: QRectF
    x: Span
    y: Span
    points: list[tuple[Array, Array]]  # for each series
    first: bool  # in its row
    labelled: bool  # its x axis is written under it

    def across(self, places: Array | float) -> Array:
        return np.asarray(self.box.left() + (places - self.x[0]) * self.box.width() / (self.x[1] - self.x[0]))

    def up(self, places: Array | float) -> Array:
        return np.asarray(self.box.bottom() - (places - self.y[0]) * self.box.height() / (self.y[1] - self.y[0]))

    def x_at(self, pixel: float) -> float:
        return self.x[0] + (pixel - self.box.left()) / self.box.width() * (self.x[1] - self.x[0])

    def y_at(self, pixel: float) -> float:
        return self.y[0] + (self.box.bottom() - pixel) / self.box.height() * (self.y[1] - self.y[0])


def lay_out(sheet: Sheet, area: QRectF, zoom: Span | None, pixel_ratio: float = 1.0) -> list[Frame]:
    if not sheet.plots:
        return []
    model, columns = sheet.plots[0], min(sheet.columns, len(sheet.plots))
    rows, is_matrix = math.ceil(len(sheet.plots) / columns), model.cells is not None
    shared = bool(sheet.link or model.x.names or model.x.ticks)
    left, names = (0, ROW_NAMES) if is_matrix else (LEFT, 0)
    width = (area.width() - names) / columns
    bottom = TURNED_NAMES if names_are_turned(model.x, width - left - RIGHT) else BOTTOM
    height = (area.height() - bottom * shared) / rows
    frames = []
    for number, plot in enumerate(sheet.plots):
        row, column = divmod(number, columns)
        corner = area.left() + names + column * width + left, area.top() + row * height + TITLE
        box = QRectF(*corner, max(width - left - RIGHT, 10), max(height - TITLE - (3 if shared else bottom), 10))
        box = QRectF(box.toRect())
        x = _span(plot.x, zoom or plot.x.span) or _fitted(plot.x, [plot.x.place(each.x) for each in plot.series])
        points = [_points(plot, each, x, round(box.width() * pixel_ratio)) for each in plot.series]
        y = _span(plot.y, plot.y.span) or _fitted(plot.y, _heights(plot, points, x))
        if plot.square:
            per_pixel = max((x[1] - x[0]) / box.width(), (y[1] - y[0]) / box.height())
            x, y = _about(x, per_pixel * box.width()), _about(y, per_pixel * box.height())
        frames.append(Frame(plot, box, x, y, points, column == 0, not shared or number + columns >= len(sheet.plots)))
    return frames


def names_are_turned(axis: Axis, pixels: float) -> bool:
    return 6.5 * len(axis.names) * max(map(len, axis.names), default=0) > pixels


def ticks(axis: Axis, span: Span, count: float) -> list[tuple[float, str]]:
    """At most about `count` places, with their text."""
    (low, high), count = span, max(count, 2)
    if axis.names:
        return list(enumerate(axis.names))
    if axis.ticks:
        placed = ((float(axis.place(tick)), f"{tick * axis.factor:.3g}") for tick in axis.ticks)
        return [(place, text) for place, text in placed if low <= place <= high]
    if not axis.log:
        return [(value, fine(value, step)) for value, step in _round_values(low, high, count)]
    if high - low < 1:
        return [(math.log10(value), fine(value, step)) for value, step in _round_values(10**low, 10**high, count)]
    powers = range(math.floor(low), math.ceil(high) + 1)
    factors, every = (1, 2, 5) if 3 * (high - low) <= count else (1,), math.ceil((high - low) / count)
    values = [factor * 10.0**power for power in powers if power % every == 0 for factor in factors]
    return [(math.log10(value), brief(value)) for value in values if low <= math.log10(value) <= high]


def fine(value: float, step: float) -> str:
    """With the digits that tell one step from the next."""
    if not math.isnan(value) and not 1e-4 <= step <= 1e5 and abs(value) < 1000 * step:
        return brief(value)
    return wording.number(value, min(12, max(0, -math.floor(math.log10(step) + 1e-9))))


def brief(value: float) -> str:
    text = wording.UNKNOWN if math.isnan(value) else f"{value:z.4g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def _round_values(low: float, high: float, count: float) -> list[tuple[float, float]]:
    step = round_step((high - low) / count)
    if math.floor(high / step) - math.ceil(low / step) < 1:  # a lone tick gives no scale
        step = round_step(step / 2.6)
    return [(each * step, step) for each in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _points(plot: Plot, series: Series, x: Span, pixels: int) -> tuple[Array, Array]:
    envelope = series.envelope
    along, values = (
        envelope.points(plot.x.value(x[0]), plot.x.value(x[1]), pixels) if envelope else (series.x, series.y)
    )
    return plot.x.place(along), plot.y.place(values)


def _heights(plot: Plot, points: list[tuple[Array, Array]], x: Span) -> list[Array]:
    """All that is in view."""
    lows = [(plot.x.place(each.x), plot.y.place(each.low)) for each in plot.series if each.low is not None]
    in_view = (y[(along >= x[0]) & (along <= x[1])] for along, y in points + lows)
    return [*in_view, plot.y.place([y for _, y in plot.levels])]


def _span(axis: Axis, values: Span | None) -> Span | None:
    if axis.names:
        return -0.6, len(axis.names) - 0.4
    return values and (float(axis.place(values[0])), float(axis.place(values[1])))


def _fitted(axis: Axis, parts: list[Array]) -> Span:
    places = np.concatenate([np.empty(0), *parts])
    places = places[np.isfinite(places)]
    low, high = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
    low = max(low, high - LOG_DECADES) if axis.log else min(low, 0.0) if axis.from_zero else low
    margin = 0.06 * (high - low) if high - low > 1e-9 * abs(high) + 1e-200 else max(1.0, 0.1 * abs(high))
    return (low if axis.from_zero and not axis.log else low - margin), high + margin


def _about(span: Span, length: float) -> Span:
    return (sum(span) - length) / 2, (sum(span) + length) / 2
