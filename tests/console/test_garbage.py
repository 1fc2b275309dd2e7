import gc
import sys
import weakref

import pytest

from console.window import MainWindow
from engine.garbage import collect_due


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def thawed():
    yield
    gc.unfreeze()


def test_what_was_alive_at_an_import_is_passed_over_and_later_cycles_are_collected(no_collector, monkeypatch):
    early = weakref.ref(Cycle())
    monkeypatch.setitem(sys.modules, "a_library", gc)
    collect_due()
    later = [weakref.ref(Cycle()) for _ in range(5000)]
    collect_due()
    assert early() is not None
    assert not any(each() for each in later)


def test_a_replay_is_freed_when_another_opens_and_when_its_window_closes(window, qtbot, eventful_path, no_collector):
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
