"""The alarm sound."""

from collections.abc import Generator
from typing import Any

import numpy as np

from engine.catalogue import Priority
from engine.samples import Array

RATE_HZ = 22_050
PATTERNS = {Priority.ALARM: (950.0, 3, 2.0), Priority.WARNING: (620.0, 2, 4.0)}  # pitch in Hz, beeps, repeat in s


def pattern(priority: Priority) -> Array:
    """One repeat, as 16-bit samples."""
    pitch_hz, beeps, repeat_s = PATTERNS[priority]
    time = np.arange(int(repeat_s * RATE_HZ)) / RATE_HZ
    envelope = np.clip(np.minimum(time % 0.3, 0.2 - time % 0.3) / 0.01, 0, 1) * (time < 0.3 * beeps)
    return (20_000 * envelope * np.sin(2 * np.pi * pitch_hz * time)).astype(np.int16)


class Horn:
    """The sound device is opened when it is first needed, and plays from its own thread."""

    def __init__(self) -> None:
        self.sounding: Priority | None = None
        self.unavailable = False
        self._device: Any = None

    def sound(self, priority: Priority | None) -> None:
        if priority == self.sounding:
            return
        self.sounding = priority
        self.close()
        if priority is None:
            return
        import miniaudio

        audible = [backend for backend in miniaudio.get_enabled_backends() if backend != miniaudio.Backend.NULL]
        stream = _repeat(pattern(priority))
        next(stream)
        try:
            self._device = miniaudio.PlaybackDevice(nchannels=1, sample_rate=RATE_HZ, backends=audible)
            self._device.start(stream)
            self.unavailable = False
        except miniaudio.MiniaudioError:
            self.unavailable = True

    def close(self) -> None:
        if self._device is not None:
            self._device.close()
            self._device = None


def _repeat(samples: Array) -> Generator[bytes, int, None]:
    position, wanted = 0, (yield b"")
    while True:
        frames = samples.take(np.arange(position, position + wanted), mode="wrap")
        position, wanted = (position + wanted) % len(samples), (yield frames.tobytes())
