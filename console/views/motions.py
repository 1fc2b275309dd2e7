"""The motion plots: a row of six for each vessel, or one body's channels at a larger size."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from console import wording
from console.theme import palette
from console.views.pace import Pace
from console.views.trend import Trend
from console.views.widgets import Elided, Panel, Segments, column, label, row
from console.watch import Choices
from engine.samples import CARRIER, FLNG, RELATIVE, WAVE, has_gap
from engine.site import Site
from engine.snapshot import Snapshot

NARROWEST, UNIT_FROM, NOTE_FROM = 110, 140, 195  # a plot's width, in pixels
SIGNS = {
    "surge": "forward", "sway": "to port", "heave": "up", "roll": "port side up", "pitch": "bow down",
    "yaw": "bow to port", "wave": "up",
}  # fmt: skip


class MotionPlot(QWidget):
    def __init__(self, channel: str, large: bool = False) -> None:
        super().__init__()
        self.channel, self._large = channel, large
        self._pace = Pace()
        motion, unit = channel.split("_")[-2:]
        pixels = 15 if large else 13
        self.plot, self.value = Trend(large), Elided("", pixels, bold=True, right=True)
        self.value.setToolTip(f"The newest sample; positive is {SIGNS[motion]}")
        self.value.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)  # or it is given no room
        self.plot.setToolTip(f"Measured up to now, then the forecast and its 95% band. Positive is {SIGNS[motion]}")
        self.note = Elided("", pixels - 2, "muted")
        self.note.setToolTip(wording.SKILL_TIP)
        self._name, self._unit = motion.capitalize(), "°" if unit == "deg" else "m"
        self._title = label("", pixels, "muted")
        heading = row(self._title, (self.note, 100), 1, self.value, spacing=7, margins=(4, 0))
        self.setLayout(column(heading, (self.plot, 1), spacing=0))

    def minimumSizeHint(self) -> QSize:
        """Its heading is fitted to it, and so must not size it."""
        return QSize(NARROWEST, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow plot keeps its figure, which has the unit. Its fading line says the same as its note."""
        self.note.setVisible(self.width() >= NOTE_FROM)
        self._title.setText(f"{self._name}, {self._unit}" if self.width() >= UNIT_FROM else self._name)
        widest = self.value.fontMetrics().horizontalAdvance("−000.00 m") + 30 * self._large
        self.value.setFixedWidth(min(widest, self.width() - self._title.sizeHint().width() - 15))

    def refresh(self, snapshot: Snapshot | None, beside: Snapshot | None, horizon_s: float) -> None:
        value = snapshot.present(self.channel) if snapshot else math.nan
        self.value.setText(wording.quantity(value, self.channel))
        seen = snapshot and (snapshot.history, snapshot.span_s, snapshot.has_forecast, math.isnan(value))
        look = seen, beside and (beside.history, beside.has_forecast), self.channel, horizon_s, palette()
        if not self._large and not self._pace.is_due(look, snapshot.now_s if snapshot else 0.0):
            return
        path = self.plot.show_channel(snapshot, beside, self.channel, horizon_s)
        if self.channel == WAVE:
            self.note.setText("an input to the forecast")
        elif path is None:
            self.note.setText(wording.no_forecast(snapshot) if snapshot and self._large else "")
        else:
            self.note.setText(wording.skill_limit(path.useful_s))


class VesselRow(Panel):
    def __init__(self, channels: tuple[str, ...], *controls: QWidget) -> None:
        self.name, self.plots = Elided("", 13, bold=True), [MotionPlot(channel) for channel in channels]
        header = row((self.name, 1), *controls, margins=(4, 0))
        super().__init__(
            column(header, (row(*((plot, 1) for plot in self.plots), spacing=12), 1), spacing=2, margins=(8, 5))
        )


class PairMotions(QWidget):
    def __init__(self, choose_relative: Callable[[bool], object]) -> None:
        super().__init__()
        tip = (
            "Relative: surge, sway and yaw in the FLNG's heading frame; heave, roll and pitch as carrier minus FLNG (R)"
        )
        self.switch = Segments("", {False: "Own motion", True: "Relative to FLNG"}, choose_relative, tip)
        self.flng, self.carrier = VesselRow(FLNG), VesselRow(CARRIER, self.switch)
        self.flng.name.setFixedHeight(self.switch.sizeHint().height())
        self.setLayout(column((self.flng, 1), (self.carrier, 1)))

    def describe(self, site: Site, channels: tuple[str, ...]) -> None:
        self.flng.name.setText(site.flng.name)
        self.carrier.name.setText(f"{site.carrier.name}, to {site.carrier.side}")
        self.switch.setEnabled(has_gap(channels))

    def refresh(self, snapshot: Snapshot | None, beside: Snapshot | None, choices: Choices) -> None:
        relative = choices.relative and self.switch.isEnabled()
        self.switch.show_choice(relative)
        for plot, channel in zip(self.carrier.plots, RELATIVE if relative else CARRIER, strict=True):
            plot.channel = channel
        for plot in self.flng.plots + self.carrier.plots:
            plot.refresh(snapshot, beside, choices.horizon_s)


class BodyMotions(QWidget):
    def __init__(self, channels: tuple[str, ...]) -> None:
        super().__init__()
        self.plots = [MotionPlot(channel, large=True) for channel in channels]
        grid, rows = QGridLayout(self), len(channels) if len(channels) <= 3 else math.ceil(len(channels) / 2)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        for index, plot in enumerate(self.plots):
            grid.addWidget(Panel(column(plot, margins=(8, 8))), index % rows, index // rows)
            grid.setRowStretch(index % rows, 1 if plot.channel == WAVE and len(channels) <= 3 else 2)
            grid.setColumnStretch(index // rows, 1)

    def refresh(self, snapshot: Snapshot | None, beside: Snapshot | None, choices: Choices) -> None:
        for plot in self.plots:
            plot.refresh(snapshot, beside, choices.horizon_s)
