"""The alarms' settings in a site file."""

from pydantic import Field

from engine.site.base import Chance, Positive, Section


class Alarms(Section):
    caution_chance: Chance = Field(description="A caution rises at this chance of passing a limit within 32 s")
    action_chance: Chance = Field(description="A warning rises at this chance of passing a limit within 16 s")
    persist_s: Positive = Field(description="The gap's warning also rises if that chance within 32 s lasts this long")
    deadband_m: Positive = Field(description="A breach clears only this far inside the limit")
    off_delay_s: Positive = Field(description="An alarm clears only after this long; keep it above the wave period")
    data_timeout_s: float = Field(
        gt=1, le=60, description="Data is lost after this long with no valid sample; keep it above the sample period"
    )
    silence_s: Positive = Field(description="Silence lapses after this long")
    escalate_s: Positive = Field(default=60.0, description="A warning unacknowledged for this long becomes an alarm")
    longest_shelf_s: float = Field(default=28800.0, gt=0, le=86400, description="No alarm may be shelved for longer")

    @property
    def forecast_timeout_s(self) -> float:
        """Forecasts come at most 2 s apart while there is data."""
        return 2 + self.data_timeout_s
