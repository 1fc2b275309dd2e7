"""The watch screen while no carrier is alongside: the distance between the hulls' outlines, and how fast it closes."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from console import wording
from console.theme import palette
from console.views.drawing import Drawing
from console.views.motions import PairMotions
from console.views.trend import Trend
from console.views.widgets import Elided, Panel, column, label, row, rule
from console.watch import Choices, Scene
from engine.catalogue import Phase
from engine.clearance import outlines
from engine.clearance.closing import OVER_S, closing_speed
from engine.samples import GAP, PAIR
from engine.snapshot import Snapshot

MPS_PER_KNOT = 1852 / 3600


class DistanceTrend(Trend):
    ahead = 0.5

    def _always_in_view(self, snapshot: Snapshot) -> list[float]:
        return [0.0, snapshot.site.gap.at_rest_m]


class Chartlet(Drawing):
    """Both hulls to scale, bow to the right. It zooms in steps, so that it stands still between them."""

    def _draw(self, painter: QPainter, snapshot: Snapshot) -> None:
        site = snapshot.site
        flng, carrier = outlines.deck_outline(site.flng), outlines.plan(site, snapshot.poses()[2]).carrier
        both = np.r_[flng, carrier]
        fits = min(self.width() / np.abs(both.real).max(), self.height() / np.abs(both.imag).max()) / 2.1
        self._scale = 1.25 ** math.floor(math.log(fits, 1.25))
        self._origin = complex(self.width(), self.height()) / 2
        for hull, name in ((flng, site.flng.name), (carrier, site.carrier.name)):
            self._hull(painter, hull)
            below = QPointF(0, 0 if self._scale * site.carrier.beam_m > 16 else 16)
            self._text(painter, self._point(hull.mean()) + below, name, palette().muted)


class ManoeuvreScreen(QWidget):
    def __init__(self, choose_relative: Callable[[bool], object]) -> None:
        super().__init__()
        self.distance, self.speed = Elided("", 48, bold=True), Elided("", 26, bold=True)
        self._speed_title, self._knots = Elided("", 13, "muted"), Elided("", 13, "muted")
        self._note = Elided("", 13, "muted")
        self.distance.setToolTip("Between the hulls' outlines. The shapes of bow and stern are assumed, not surveyed")
        for figure in (self.speed, self._knots):
            figure.setToolTip(f"How fast that distance has changed over the last {OVER_S:g} s")
        self.trend, self.chartlet, self.motions = DistanceTrend(large=True), Chartlet(), PairMotions(choose_relative)
        self.trend.setToolTip("That distance up to now. Nothing is forecast until the carrier is moored")
        figures = self.distance, self._note, 2, rule(), 2, self._speed_title, self.speed, self._knots, 1
        panels = [
            Panel(column(label("Distance now", bold=True), 1, *figures, spacing=2, margins=(14, 10))),
            Panel(column(label("Distance, m", bold=True), (self.trend, 1), margins=(12, 8))),
            Panel(column(label("Plan, to scale", bold=True), (self.chartlet, 100), 1, margins=(12, 8))),
        ]
        for panel in (*panels, self.motions):
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column((row(*zip(panels, (17, 40, 43), strict=True), spacing=6), 1), (self.motions, 1)))

    def refresh(self, scene: Scene, choices: Choices) -> None:
        snapshot, watched = scene.snapshot, scene.operation.phase is not Phase.NO_CARRIER
        distance_m = snapshot.present(GAP)
        speed_mps = closing_speed(*snapshot.latest(GAP)) if math.isfinite(distance_m) else math.nan
        self.distance.setText(wording.quantity(distance_m, GAP, 2 if distance_m < 10 else 1 if distance_m < 100 else 0))
        self._note.setText("no carrier" if not watched else "unknown" if math.isnan(distance_m) else "hull to hull")
        self._speed_title.setText("Opening at" if speed_mps < 0 else "Closing at")
        known = math.isfinite(speed_mps)
        self.speed.setText(f"{abs(speed_mps):.2f} m/s" if known else wording.UNKNOWN)
        self._knots.setText(f"{abs(speed_mps) / MPS_PER_KNOT:.1f} knots" if known else "")
        self.trend.show_channel(snapshot, None, GAP, choices.horizon_s)
        self.chartlet.refresh(snapshot)
        self.chartlet.setVisible(watched)
        self.motions.describe(snapshot.site, PAIR)
        if not watched:
            self.motions.carrier.name.setText("No carrier")
        self.motions.refresh(snapshot, None, choices)
