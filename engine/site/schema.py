"""What a site file holds. `resources/reference-site.toml` is the commented example."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

FORMAT_VERSION = 1


def _rising(values: list[float]) -> list[float]:
    if any(later <= earlier for earlier, later in pairwise(values)):
        raise ValueError("each value must be greater than the one before")
    return values


Name = Annotated[str, Field(min_length=1, max_length=80)]
Positive = Annotated[float, Field(gt=0)]
Size = Annotated[float, Field(gt=0, le=1000)]
Place = Annotated[float, Field(ge=-1000, le=1000)]
Chance = Annotated[float, Field(gt=0, lt=1)]
Range = Annotated[list[Place], Field(min_length=2, max_length=2), AfterValidator(_rising)]
Curve = Annotated[list[Positive], Field(min_length=1, max_length=100), AfterValidator(_rising)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Hull(Section):
    name: Name
    length_m: Size
    beam_m: Size
    depth_m: Size
    draft_m: Size
    cog_above_keel_m: Size
    flat_side_x_m: Range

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


class Line(Section):
    flng_x_m: Place
    carrier_x_m: Place


class Hawsers(Section):
    pretension_kn: Annotated[float, Field(ge=0)]
    stiffness_kn_per_m: Positive
    lines: Annotated[list[Line], Field(min_length=1, max_length=100)]


class Carrier(Hull):
    side: Literal["port", "starboard"]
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


class Fenders(Section):
    x_m: Annotated[list[Place], Field(min_length=1, max_length=100)]
    diameter_m: Size
    length_m: Size
    rated_reaction_kn: Positive
    compression_pct: Curve
    reaction_pct: Curve

    @model_validator(mode="after")
    def _is_a_curve(self) -> Self:
        if len(self.compression_pct) != len(self.reaction_pct):
            raise ValueError("compression_pct and reaction_pct must have the same number of values")
        return self


class Arms(Section):
    x_m: Place


class Alarms(Section):
    caution_chance: Chance
    action_chance: Chance
    persist_s: Positive
    deadband_m: Positive
    off_delay_s: Positive
    data_timeout_s: Annotated[float, Field(gt=1, le=60)]  # above the slowest sample period
    silence_s: Positive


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
    flng: Hull
    gap: Gap
    fenders: Fenders
    arms: Arms
    alarms: Alarms
    plausible: Plausible
    carriers: Annotated[list[Carrier], Field(min_length=1, max_length=1000)]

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
