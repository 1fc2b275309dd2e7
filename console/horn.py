"""The alarm sounds, and whether there is a device to play them."""

import contextlib
import ctypes
import logging
import threading
import time
from collections.abc import Callable, Generator
from functools import cache
from typing import Protocol

import numpy as np

from engine.catalogue import Priority
from engine.samples import Array

log = logging.getLogger(__name__)

RATE_HZ = 22_050
PATTERNS = {Priority.ALARM: (950.0, 3, 2.0), Priority.WARNING: (620.0, 2, 4.0)}  # pitch in Hz, beeps, repeat in s
TEST_S = 1.8  # one round of beeps
IDLE_CHECK_S, SOUNDING_CHECK_S = 30.0, 2.0

Stream = Generator[bytes, int, None]


class Device(Protocol):
    def start(self, stream: Stream, /) -> None: ...

    def close(self) -> None: ...


def pattern(priority: Priority) -> Array:
    """One repeat, as 16-bit samples."""
    pitch_hz, beeps, repeat_s = PATTERNS[priority]
    time = np.arange(int(repeat_s * RATE_HZ)) / RATE_HZ
    envelope = np.clip(np.minimum(time % 0.3, 0.2 - time % 0.3) / 0.01, 0, 1) * (time < 0.3 * beeps)
    return (20_000 * envelope * np.sin(2 * np.pi * pitch_hz * time)).astype(np.int16)


def default_device() -> Device:
    import miniaudio

    _hush_alsa()
    audible = [backend for backend in miniaudio.get_enabled_backends() if backend != miniaudio.Backend.NULL]
    audible.sort(key=lambda backend: backend.value)  # miniaudio's own order of preference
    return miniaudio.PlaybackDevice(nchannels=1, sample_rate=RATE_HZ, backends=audible)


class Horn:
    """For the screen's thread. A thread of its own handles the device, since opening one can take seconds."""

    def __init__(self, open_device: Callable[[], Device] = default_device) -> None:
        self.sounding: Priority | None = None
        self.unavailable = False
        self._open_device = open_device
        self._test: tuple[Priority | None, float] = None, 0.0  # and when it ends
        self._closed = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._run, name="horn", daemon=True)
        self._thread.start()

    @property
    def testing(self) -> Priority | None:
        priority, until = self._test
        return priority if time.monotonic() < until else None

    def sound(self, priority: Priority | None) -> None:
        if priority != self.sounding:
            self.sounding = priority
            self._wake.set()

    def test(self, priority: Priority) -> None:
        """Play it once, unless something real sounds."""
        self._test = priority, time.monotonic() + TEST_S
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        self._thread.join(timeout=2.0)

    def _run(self) -> None:
        while not self._closed:
            priority = self.sounding or self.testing
            try:
                with contextlib.closing(self._open_device()) as device:
                    if priority is not None:
                        self._play(device, priority)
                        continue
                self.unavailable = False
            except Exception:
                log.debug("No sound", exc_info=True)
                self.unavailable = True
            self._hold(priority, SOUNDING_CHECK_S if priority else IDLE_CHECK_S)

    def _play(self, device: Device, priority: Priority) -> None:
        """Until something else is wanted. A device that is unplugged meanwhile just stops asking for samples."""
        asked = threading.Event()
        stream = _repeat(pattern(priority), asked.set)
        next(stream)
        device.start(stream)
        while self._hold(priority, SOUNDING_CHECK_S, asked):
            if not asked.is_set():
                raise OSError("the sound device has stopped")
            asked.clear()

    def _hold(self, priority: Priority | None, seconds: float, asked: threading.Event | None = None) -> bool:
        """Whether that long passed with no other sound wanted."""
        until = time.monotonic() + seconds
        while not self._closed and (self.sounding or self.testing) == priority:
            if asked is not None and asked.is_set():
                self.unavailable = False
            if (left_s := until - time.monotonic()) <= 0:
                return True
            self._wake.wait(min(left_s, 0.1) if priority else left_s)
            self._wake.clear()
        return False


def _repeat(samples: Array, on_request: Callable[[], object] = lambda: None) -> Stream:
    position, wanted = 0, (yield b"")
    while True:
        on_request()
        frames = samples.take(np.arange(position, position + wanted), mode="wrap")
        position, wanted = (position + wanted) % len(samples), (yield frames.tobytes())


@cache
def _hush_alsa() -> None:
    """ALSA prints dozens of lines for each missing card. Its version query serves as a handler that does nothing."""
    with contextlib.suppress(OSError, AttributeError):
        alsa = ctypes.CDLL("libasound.so.2")
        alsa.snd_lib_error_set_handler(alsa.snd_asoundlib_version)
