import pytest
from PySide6.QtCore import Qt

from console.views.tuning import TuningPanel
from engine.records.record import Record


@pytest.fixture
def panel(window):
    panel = TuningPanel(window)
    panel.setParent(window)  # which stops its job on closing
    panel.refresh()
    return panel


def finish(qtbot, panel):
    qtbot.waitUntil(lambda: panel.refresh() or panel.jobs.job is None, timeout=90_000)


def column(table, place):
    return [table.item(row, place).text() for row in range(table.rowCount())]


def test_a_file_is_scored_and_each_rule_lists_its_leads(panel, window, qtbot, eventful_path):
    assert not panel.score_open.isEnabled()
    window.show_notice("The model has failed")
    panel.start_on_file(eventful_path)
    finish(qtbot, panel)
    assert "eventful" in panel.title.text() and window.notice.text() == "The model has failed"
    assert column(panel.table, 0)[panel.table.currentRow()] == "Gapwatch (site)"
    assert panel.chart.sheet.plots[0].series[-1].y.tolist() == [panel.tuning.site_trial.score.warned(8)]
    (began,) = column(panel.breaches, 0)
    assert "0:06:30" < began < "0:06:45"
    panel.table.selectRow(column(panel.table, 1).index("gap under 3.15 m"))
    assert column(panel.breaches, 2) in (["1 s"], ["2 s"], ["3 s"])  # 0.15 m at 0.08 m/s


def test_a_bad_file_and_a_cancelled_job_leave_it_ready(panel, window, qtbot, eventful_path, tmp_path):
    panel.start_on_file(tmp_path / "absent.csv")
    finish(qtbot, panel)
    assert "absent.csv" in window.notice.text()
    panel.start_on_file(eventful_path)
    job = panel.jobs.job
    panel.jobs.start(print)
    assert panel.jobs.job is job and "Wait" in window.notice.text()
    qtbot.mouseClick(panel.jobs.cancel, Qt.MouseButton.LeftButton)
    finish(qtbot, panel)
    assert panel.jobs.text.text() == "Cancelled"
    assert panel.tuning is None
    assert panel.score_file.isEnabled()


def test_a_recording_is_scored_at_its_own_site(panel, qtbot, starboard_site, swell, monkeypatch):
    sites, recorded = [], Record("theirs", swell(5), site=starboard_site)
    monkeypatch.setattr("console.views.tuning.open_record", lambda *_: recorded)
    monkeypatch.setattr("engine.analysis.tuning.tune", lambda _, site, *rest: sites.append(site))
    monkeypatch.setattr(panel, "_show", lambda *_: None)
    panel.start_on_file("theirs.sqlite")
    finish(qtbot, panel)
    assert sites == [starboard_site]
