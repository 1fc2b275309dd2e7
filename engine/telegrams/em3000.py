"""Simrad EM3000: ten bytes with no checksum, so a stream is trusted only once its stride is found."""

import struct

from engine.readings import Quantity, Telegram
from engine.site.feeds import DATAGRAMS, Feed
from engine.telegrams.framing import Framer, skipped
from engine.telegrams.mark import MARK
from engine.telegrams.values import GOOD, INVALID, REDUCED, Seen, known, reading

FRAME = struct.Struct("<BBhhhH")
SIZE = FRAME.size
SYNC, OLD_FORM = 0x90, 0x00
ONE_EARLY = bytes([OLD_FORM, SYNC, SYNC])  # near north, a frame read one byte early passes for the older form
QUALITIES = (
    {OLD_FORM: GOOD, SYNC: GOOD} | dict.fromkeys(range(0x91, 0x9A), REDUCED) | dict.fromkeys(range(0x9A, 0xB0), INVALID)
)
STEEPEST, HIGHEST = 4500, 9999  # hundredths of a degree, centimetres
LOCK_FRAMES = 3


def _fits(data: bytes, start: int, frames: int = 1) -> bool:
    return all(
        sync == SYNC
        and status in QUALITIES
        and max(abs(roll), abs(pitch)) <= STEEPEST
        and abs(heave) <= HIGHEST
        and heading < 36000
        for status, sync, roll, pitch, heave, heading in FRAME.iter_unpack(data[start : start + frames * SIZE])
    )


class Frames(Framer):
    _is_locked = False
    _may_be_old = False  # the sensor has been seen to send the older form

    def cut(self, data: bytes) -> list[Telegram]:
        held, at = len(self.rest), 0
        telegrams: list[Telegram] = []
        fresh, odd = divmod(len(data), SIZE)
        if self.context.feed.transport in DATAGRAMS and fresh and not odd and not held and _fits(data, 0, fresh):
            self._is_locked = self._may_be_old = True  # a datagram of whole frames shows where they start
        while len(data) - at >= SIZE and not MARK.startswith(data[at : at + len(MARK)]):
            if self._is_locked and _fits(data, at) and (self._may_be_old or not data.startswith(ONE_EARLY, at)):
                self._may_be_old = data[at] == OLD_FORM
                if at + SIZE > held:  # one that waited for the lock is too old to be timed by this arrival
                    telegrams.append(_parse(data[at : at + SIZE]))
                at += SIZE
                continue
            self._is_locked = self._may_be_old = False
            if len(data) - at < (LOCK_FRAMES + 1) * SIZE:
                break
            fitting = [start for start in range(at, at + SIZE) if _fits(data, start, LOCK_FRAMES)]
            starts = [start for start in fitting if not data.startswith(ONE_EARLY, start)]
            self._is_locked = len(starts) == 1
            if not self._is_locked and not (telegrams and telegrams[-1].fault):
                telegrams += skipped("EM3000", data[at : at + SIZE])
            at = starts[0] if self._is_locked else at + SIZE
        self.rest = data[at:]
        return telegrams


def _parse(frame: bytes) -> Telegram:
    status, _, roll, pitch, heave, heading = FRAME.unpack(frame)
    quality = QUALITIES[status]
    readings = [
        reading(Quantity.ATTITUDE, (roll / 100, -pitch / 100), quality),
        reading(Quantity.HEADING, (heading / 100,), quality),
        reading(Quantity.HEAVE, (heave / 100,), quality),
    ]
    return Telegram("EM3000", frame.hex(" "), readings)


def write(feed: Feed, seen: Seen) -> bytes:
    own = seen[""]
    heading = 0.0 if "heading" in feed.ignore else own.heading
    if not known(own.roll, own.pitch, own.heave, heading) or abs(own.heave) * 100 > HIGHEST:
        return b""
    values = (round(value * 100) for value in (own.roll, -own.pitch, own.heave))
    return FRAME.pack(SYNC, SYNC, *values, round(heading * 100) % 36000)
