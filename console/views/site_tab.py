"""The two pages of Sensors and site, tied to the window's watch."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from console.views.feeds_panel import FeedsPanel
from console.views.site_editor.editor import SiteEditor
from console.views.widgets import column
from engine.errors import InputError
from engine.site import Site
from engine.site.reader import read_site_text

if TYPE_CHECKING:
    from console.window import MainWindow


class SensorsPage(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self.feeds = window, FeedsPanel()
        self.setLayout(column(self.feeds))

    def refresh(self) -> None:
        session = self._window.live.session
        visit = session.visit if session and not session.stalled else None
        self.feeds.refresh(visit.sensors.report if visit else None, session.links() if session else {})


class SitePage(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self.editor = window, SiteEditor(window.live.apply_site)
        self._followed: Site | None = None
        self.setLayout(column(self.editor))

    def refresh(self) -> None:
        window, session = self._window, self._window.live.session
        site, path = (session.site, session.site_path) if session else (window.site, window.site_path)
        if site is not self._followed:
            self._followed = site
            try:
                self.editor.follow(session.site_text if session else read_site_text(path), path, site)
            except InputError as error:
                window.show_notice(str(error))
        self.editor.set_watching(session is not None)
