import gc
import sys
import weakref

import pytest

from console.views.importing.dialog import ImportDialog
from console.window import MainWindow
from engine.garbage import collect_due


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def thawed(no_collector):
    yield
    gc.unfreeze()


def test_what_was_alive_at_an_import_is_passed_over_and_later_cycles_are_collected(monkeypatch):
    early = weakref.ref(Cycle())
    monkeypatch.setitem(sys.modules, "a_library", gc)
    collect_due()
    later = [weakref.ref(Cycle()) for _ in range(5000)]
    collect_due()
    assert early() is not None
    assert not any(each() for each in later)


def test_a_replay_is_freed_when_another_opens_and_when_its_window_closes(window, qtbot, eventful_path, monkeypatch):
    monkeypatch.setattr("console.views.outlook_tab.BLOCK_S", 10.0)  # so that it asks for an outlook

    def watched(window):
        before = window.watch
        window.opener.open_record(eventful_path, at_s=20)
        qtbot.waitUntil(lambda: window.watch is not before and window.scene is not None, timeout=60_000)
        window.compare("persistence")
        for tab in ("Alarms", "Outlook", "Analysis", "Models", "Sensors and site", "Watch"):
            window.choose(tab=tab)
        return weakref.ref(window.watch.history)

    second = window.another()
    first = watched(second)
    last = watched(second)
    qtbot.waitUntil(lambda: first() is None, timeout=20_000)
    second.close()
    second.wait_for_engines()
    assert MainWindow.all_open == [window]
    qtbot.waitUntil(lambda: last() is None, timeout=20_000)


def test_a_stopped_live_watch_is_freed(window, qtbot, live_site):
    window.live.start(live_site)
    qtbot.waitUntil(lambda: window.scene is not None, timeout=60_000)
    history = weakref.ref(window.watch.history)
    for tab in ("Alarms", "Sensors and site", "Watch"):
        window.choose(tab=tab)
    window.set_watch(None)
    qtbot.waitUntil(lambda: history() is None, timeout=20_000)


def test_a_closed_import_dialog_lets_go_of_its_file(window, qtbot, eventful_path):
    window.opener.import_record(eventful_path)
    dialog = window.findChild(ImportDialog)
    qtbot.waitUntil(lambda: dialog.preview is not None, timeout=60_000)
    large = [weakref.ref(part) for part in (dialog.preview.record, dialog.preview.columns[1].values)]
    dialog.close()
    qtbot.waitUntil(lambda: not any(part() is not None for part in large), timeout=20_000)
