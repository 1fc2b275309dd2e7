"""Breaches warned of, against false alerts: the better rule lies further up and to the left."""

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg

from console.theme import font, palette
from console.views.figures import Chart
from engine.samples import Array

if TYPE_CHECKING:
    from engine.analysis.tuning import Trial, Tuning

RATE_TICKS = (0, 1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 200)


class TradeOffChart(Chart):
    """The rates lie on a square-root scale, which has room for both 1 and 30 an hour, and a place for none."""

    def __init__(self) -> None:
        self._published, self.ring = pg.ScatterPlotItem(symbol="s", size=9), pg.ScatterPlotItem(size=18)
        self._ring_label, self._note = pg.TextItem(anchor=(1.2, 1.0)), pg.TextItem(anchor=(0.5, 0.5))
        self._published_labels = [pg.TextItem(anchor=(0.5, -0.1)) for _ in range(2)]
        super().__init__("False alerts an hour", symbols=True)
        for item in (self._published, self.ring, self._ring_label, self._note, *self._published_labels):
            self.addItem(item)
        for text in (self._ring_label, self._note, *self._published_labels):
            text.setFont(font(12))
        self.getAxis("bottom").setTicks([[(rate**0.5, str(rate)) for rate in RATE_TICKS]])
        self.getAxis("left").setTicks([[(share / 100, f"{share}%") for share in range(0, 101, 25)]])
        self.setYRange(-0.05, 1.12, padding=0)

    def restyle(self) -> None:
        super().restyle()
        colours = palette()
        self._published.setPen(None)
        self._published.setBrush(colours.muted)
        self.ring.setPen(colours.instrument, width=2)
        self.ring.setBrush(None)
        self._ring_label.setColor(colours.instrument)
        for text in (self._note, *self._published_labels):
            text.setColor(colours.muted)

    def show_tuning(self, tuning: "Tuning", lead_s: float) -> None:
        from engine.analysis.tuning import FORECAST, PUBLISHED, THRESHOLD  # loaded by the job that made it

        for rule, item in ((FORECAST, self.second), (THRESHOLD, self.first), (PUBLISHED, self._published)):
            item.setData(*_points([trial for trial in tuning.trials if trial.rule == rule], lead_s))
        x, y = _points([tuning.site_trial], lead_s)
        self.ring.setData(x, y)
        _name_point(self._ring_label, "site", x, y)
        published = [trial for trial in tuning.trials if trial.rule == PUBLISHED]
        for text, trial in zip(self._published_labels, published, strict=True):
            _name_point(text, trial.setting, *_points([trial], lead_s))
        widest = _points(tuning.trials, lead_s)[0].max(initial=2.0)
        self._note.setText("" if len(x) else "No breach, so there is no trade-off to draw")
        self._note.setPos(widest / 2, 0.62)
        self.setXRange(0, widest, padding=0.06)
        self.setLabel("left", f"Warned {lead_s:g} s ahead")
        self.getPlotItem().show()


def _name_point(text: pg.TextItem, name: str, x: Array, y: Array) -> None:
    """There is one point, or none."""
    text.setText(name if len(x) else "")
    text.setPos(x.sum(), y.sum())


def _points(trials: list["Trial"], lead_s: float) -> tuple[Array, Array]:
    points = np.array([(trial.score.figures()["false_per_hour"], trial.score.warned(lead_s)) for trial in trials])
    rate, warned = points[np.isfinite(points).all(axis=1)].T
    return np.sqrt(rate), warned
