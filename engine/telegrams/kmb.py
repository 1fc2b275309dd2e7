"""Kongsberg KM binary: a whole solution with its time and errors. Heave is positive down, pitch bow up."""

import math
import struct

from engine.readings import Quantity, Telegram
from engine.site.feeds import Feed
from engine.telegrams.framing import Framer, skipped
from engine.telegrams.mark import MARK
from engine.telegrams.values import (
    GOOD,
    INVALID,
    REDUCED,
    Context,
    Rejected,
    Seen,
    known,
    reading,
    reject,
    reported,
    set_time,
    within,
)

START = b"#KMB"
RECORD = struct.Struct("<4sHHIIIdd21f")  # the delayed heave that follows is minutes old, and is not read
USUAL_SIZE, LONGEST, VERSION = 132, 512, 1
POSITION, ATTITUDE, HEADING, HEAVE = (1 << bit for bit in range(4))  # set if invalid; 16 bits higher, if reduced
NOT_WRITTEN = 0b1110000  # the invalid bits of acceleration, errors and delayed heave


class Records(Framer):
    def cut(self, data: bytes) -> list[Telegram]:
        telegrams: list[Telegram] = []
        at = 0
        while (start := data.find(START, at)) >= 0:
            telegrams += skipped("KMB", data[at:start])
            at = start
            if len(data) < start + 8:
                break
            size = int.from_bytes(data[start + 4 : start + 6], "little")
            following = data.find(START, start + 1, start + size)
            if following >= 0 or not RECORD.size <= size <= LONGEST:  # cut short, or no record at all
                at = following if following >= 0 else start + len(START)
                telegrams += skipped("KMB", data[start:at])
            elif len(data) >= start + size:
                at = start + size
                telegrams.append(_parse(data[start:at], self.context))
            else:
                break
        else:
            kept = max(at, len(data) - len(MARK))  # may be the beginning of a record or a mark
            telegrams += skipped("KMB", data[at:kept])
            at = kept
        self.rest = data[at:]
        return telegrams


def _parse(record: bytes, context: Context) -> Telegram:
    _, _, version, seconds, nanoseconds, status, latitude, longitude, *values = RECORD.unpack_from(record)
    height, roll, pitch, heading, heave = values[:5]
    north, east, up, about_x, about_y, about_z, of_heave = values[11:18]

    def quality(bits: int) -> int:
        return INVALID if status & bits else REDUCED if status & bits << 16 else GOOD

    telegram = Telegram("KMB", record.hex(" "))
    try:
        if version != VERSION:
            raise Rejected("unknown version")
        if seconds:
            set_time(telegram, seconds + within(nanoseconds, 0, 1e9) / 1e9, context.received_s)
        telegram.readings = [
            reading(Quantity.POSITION, (latitude, longitude), quality(POSITION), reported(north, east)),
            reading(Quantity.HEIGHT, (height,), quality(POSITION | HEAVE), reported(up)),
            reading(Quantity.ATTITUDE, (roll, -pitch), quality(ATTITUDE), reported(about_x, about_y)),
            reading(Quantity.HEADING, (heading + 360 * (heading < 0),), quality(HEADING), reported(about_z)),
            reading(Quantity.HEAVE, (-heave,), quality(HEAVE), reported(of_heave)),
        ]
    except Rejected as error:
        reject(telegram, error)
    return telegram


def write(feed: Feed, seen: Seen) -> bytes:
    own = seen[""]
    parts = {POSITION: own.latitude, ATTITUDE: own.roll + own.pitch, HEADING: own.heading, HEAVE: own.heave}
    invalid = [bit for bit, value in parts.items() if not known(value)]
    if len(invalid) == len(parts):
        return b""
    values = own.latitude, own.longitude, own.height, own.roll, -own.pitch, own.heading, -own.heave
    seconds, milliseconds = divmod(round(own.utc * 1000), 1000)
    head = START, USUAL_SIZE, VERSION, seconds, milliseconds * 10**6, sum(invalid) | NOT_WRITTEN
    body = [0.0 if math.isnan(value) else value for value in values] + [0.0] * 6 + [-1.0] * 7 + [0.0] * 3
    return RECORD.pack(*head, *body).ljust(USUAL_SIZE, b"\0")
