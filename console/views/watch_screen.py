"""The watch screen's panels, for a pair or for one body."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from console.views.gap_trend import GapTrendPanel
from console.views.motions import BodyMotions, PairMotions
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
        self.body: BodyMotions | None = None
        for panel in (self.readout, self.gap, self.vessels, self.motions):  # shares of the room, whatever they show
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        top = row((self.readout, 17), (self.gap, 54), (self.vessels, 29), spacing=6)
        pair = QWidget()
        pair.setLayout(column((top, 1), (self.motions, 1)))
        self.addWidget(pair)

    def describe(self, site: Site, channels: tuple[str, ...]) -> None:
        if self.body is not None:
            self.removeWidget(self.body)
            self.body.deleteLater()
        self.body = None if has_two_vessels(channels) else BodyMotions(channels)
        self.motions.describe(site, channels)
        self.setCurrentIndex(0 if self.body is None else self.addWidget(self.body))

    def refresh(self, scene: Scene | None, choices: Choices) -> None:
        snapshot, beside = (scene.snapshot, scene.beside) if scene else (None, None)
        if self.body is not None:
            self.body.refresh(snapshot, beside, choices)
            return
        self.readout.refresh(scene, choices.horizon_s)
        self.gap.refresh(snapshot, beside, choices.horizon_s)
        self.vessels.refresh(snapshot, choices.horizon_s)
        self.motions.refresh(snapshot, beside, choices)
