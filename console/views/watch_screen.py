"""The watch screen's panels, for a pair or for one body."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from console.theme import palette
from console.views.gap_trend import GapTrendPanel
from console.views.limit_view import View
from console.views.limits_panel import LimitsPanel
from console.views.motions import BodyMotions, PairMotions
from console.views.pace import Pace
from console.views.readout import GapReadout
from console.views.vessels import VesselsPanel
from console.views.widgets import column, row
from console.watch import Choices, Scene
from engine.samples import has_two_vessels
from engine.site import Site


class WatchScreen(QStackedWidget):
    def __init__(self, choose_relative: Callable[[bool], object]) -> None:
        super().__init__()
        self.readout, self.gap, self.vessels = GapReadout(), GapTrendPanel(), VesselsPanel()
        self.motions = PairMotions(choose_relative)
        self.limits, self.body_limits = LimitsPanel(), LimitsPanel(is_pair=False)
        self.body: BodyMotions | None = None
        self._view: View | None = None
        self._pace = Pace()
        for panel in (self.readout, self.gap, self.vessels, self.motions):  # shares of the room, whatever they show
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.limits.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        trends = column((row((self.readout, 17), (self.gap, 56), spacing=6), 1), (self.motions, 1))
        pair, body = QWidget(), QWidget()
        pair.setLayout(row((trends, 73), (column((self.vessels, 7), (self.limits, 3)), 27), spacing=6))
        self._body_layout = column(self.body_limits)
        body.setLayout(self._body_layout)
        self.addWidget(pair)
        self.addWidget(body)

    def describe(self, site: Site, channels: tuple[str, ...]) -> None:
        if self.body is not None:
            self._body_layout.removeWidget(self.body)
            self.body.hide()
            self.body.deleteLater()
        self.body = None if has_two_vessels(channels) else BodyMotions(channels)
        self.motions.describe(site, channels)
        if self.body is not None:
            self._body_layout.insertWidget(0, self.body, 1)
            self.body_limits.setVisible(any(limit.channel in channels for limit in site.motion_limits))
        self.setCurrentIndex(0 if self.body is None else 1)

    def refresh(self, scene: Scene | None, choices: Choices) -> None:
        snapshot, beside = (scene.snapshot, scene.beside) if scene else (None, None)
        view = self._renewed_view(scene, choices.horizon_s)
        if self.body is not None:
            self.body.refresh(snapshot, beside, choices)
            self.body_limits.show_view(view)
            return
        self.readout.refresh(scene, choices.horizon_s)
        self.gap.refresh(snapshot, beside, choices.horizon_s)
        self.vessels.show_view(view)
        self.limits.show_view(view)
        self.motions.refresh(snapshot, beside, choices)

    def _renewed_view(self, scene: Scene | None, horizon_s: float) -> View | None:
        if scene is None:
            self._view, self._pace = None, Pace()
            return None
        snapshot = scene.snapshot
        known = snapshot.history, snapshot.missing, snapshot.has_forecast, id(scene.setting)
        is_due = self._pace.is_due((known, horizon_s, palette()), snapshot.now_s)
        if is_due or scene.alarms.active or self._view is None:  # the banner's figures must agree with the panels'
            self._view = View(snapshot, scene.operation.phase, horizon_s)
        self._view.latest = snapshot
        return self._view
