import csv
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from console.theme import PALETTES
from console.views.analysis.catalogue import VIEWS
from console.views.importing.dialog import FOR_FOLDER
from console.views.plots.colours import MOST_OVERLAID, OVERLAYS
from engine.forecast.published.fitting import Trained, make_task
from engine.forecast.published.mac_net import MacNet
from engine.records.provenance import mark_simulated
from engine.records.record import Record, froude_scaled
from engine.samples import DOFS, PAIR, Samples
from engine.storage.model_file import ModelCard, encode_model

LEFT, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
TIME = np.arange(0, 2400, 0.8)
SINES = Samples(DOFS[2:4], TIME, np.sin(2 * np.pi * TIME[:, None] / [12.8, 20]) * [0.64, 2])


@pytest.fixture
def tab(window):
    window.choose(tab="Analysis")
    yield window.pages["Analysis"]
    window.choose(palette="dusk")


@pytest.fixture
def add(tab, qtbot):
    def add(path, scale=1.0):
        tab.records.add(path, scale)
        qtbot.waitUntil(lambda: tab.records.jobs.job is None, timeout=60_000)
        return drawn(tab)

    return add


@pytest.fixture
def sines(add, save_table, tmp_path):
    return add(save_table(SINES, tmp_path / "=sines.csv"))


@pytest.fixture(scope="module")
def folder(sea, save_table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("campaign")
    save_table(sea[::4], folder / "A.csv")
    mark_simulated(folder / "A.csv", "a test")
    holed = sea[:6000:4]
    save_table(holed[(holed.time < 300) | (holed.time > 400)], folder / "B.csv")
    (folder / "broken.csv").write_text("nothing to see")
    (folder / "conditions.csv").write_text("test,loading,hs\nA,full,3\nB,ballast,3\nbroken,full,1")
    return folder


def drawn(tab, view=None):
    if view:
        tab.views.choose(view)
    QApplication.processEvents()
    tab.grab()
    return tab.page.canvas


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def at(frame, time_s):
    return QPoint(round(float(frame.across(time_s))), round(frame.box.center().y()))


def test_it_starts_with_the_windows_record_and_follows_it(window, tab, qtbot, save_table, tmp_path):
    assert "Add files" in tab.page.note.text()
    for name in ("first.csv", "second.csv"):
        window.opener.open_record(save_table(SINES[:100], tmp_path / name))
        qtbot.waitUntil(lambda name=name: name in tab.caption.text(), timeout=60_000)
    assert [entry.name for entry in tab.records.shelf.ticked] == ["second.csv"]
    assert window.site.name in tab.caption.text() and "full scale" in tab.caption.text()


def test_a_folder_survives_a_bad_file_and_every_view_draws(window, tab, add, folder):
    add(folder)
    assert "broken.csv" in window.notice.text()
    tab.records.list.item(1).setCheckState(Qt.CheckState.Checked)
    assert [(entry.name, entry.colour) for entry in tab.records.shelf.ticked] == [("A.csv", 0), ("B.csv", 1)]
    assert "1 of 2 SIMULATED" in tab.caption.text()
    window.choose(palette="night")
    for title, view in VIEWS.items():
        canvas = drawn(tab, title)
        assert (bool(canvas.frames) or tab.page.table.rowCount() == 38) == (view.about != "one"), title
    full, ballast = drawn(tab, "Full load against ballast").sheet.plots[2].series
    heaves = [entry.studied.record.samples.column(PAIR[2]) for entry in tab.records.shelf.ready]
    assert [*full.y, *ballast.y] == pytest.approx([2 * heave.std() for heave in heaves])


def test_awkward_records_draw_in_every_view(tab, add, save_table, tmp_path):
    still = Samples(PAIR, TIME[:200], np.zeros((200, 12)))
    once_whole = Samples(PAIR, TIME[:200], np.where(np.eye(12)[np.arange(200) % 12], np.nan, 0.1))
    once_whole.values[7] = 0.1
    for number, samples in enumerate((SINES[:2], still, once_whole)):
        add(save_table(samples, tmp_path / f"{number}.csv"))
        assert not tab.records.shelf.entries[number].fault
        tab.records.tick_only(tab.records.shelf.ready[number])
        for title in list(VIEWS)[:10]:
            canvas = drawn(tab, title)
            assert canvas.frames or tab.page.note.text() or tab.page.table.rowCount(), title
            if canvas.sheet.link:
                canvas.toggle_cursors()


def test_choices_saved_for_a_folder_settle_all_its_files(window, tab, add, qtbot, tmp_path):
    rows = [f"{time:g},{heave:.4f},{100 + heave:.3f}" for time, heave in zip(TIME, SINES.values[:300, 0], strict=False)]
    for name in ("one.csv", "two.csv"):
        (tmp_path / name).write_text("\n".join(["Time (s),Heave,<b>Line</b> (kN)", *rows]))
    add(tmp_path)
    assert not tab.records.shelf.ready and "double-click" in window.notice.text()
    assert "--" not in window.notice.text() + tab.records.list.item(0).toolTip()
    tab.records.settle(tab.records.shelf.entries[0])
    dialog = window.findChild(QDialog)
    dialog.draft.values["length_unit"] = "cm"
    assert dialog.saving.currentText() == FOR_FOLDER
    qtbot.waitUntil(dialog.yes.isEnabled, timeout=60_000)
    dialog.yes.click()
    qtbot.waitUntil(lambda: len(tab.records.shelf.ready) == 2 and not tab.records.jobs.job, timeout=60_000)
    assert not window.notice.text()
    drawn(tab, "Statistics")
    figures = tab.page.table.shown.set_index("Channel")["Greatest"]
    assert dict(figures) == pytest.approx({"Heave": 0.0064, "<b>Line</b>": 100.64})


def test_only_as_many_records_as_colours_are_overlaid(window, tab, add, save_table, tmp_path):
    for number in range(MOST_OVERLAID + 1):
        save_table(SINES[:50], tmp_path / f"{number}.csv")
    add(tmp_path)
    for place in range(MOST_OVERLAID + 1):
        tab.records.list.item(place).setCheckState(Qt.CheckState.Checked)
    assert tab.records.list.item(MOST_OVERLAID).checkState() is Qt.CheckState.Unchecked
    assert "At most" in window.notice.text() and len(drawn(tab).sheet.plots[0].series) == MOST_OVERLAID


@pytest.mark.parametrize("name", PALETTES)
def test_overlay_colours_are_apart_and_no_alarms(name):
    colours = [QColor(colour) for colour in OVERLAYS[PALETTES[name]]]
    assert all(colour.hsvSaturation() < 40 or 100 < colour.hsvHue() < 320 for colour in colours)
    for one, other in combinations([*colours, QColor(PALETTES[name].panel)], 2):
        assert np.linalg.norm(np.subtract(one.getRgb(), other.getRgb())) > 60


def test_zoom_is_linked_and_stays_within_the_record(tab, sines, qtbot):
    place, keys = at(sines.frames[1], 600).toPointF(), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(place, place, QPoint(), QPoint(0, 600), *keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(sines, wheel)
    first, second = drawn(tab).frames
    assert first.x == second.x and first.x[1] - first.x[0] < 600
    assert first.x_at(place.x()) == pytest.approx(600, abs=3)
    sines.setFocus()
    for _ in range(12):
        qtbot.keyClick(sines, Qt.Key.Key_Left)
    assert sines.zoom == pytest.approx((0, first.x[1] - first.x[0]))
    qtbot.keyClick(sines, Qt.Key.Key_Home)
    assert drawn(tab).frames[0].x == pytest.approx((0, TIME[-1]))


def test_cursors_give_differences_and_statistics_at_either_scale(tab, sines, qtbot):
    frame = sines.frames[0]
    qtbot.mousePress(sines, LEFT, SHIFT, at(frame, 400))
    qtbot.mouseMove(sines, at(frame, 1200))
    qtbot.mouseRelease(sines, LEFT, SHIFT, at(frame, 1200))
    assert sines.cursors == pytest.approx([400, 1200], abs=3)
    sines.place_cursors([3.2, 1289.6])
    figures = ["At A", "B − A", "Std dev", "Tz, s"]
    assert list(tab.page.table.shown.loc[0, figures]) == pytest.approx([0.64, -1.28, 0.64 / 2**0.5, 12.8], abs=0.01)
    tab.scale.choose(True)
    assert list(tab.page.table.shown.loc[0, figures]) == pytest.approx([1, -2, 2**-0.5, 1.6], abs=0.01)
    assert "B − A: 160.80 s" in tab.page.readout.text() and drawn(tab).sheet.plots[0].y.label == "Heave, cm"


def test_a_model_test_exports_its_own_numbers_and_no_formula(tab, add, qtbot, save_table, tmp_path):
    model = froude_scaled(SINES, 1 / 36)
    canvas = add(save_table(model, tmp_path / "=1+1.csv"), 36)
    tab.scale.choose(True)
    canvas.zoom_to((0, 60.1))
    tab.page.export_numbers(tmp_path / "numbers.csv", canvas.sheet)
    qtbot.waitUntil(lambda: tab.page.jobs.job is None, timeout=30_000)
    heave = [(float(row["x"]), float(row["y"])) for row in rows_of(tmp_path / "numbers.csv") if "cm" in row["plot"]]
    np.testing.assert_allclose(heave, np.c_[model.time, 100 * model.values[:, 0]][:76], atol=1e-3)
    drawn(tab, "Statistics")
    tab.page.export_table(tmp_path / "table.csv")
    row = rows_of(tmp_path / "table.csv")[0]
    assert row["Record"] == "'=1+1.csv" and row["source"].startswith("'=") and "1:36" in row["source"]
    assert (row["Unit"], float(row["Top third"])) == ("cm", pytest.approx(64 / 36, abs=1e-3))


def test_pictures_hold_the_lines_and_name_their_source(tab, sines, tmp_path):
    for name in ("plot.png", "plot.svg"):
        tab.page.export_picture(tmp_path / name, sines.sheet)
    image, blue = QImage(str(tmp_path / "plot.png")), QColor(PALETTES["day"].instrument)
    assert (np.frombuffer(image.constBits(), np.uint32) == blue.rgb()).sum() > 10_000
    text = " ".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert all(words in text for words in ("Heave, m", "Time, s", "=sines.csv", "Reference site"))


def test_a_dropped_file_is_added_and_one_plot_exported_from_its_menu(
    window, tab, qtbot, save_table, tmp_path, monkeypatch
):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(save_table(SINES, tmp_path / "dropped.csv")))])
    tab.dropEvent(QDropEvent(QPoint(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    qtbot.waitUntil(lambda: "dropped.csv" in tab.caption.text() and not tab.records.jobs.job, timeout=60_000)
    canvas = drawn(tab)
    canvas.customContextMenuRequested.emit(at(canvas.frames[1], 100))
    menu = tab.page.findChild(QMenu)
    for path in (tmp_path / "roll.svg", tmp_path / "absent" / "roll.svg"):
        monkeypatch.setattr("console.views.analysis.page.ask_file", lambda *asked, path=path, **_: asked[3](path))
        menu.actions()[1].trigger()
    menu.close()
    text = (tmp_path / "roll.svg").read_text("utf-8")
    assert "Roll" in text and "Heave" not in text and "cannot write" in window.notice.text()


def test_forecasts_are_scored_and_drawn_at_the_time_they_were_for(tab, sines, qtbot):
    drawn(tab, "RMSE against horizon")
    next(action for action in tab.controls.model_menu.actions() if action.text() == "hybrid").trigger()
    tab.controls.run.click()
    qtbot.waitUntil(lambda: tab.jobs.job is None, timeout=90_000)
    lines = {series.name: series for series in drawn(tab).sheet.plots[0].series}
    persistence = 0.64 * 2**0.5 * np.abs(np.sin(np.pi * lines["persistence"].x / 12.8))
    assert lines["persistence"].y == pytest.approx(persistence, abs=0.01)
    assert drawn(tab, "Skill").sheet.plots[0].cells.loc["Heave"].min() > 0.99
    _, ar, _ = drawn(tab, "Forecast over measurement").sheet.plots[0].series
    assert ar.y == pytest.approx(0.64 * np.sin(2 * np.pi * ar.x / 12.8), abs=0.01)


def test_coupling_weights_come_from_a_saved_mac_net(window, tab, add, qtbot, site, sea, save_table, tmp_path):
    samples = Samples(DOFS, sea.time[::4], sea.values[::4, :6])
    add(save_table(samples, tmp_path / "alone.csv"))
    task, scaling = make_task("mac-net", site, Record("alone", samples))
    arrays = Trained(MacNet(MacNet.first_weights(task, np.random.default_rng(0))), scaling).arrays()
    card = ModelCard(
        model="mac-net", channels=DOFS, rate_hz=6.25 / 4, site="", carrier="", side="", record="other.csv", scale=1,
        simulated=True, seed=0, scores=[],
    )  # fmt: skip
    (tmp_path / "net.safetensors").write_bytes(encode_model(card, arrays))
    for name, notice in (("alone.csv", "not a model file"), ("net.safetensors", "")):
        tab.find_coupling(tmp_path / name)
        qtbot.waitUntil(lambda: tab.jobs.job is None, timeout=60_000)
        assert notice in window.notice.text()
    (plot,) = drawn(tab, "Coupling weights").sheet.plots
    assert list(plot.cells.sum(axis=1)) == pytest.approx([1] * 6) and "other.csv (simulated)" in plot.y.title


def test_the_report_is_of_what_was_added_at_its_scale(window, tab, add, qtbot, save_table, tmp_path, monkeypatch):
    orders = []
    monkeypatch.setattr("console.views.report_dialog.write_apart", lambda order, *_: orders.append(order) or [])
    add(path := save_table(SINES[:50], tmp_path / "model.csv"), 36)
    tab.report.click()
    dialog = window.findChild(QDialog)
    dialog.yes.click()
    qtbot.waitUntil(dialog.yes.isEnabled, timeout=30_000)
    assert [(order.paths, order.scale) for order in orders] == [((path,), 36)]


def test_showing_the_tab_loads_no_slow_library():
    code = "import sys, console.views.analysis.tab; sys.exit(bool({'pandas', 'scipy', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0
