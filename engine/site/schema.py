"""What a site file holds. `resources/reference-site.toml` is the commented example."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, ValidationError, model_validator

from engine.catalogue import ALARMS
from engine.site.alarms import Alarms
from engine.site.base import KeyPath, Name, Place, Positive, Range, Section, Side, Size
from engine.site.feeds import Feed, told_apart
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


def _fault(path: KeyPath, message: str) -> ValidationError:
    """For a rule that spans tables, and blames one key."""
    return ValidationError.from_exception_data(
        "Site", [{"type": "value_error", "loc": path, "input": None, "ctx": {"error": message}}]
    )


def _names_alarms(advice: dict[str, str]) -> dict[str, str]:
    if unknown := [name for name in advice if name not in ALARMS]:
        raise ValueError(f"{unknown[0]} is no alarm; the alarms are {', '.join(ALARMS)}")
    return advice


class Hull(Section):
    name: Name
    length_m: Size = Field(description="Overall")
    beam_m: Size = Field(description="Across the flat sides")
    depth_m: Size = Field(description="From the keel to the deck")
    draft_m: Size = Field(description="At rest, as an operation begins")
    cog_above_keel_m: Size = Field(
        title="Centre of gravity above keel",
        description="Every place on this vessel is measured from its centre of gravity",
    )
    flat_side_x_m: Range = Field(
        title="Flat side", description="Its aft and fore ends, forward of the centre of gravity"
    )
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
    side: Side = Field(description="The side of the FLNG on which it lies")
    along_m: Place = Field(
        default=0.0, title="Place alongside", description="Its centre of gravity at rest, ahead of the FLNG's"
    )
    manifold_x_m: Place = Field(default=0.0, title="Manifold", description="Forward of its centre of gravity")
    hawsers: Hawsers


class Gap(Section):
    at_rest_m: Size = Field(description="Between the flat sides. It places the carrier")
    limit_m: Size = Field(description="The least gap allowed")

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.limit_m >= self.at_rest_m:
            raise ValueError("limit_m must be less than at_rest_m")
        return self


class Plausible(Section):
    gap_rate_mps: Positive = Field(description="The fastest that the gap can really change")
    gap_jitter_m: Positive = Field(description="A step in the gap that noise can explain")
    position_rate_mps: Positive = Field(description="The same for surge, sway and heave")
    position_jitter_m: Positive = Field(description="A step in a position that noise can explain")
    angle_rate_degps: Positive = Field(description="The same for roll, pitch and yaw")
    angle_jitter_deg: Positive = Field(description="A step in an angle that noise can explain")
    height_m: Positive = Field(description="A heave or wave beyond this is invalid, however long it lasts")
    gap_range_m: Range = Field(description="A gap outside this is invalid")


class Site(Section):
    format_version: Literal[1]
    name: Name = Field(description="Shown on the screen and in every report")
    scale: Annotated[float, Field(ge=1, le=1000)] = Field(
        default=1.0,
        description="64 if live sensors watch a 1:64 model. Sizes, and the sensors' places, stay at full scale",
    )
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
    feeds: Annotated[list[Feed], Field(max_length=64), AfterValidator(_named_once), AfterValidator(told_apart)] = Field(
        default=[]
    )
    outputs: Outputs = Outputs()

    @model_validator(mode="after")
    def _can_go_live(self) -> Self:
        for number, feed in enumerate(self.feeds):
            hulls: Sequence[Hull] = self.carriers if feed.vessel == "carrier" else [self.flng]
            for hull in hulls if feed.vessel and feed.sensor else ():
                if feed.sensor not in [sensor.name for sensor in hull.sensors]:
                    raise _fault(("feeds", number, "sensor"), f"{hull.name!r} has no sensor named {feed.sensor!r}")
        names = [carrier.name for carrier in self.carriers]
        for number, name in enumerate(names):
            if self.feeds and name in names[:number]:  # files with no feeds have always been free to repeat one
                raise _fault(("carriers", number, "name"), f"two are named {name!r}")
        return self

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
