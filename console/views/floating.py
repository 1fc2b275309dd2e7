"""Tabs and panels that move into windows of their own, for a second monitor."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QLayout, QWidget

from console.views.dialogs import keep_off_banner
from console.views.keys import KeyUmpire
from console.views.widgets import button, column, label, row

if TYPE_CHECKING:
    from console.window import MainWindow

# Of the watch screen. The alarm banner and the gap's figure stay where they are.
PANELS = {"Gap trend": "gap", "Motions": "motions", "Plan and section": "vessels", "Limits": "limits"}


class Floating(QWidget):
    """Closing it puts its contents back. The main window's keys work in it too."""

    def __init__(self, window: "MainWindow", name: str) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self._window, self._name = window, name
        self.tab = "Watch" if name in PANELS else name
        self._contents: QWidget = getattr(window.watch_screen, PANELS[name]) if name in PANELS else window.pages[name]
        self._state, self._stand_in = label("", 12, "chip", bold=True), QWidget()
        note = row(1, label(f"{name} is in a window of its own", role="muted"), button("Bring back", self.close), 1)
        self._stand_in.setLayout(column(1, note, 1))
        size = self._contents.size().expandedTo(window.size() / 2)
        self._home = self._layout_of(self._contents)
        self._home.replaceWidget(self._contents, self._stand_in)
        self._stand_in.hide()  # the other panels take a panel's room; a tab's is shown when it is turned to
        self.setLayout(column((self._contents, 1), row(self._state, 1), margins=(8, 6)))
        self._contents.show()
        KeyUmpire(self, self)
        self.addActions(window.shortcuts)
        self.setWindowTitle(f"{name} – Gapwatch")
        self._place(size)
        window.floating[name] = self

    def _place(self, size: QSize) -> None:
        """On another monitor if there is one; and never over the banner."""
        own = self._window.screen()
        screen = next((each for each in QApplication.screens() if each is not own), own)
        room = screen.availableGeometry()
        place = QRect(room.topLeft(), size.boundedTo(room.size() * 0.9))
        place.moveCenter(room.center())
        self.setGeometry(place)
        if screen is own:
            keep_off_banner(self)

    @staticmethod
    def _layout_of(widget: QWidget) -> QLayout:
        parent = widget.parentWidget()
        layout = parent.layout() if parent else None
        assert layout is not None
        return layout

    def refresh(self) -> None:
        """Far from the status bar, it still says whether it is live."""
        self._state.setText(self._window.status.mode.text())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._window.floating.pop(self._name, None):
            self._layout_of(self._contents).removeWidget(self._contents)
            self._home.replaceWidget(self._stand_in, self._contents)
            self._contents.setVisible(self._name in PANELS)
            self._stand_in.deleteLater()
            self.deleteLater()
