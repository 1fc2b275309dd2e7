"""Where a vessel's sensors are and how good they are, and how their readings become samples."""

from typing import Annotated

from pydantic import Field

from engine.site.base import Name, Point, Positive, Section


class Sensor(Section):
    name: Name
    at_m: Point  # the point that its values refer to, from the centre of gravity
    antenna_m: Point | None = None  # the point that its position refers to, if that is another
    mounting_deg: Point = Field(default=[0.0, 0.0, 0.0])  # its roll, pitch and yaw in the hull
    position_accuracy_m: Positive = 0.02  # one σ, at best; a worse one that it reports counts instead
    heading_accuracy_deg: Positive = 0.03
    attitude_accuracy_deg: Positive = 0.02
    heave_accuracy_m: Positive = 0.05


class Live(Section):
    rate_hz: Annotated[float, Field(ge=1, le=100)] = 10.0  # of samples, at full scale
    coarsest_gap_m: Positive = 0.3  # a gap whose one σ is more than this is unknown
    range_tolerance_m: Positive = 0.5
