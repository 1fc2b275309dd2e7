"""Numbers and states as the operator reads them."""

import math

from engine.analysis.reports import words
from engine.forecast.protocol import ModelStatus
from engine.records.record import Record
from engine.site import Site
from engine.snapshot import Snapshot

UNKNOWN = words.NONE
channel_name, clock, scale = words.name_of, words.clock, words.scale_of


def number(value: float, digits: int = 2) -> str:
    return UNKNOWN if math.isnan(value) else f"{value:z.{digits}f}".replace("-", "−")


def quantity(value: float, channel: str, digits: int = 2) -> str:
    return UNKNOWN if math.isnan(value) else number(value, digits) + ("°" if channel.endswith("_deg") else " m")


def plus_minus(value: float, half_width: float, channel: str) -> str:
    if math.isnan(value) or math.isnan(half_width):
        return quantity(value, channel)
    digits = 2 if half_width < 3 else 1
    return f"{number(value, digits)} ± {quantity(half_width, channel, digits)}"


def chance(probability: float) -> str:
    """Never 0% or 100%: a forecast is not that sure."""
    return "< 1%" if probability < 0.01 else "> 99%" if probability > 0.99 else f"{probability:.0%}"


def duration(seconds: float) -> str:
    return f"{seconds:g} s" if seconds < 120 else f"{seconds / 60:g} min" if seconds < 3600 else f"{seconds / 3600:g} h"


def channel_title(channel: str, with_unit: bool = False) -> str:
    return words.title_of(channel) if with_unit else words.capital(channel_name(channel))


def record_title(record: Record, site: Site) -> str:
    return f"{record.name}{' (simulated)' * record.simulated}; {site.name}, {scale(record.scale)}"


def no_forecast(snapshot: Snapshot) -> str:
    """Why there is none."""
    status = snapshot.status
    if status.stopped:
        return "No forecast: the model has failed"
    if snapshot.missing:
        return "No forecast: data lost"
    wait_s = status.expected_s - snapshot.now_s
    when = f" in about {_roughly(wait_s)}" if 0 < wait_s < math.inf else " soon"
    return f"Learning: first forecast{when}" if status.learning else f"Forecasts resume{when}"


def _roughly(seconds: float) -> str:
    return f"{5 * math.ceil(seconds / 5)} s" if seconds < 240 else f"{seconds / 60:.0f} min"


SKILL_TIP = "Further ahead, recent forecasts were little better than the mean: the line fades, and only the band counts"


def skill_limit(useful_s: float) -> str:
    if useful_s == math.inf:
        return ""
    return f"skill to {useful_s:.0f} s" if useful_s else "no skill"


def model_fault(status: ModelStatus) -> str:
    if status.stopped:
        return f"The model has failed ({status.fault}). The measured gap is still watched."
    return f"The Bayesian network could not be trained ({status.fault}). The watch goes on." if status.fault else ""
