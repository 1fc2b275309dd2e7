"""The Modbus register map. Plants are wired to it: add to it, and never move or reuse an entry."""

import math
import struct
from collections.abc import Iterable

from engine.catalogue import Phase
from engine.outputs.values import HORIZONS_S, Bulletin, PlantValues

MAP_VERSION = 1
COUNT = 64
UNKNOWN = 0xFFFF
TEST_FLOAT = 1234.567  # its four bytes differ, so any wrong order shows

VERSION, HEARTBEAT, VALIDITY, FLAGS, PHASE, PRIORITY = range(6)
FLOATS = 6  # two registers each
ACTIVE, UNACKNOWLEDGED, WATCHED = 40, 48, 56
ALARM_WORDS = 8

PHASE_CODES = {Phase.NO_CARRIER: 1, Phase.APPROACH: 2, Phase.MOORED: 3, Phase.ARMS_CONNECTED: 4, Phase.DEPARTURE: 5}
ALARM_BITS = {
    "gap_caution": 0,
    "gap_action": 1,
    "gap_breach": 2,
    "data_lost": 3,
    "sensor_fault": 4,
    "range_mismatch": 5,
    "forecast_degraded": 6,
    "recording_failed": 7,
    "output_failed": 8,
    "arms_caution": 16,
    "arms_pre_alarm": 17,
    "arms_stop_ahead": 18,
    "arms_disconnect_ahead": 19,
    "arms_stop_transfer": 20,
    "arms_disconnect": 21,
    "hawser_caution": 32,
    "hawser_action": 33,
    "hawser_overload": 34,
    "fender_caution": 40,
    "fender_action": 41,
    "fender_overload": 42,
    "motion_caution": 48,
    "motion_action": 49,
    "motion_breach": 50,
}


def registers(bulletin: Bulletin, low_word_first: bool) -> list[int]:
    words = [0] * COUNT
    words[VERSION] = MAP_VERSION
    words[HEARTBEAT] = bulletin.heartbeat % 0x8000  # positive also where it is read as signed
    known = bulletin.values or PlantValues()
    floats = [TEST_FLOAT, known.gap_m, known.age_s]
    floats += [within(horizon) for horizon in HORIZONS_S for within in (known.least_gap_within, known.chance_within)]
    floats += [math.nan] * ((ACTIVE - FLOATS) // 2 - len(floats))
    words[FLOATS:ACTIVE] = [word for value in floats for word in _float_words(value, low_word_first)]
    if bulletin.values is None:
        words[FLAGS] = words[PHASE] = words[PRIORITY] = UNKNOWN
        words[ACTIVE:WATCHED] = [UNKNOWN] * (WATCHED - ACTIVE)
        return words
    words[VALIDITY] = _word(True, known.has_gap, *map(known.has_forecast, HORIZONS_S))
    words[FLAGS] = _word(known.simulated, not known.aligned)
    words[PHASE] = PHASE_CODES[known.phase]
    words[PRIORITY] = known.priority
    for start, alarms in (
        (ACTIVE, known.active),
        (UNACKNOWLEDGED, known.unacknowledged),
        (WATCHED, filter(known.is_watched, ALARM_BITS)),
    ):
        words[start : start + ALARM_WORDS] = _alarm_words(alarms)
    return words


def _word(*bits: bool) -> int:
    return sum(1 << place for place, bit in enumerate(bits) if bit)


def _alarm_words(alarms: Iterable[str]) -> list[int]:
    bits = sum(1 << ALARM_BITS[name] for name in alarms)
    return [bits >> 16 * word & 0xFFFF for word in range(ALARM_WORDS)]


def _float_words(value: float, low_word_first: bool) -> tuple[int, int]:
    high, low = struct.unpack(">HH", struct.pack(">f", value if abs(value) < 3e38 else math.nan))
    return (low, high) if low_word_first else (high, low)
