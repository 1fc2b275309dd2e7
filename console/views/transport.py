"""Pause, seek and speed, or a live operation's controls; and the choice of horizon, span and palette."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QSlider, QStyle, QWidget

from console import wording
from console.playback import SPEEDS, Playback
from console.theme import PALETTES
from console.views.operation_bar import OperationBar
from console.views.widgets import Segments, button, label, row, rule
from console.watch import HORIZONS_S, SPANS_S

if TYPE_CHECKING:
    from console.window import MainWindow

SPACING = 7


class Timeline(QSlider):
    """A click or a drag goes straight to that moment."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = round(event.position().x()) - 7
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), position, self.width() - 14))


class Transport(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self.operation, self._replay = window, OperationBar(window.live), QWidget()
        self.play = button("Pause", window.toggle_pause, "Pause or play (Space)")
        self.play.setFixedWidth(76)
        self.timeline = Timeline(Qt.Orientation.Horizontal)
        self.timeline.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.timeline.setToolTip("Seek (Left, Right, Page Up, Page Down, Home, End)")
        self.timeline.valueChanged.connect(window.seek)
        self.time = label("", tip="Time in the record, at full scale")
        self.speed = QComboBox()
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setToolTip("Speed (+ and −)")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.activated.connect(lambda index: window.in_replay(lambda r: r.playback.set_speed(SPEEDS[index])))
        self.horizon = Segments(
            "Horizon", {h: wording.duration(h) for h in HORIZONS_S}, lambda h: window.choose(horizon_s=h),
            "How far ahead the figures and the outlines look (1 to 4). The alarms keep their own horizons",
        )  # fmt: skip
        self.span = Segments(
            "Past",
            {s: wording.duration(s) for s in SPANS_S},
            lambda s: window.choose(span_s=s),
            "How much is plotted (T)",
        )
        self.colours = Segments(
            "", {n: n.capitalize() for n in PALETTES}, lambda n: window.choose(palette=n), "Palette (P)"
        )
        self._replay.setLayout(row(self.play, self.speed, (self.timeline, 1), self.time, spacing=10))
        self._spare = [QWidget(), QWidget()]  # on a narrow screen these give way, the last first; their keys still work
        for holder, segments in zip(self._spare, list[QWidget]((self.span, self.colours)), strict=True):
            holder.setLayout(row(rule(True), segments, spacing=SPACING))
        self.setLayout(
            row((self._replay, 1), (self.operation, 1), rule(True), self.horizon, *self._spare, spacing=SPACING)
        )

    def _fit(self, controls: QWidget) -> None:
        room = self.width() - controls.minimumSizeHint().width() - self.horizon.sizeHint().width() - 2 * SPACING - 1
        for holder in self._spare:
            room -= holder.sizeHint().width() + SPACING
            holder.setVisible(room >= 0)

    def refresh(self) -> None:
        window, choices = self._window, self._window.choices
        playback, is_live = window.replay.playback if window.replay else None, window.live.session is not None
        self._replay.setVisible(not is_live)
        self.operation.setVisible(is_live)
        if is_live:
            self.operation.refresh(window.scene.operation if window.scene else None)
        self._fit(self.operation if is_live else self._replay)
        self.horizon.show_choice(choices.horizon_s)
        self.span.show_choice(choices.span_s)
        self.colours.show_choice(choices.palette)
        for control in (self.play, self.speed, self.timeline):
            control.setEnabled(playback is not None)
        playback = playback or Playback(end_s=0.0)
        self.play.setText(
            "Pause" if playback.running else "Restart" if playback.cursor_s and playback.ended else "Play"
        )
        if not self.speed.view().isVisible():
            self.speed.setCurrentIndex(SPEEDS.index(playback.shown_speed))
        self.time.setText(f"{wording.clock(playback.cursor_s)} / {wording.clock(playback.end_s)}")
        self.timeline.blockSignals(True)
        self.timeline.setMaximum(min(int(playback.end_s) + 1, 2**31 - 1))
        self.timeline.setValue(min(int(playback.cursor_s), self.timeline.maximum()))
        self.timeline.blockSignals(False)
