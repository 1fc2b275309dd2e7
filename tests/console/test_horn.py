import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from console import horn as horn_module
from console.horn import RATE_HZ, Horn
from engine.catalogue import Priority


class Speaker:
    """A device that can be unplugged, and that plays when the test listens."""

    def __init__(self):
        self.plugged_in, self.stream = True, None

    def open(self):
        if not self.plugged_in:
            raise OSError("no device")
        return self

    def start(self, stream):
        self.stream = stream

    def close(self):
        self.stream = None

    def pitch_hz(self):
        if (stream := self.stream) is None:
            return None
        return np.abs(np.fft.rfft(np.frombuffer(stream.send(4 * RATE_HZ), np.int16))).argmax() / 4


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def speaker():
    return Speaker()


@pytest.fixture
def horn(speaker, monkeypatch):
    for name in ("IDLE_CHECK_S", "SOUNDING_CHECK_S"):
        monkeypatch.setattr(horn_module, name, 0.15)
    horn = Horn(speaker.open)
    yield horn
    horn.close()
    wait_for(lambda: speaker.stream is None)


def test_an_alarm_and_a_warning_sound_different_and_stop(horn, speaker):
    for priority, pitch_hz in ((Priority.WARNING, 620), (Priority.ALARM, 950), (None, None)):
        horn.sound(priority)
        wait_for(lambda pitch_hz=pitch_hz: speaker.pitch_hz() == pitch_hz)


def test_a_test_ends_by_itself_and_gives_way_to_an_alarm(horn, speaker, monkeypatch):
    monkeypatch.setattr(horn_module, "TEST_S", 999)
    horn.test(Priority.WARNING)
    wait_for(lambda: speaker.pitch_hz() == 620)
    horn.sound(Priority.ALARM)
    wait_for(lambda: speaker.pitch_hz() == 950)
    monkeypatch.setattr(horn_module, "TEST_S", 0.05)
    horn.test(Priority.WARNING)
    horn.sound(None)
    wait_for(lambda: speaker.stream is None and horn.testing is None)


def test_a_missing_device_is_found_before_any_alarm_and_so_is_its_return(horn, speaker):
    speaker.plugged_in = False
    wait_for(lambda: horn.unavailable)
    speaker.plugged_in = True
    wait_for(lambda: not horn.unavailable)


def test_a_device_that_stops_playing_is_reported_and_tried_again(horn, speaker):
    horn.sound(Priority.ALARM)
    wait_for(lambda: horn.unavailable)  # nobody listens, so it asks for no samples
    wait_for(lambda: speaker.pitch_hz() == 950 and not horn.unavailable)


def test_a_device_that_is_slow_to_open_holds_nothing_up(speaker):
    released = threading.Event()
    horn = Horn(lambda: released.wait() and speaker.open())
    horn.sound(Priority.ALARM)
    released.set()
    wait_for(lambda: speaker.pitch_hz() == 950)
    horn.close()


def test_looking_for_the_real_device_prints_nothing():
    script = "import contextlib, console.horn as h\nwith contextlib.suppress(Exception): h.default_device().close()"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")
