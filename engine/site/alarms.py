"""The alarms' settings in a site file."""

from typing import Annotated

from pydantic import Field

from engine.site.base import Chance, Positive, Section


class Alarms(Section):
    caution_chance: Chance
    action_chance: Chance
    persist_s: Positive
    deadband_m: Positive
    off_delay_s: Positive
    data_timeout_s: Annotated[float, Field(gt=1, le=60)]  # above the slowest sample period
    silence_s: Positive
    escalate_s: Positive = 60.0
    longest_shelf_s: Annotated[float, Field(gt=0, le=86400)] = 28800.0
