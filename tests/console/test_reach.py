"""Whatever is open or has the focus, the alarms can be seen and answered, and nothing is lost or cut off."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from console.views.dialogs import Dialog
from console.views.file_dialogs import FileDialog, ask_file, ask_scale
from console.views.importing.dialog import ImportDialog
from console.views.manual import Manual
from engine.catalogue import Priority
from engine.records.choices import ImportChoices
from engine.records.saved_choices import choices_path, save_choices
from engine.site.reader import read_site_text

Key = Qt.Key


def trigger(window, text):
    next(each for each in window.findChildren(QAction) if each.text().replace("&", "").startswith(text)).trigger()


def shown(window, kind):
    return [dialog for dialog in window.findChildren(kind) if dialog.isVisible()]


def enter(dialog, path):
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def site_editor(window):
    window.choose(tab="Sensors and site")
    window.pages["Sensors and site"].turn_to("Site")
    return window.pages["Sensors and site"].pages["Site"].editor


@pytest.mark.parametrize("entry", ["Open record", "Open model test", "Use another", "Start a live", "Diagnostics"])
def test_a_file_dialog_leaves_the_banner_in_sight_and_in_reach(window, entry):
    trigger(window, entry)
    trigger(window, entry)
    (dialog,) = shown(window, FileDialog)
    assert QApplication.activeModalWidget() is None
    assert dialog.geometry().top() > window.banner.mapToGlobal(window.banner.rect().bottomLeft()).y()


def test_replacing_a_file_is_asked_and_an_absent_one_named_with_no_modal_box(window, tmp_path):
    taken, path = [], tmp_path / "journal.csv"
    dialog = ask_file(window, "Open", "", taken.append)
    enter(dialog, path)
    assert (taken, [each.windowTitle() for each in shown(dialog, Dialog)]) == ([], ["Not found"])
    path.write_text("old")
    dialog = ask_file(window, "Save", "", taken.append, "csv")
    enter(dialog, tmp_path / "journal")
    assert (taken, QApplication.activeModalWidget()) == ([], None)
    shown(dialog, Dialog)[0].yes.click()
    assert taken == [path]


def test_a_scale_is_checked_before_it_is_used(window):
    taken = []
    ask_scale(window, taken.append)
    (dialog,) = shown(window, Dialog)
    for text in ("0", "36,5"):
        dialog.findChild(QLineEdit).setText(text)
        dialog.yes.click()
    assert taken == [36.5]


def test_the_focused_control_keeps_its_own_keys_until_escape(replaying, qtbot):
    window = replaying

    def press(*keys):
        for key in keys:
            qtbot.keyClick(window.windowHandle(), key)

    window.seek(510)
    window.choose(tab="Alarms")
    journal = window.pages["Alarms"].pages["Alarms and journal"].journal
    journal.table.setFocus()
    press(Key.Key_End, Key.Key_Left, Key.Key_Space)
    assert journal.table.chosen_row == journal.model.size() - 1 > 0
    window.transport.horizon.buttons[8.0].setFocus()
    press(Key.Key_Space)
    assert (window.choices.horizon_s, window.watch.now_s, window.watch.playback.paused) == (8.0, 510, True)

    journal.note.setFocus()
    press(Key.Key_A, Key.Key_S)
    assert (journal.note.text(), window.scene.alarms.audible) == ("as", Priority.ALARM)
    press(Key.Key_Escape, Key.Key_A, Key.Key_Left)
    assert (journal.note.text(), window.watch.now_s) == ("as", 500)


def test_no_figure_is_pushed_out_of_sight(replaying, qtbot):
    window = replaying
    window.seek(510)
    others = window.banner.others.first
    qtbot.waitUntil(lambda: others.width() > 100)
    for size in ((1180, 660), (1366, 768), (1920, 1080)):
        window.resize(*size)
        QApplication.processEvents()
        for plot in window.watch_screen.motions.carrier.plots:
            assert plot.value.width() > 50
            assert plot.rect().contains(plot.value.geometry())
            assert plot.plot.toolTip()


def test_a_narrow_live_bar_drops_the_palette_before_it_cuts_a_phase_short(window, qtbot, live_site):
    window.live.start(live_site)
    window.resize(1180, 660)
    bar = window.transport
    qtbot.waitUntil(lambda: not bar.colours.isVisible() and bar.operation.width() >= bar.operation.sizeHint().width())
    window.resize(1920, 1080)
    qtbot.waitUntil(bar.colours.isVisible)


def test_a_tab_that_is_moved_out_leaves_nothing_over_another_and_comes_back(window):
    floating = window.move_out("Alarms")
    QApplication.processEvents()
    assert [window.pages.widget(k).isVisible() for k in range(2)] == [True, False]
    assert floating.geometry().top() > window.banner.mapToGlobal(window.banner.rect().bottomLeft()).y()
    window.choose(tab="Alarms")
    floating.close()
    window.refresh()
    assert window.pages["Alarms"].isVisible()


def test_closing_asks_before_edits_to_the_site_are_lost(window):
    editor = site_editor(window)
    editor.bench.form.edited.emit(("name",), "Ours")
    assert not window.close()
    shown(window, QDialog)[0].no.click()
    assert editor.has_unsaved_changes
    window.close()
    shown(window, QDialog)[0].yes.click()
    assert not window.isVisible()


def test_the_editor_follows_the_site_in_use(window, tmp_path):
    editor, path = site_editor(window), tmp_path / "other.toml"
    path.write_text(read_site_text(None).replace('"Reference site"', '"Other"'), "utf-8")
    window.use_site(path)
    window.refresh()
    assert editor.bench.form.inputs["name",].findChild(QLineEdit).text() == "Other"


def test_the_manual_goes_to_a_heading_and_shows_a_site_file_line_by_line(window):
    page = Manual(window).page
    page.setSource(QUrl("alarms.md#drills"))
    assert page.verticalScrollBar().value() > 500
    page.setSource(QUrl("../resources/reference-site.toml"))
    assert "\n[gap]" in page.toPlainText()
    page.backward()
    assert page.document().begin().blockFormat().bottomMargin() == 9


def basin_file(path, vessels):
    units = {"Surge": "cm", "Sway": "cm", "Heave": "cm", "Roll": "deg", "Pitch": "deg", "Yaw": "deg"}
    names = [f"{vessel} {motion} ({unit})" for vessel in vessels for motion, unit in units.items()]
    rows = (",".join([f"{k / 10}", *[f"{k % 7 / 100}"] * len(names)]) for k in range(200))
    path.write_text("\n".join([",".join(["Time (s)", *names]), *rows]))
    return path


def test_a_file_with_no_settled_gap_waits_asks_once_and_shows_no_loads(window, qtbot, tmp_path):
    window.opener.open_record(basin_file(tmp_path / "pair.csv", ("FLNG", "LNGC")))
    qtbot.waitUntil(lambda: any(each.yes.isEnabled() for each in shown(window, ImportDialog)), timeout=60_000)
    first = window.watch
    assert first.playback.paused
    assert "--" not in window.notice.text()
    shown(window, ImportDialog)[0].yes.click()
    qtbot.waitUntil(
        lambda: window.watch is not first and "import choices" in window.banner.detail.text(), timeout=60_000
    )
    assert not shown(window, ImportDialog)
    assert window.watch_screen.vessels.plan.view is None
    assert [line.note for line in window.watch_screen.limits.bars.lines[:6]] == ["unknown"] + ["not measured"] * 5


def test_choices_saved_for_a_folder_reach_every_test_in_it(window, qtbot, tmp_path):
    folder = tmp_path / "basin"
    folder.mkdir()
    first, _ = (basin_file(folder / name, ("FLNG",)) for name in ("a.csv", "b.csv"))
    window.choose(tab="Analysis")
    records = window.pages["Analysis"].records
    records.add(folder)
    qtbot.waitUntil(lambda: len(records.shelf.ready) == 2, timeout=60_000)
    save_choices(choices := ImportChoices(scale=64), choices_path(first, for_folder=True))
    records._read_again(first, choices)
    qtbot.waitUntil(lambda: len(records.shelf.ready) == 2, timeout=60_000)
    assert ([each.studied.record.scale for each in records.shelf.ready], records.shelf.source) == ([64, 64], folder)
