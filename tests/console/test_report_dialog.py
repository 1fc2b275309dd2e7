import multiprocessing

import pytest
from PySide6.QtGui import QDesktopServices

from console.views.report_dialog import ReportDialog


@pytest.fixture
def source(swell, save_table, tmp_path):
    return save_table(swell(60).select(("flng_heave_m",)), tmp_path / "short.csv")


def finish(qtbot, dialog):
    qtbot.waitUntil(dialog.yes.isEnabled, timeout=120_000)
    return dialog.outcome.text()


def test_it_writes_the_open_record_in_another_process_and_offers_to_open_it(window, qtbot, source, monkeypatch):
    opened, before = [], set(multiprocessing.active_children())
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    window.opener.open_record(source)
    qtbot.waitUntil(lambda: window.watch is not None, timeout=60_000)
    dialog, out = ReportDialog(window), source.with_name("mine.pdf")
    dialog.show()
    assert (dialog.isModal(), dialog.source.text(), dialog.open_it.isVisible()) == (False, "short.csv", False)
    out.write_text("an earlier one")
    dialog.out.setText(str(out.with_suffix(".html")))
    dialog.formats.buttons[".pdf"].click()
    dialog.yes.click()
    assert ("there already" in dialog.fault.text(), dialog.jobs.job) == (True, None)
    dialog.yes.click()
    qtbot.waitUntil(lambda: bool(set(multiprocessing.active_children()) - before), timeout=60_000)
    assert finish(qtbot, dialog) == "mine.pdf is written."
    assert out.read_bytes().startswith(b"%PDF")
    dialog.open_it.click()
    assert opened == [out.as_posix()]


def test_a_stop_or_a_fault_leaves_no_file(window, qtbot, source, tmp_path):
    dialog = ReportDialog(window)
    dialog.show()
    dialog.yes.click()
    assert dialog.fault.text() == "Choose a source first"
    dialog.choose_source(source)
    dialog.out.setText(str(tmp_path / "no folder" / "report"))
    dialog.yes.click()
    assert "cannot write" in finish(qtbot, dialog)
    dialog.out.setText(str(tmp_path / "report"))
    dialog.yes.click()
    qtbot.waitUntil(lambda: len(list(tmp_path.iterdir())) == 2, timeout=60_000)
    dialog.jobs.cancel.click()
    assert finish(qtbot, dialog) == "Stopped; nothing was written"
    assert (list(tmp_path.iterdir()), dialog.open_it.isVisible()) == ([source], False)


def test_the_models_on_offer_follow_the_source(window, source):
    def chosen():
        return [name for name, box in dialog.models.items() if box.isChecked() and box.isEnabled()]

    dialog = ReportDialog(window, source)
    dialog.models["ar"].click()
    assert chosen() == ["ar"]
    dialog.choose_source(source.parent)
    dialog.models["hybrid"].click()
    assert chosen() == ["hybrid", "ar"]
    dialog.choose_source(source.with_name("watch.sqlite"))
    assert chosen() == []
    assert dialog.out.text().endswith("watch report.html")
