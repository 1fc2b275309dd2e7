"""The gap in figures: now, the least to come, and the chance of a breach."""

import math
import re

from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QProgressBar

from console import wording
from console.theme import font, palette
from console.views.widgets import BOLD, Elided, Panel, column, label, row, rule
from console.watch import Scene
from engine.forecast.protocol import BAND_SIGMAS
from engine.samples import GAP, GAP_ACCURACY


class GapReadout(Panel):
    def __init__(self) -> None:
        self.gap, self.where = Elided(bold=True), Elided("", 14, "muted")
        self.least, self.chance = Elided(role="accent", bold=True), Elided(role="accent", bold=True)
        self._limit, self._least_title, self._chance_title = (Elided("", 13, "muted", right=k == 0) for k in range(3))
        self._least_where = Elided("", 13, "muted", right=True)
        self._bar = QProgressBar(textVisible=False)
        self._past_limit = False
        self.trust = Elided("", 13, bold=True)
        self.trust.setToolTip("Unaligned, it may be off by half a metre or more. ± is 95%, by the sensors' accuracy")
        self._limit.setToolTip("The site's limit: a measured gap below it is a breach")
        self.gap.setToolTip("The least distance between the hulls' flat sides, from both vessels' full poses")
        self.least.setToolTip("The expected least gap from now to the chosen horizon")
        self.chance.setToolTip("The chance that the gap is past its limit at any moment from now to the chosen horizon")
        self._least_title.setToolTip(self.least.toolTip())
        for part in (self._chance_title, self._bar):
            part.setToolTip(self.chance.toolTip())
        super().__init__(
            column(
                row(label("Gap now", 13, bold=True), (self._limit, 1)), 1,
                self.gap, self.where, self.trust, 2, rule(), 2,
                self._least_title, row((self.least, 1), (self._least_where, 1)), 2, rule(), 2,
                self._chance_title, self.chance, self._bar, 1,
                spacing=2, margins=(14, 10),
            )
        )  # fmt: skip

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def _restyle(self) -> None:
        """Through style sheets, as a change of palette would undo a font set directly."""
        # The gap is never cut short, whatever the font and however many digits it has.
        width_at_100 = QFontMetrics(font(100, BOLD)).horizontalAdvance(re.sub(r"\d", "0", self.gap.text()) or "0")
        usual = min(self.width() // 4 - 4, self.height() // 5)
        size = max(12, min(usual, 96 * (self.width() - 30) // width_at_100))
        colour = palette().alarm if self._past_limit else palette().text
        small = f"font-size: {max(16, usual * 9 // 20)}px"
        styles = {self.gap: f"font-size: {size}px; color: {colour}", self.least: small, self.chance: small}
        if self._past_limit:
            styles[self.chance] += f"; color: {colour}"
        for figure, style in styles.items():
            if style != figure.styleSheet():
                figure.setStyleSheet(style)

    def refresh(self, scene: Scene | None, horizon_s: float) -> None:
        snapshot = scene.snapshot if scene else None
        corner = snapshot.nearest_corner if snapshot else None
        risk = snapshot.risk(horizon_s) if snapshot else None
        self._limit.setText(f"limit {wording.quantity(snapshot.site.gap.limit_m, GAP)}" if snapshot else "")
        self.gap.setText(wording.quantity(snapshot.present(GAP) if snapshot else math.nan, GAP))
        self.where.setText(f"{corner[0]}, at the {corner[1]}" if corner else "unknown")
        self.trust.setText(_trust(scene) if scene and corner else "")
        self.trust.setVisible(scene is not None and scene.setting.epoch_s is not None)
        self._least_title.setText(f"Least in the next {horizon_s:g} s")
        self._chance_title.setText(f"Chance of breach in {horizon_s:g} s")
        self.least.setText(wording.quantity(risk.least_m if risk else math.nan, GAP))
        self._least_where.setText(
            f"{risk.end}, {risk.height}" if risk else "learning" if snapshot and snapshot.status.learning else ""
        )
        past_limit = snapshot is not None and snapshot.present(GAP) < snapshot.site.gap.limit_m
        self.chance.setText("breached" if past_limit else wording.chance(risk.chance) if risk else wording.UNKNOWN)
        self._bar.setValue(round(100 * risk.chance) if risk and not past_limit else 0)

        self._past_limit = past_limit
        self._restyle()


def _trust(scene: Scene) -> str:
    if scene.operation.alignment is None:
        return "not aligned"
    return f"aligned, ± {wording.quantity(BAND_SIGMAS * scene.snapshot.present(GAP_ACCURACY), GAP)}"
