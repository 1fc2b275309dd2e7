"""What a site file holds. `resources/reference-site.toml` is the commented example."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, model_validator

from engine.catalogue import ALARMS
from engine.site.alarms import Alarms
from engine.site.base import Name, Place, Positive, Range, Section, Side, Size
from engine.site.feeds import Feed
from engine.site.limits import Arms, Fenders, Hawsers, MotionLimit
from engine.site.outputs import Outputs
from engine.site.sensors import Live, Sensor

FORMAT_VERSION = 1

Named = TypeVar("Named", Feed, Sensor)


def _named_once(entries: list[Named]) -> list[Named]:
    names = [entry.name for entry in entries]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two are named {twice[0]!r}")
    return entries


def _names_alarms(advice: dict[str, str]) -> dict[str, str]:
    if unknown := [name for name in advice if name not in ALARMS]:
        raise ValueError(f"{unknown[0]} is no alarm; the alarms are {', '.join(ALARMS)}")
    return advice


class Hull(Section):
    name: Name
    length_m: Size
    beam_m: Size
    depth_m: Size
    draft_m: Size
    cog_above_keel_m: Size
    flat_side_x_m: Range
    sensors: Annotated[list[Sensor], Field(max_length=16), AfterValidator(_named_once)] = Field(default=[])

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.draft_m >= self.depth_m:
            raise ValueError("draft_m must be less than depth_m")
        if self.flat_side_x_m[1] - self.flat_side_x_m[0] > self.length_m:
            raise ValueError("flat_side_x_m must not be longer than length_m")
        return self

    @property
    def cog_above_water_m(self) -> float:
        return self.cog_above_keel_m - self.draft_m

    @property
    def keel_z_m(self) -> float:
        return -self.cog_above_keel_m

    @property
    def deck_z_m(self) -> float:
        return self.depth_m - self.cog_above_keel_m


class Carrier(Hull):
    side: Side
    along_m: Place = 0.0
    manifold_x_m: Place = 0.0
    hawsers: Hawsers


class Gap(Section):
    at_rest_m: Size
    limit_m: Size

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.limit_m >= self.at_rest_m:
            raise ValueError("limit_m must be less than at_rest_m")
        return self


class Plausible(Section):
    gap_rate_mps: Positive
    gap_jitter_m: Positive
    position_rate_mps: Positive
    position_jitter_m: Positive
    angle_rate_degps: Positive
    angle_jitter_deg: Positive
    height_m: Positive
    gap_range_m: Range


class Site(Section):
    format_version: Literal[1]
    name: Name
    scale: Annotated[float, Field(ge=1, le=1000)] = 1.0  # live sensors watch a 1:N model
    flng: Hull
    gap: Gap
    fenders: Fenders
    arms: Arms
    alarms: Alarms
    plausible: Plausible
    carriers: Annotated[list[Carrier], Field(min_length=1, max_length=1000)]
    motion_limits: Annotated[list[MotionLimit], Field(max_length=18)] = Field(default=[])
    advice: Annotated[dict[str, Annotated[str, Field(max_length=200)]], AfterValidator(_names_alarms)] = Field(
        default={}
    )
    live: Live = Live()
    feeds: Annotated[list[Feed], Field(max_length=64), AfterValidator(_named_once)] = Field(default=[])
    outputs: Outputs = Outputs()

    @property
    def carrier(self) -> Carrier:
        """The carrier alongside."""
        return self.carriers[0]

    @property
    def side(self) -> float:
        """+1 with the carrier to port, −1 to starboard."""
        return 1.0 if self.carrier.side == "port" else -1.0

    @property
    def carrier_at_rest(self) -> tuple[float, float, float]:
        """The carrier's centre of gravity from the FLNG's, in metres."""
        across = self.flng.beam_m / 2 + self.gap.at_rest_m + self.carrier.beam_m / 2
        return self.carrier.along_m, self.side * across, self.carrier.cog_above_water_m - self.flng.cog_above_water_m
