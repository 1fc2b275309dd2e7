"""TSS1: heave (up), roll (against the horizontal) and pitch (bow up) in fixed columns."""

import math
import re

from engine.readings import Quantity, Telegram
from engine.site.feeds import Feed
from engine.telegrams.values import GOOD, INVALID, Context, Seen, known, reading, within

_LINE = re.compile(r":[0-9A-Fa-f]{6} ([ +-]\d{4})([A-Za-z?])([ +-]\d{4}) ([ +-]\d{4})", re.ASCII)
SETTLED = "UGHF"


def parse(telegram: Telegram, context: Context) -> None:
    match = _LINE.fullmatch(telegram.raw.strip())
    if match is None:
        raise ValueError(telegram.raw)
    heave, tilt, pitch = (int(match[group]) / 100 for group in (1, 3, 4))
    quality = GOOD if match[2] in SETTLED else INVALID
    sine = math.sin(math.radians(tilt)) / math.cos(math.radians(pitch)) if quality == GOOD else 0.0
    roll = math.degrees(math.asin(within(sine, -1, 1)))
    telegram.readings = [
        reading(Quantity.ATTITUDE, (roll, -pitch), quality),
        reading(Quantity.HEAVE, (heave,), quality),
    ]


def write(feed: Feed, seen: Seen) -> bytes:
    own = seen[""]
    if not known(own.heave, own.roll, own.pitch) or abs(own.heave) > 99:
        return b""
    tilt = math.degrees(math.asin(math.sin(math.radians(own.roll)) * math.cos(math.radians(own.pitch))))
    return b":000000 % 05dF% 05d % 05d\r\n" % (round(own.heave * 100), round(tilt * 100), round(-own.pitch * 100))
