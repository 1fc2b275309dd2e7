"""What each tab is made of. Only the watch's own is imported before it is shown."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from console.views.comparison import ComparisonStrip
from console.views.manoeuvre import ManoeuvreScreen
from console.views.pages import Pages, SplitTab
from console.views.watch_screen import WatchScreen
from console.views.widgets import column
from engine.samples import PAIR

if TYPE_CHECKING:
    from console.window import MainWindow


class WatchTab(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._described: object = None

        def choose_relative(relative: bool) -> None:
            window.choose(relative=relative)

        def let_drive(drives: bool) -> None:
            window.in_replay(lambda replay: replay.let_rival_drive(drives))

        screens = {"alongside": WatchScreen, "under way": ManoeuvreScreen}
        self.screens = Pages({name: partial(screen, choose_relative) for name, screen in screens.items()})
        self.comparison = ComparisonStrip(let_drive, lambda: window.compare(""))
        self.setLayout(column(self.comparison, (self.screens, 1)))

    def refresh(self) -> None:
        window, watch, scene = self._window, self._window.watch, self._window.scene
        self.comparison.refresh(window.replay, scene, window.choices.horizon_s)
        if watch is not None:
            shown = watch.site, watch.record.samples.channels if watch.record else PAIR
            if shown != self._described:
                self._described = shown
                self.screens["alongside"].describe(*shown)
        is_alongside = scene is None or scene.operation.alongside
        self.screens.turn_to("alongside" if is_alongside else "under way").refresh(scene, window.choices)


def tab_makers(window: "MainWindow") -> dict[str, Callable[[], QWidget]]:
    def page(module: str, name: str) -> Callable[[], QWidget]:
        return lambda: getattr(import_module(f"console.views.{module}"), name)(window)

    alarms = {"Alarms and journal": page("alarms_tab", "AlarmsTab"), "Tuning": page("tuning", "TuningPanel")}
    site = {"Sensors": page("site_tab", "SensorsPage"), "Site": page("site_tab", "SitePage")}
    return {
        "Watch": partial(WatchTab, window),
        "Alarms": partial(SplitTab, alarms),
        "Outlook": page("outlook_tab", "OutlookTab"),
        "Analysis": page("analysis.tab", "AnalysisTab"),
        "Models": page("models_tab", "ModelsTab"),
        "Sensors and site": partial(SplitTab, site),
    }
