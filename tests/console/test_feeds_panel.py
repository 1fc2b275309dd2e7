import pytest
from PySide6.QtCore import Qt

from console.app import application
from console.views.feeds_panel import FeedsPanel
from engine.feeds.listener import Link
from engine.intake.intake import Intake
from engine.intake.report import Fault, FeedReport, InUse, SensorReport
from engine.readings import Packet

MOTION = b"$PSXN,23,1.25,-0.40,359.80,0.32*11\r\n"


@pytest.fixture
def panel(qtbot):
    application()
    panel = FeedsPanel()
    qtbot.addWidget(panel)
    panel.resize(1340, 560)
    panel.show()
    return panel


@pytest.fixture
def intake(site):
    intake = Intake(site, 0.0)
    for tenth in range(20):
        intake.take(Packet("FLNG motion", "", tenth / 10, MOTION))
    intake.take(Packet("FLNG motion", "", 1.95, b"$HEHDT,359.80,T*00\r\n"))
    return intake


def cells(table):
    return [[table.item(row, at).text() for at in range(table.columnCount())] for row in range(table.rowCount())]


def test_it_shows_each_feed_and_the_chosen_ones_values(panel, intake, qtbot):
    panel.refresh(intake.report(2.0), {"Carrier motion": Link(False, "127.0.0.1:10111: the port is in use", 3)})
    assert cells(panel.feeds) == [
        ["FLNG motion", "FLNG", "● Arriving", "10 Hz", "0.1 s", "20", "1"],
        ["Carrier motion", "Carrier", "✕ Not connected", "—", "—", "0", "0"],
    ]
    assert ["Attitude", "port side up 1.25°, bow down 0.40°"] in cells(panel.values)
    assert panel.lines.toPlainText().endswith("$HEHDT,359.80,T*00  ← checksum")
    assert panel.notes.toPlainText() == "Rejected: checksum 1"
    assert panel.faults.toPlainText() == "• Carrier motion is silent\n• FLNG position missing"
    assert cells(panel.in_use)[:2] == [["Position", "✕ none", "✕ none"], ["Heading", "main", "✕ none"]]
    assert [check.text() for check in panel.checks.values()] == ["unknown", "no range to compare", "unknown"]

    qtbot.keyClick(panel.feeds, Qt.Key.Key_Down)
    assert "the port is in use" in panel.notes.toPlainText() and "other senders: 3" in panel.notes.toPlainText()
    panel.refresh(intake.report(2.5), {})
    assert panel.title.text() == "Carrier motion" and panel.lines.toPlainText() == "Nothing has arrived"


def test_held_lines_stand_still_while_values_go_on(panel, intake):
    panel.refresh(intake.report(2.0), {})
    panel.hold.click()
    held = panel.lines.toPlainText()
    intake.take(Packet("FLNG motion", "", 2.1, b"$HEHDT,0.20,T*1D\r\n"))
    panel.refresh(intake.report(2.1), {})
    assert panel.lines.toPlainText() == held and ["Heading", "000.20°"] in cells(panel.values)
    panel.hold.click()
    assert panel.lines.toPlainText().endswith("$HEHDT,0.20,T*1D")


def test_stale_values_are_not_shown(panel, intake):
    panel.refresh(intake.report(400.0), {})
    assert cells(panel.feeds)[0][2:5] == ["✕ Silent", "—", "7 min"]
    assert cells(panel.values) == [["", "No current values"]]


def test_names_stay_text_and_simulated_traffic_is_labelled(panel):
    name = "<b>MRU</b>" + "x" * 70
    report = SensorReport(
        feeds=(FeedReport(name=name, simulated=True, lines=("<img src=x>" * 20,)),),
        faults=(Fault("", name),),
        in_use=(InUse(vessel="carrier", quantity="heave", sensor=name, spare=True),),
        gap_accuracy_m=0.104,
        range_error_m=-0.62,
        height_source="drafts",
    )
    panel.refresh(report, {})
    assert panel.title.text() == f"{name} (simulated)" and name in panel.faults.toPlainText()
    assert cells(panel.in_use) == [["Heave", "—", f"⇄ {name}"]]
    assert panel.checks["Range check"].text() == "0.62 m less than computed"
    assert panel.minimumSizeHint().width() <= 1340 and panel.minimumSizeHint().height() <= 560


def test_with_no_report_nothing_old_is_left(panel, intake):
    panel.refresh(intake.report(2.0), {})
    assert panel.feeds.isVisible() and not panel.absent.isVisible()
    panel.refresh(None, {})
    assert panel.absent.isVisible() and not panel.feeds.isVisible()
    panel.refresh(SensorReport(), {})
    assert "no feeds" in panel.absent.text()
