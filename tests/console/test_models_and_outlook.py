import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.clearance.gap import corner_gaps
from engine.samples import Samples
from engine.sources import open_record
from engine.storage.model_file import load_model


@pytest.fixture
def watching(window, qtbot, sea, save_table, tmp_path):
    """Paused near the end of 40 simulated minutes."""
    window.opener.open_record(save_table(sea, tmp_path / "sea.csv"))
    qtbot.waitUntil(lambda: window.watch is not None, timeout=30_000)
    window.toggle_pause()
    window.seek(2300)
    qtbot.waitUntil(lambda: window.scene is not None, timeout=90_000)
    return window


def cells(table, row):
    return [table.item(row, column).text() for column in range(table.columnCount())]


def test_a_second_model_is_drawn_scored_and_may_drive_the_alarms(watching, qtbot, tmp_path):
    window, plot = watching, watching.watch_screen.gap.plot
    hybrid_path = plot.forecast.y.copy()
    compare = next(action.menu() for action in window.menuBar().actions() if "Compare" in action.text())
    next(action for action in compare.actions() if action.text() == "persistence").trigger()
    qtbot.waitUntil(lambda: window.scene.beside is not None, timeout=60_000)
    assert plot.beside.x.size > 0
    assert np.ptp(plot.beside.y) < 1e-4

    # Persistence's error is the gap's own change over the horizon.
    samples = window.watch.runner.history.samples(1100, 2300)
    gap = samples.column("gap_m")[np.flatnonzero(np.isclose(samples.time / 1.6, np.round(samples.time / 1.6), rtol=0))]
    ours, theirs = window.watch.errors(32.0)["gap_m"]
    assert theirs == pytest.approx(np.sqrt(np.mean(np.square(gap[20:] - gap[:-20]))), rel=0.01)
    assert ours < theirs
    assert f"hybrid {ours:.2f} m,  persistence {theirs:.2f} m" in window.comparison.score.text()

    qtbot.mouseClick(window.comparison.drive, Qt.MouseButton.LeftButton)
    assert window.banner.detail.text().startswith("Forecast by persistence")
    assert window.status.fields["model"].text().startswith("persistence")
    np.testing.assert_allclose(plot.beside.y[: len(hybrid_path)], hybrid_path)

    (tmp_path / "damaged.safetensors").write_bytes(b"not a model")
    window.compare(str(tmp_path / "damaged.safetensors"))
    qtbot.waitUntil(lambda: "not a model file" in window.notice.text(), timeout=30_000)
    assert window.status.fields["model"].text().startswith("hybrid")
    assert not window.comparison.isVisible()


def test_training_shows_its_losses_and_can_be_cancelled(watching, qtbot, tmp_path):
    tab, path = watching.pages["Models"], tmp_path / "models" / "model.safetensors"
    path.parent.mkdir()
    qtbot.keyClick(watching, Qt.Key.Key_5, Qt.KeyboardModifier.ControlModifier)
    tab.model.setCurrentText("mac-net")
    tab.start_training(path)
    qtbot.waitUntil(lambda: bool(tab.losses.sheet.plots), timeout=120_000)
    assert not tab.train.isEnabled()
    qtbot.mouseClick(tab.jobs.cancel, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: tab.jobs.text.text() == "Cancelled", timeout=30_000)
    assert list(path.parent.iterdir()) == []

    tab.model.setCurrentText("ar")
    tab.seed.setValue(7)
    tab.start_training(path)
    qtbot.waitUntil(lambda: tab.saved == path, timeout=60_000)
    card, _ = load_model(path)
    first = next(score for score in card.scores if (score["channel"], score["horizon_s"]) == ("gap_m", 1.6))
    assert (card.model, card.seed) == ("ar", 7)
    assert cells(tab.table, 0)[:3] == ["Gap", "ar", f"{first['rmse']:.3f} m"]

    qtbot.mouseClick(tab.draw, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(
        lambda: watching.watch_screen.gap.plot.beside.x.size > 0 and bool(watching.scene.beside), timeout=60_000
    )
    assert watching.comparison.name.text() == "model.safetensors"
    assert watching.comparison.score.text().startswith("RMS error")
    watching.seek(1000)
    assert watching.comparison.score.text().startswith("No score: model.safetensors was trained on this record")


def test_the_outlook_is_named_persistence_and_knows_only_the_past(watching, qtbot):
    panel = watching.pages["Outlook"].next_block
    watching.choose(tab="Outlook")
    for now_s, block in ((2300, 2), (700, 0)):
        watching.seek(now_s)
        qtbot.waitUntil(lambda: panel.table.rowCount() > 0, timeout=30_000)
        least = watching.watch.runner.history.samples(600 * block, 600 * block + 599.9).column("gap_m").min()
        assert cells(panel.table, 0)[:2] == ["Gap", "calibrated persistence"]
        assert cells(panel.table, 0)[-1] == f"{least:.2f} m"
        assert len(panel.chart.sheet.plots[0].series[1].x) == block + 1
        assert panel.note.text().startswith("No band yet")
    watching.seek(100)
    assert panel.table.rowCount() == 0


def test_a_long_record_is_studied(window, qtbot, save_table, tmp_path):
    drift = np.cumsum(np.random.default_rng(0).normal(size=(400, 1)), axis=0)
    path = save_table(Samples(("surge_m",), 600.0 * np.arange(400), drift), tmp_path / "days.csv")
    window.choose(tab="Outlook")
    study = window.pages["Outlook"].study
    study.start(path)
    qtbot.waitUntil(lambda: study.table.rowCount() > 0, timeout=120_000)
    assert [cells(study.table, row)[0] for row in range(4)] == ["bnn", "lstm", "ann", "persistence"]
    drawn = study.chart.sheet.plots[0].series[1].y
    np.testing.assert_allclose(drawn, open_record(path).samples.values[-len(drawn) :, 0])


def test_the_forecast_outline_shows_the_forecast_gap(replaying, site):
    replaying.seek(390)
    snapshot = replaying.scene.snapshot
    for horizon_s in (8.0, 80.0):
        path, poses = snapshot.path("gap_m"), snapshot.poses_ahead(horizon_s)
        drawn = corner_gaps(site, poses[:2].reshape(1, 12)).min()
        assert drawn == pytest.approx(
            path.mean[np.abs(path.ahead_s + 80 - path.ahead_s[-1] - horizon_s).argmin()], abs=0.01
        )
