"""Makers' own NMEA sentences. Their pitch is positive bow up, the opposite of the engine's."""

from engine.readings import Quantity, Telegram
from engine.site.feeds import Feed
from engine.telegrams.sentences import time_of_day, write_direction, write_time
from engine.telegrams.values import (
    GOOD,
    INVALID,
    NAN,
    REDUCED,
    Context,
    Measured,
    Qualities,
    Rejected,
    dated,
    is_wanted_target,
    known,
    number,
    reading,
    reported,
    written,
)

PSXN_QUALITIES = {"0": GOOD, "1": REDUCED}

# By maker: the quality that each value of PASHR's last flag stands for. Any other is invalid
PASHR_STATES = {
    "sbg": {"0": GOOD},
    "applanix": {"1": GOOD},
    "trimble": {"4": GOOD, "3": GOOD, "2": REDUCED},
    "novatel": {"1": GOOD, "": REDUCED},  # older firmware sends no flag
}
HEAVE_SIGNS = {"up": 1.0, "down": -1.0, None: NAN}
RADIUS_VALID, RADIUS_RANGE_ONLY, RADIUS_POOR_DB = "9", "2", 10.0


def psxn(fields: list[str], telegram: Telegram, context: Context) -> None:
    telegram.kind = f"PSXN,{fields[0][:3]}"
    if fields[0] == "23":
        roll, pitch, heading, heave = map(number, fields[1:5])
        qualities = context.qualities
        telegram.readings = [
            reading(Quantity.ATTITUDE, (roll, -pitch), qualities.attitude),
            reading(Quantity.HEADING, (heading,), qualities.heading),
            reading(Quantity.HEAVE, (-heave,), qualities.height),
        ]
    elif fields[0] == "20":
        position, height, bearing, attitude = (PSXN_QUALITIES.get(flag, INVALID) for flag in fields[1:5])
        context.qualities = Qualities(position, height, bearing, attitude)


def write_psxn(feed: Feed, seen: Measured) -> list[str]:
    values = [written(seen.roll, 4), written(-seen.pitch, 4), write_direction(seen.heading), written(-seen.heave, 5)]
    return ["PSXN,20,0,0,0,0", f"PSXN,23,{','.join(values)}"] if any(values) else []


def prdid(fields: list[str], telegram: Telegram, context: Context) -> None:
    pitch, roll, heading = map(number, fields[:3])
    telegram.readings = [
        reading(Quantity.ATTITUDE, (roll, -pitch), context.qualities.attitude),
        reading(Quantity.HEADING, (heading,), context.qualities.heading),
    ]


def write_prdid(feed: Feed, seen: Measured) -> list[str]:
    values = [written(-seen.pitch, 4), written(seen.roll, 4), write_direction(seen.heading)]
    return [f"PRDID,{','.join(values)}"] if any(values) else []


def pashr(fields: list[str], telegram: Telegram, context: Context) -> None:
    if fields[0][:1].isalpha():  # another message under the same address
        telegram.kind = f"PASHR,{fields[0][:3]}"
        return
    maker = context.feed.pashr_maker
    if maker is None:
        raise Rejected("makers' PASHR differ: set pashr_maker and pashr_heave")
    roll, pitch, heave, roll_error, pitch_error, heading_error, _ = map(number, fields[3:10])
    quality = PASHR_STATES[maker].get(fields[10] if len(fields) > 10 else "", INVALID)
    telegram.utc_s = dated(time_of_day(fields[0]), context.received_s)
    telegram.readings = [
        reading(Quantity.ATTITUDE, (roll, -pitch), quality, reported(roll_error, pitch_error)),
        reading(Quantity.HEADING, (number(fields[1]),), quality, reported(heading_error)),
    ]
    if maker != "trimble":  # whose field is reserved
        telegram.readings.append(reading(Quantity.HEAVE, (heave * HEAVE_SIGNS[context.feed.pashr_heave],), quality))


def write_pashr(feed: Feed, seen: Measured) -> list[str]:
    heave = written(seen.heave * HEAVE_SIGNS[feed.pashr_heave], 5)
    values = [write_direction(seen.heading), written(seen.roll, 4), written(-seen.pitch, 4), heave]
    if feed.pashr_maker is None or not any(values):
        return []
    good = next(iter(PASHR_STATES[feed.pashr_maker]))
    return [f"PASHR,{write_time(seen.utc)},{values[0]},T,{','.join(values[1:])},0.010,0.010,0.010,2,{good}"]


def psxrad(fields: list[str], telegram: Telegram, context: Context) -> None:
    _, clock, _, _, target, distance, error, bearing, _, _, _, _, signal_db, status = fields[:14]
    if not is_wanted_target(int(target), context):
        return
    quality = REDUCED if number(signal_db) < RADIUS_POOR_DB else GOOD
    if status not in (RADIUS_VALID, RADIUS_RANGE_ONLY):
        quality = INVALID
    values = number(distance), number(bearing) if status == RADIUS_VALID else NAN
    telegram.utc_s = dated(time_of_day(clock), context.received_s)
    telegram.readings = [reading(Quantity.RANGE, values, quality, reported(number(error)))]


def write_psxrad(feed: Feed, seen: Measured) -> list[str]:
    if not known(seen.range):
        return []
    target = 1 if feed.target_id is None else feed.target_id
    aim = f"{seen.range:.4f},,{write_direction(seen.bearing)},"
    return [f"PSXRAD,1,{write_time(seen.utc)},1,0,{target},{aim},,,,30,{RADIUS_VALID}"]
