"""The fenders, hawsers and loading arms in a site file, and their limits."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from engine.site.base import Curve, Place, Positive, Range, Section, Size

Percent = Annotated[float, Field(gt=0, le=100)]


class Line(Section):
    flng_x_m: Place
    carrier_x_m: Place


class Hawsers(Section):
    pretension_kn: Annotated[float, Field(ge=0)]
    stiffness_kn_per_m: Positive
    lines: Annotated[list[Line], Field(min_length=1, max_length=100)]
    breaking_load_kn: Positive | None = None
    limit_pct: Percent = 50.0
    out_of_service: list[int] = Field(default=[])  # counted from 1


class Fenders(Section):
    x_m: Annotated[list[Place], Field(min_length=1, max_length=100)]
    diameter_m: Size
    length_m: Size
    rated_reaction_kn: Positive
    compression_pct: Curve
    reaction_pct: Curve
    limit_pct: Percent | None = None
    out_of_service: list[int] = Field(default=[])  # counted from 1

    @model_validator(mode="after")
    def _is_a_curve(self) -> Self:
        if len(self.compression_pct) != len(self.reaction_pct):
            raise ValueError("compression_pct and reaction_pct must have the same number of values")
        return self


class Envelope(Section):
    along_m: Range
    across_m: Range
    up_m: Range


class Arms(Section):
    x_m: Place
    pre_alarm: Envelope | None = None
    stop_transfer: Envelope | None = None
    disconnect: Envelope | None = None


class MotionLimit(Section):
    channel: str
    range: Range
