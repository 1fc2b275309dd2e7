"""Who gets a key that is both the window's shortcut and a control's own."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QAbstractSpinBox, QComboBox, QWidget

Key = Qt.Key
MOVING = {Key.Key_Left, Key.Key_Right, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Home, Key.Key_End}
OWN_KEYS = {  # fields claim theirs by themselves
    QAbstractButton: {Key.Key_Space, Key.Key_Left, Key.Key_Right},
    QAbstractScrollArea: {Key.Key_Space, *MOVING},  # tables, lists and trees too
    QAbstractSpinBox: MOVING,
    QComboBox: {Key.Key_Space, *MOVING},
}


class KeyUmpire(QObject):
    """The control with the focus keeps its own keys, until Escape hands the focus to `rest`."""

    def __init__(self, window: QWidget, rest: QWidget) -> None:
        super().__init__(window)
        self._rest = rest
        rest.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        rest.setFocus()
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        """Only what the focused control has passed over comes this far."""
        if isinstance(event, QKeyEvent) and isinstance(window, QWidget):
            if event.type() == QEvent.Type.KeyPress and event.key() == Key.Key_Escape:
                self._rest.setFocus()
            elif event.type() == QEvent.Type.ShortcutOverride:
                focused = window.focusWidget()
                if any(isinstance(focused, kind) and event.key() in keys for kind, keys in OWN_KEYS.items()):
                    event.accept()
                    return True
        return False
