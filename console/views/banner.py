"""The top alarm: what, where, in how many seconds, and what to do."""

import math
import time
from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from console import alert_wording
from console.theme import font, palette
from console.views.alert_symbol import AlertSymbol, Symbol, alert_symbol
from console.views.rows import plain_tip
from console.views.widgets import BOLD, Elided, button, column, label, row
from console.watch import Scene
from engine.alarms.alerts import AlarmState, Alert, Shelf
from engine.alarms.deeds import Action
from engine.catalogue import Priority

OTHERS_WIDTH = 270  # at most


class Others(QWidget):
    """However many other alerts and shelves there are, in two short lines."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.rest = Elided("", 13, bold=True, right=True), Elided("", 12, right=True)
        self.setLayout(column(1, self.first, self.rest, 1, spacing=2))

    def refresh(self, alerts: list[Alert], shelved: list[Shelf]) -> None:
        lines = [alert_wording.in_passing(alert.name) + " (cleared)" * (not alert.active) for alert in alerts]
        unseen = sum(not alert.acknowledged for alert in alerts[1:])
        more = f"{len(alerts) - 1} more" + f" ({unseen} new)" * (unseen > 0)
        counts = [more] * (len(alerts) > 1) + [f"{len(shelved)} shelved"] * bool(shelved)
        situations = ", ".join(shelf.situation for shelf in shelved)
        self.first.setText(f"Also: {lines[0]}" if alerts else f"Shelved: {situations}")
        self.rest.setText(", ".join(counts) if alerts else "")
        self.rest.setVisible(bool(self.rest.text()))
        widest = max(text.fontMetrics().horizontalAdvance(text.text()) for text in (self.first, self.rest))
        self.setFixedWidth(min(widest + 4, OTHERS_WIDTH))
        listed = [f"Also: {line}" for line in lines] + [f"Shelved: {situations}"] * bool(shelved)
        self.setToolTip("\n".join([*listed, "See the Alarms tab"]))
        self.setVisible(bool(alerts or shelved))


class AlarmBanner(QFrame):
    """Filled with its priority's colour until acknowledged; outlined in it afterwards."""

    def __init__(self, act: Callable[[Action], object]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setFixedHeight(58)
        self._symbol, self.stage = AlertSymbol(), label("", 12, bold=True)
        self.headline, self.detail, self.others = Elided("", 19, bold=True), Elided("", 13), Others()
        self.silence = button("Silence", lambda: act(Action.SILENCE), "Stop the sound for a while (S)")
        self.acknowledge = button("Acknowledge", lambda: act(Action.ACKNOWLEDGE), "Acknowledge every alert (A)")
        for widget, width in ((self.silence, 116), (self.acknowledge, 156)):
            widget.setFixedSize(width, 38)
            widget.setFont(font(14, BOLD))
        self.silence.setObjectName("silence")
        self.stage.setFixedWidth(100)
        self.headline.setToolTip("The most urgent alert. Its seconds count from now, and its chance is the forecast's")
        text = column(1, self.headline, self.detail, 1, spacing=0)
        parts = self._symbol, self.stage, (text, 1), self.others, self.silence, self.acknowledge
        self.setLayout(row(*parts, spacing=10, margins=(12, 0)))
        self._style = self._driven_by = ""

    def refresh(self, scene: Scene | None, waiting: str) -> None:
        """`waiting` says why there is no scene."""
        state = scene.alarms if scene else AlarmState()
        unseen = sum(not alert.acknowledged for alert in state.alerts)
        self.acknowledge.setEnabled(unseen > 0)
        self.acknowledge.setText("Acknowledge all" if unseen > 1 else "Acknowledge")
        self.silence.setEnabled(state.audible is not None)
        self.silence.setText(f"Silent {math.ceil(state.silent_for_s)} s" if state.silent_for_s else "Silence")
        top = _top(state.alerts)
        self.others.refresh([alert for alert in state.alerts if alert is not top], state.shelved)
        self._driven_by = scene.driven_by if scene else ""
        if scene is None:
            self._show_quiet("WAIT", waiting, "Nothing is being watched")
        elif top is None:
            self._show_quiet(*alert_wording.quiet(scene))
        else:
            self._show_alert(top, scene)

    def _show_quiet(self, stage: str, headline: str, detail: str) -> None:
        colours = palette()
        self._symbol.show_symbol(Symbol(ink=colours.muted, mark="tick" if stage == "NORMAL" else "…"))
        self._show(stage, headline, detail, (colours.panel, f"1px solid {colours.line}", colours.text, colours.muted))

    def _show_alert(self, alert: Alert, scene: Scene) -> None:
        colours, priority = palette(), alert.priority
        colour, ink = colours.of(priority), colours.on(priority)
        if alert.active and not alert.acknowledged:
            lit = time.monotonic() % 1 < 0.6
            self._symbol.show_symbol(Symbol(priority, ink if lit else "", colour if lit else ink, "!"))
            look = (colour, f"1px solid {colour}", ink, ink)
        else:
            self._symbol.show_symbol(alert_symbol(alert))
            look = (colours.panel, f"2px {'solid' if alert.active else 'dashed'} {colour}", colours.text, colours.muted)
        state = alert_wording.alert_state(alert)
        stage = priority.name if state == "new" else f"{priority.name}\n{state}"
        headline = alert_wording.alert_headline(alert, scene.snapshot)
        self._show(stage, headline, alert_wording.alert_detail(alert, scene), look)

    def _show(self, stage: str, headline: str, detail: str, look: tuple[str, str, str, str]) -> None:
        if self._driven_by:
            detail = f"Forecast by {self._driven_by}{alert_wording.SEPARATOR}{detail}"
        self.stage.setText(stage)
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.detail.setToolTip(plain_tip(detail.replace(alert_wording.SEPARATOR, "\n")))
        fill, border, text, muted = look
        style = f"#banner {{ background: {fill}; border: {border}; border-radius: 6px }}"
        style += f"#banner Elided, #banner > QLabel {{ color: {text} }}"
        if self.silence.text() != "Silence":  # its countdown must be readable
            style += f"#silence {{ color: {palette().text} }}"
        if style != self._style:
            self._style = style
            self.setStyleSheet(style)
            self.detail.setStyleSheet(f"Elided {{ color: {muted} }}")


def _top(alerts: list[Alert]) -> Alert | None:
    """What the horn calls for comes before what is graver but already acknowledged."""
    calling = (
        alert for alert in alerts if alert.active and not alert.acknowledged and alert.priority > Priority.CAUTION
    )
    return next(calling, alerts[0] if alerts else None)
