"""How much of each limit is used, now and at its forecast peak."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from console import limit_wording, wording
from console.theme import palette
from console.views.drawing import LEFT, RIGHT, blend, write
from console.views.limit_view import View, Viewer
from console.views.widgets import Elided, Panel, column, label, row
from engine.alarms.gauges import ARMS, Gauge
from engine.catalogue import ALARMS, Priority
from engine.samples import GAP

NAMES = {
    Gauge.FENDERS: "Fenders", Gauge.HAWSERS: "Hawsers", Gauge.ALONG: "Arms along", Gauge.ACROSS: "Arms across",
    Gauge.UP: "Arms up", Gauge.MOTIONS: "Motions",
}  # fmt: skip
LIMIT_AT, STAGE_STEP = 0.76, 0.09  # of a bar's length: its limit, and each further stage
ROW_PIXELS = 19


@dataclass(frozen=True)
class Line:
    """Uses are shares of the limit."""

    name: str
    note: str = ""  # in place of the bar
    figure: str = ""
    now: float = math.nan
    peak: float = math.nan
    band: tuple[float, float] = (math.nan, math.nan)
    marks: tuple[float, ...] = (1.0,)  # the stages
    priority: Priority | None = None  # of the stage that it is past

    @property
    def urgency(self) -> tuple[int, float]:
        return self.priority or 0, -math.inf if self.note else self.now if math.isnan(self.peak) else self.peak


def gap_line(view: View) -> Line:
    snapshot, state, gap_m = view.latest, view.limits, view.latest.present(GAP)
    if math.isnan(gap_m):
        return Line("Gap", "unknown")
    risk, now = snapshot.risk(view.horizon_s), state.gap_use(gap_m)
    least_m = risk.least_m if risk else math.nan
    low, high = state.gap_band(least_m, view.horizon_s)
    priority = ALARMS["gap_breach"].priority if now > 1 else None
    figure = wording.quantity(gap_m, GAP)
    return Line("Gap", "", figure, now, state.gap_use(least_m), (max(low, now), high), priority=priority)


def gauge_line(view: View, gauge: Gauge) -> Line:
    name, state = NAMES[gauge], view.limits
    use = state.now(gauge)
    if use is None:
        return Line(name, _why_unwatched(view, gauge))
    if not view.is_on(gauge):
        return Line(name, "off")
    if math.isnan(use.share):
        return Line(name, "unknown")
    unsure = gauge is Gauge.UP and state.height_unknown
    if unsure and use.passed is None:
        return Line(name, "height unknown")
    ahead = None if unsure else state.ahead(gauge, view.horizon_s)
    if gauge is Gauge.MOTIONS:  # one at a time: that which is past its limit, or else the worst ahead
        if ahead and use.passed is None:
            use = max(
                (own for own in state.uses(gauge) if own.bound.channel == ahead.peak.bound.channel),
                key=lambda own: own.share,
            )
        elif ahead and ahead.peak.bound.channel != use.bound.channel:
            ahead = None
        name = wording.channel_title(use.bound.channel)
    bound = ahead.peak.bound if ahead and use.passed is None else use.bound
    return Line(
        name=name,
        figure=limit_wording.brief(use),
        now=use.share,
        peak=max(ahead.peak.share, use.share) if ahead else math.nan,
        band=ahead.band if ahead else (math.nan, math.nan),
        marks=tuple(stage / bound.limit for stage in bound.stages if math.isfinite(stage)),
        priority=view.priority(use),
    )


def _why_unwatched(view: View, gauge: Gauge) -> str:
    site = view.snapshot.site
    is_set = {
        Gauge.FENDERS: site.fenders.limit_m,
        Gauge.HAWSERS: site.carrier.hawsers.limit_kn,
        Gauge.MOTIONS: site.motion_limits,
    }.get(gauge, any(site.arms.envelopes))
    if not is_set:
        return "no limit set"
    return "all out of service" if view.limits.is_pair and gauge not in (*ARMS, Gauge.MOTIONS) else "not measured"


class LimitBars(Viewer):
    """A bar is the use now, and the blue tick its expected peak, within its band."""

    def __init__(self, is_pair: bool) -> None:
        super().__init__()
        self._is_pair, self._gauges = is_pair, tuple(Gauge) if is_pair else (Gauge.MOTIONS,)
        self._count = len(self._gauges) + is_pair
        self.lines: list[Line] = []
        self.worst: Line | None = None
        self.setMinimumHeight(ROW_PIXELS * self._count)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Each limit's use")

    def show_view(self, view: View | None) -> None:
        if view is not None and view is self.view:
            if self._is_pair:
                self.lines[0] = gap_line(view)
                self.update(0, 0, self.width(), self.height() // self._count)
            return
        if view is None:
            names = ["Gap"] * self._is_pair + [NAMES[gauge] for gauge in self._gauges]
            self.lines = [Line(name, wording.UNKNOWN) for name in names]
        else:
            self.lines = [gap_line(view)] if self._is_pair else []
            self.lines += [gauge_line(view, gauge) for gauge in self._gauges]
        self.worst = max((line for line in self.lines if not line.note), key=lambda line: line.urgency, default=None)
        super().show_view(view)

    def tip_at(self, view: View, point: QPoint) -> str:
        index = min(max(point.y(), 0) * self._count // self.height(), self._count - 1) - self._is_pair
        if index < 0:
            gap = view.snapshot.site.gap
            at_rest, limit = (wording.quantity(value, GAP) for value in (gap.at_rest_m, gap.limit_m))
            return f"The gap's use is 0% at rest, {at_rest}, and 100% at its limit, {limit}"
        return self._details(view, self._gauges[index])

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The keyboard gets every tooltip at once."""
        if self.view is not None and event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        ):
            tips = (self._details(self.view, gauge) for gauge in self._gauges)
            QToolTip.showText(self.mapToGlobal(QPoint()), "\n\n".join(tips), self)

    @staticmethod
    def _details(view: View, gauge: Gauge) -> str:
        off = "" if view.is_on(gauge) else f"\nIts alarms are off in the phase “{view.phase}”."
        return limit_wording.details(gauge, view.limits, view.snapshot.site, view.horizon_s) + off

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width, height = palette(), self.width(), self.height() / self._count
        roomy = width > 400
        pixels, name_width, figure_width = (13, 104, 66) if roomy else (12, 88, 0)
        left, right = name_width + figure_width + 8 * roomy, width - 88 - 8 * roomy
        with QPainter(self) as painter:
            for index, line in enumerate(self.lines):
                top = index * height
                if top > event.rect().bottom():
                    break
                is_worst = self.worst is not None and line.name == self.worst.name and len(self.lines) > 1
                colour = colours.text if is_worst or line.priority else colours.muted
                write(painter, QRectF(0, top, name_width - 2, height), line.name, colour, pixels, is_worst, LEFT)
                if line.note:
                    write(painter, QRectF(left, top, 200, height), line.note, colours.muted, pixels, align=LEFT)
                    continue
                if roomy:
                    frame = QRectF(name_width, top, figure_width, height)
                    write(painter, frame, line.figure, colours.text, pixels, align=RIGHT)
                self._bar(painter, QRectF(left, round(top + height / 2) - 6, right - left, 12), line)
                now, peak = (QRectF(x, top + height / 2 - 8, 42, 16) for x in (width - 86, width - 42))
                write(
                    painter, now, limit_wording.percent(line.now), colours.text, pixels, is_worst, RIGHT, line.priority
                )
                write(painter, peak, limit_wording.percent(line.peak), colours.instrument, pixels, is_worst, RIGHT)

    @staticmethod
    def _bar(painter: QPainter, frame: QRectF, line: Line) -> None:
        """The limits of all bars line up. Further stages are evenly spaced, whatever their size."""
        colours, places = palette(), [LIMIT_AT + STAGE_STEP * level for level in range(len(line.marks))]
        uses = [line.now, line.peak, *line.band]
        shares = np.interp(uses, [0, *line.marks, 1.3 * line.marks[-1]], [0, *places, 1])
        now, peak, low, high = (shares * frame.width()).tolist()

        def fill(start: float, end: float, inset: float, colour: str | QColor) -> None:
            painter.fillRect(QRectF(frame.x() + start, frame.y() + inset, end - start, 12 - 2 * inset), QColor(colour))

        fill(0, frame.width(), 1, colours.raised)
        if not math.isnan(high):
            fill(low, high, 1, blend(colours.instrument, colours.raised, 0.35))
        fill(0, now, 3, colours.of(line.priority) if line.priority else colours.muted)
        if not math.isnan(peak):
            fill(peak - 1, peak + 1, 0, colours.instrument)
        for level, place in enumerate(places):
            fill(place * frame.width(), place * frame.width() + 1, -2 if level == 0 else 1, colours.text)


class LimitsPanel(Panel):
    def __init__(self, is_pair: bool = True) -> None:
        self.bars, self.note, self._horizon = LimitBars(is_pair), Elided("", 12, "muted"), label("", 12, "accent")
        title = label("Limits", 13, bold=True, tip="100% is the limit; for the arms, their first stage")
        self._horizon.setToolTip("The expected peak from now to the chosen horizon, within its 95% band")
        header = row(title, (self.note, 1), label("now", 12, "muted"), self._horizon)
        super().__init__(column(header, (self.bars, 1), spacing=3, margins=(12, 8)))

    def show_view(self, view: View | None) -> None:
        self.bars.show_view(view)
        worst = self.bars.worst if len(self.bars.lines) > 1 else None
        self.note.setText(f"most used: {worst.name}" if worst else "")
        self._horizon.setText(f"in {view.horizon_s:g} s" if view else "")
