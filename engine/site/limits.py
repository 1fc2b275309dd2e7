"""The fenders, hawsers and loading arms in a site file, and their limits."""

from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.samples import DOFS, PAIR, RELATIVE
from engine.site.base import Curve, Place, Positive, Range, Section, Size

Percent = Annotated[float, Field(gt=0, le=100)]
if TYPE_CHECKING:
    Motion = str
else:
    Motion = Literal[PAIR + RELATIVE + DOFS]

STAGES = ("pre_alarm", "stop_transfer", "disconnect")
AXES = ("along_m", "across_m", "up_m")


def _check_numbers(out_of_service: list[int], count: int) -> None:
    for number in out_of_service:
        if not 1 <= number <= count:
            raise ValueError(f"out_of_service names number {number}, but they are numbered from 1 to {count}")


class Line(Section):
    flng_x_m: Place = Field(description="Where it leaves the FLNG's deck edge, forward of the centre of gravity")
    carrier_x_m: Place = Field(description="Where it leaves the carrier's deck edge, forward of the centre of gravity")


class Hawsers(Section):
    pretension_kn: Annotated[float, Field(ge=0)] = Field(description="Each line's tension with the vessels at rest")
    stiffness_kn_per_m: Positive = Field(description="The tension that a metre of stretch adds")
    lines: Annotated[list[Line], Field(min_length=1, max_length=100)] = Field(description="Numbered from 1")
    breaking_load_kn: Positive | None = Field(default=None, description="Without it, the hawsers raise no alarm")
    limit_pct: Percent = Field(default=50.0, description="The most tension allowed, as a share of the breaking load")
    out_of_service: list[int] = Field(default=[], description="The numbers of lines that are parted or cast off")

    @property
    def limit_kn(self) -> float | None:
        return None if self.breaking_load_kn is None else self.breaking_load_kn * self.limit_pct / 100

    @model_validator(mode="after")
    def _fits(self) -> Self:
        _check_numbers(self.out_of_service, len(self.lines))
        if self.limit_kn is not None and self.limit_kn <= self.pretension_kn:
            raise ValueError(f"limit_pct of breaking_load_kn is {self.limit_kn:g} kN; it must be above pretension_kn")
        return self


class Fenders(Section):
    x_m: Annotated[list[Place], Field(min_length=1, max_length=100)] = Field(
        description="Each fender's middle, forward of the FLNG's centre of gravity; they are numbered from 1"
    )
    diameter_m: Size = Field(description="Of a fender that bears nothing")
    length_m: Size = Field(description="Along the hull")
    rated_reaction_kn: Positive = Field(description="The maker's rated load")
    compression_pct: Curve = Field(description="The points of the maker's curve, as shares of the diameter")
    reaction_pct: Curve = Field(description="The load at each of those, as a share of the rated load")
    limit_pct: Percent | None = Field(
        default=None, description="The most compression allowed, as a share of the diameter; without it, no alarm"
    )
    out_of_service: list[int] = Field(default=[], description="The numbers of fenders that are burst or hoisted")

    @property
    def limit_m(self) -> float | None:
        return None if self.limit_pct is None else self.diameter_m * self.limit_pct / 100

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(self.compression_pct) != len(self.reaction_pct):
            raise ValueError("compression_pct and reaction_pct must have the same number of values")
        if self.limit_pct is not None and self.limit_pct < 1:
            raise ValueError(f"limit_pct is in per cent, so {self.limit_pct:g} is too small: write 50 for a half")
        _check_numbers(self.out_of_service, len(self.x_m))
        return self


class Envelope(Section):
    """The manifold's travel from its place at rest, in the FLNG's frame."""

    along_m: Range = Field(description="The most aft (negative) and the most forward")
    across_m: Range = Field(description="The most towards the FLNG (negative) and the most away from it")
    up_m: Range = Field(description="The most down (negative) and the most up")

    @model_validator(mode="after")
    def _holds_the_rest(self) -> Self:
        for axis in AXES:
            low, high = getattr(self, axis)
            if not low < 0 < high:
                raise ValueError(f"{axis} is travel from the place at rest, so it must run from below 0 to above 0")
        return self


class Arms(Section):
    x_m: Place = Field(description="The loading arms' place, forward of the FLNG's centre of gravity")
    pre_alarm: Envelope | None = Field(default=None, description="The manifold's travel at the first stage")
    stop_transfer: Envelope | None = Field(default=None, description="Its travel at which the transfer must stop")
    disconnect: Envelope | None = Field(default=None, description="Its travel at which the arms must be released")

    @property
    def envelopes(self) -> list[Envelope | None]:
        """In the order of `STAGES`."""
        return [getattr(self, stage) for stage in STAGES]

    @model_validator(mode="after")
    def _are_nested(self) -> Self:
        for inner, outer in pairwise(stage for stage in STAGES if getattr(self, stage)):
            for axis in AXES:
                (low, high), (lower, higher) = (getattr(getattr(self, stage), axis) for stage in (inner, outer))
                if lower > low or higher < high:
                    raise ValueError(f"{outer}.{axis} must reach at least as far as {inner}.{axis}, both ways")
        return self


class MotionLimit(Section):
    channel: Motion = Field(description="A vessel's own motion, a relative one, or one body's (no prefix)")
    range: Range = Field(description="The least and the most allowed, in the channel's unit")
