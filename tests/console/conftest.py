import numpy as np
import pytest

from console.app import application
from console.window import MainWindow
from engine.samples import Samples


@pytest.fixture
def window(qtbot, site):
    application()
    window = MainWindow(site)
    qtbot.addWidget(window, before_close_func=MainWindow.shut)
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    for each in {window, *MainWindow.all_open}:
        each.shut()
        each.wait_for_engines()


@pytest.fixture(scope="session")
def eventful_path(sea, save_table, tmp_path_factory):
    """Ten quiet minutes, but for a breach from about 400 to 440 s and no data from 500 to 520 s."""
    samples = sea[3000:6750]
    time, values = samples.time - samples.time[0], samples.values.copy()
    values[:, 6:] = values[:, :6] = 0.15 * np.sin(0.6 * time[:, None] + np.arange(6)) * [1, 1, 1, 1, 1, 0.1]
    values += np.random.default_rng(0).normal(0, 0.002, values.shape)
    values[:, 7] -= np.interp(time, [380, 405, 435, 460], [0, 2, 2, 0])
    values[(time > 500) & (time < 520), 11] = np.nan
    return save_table(Samples(samples.channels, time, values), tmp_path_factory.mktemp("records") / "eventful.csv")


@pytest.fixture
def replaying(window, qtbot, eventful_path):
    """The window, paused, with the whole record worked through."""
    window.opener.open_record(eventful_path)
    qtbot.waitUntil(lambda: window.watch is not None, timeout=30_000)
    window.toggle_pause()
    qtbot.waitUntil(
        lambda: window.watch.runner.history is not None and window.watch.runner.history.end_s > 599, timeout=60_000
    )
    return window
