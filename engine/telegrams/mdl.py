"""MDL (Fanbeam) range and bearing: the standard and multi-target forms, and ASCII17."""

import re

from engine.readings import Quantity, Telegram
from engine.site.feeds import Feed
from engine.telegrams.values import GOOD, INVALID, Context, Rejected, Seen, checksum, is_wanted_target, known, reading

_MDL = re.compile(r"((\d\d) (\d{4}\.\d\d) (\d{3}\.\d\d))(?: ([0-9A-Fa-f]{2}))?", re.ASCII)
_ASCII17 = re.compile(r"(\d{6}) (\d{6}) ([01])", re.ASCII)


def parse(telegram: Telegram, context: Context) -> None:
    line = telegram.raw.strip()
    if match := _MDL.fullmatch(line):
        # No source says whether the checksum covers the space before it
        if match[5] and int(match[5], 16) ^ checksum(match[1].encode()) not in (0, ord(" ")):
            raise Rejected("checksum")
        if not is_wanted_target(int(match[2]), context):
            return
        distance, bearing, is_valid = float(match[3]), float(match[4]), True
    elif match := _ASCII17.fullmatch(line):
        distance, bearing, is_valid = int(match[1]) / 10, int(match[2]) / 1000, match[3] == "1"
    else:
        raise ValueError(line)
    telegram.readings = [reading(Quantity.RANGE, (distance, bearing), GOOD if is_valid and distance else INVALID)]


def write(feed: Feed, seen: Seen) -> bytes:
    own = seen[""]
    if not known(own.range, own.bearing) or own.range > 9999:
        return b""
    target = 1 if feed.target_id is None else feed.target_id
    return b"%02d %07.2f %06.2f\r\n" % (target, own.range, round(own.bearing, 2) % 360)
