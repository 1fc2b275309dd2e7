"""The top alarm: what, where, in how many seconds, and what to do."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QFrame, QWidget

from console import alert_wording, wording
from console.theme import font, palette
from console.views.widgets import BOLD, Elided, button, column, label, row
from console.watch import Scene
from engine.alarms.annunciator import Alert
from engine.alarms.deeds import Action
from engine.catalogue import Priority
from engine.samples import GAP


class AlertSymbol(QWidget):
    """A shape for each priority, so that colour never stands alone: triangle, circle, square. It flashes until seen."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(34, 34)
        self._look: tuple[Priority | None, str, str, str] = (None, "", "", "")

    def show_symbol(self, priority: Priority | None, fill: str, ink: str, mark: str) -> None:
        if self._look != (priority, fill, ink, mark):
            self._look = (priority, fill, ink, mark)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        priority, fill, ink, mark = self._look
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(fill if priority and fill else ink), 2))
            painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
            if priority is Priority.ALARM:
                painter.drawPolygon(QPolygonF([QPointF(17, 3), QPointF(32, 30), QPointF(2, 30)]))
            elif priority is Priority.CAUTION:
                painter.drawRoundedRect(QRectF(5, 5, 24, 24), 2, 2)
            else:
                painter.drawEllipse(QRectF(4, 4, 26, 26))
            painter.setPen(QPen(QColor(ink), 2))
            down = 4 if priority is Priority.ALARM else 0
            if mark == "tick":
                painter.drawPolyline(QPolygonF([QPointF(x, y + down) for x, y in ((12, 17), (16, 21), (22, 13))]))
            else:
                painter.setFont(font(17, BOLD))
                painter.drawText(self.rect().adjusted(0, 2 * down, 0, 0), Qt.AlignmentFlag.AlignCenter, mark)


class AlarmBanner(QFrame):
    """Filled with its priority's colour until acknowledged; outlined in it afterwards."""

    def __init__(self, act: Callable[[Action], object]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setFixedHeight(58)
        self._symbol, self.stage = AlertSymbol(), label("", 12, bold=True)
        self.headline, self.detail, self.others = Elided("", 19, bold=True), Elided("", 13), label("", 13, bold=True)
        self.silence = button("Silence", lambda: act(Action.SILENCE), "Stop the sound for a while (S)")
        self.acknowledge = button("Acknowledge", lambda: act(Action.ACKNOWLEDGE), "Acknowledge what is shown (A)")
        for widget in (self.silence, self.acknowledge):
            widget.setFixedSize(132, 38)
            widget.setFont(font(14, BOLD))
        self.stage.setFixedWidth(100)
        text = column(1, self.headline, self.detail, 1, spacing=0)
        self.setLayout(
            row(
                self._symbol,
                self.stage,
                (text, 1),
                self.others,
                self.silence,
                self.acknowledge,
                spacing=10,
                margins=(12, 0),
            )
        )
        self._style = self._driven_by = ""

    def refresh(self, scene: Scene | None, waiting: str) -> None:
        """`waiting` says why there is no scene."""
        alerts = scene.alerts if scene else []
        self.acknowledge.setEnabled(any(not alert.acknowledged for alert in alerts))
        silenced = scene is not None and scene.audible is not None and scene.silent_for_s > 0
        self.silence.setEnabled(scene is not None and scene.audible is not None and not silenced)
        self.silence.setText(f"Silent {math.ceil(scene.silent_for_s)} s" if scene and silenced else "Silence")
        self.others.setText(
            "   ".join(f"Also: {a.alarm.title.lower()}{'' if a.active else ' (cleared)'}  " for a in alerts[1:])
        )
        self._driven_by = scene.driven_by if scene else ""
        if scene is None:
            self._show_quiet("WAIT", "…", waiting, "Nothing is being watched")
        elif alerts:
            self._show_alert(alerts[0], scene)
        else:
            self._show_no_alarm(scene)

    def _show_no_alarm(self, scene: Scene) -> None:
        snapshot = scene.snapshot
        is_pair = snapshot.has_channel(GAP)
        if snapshot.has_forecast:
            detail = (
                "Watching the gap, measured and forecast" if is_pair else "One body: forecasts and bands, and no gap"
            )
            self._show_quiet("NORMAL", "tick", "No alarms", detail)
        else:
            stage = "LEARNING" if snapshot.status.learning and not snapshot.status.stopped else "LIMITED"
            detail = (
                "The measured gap is watched, but there is no early warning" if is_pair else "Showing measurements only"
            )
            self._show_quiet(stage, "…", wording.no_forecast(snapshot), detail)

    def _show_quiet(self, stage: str, mark: str, headline: str, detail: str) -> None:
        colours = palette()
        self._symbol.show_symbol(None, "", colours.muted, mark)
        self._show(stage, headline, detail, (colours.panel, f"1px solid {colours.line}", colours.text, colours.muted))

    def _show_alert(self, alert: Alert, scene: Scene) -> None:
        colours, priority = palette(), alert.alarm.priority
        colour, ink = colours.of(priority), colours.on(priority)
        state = "acknowledged" if alert.acknowledged else "new" if alert.active else "cleared"
        if state == "new":
            lit = time.monotonic() % 1 < 0.6
            self._symbol.show_symbol(priority, ink if lit else "", colour if lit else ink, "!")
            look = (colour, f"1px solid {colour}", ink, ink)
        else:
            self._symbol.show_symbol(
                priority, colour * alert.active, ink if alert.active else colour, "tick" if alert.active else "!"
            )
            look = (colours.panel, f"2px {'solid' if alert.active else 'dashed'} {colour}", colours.text, colours.muted)
        stage = priority.name if state == "new" else f"{priority.name}\n{state}"
        self._show(
            stage,
            alert_wording.alert_headline(alert, scene.snapshot),
            alert_wording.alert_detail(alert, scene.snapshot),
            look,
        )

    def _show(self, stage: str, headline: str, detail: str, look: tuple[str, str, str, str]) -> None:
        self.stage.setText(stage)
        self.headline.setText(headline)
        self.detail.setText(f"Forecast by {self._driven_by}   ·   {detail}" if self._driven_by else detail)
        fill, border, text, muted = look
        style = f"#banner {{ background: {fill}; border: {border}; border-radius: 6px }} QLabel {{ color: {text} }}"
        if style != self._style:
            self._style = style
            self.setStyleSheet(style)
            self.detail.setStyleSheet(f"color: {muted}")
