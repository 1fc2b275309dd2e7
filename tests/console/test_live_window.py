import pytest
from PySide6.QtCore import Qt

from console.window import MainWindow
from engine.catalogue import Phase, Priority
from engine.live.workstation import Commission

SLOW = {"timeout": 90_000}


@pytest.fixture
def live(window, qtbot, live_site, sensors, swell):
    sensors.play(swell(600))
    window.live.start(live_site)
    qtbot.waitUntil(lambda: window.watch_screen.readout.gap.text().startswith("4."), **SLOW)
    return window


def shows(qtbot, label, text):
    qtbot.waitUntil(lambda: text in label.text(), **SLOW)


def test_a_breach_sounds_and_a_replay_opens_beside_it_mute(live, qtbot, sensors, swell):
    assert (live.status.mode.text(), live.watch_screen.readout.trust.text()) == ("SIMULATED", "not aligned")
    assert (live.status.fields["recording"].text()[:9], live.transport.play.isVisible()) == ("Recording", False)
    sensors.play(swell(600, lngc_sway_m=([0, 3], [0, -1.8])))
    shows(qtbot, live.banner.headline, "Gap past its limit")
    assert live.horn.sounding is Priority.ALARM
    breach_s = live.watch.now_s
    qtbot.waitUntil(lambda: live.watch.now_s > breach_s + 1, **SLOW)
    qtbot.keyClick(live, Qt.Key.Key_A)
    assert live.horn.sounding is None
    acknowledged_s = live.watch.now_s

    live.show_moment(breach_s)
    qtbot.waitUntil(lambda: len(MainWindow.all_open) == 2 and MainWindow.all_open[1].scene is not None, **SLOW)
    replay = MainWindow.all_open[1]
    assert live.watch.is_live
    assert replay.status.mode.text().startswith("SIMULATED REPLAY")
    qtbot.waitUntil(lambda: replay.watch.now_s > acknowledged_s + 1, **SLOW)  # it follows the file as it grows
    assert replay.banner.stage.text() == "ALARM\nacknowledged"
    replay.seek(breach_s)
    assert (replay.banner.stage.text(), replay.horn.sounding) == ("ALARM", None)
    replay.banner.acknowledge.click()
    assert "as its operator saw it" in replay.notice.text()


def test_the_operator_confirms_aligns_and_sees_the_carrier_off(live, qtbot):
    bar, readout = live.transport.operation, live.watch_screen.readout
    bar.amend.click()
    dialog = live.live.dialog
    dialog.carrier_draft.setText("80")
    dialog.yes.click()
    assert "must be a number from 0.1 to 28.8 m" in dialog.fault.text()
    dialog.carrier_draft.setText("7,9")
    dialog.hawsers.boxes[2].setChecked(False)
    dialog.yes.click()
    qtbot.waitUntil(lambda: live.scene.operation.confirmed, **SLOW)
    assert live.scene.operation.carrier_draft_m == 7.9
    assert live.scene.snapshot.site.carrier.hawsers.out_of_service == [3]

    bar.align.click()
    dialog = live.live.dialog
    dialog.yes.click()
    assert "Press Mark" in dialog.fault.text()
    for end in (dialog.fore, dialog.aft):
        end.mark.click()
        end.measured.setText(str(float(end.marked.text().removesuffix(" m")) + 0.9))
    dialog.yes.click()
    shows(qtbot, readout.trust, "aligned, ±")
    assert live.scene.operation.alignment.across_m == pytest.approx(0.9, abs=0.01)
    shows(qtbot, readout.gap, "5.")

    bar.phase.buttons[Phase.DEPARTURE].click()
    assert live.scene.operation.phase is Phase.ARMS_CONNECTED  # until the question is answered
    live.live.dialog.yes.click()
    shows(qtbot, live.status.fields["phase"], "Departure")
    assert live.pages["Watch"].screens["under way"].distance.text().startswith("5.")

    first = live.live.session.visit.path
    bar.new.click()
    live.live.dialog.yes.click()
    shows(qtbot, live.status.fields["phase"], "Approach")
    assert live.scene.operation.alignment is None
    assert live.live.session.visit.path != first


def test_closing_asks_first_and_the_site_is_locked_meanwhile(live, qtbot, live_site):
    live.live.commission()
    assert Commission.load().site == live_site
    live.choose(tab="Sensors and site")
    tab = live.pages["Sensors and site"]
    tab.turn_to("Site")
    assert tab.pages["Site"].editor.lock.text().startswith("Unlock")

    assert not live.close()
    live.live.dialog.no.click()
    assert live.isVisible()
    assert live.watch.is_live
    live.close()
    live.live.dialog.yes.click()
    assert not live.isVisible()


def test_a_stalled_engine_sounds_and_shows_no_figure(live, qtbot, monkeypatch):
    monkeypatch.setattr("engine.live.visits.Visits.step", lambda *_: 1 / 0)
    shows(qtbot, live.notice, "ZeroDivisionError")
    shows(qtbot, live.status.mode, "STALLED")
    assert (live.horn.sounding, live.watch_screen.readout.gap.text()) == (Priority.ALARM, "—")
