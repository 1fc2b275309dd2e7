"""A Qualisys frame as one line of JSON that needs nothing else to be read: the stream itself names no bodies.

{"us": 1250000, "bodies": {"LNGC": [x, y, z in mm, the rotation matrix column by column, the residual]}}
"""

import json
import math
from collections.abc import Mapping, Sequence

from engine.readings import Quantity, Telegram
from engine.site.feeds import Feed
from engine.telegrams.values import GOOD, INVALID, Context, Measured, Rejected, Seen, basin_heading, reading

UNIT_TOLERANCE = 0.01


def frame_line(microseconds: int, bodies: Mapping[str, Sequence[float]]) -> bytes:
    rounded = {name: [round(value, 7) for value in values] for name, values in bodies.items()}
    return json.dumps({"us": microseconds, "bodies": rounded}, separators=(",", ":")).encode() + b"\n"


def parse(telegram: Telegram, context: Context) -> None:
    try:
        frame = json.loads(telegram.raw)
        telegram.counter_s = int(frame["us"]) / 1e6
        bodies = {vessel: list(map(float, frame["bodies"][body])) for vessel, body in context.feed.bodies.items()}
    except (TypeError, RecursionError):
        raise Rejected("malformed") from None
    for vessel, (x, y, z, xx, xy, xz, _, _, yz, _, _, zz, residual) in bodies.items():
        # A lost body is NaN or zeros, which fail these comparisons
        is_rotation = all(abs(math.hypot(*axis) - 1) < UNIT_TOLERANCE for axis in ((xx, xy, xz), (xz, yz, zz)))
        quality = GOOD if is_rotation and math.isfinite(x + y + z) and not residual < 0 else INVALID
        attitude = math.degrees(math.atan2(yz, zz)), math.degrees(math.atan2(-xz, math.hypot(xx, xy)))
        values = {
            Quantity.PLACE: (x / 1000, y / 1000),
            Quantity.LEVEL: (z / 1000,),
            Quantity.ATTITUDE: attitude,
            Quantity.HEADING: (basin_heading(math.degrees(math.atan2(xy, xx))),),
        }
        telegram.readings += [reading(*entry, quality)._replace(vessel=vessel) for entry in values.items()]


def write(feed: Feed, seen: Seen) -> bytes:
    bodies = {body: _body(seen[vessel]) for vessel, body in feed.bodies.items()}
    is_empty = all(math.isnan(sum(values)) for values in bodies.values())
    return b"" if is_empty else frame_line(round(seen[""].time * 1e6), bodies)


def _body(seen: Measured) -> list[float]:
    angles = [math.radians(angle) for angle in (seen.roll, seen.pitch, seen.yaw)]
    (sr, sp, sy), (cr, cp, cy) = map(math.sin, angles), map(math.cos, angles)
    forward = [cy * cp, sy * cp, -sp]
    port = [cy * sp * sr - sy * cr, sy * sp * sr + cy * cr, cp * sr]
    up = [cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr]
    return [seen.x * 1000, seen.y * 1000, seen.z * 1000, *forward, *port, *up, 0.0]
