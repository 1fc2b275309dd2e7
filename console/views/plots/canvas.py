"""The plots on the screen, with their linked zoom, crosshair and two cursors."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from console.theme import palette
from console.views.plots.frames import Frame
from console.views.plots.overlay import draw_crosshair, draw_cursors
from console.views.plots.painting import SheetPainter
from console.views.plots.sheet import Sheet, Span
from console.views.rows import plain_tip

Key = Qt.Key
GRIP_PIXELS = 6
ZOOM_STEP = 1.35
LEAST_SHARE = 1e-7  # of the whole, that can be zoomed to
_ZOOM_KEYS = {Key.Key_Plus: 1 / ZOOM_STEP, Key.Key_Equal: 1 / ZOOM_STEP, Key.Key_Minus: ZOOM_STEP}
_PAN_KEYS = {Key.Key_Left: -0.1, Key.Key_Right: 0.1}
_CURSOR_KEYS = {Key.Key_BracketLeft: 0, Key.Key_BracketRight: 1}
_KEYS = {*_ZOOM_KEYS, *_PAN_KEYS, *_CURSOR_KEYS, Key.Key_Home}
HINT = "Wheel or + − zooms, a drag or ← → pans, Shift and a drag marks a stretch, a double click or Home shows all"


class Canvas(QWidget):
    """Zooms and cursors are kept by link and at full scale, so they outlast a change of view or of units."""

    cursors_moved = Signal()

    def __init__(self, name: str = "Plots", least_height: int = 160) -> None:
        super().__init__()
        self.sheet = Sheet()
        self.frames: list[Frame] = []
        self._zooms: dict[str, Span] = {}
        self._cursors: dict[str, list[float]] = {}
        self._picture, self._pictured = QPixmap(), object()
        self._pointer: QPointF | None = None
        self._grip: tuple[Frame, float, int | None] | None = None  # the frame and pixel pressed; the cursor held
        self.setMouseTracking(True)
        self.setAccessibleName(name)
        self.setMinimumHeight(least_height)

    def show_sheet(self, sheet: Sheet) -> None:
        self.sheet, self.frames, self._pictured, self._grip = sheet, [], object(), None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if sheet.link else Qt.FocusPolicy.NoFocus)
        self.setToolTip(plain_tip("\n".join(filter(None, (sheet.about, sheet.link and HINT)))))
        if (zoom := self.zoom) is not None:
            self.zoom_to(zoom)
        self.update()

    @property
    def zoom(self) -> Span | None:
        return self._zooms.get(self.sheet.link)

    @property
    def cursors(self) -> list[float]:
        return self._cursors.get(self.sheet.link, [])

    def zoom_to(self, span: Span | None) -> None:
        """Kept within the data. None shows what the view opens with."""
        self._zooms.pop(self.sheet.link, None)
        if span is not None and self.sheet.link:
            axis = self.sheet.plots[0].x
            first, last = axis.place(self._whole()).tolist()
            low, high = axis.place([max(end, self._whole()[0]) if axis.log else end for end in span]).tolist()
            length = min(max(high - low, LEAST_SHARE * (last - first)), last - first)
            low = min(max(low, first), last - length)
            self._zooms[self.sheet.link] = axis.value(low), axis.value(low + length)
        self.update()

    def place_cursors(self, cursors: list[float]) -> None:
        """Two, or none."""
        self._cursors[self.sheet.link] = cursors if self.sheet.link else []
        self.update()
        self.cursors_moved.emit()

    def toggle_cursors(self) -> None:
        self.place_cursors([] if self.cursors else [self._value_at(1 / 3), self._value_at(2 / 3)])

    def frame_at(self, point: QPointF) -> Frame | None:
        return next((frame for frame in self.frames if frame.box.contains(point)), None)

    def _whole(self) -> Span:
        axis = self.sheet.plots[0].x
        assert axis.span is not None
        ends = [float(series.x[-1]) for plot in self.sheet.plots for series in plot.series if len(series.x)]
        return axis.span[0], max([axis.span[1], *ends])

    def _value_at(self, share: float) -> float:
        """That far across the view."""
        axis = self.sheet.plots[0].x
        low, high = axis.place(self.zoom or axis.span or ()).tolist()
        return axis.value(low + share * (high - low))

    def _magnify(self, factor: float, share: float) -> None:
        self.zoom_to((self._value_at(share * (1 - factor)), self._value_at(share + (1 - share) * factor)))

    def paintEvent(self, event: QPaintEvent) -> None:
        """The plots are drawn again only when they change; the pointer costs a copy."""
        ratio, colours = self.devicePixelRatioF(), palette()
        if (wanted := (self.size(), ratio, colours, self.zoom)) != self._pictured:
            self._picture, self._pictured = QPixmap(self.size() * ratio), wanted
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(QColor(colours.panel))
            with QPainter(self._picture) as painter:
                self.frames = SheetPainter(painter, colours, ratio).draw(self.sheet, QRectF(self.rect()), self.zoom)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if self.hasFocus():
                painter.setPen(QColor(colours.line))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            over = SheetPainter(painter, colours)
            draw_cursors(over, self.frames, self.cursors)
            if self._pointer is not None and (frame := self.frame_at(self._pointer)) and frame.plot.cells is None:
                draw_crosshair(over, self.frames, frame, self._pointer, bool(self.sheet.link))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.sheet.link and (frame := self.frame_at(event.position())):
            notches = min(max(event.angleDelta().y() / 120, -5), 5)
            self._magnify(ZOOM_STEP**-notches, _share(frame, event.position().x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frame, x = self.frame_at(event.position()), event.position().x()
        if self.sheet.link and frame is not None and event.button() is Qt.MouseButton.LeftButton:
            held = self._cursor_near(frame, x)
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._cursors[self.sheet.link], held = [self._value_at(_share(frame, x))] * 2, 1
            self._grip = frame, x, held

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer, x = event.position(), event.position().x()
        if self._grip is not None:
            frame, before, held = self._grip
            if held is None:
                moved = (before - x) / frame.box.width()
                self.zoom_to((self._value_at(moved), self._value_at(1 + moved)))
            elif self.cursors:
                self.cursors[held] = self._value_at(min(max(_share(frame, x), 0), 1))
            self._grip = frame, x, held
        under = self.frame_at(event.position())
        can_hold = under is not None and self._cursor_near(under, x) is not None
        self.setCursor(Qt.CursorShape.SplitHCursor if can_hold else Qt.CursorShape.ArrowCursor)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, self._grip = self._grip, None
        if grip is not None and grip[2] is not None:
            self.cursors_moved.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_to(None)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def event(self, event: QEvent) -> bool:
        """While the plots have the focus, their keys are not the replay's. No tooltip covers the crosshair."""
        if isinstance(event, QHelpEvent) and (frame := self.frame_at(QPointF(event.pos()))) and frame.plot.series:
            return True
        is_ours = isinstance(event, QKeyEvent) and event.key() in _KEYS and bool(self.sheet.link)
        if is_ours and event.type() is QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.sheet.link or event.key() not in _KEYS:
            super().keyPressEvent(event)
        elif (key := Key(event.key())) in _ZOOM_KEYS:
            self._magnify(_ZOOM_KEYS[key], 0.5)
        elif key in _PAN_KEYS:
            self.zoom_to((self._value_at(_PAN_KEYS[key]), self._value_at(1 + _PAN_KEYS[key])))
        elif key in _CURSOR_KEYS:
            cursors = self.cursors or [self._value_at(0.5)] * 2
            cursors[_CURSOR_KEYS[key]] = self._value_at(0.5)
            self.place_cursors(cursors)
        else:
            self.zoom_to(None)

    def _cursor_near(self, frame: Frame, x: float) -> int | None:
        distances = abs(frame.across(frame.plot.x.place(self.cursors)) - x)
        return next((int(held) for held in distances.argsort() if distances[held] <= GRIP_PIXELS), None)


def _share(frame: Frame, x: float) -> float:
    return (x - frame.box.left()) / frame.box.width()
