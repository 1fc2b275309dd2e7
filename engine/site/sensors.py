"""Where a vessel's sensors are and how good they are, and how their readings become samples."""

from pydantic import Field

from engine.site.base import Name, Point, Positive, Section


class Sensor(Section):
    name: Name = Field(description="What its feeds call it. The first sensor that works is used; the next is its spare")
    at_m: Point = Field(
        title="Place",
        description="The point that its values refer to: forward, to port and up from the centre of gravity",
    )
    antenna_m: Point | None = Field(
        default=None, description="The point that its position refers to, if that is another"
    )
    mounting_deg: Point = Field(
        default=[0.0, 0.0, 0.0], description="Its roll (port side up), pitch (bow down) and yaw (to port) in the hull"
    )
    position_accuracy_m: Positive = Field(
        default=0.02, description="One σ, at best. A worse one that the sensor reports counts instead"
    )
    heading_accuracy_deg: Positive = Field(default=0.03, description="One σ, at best")
    attitude_accuracy_deg: Positive = Field(default=0.02, description="One σ of roll and of pitch, at best")
    heave_accuracy_m: Positive = Field(default=0.05, description="One σ, at best")

    @property
    def position_at_m(self) -> list[float]:
        return self.antenna_m or self.at_m


AT_CENTRE = Sensor(name="centre of gravity", at_m=[0.0, 0.0, 0.0])  # for a feed that names no sensor


class Live(Section):
    rate_hz: float = Field(
        default=10.0, ge=1, le=100, description="Samples a second, at full scale. Best the rate of the sensors"
    )
    coarsest_gap_m: Positive = Field(
        default=0.3, description="A gap whose one σ, by the sensors' accuracy, is more than this counts as unknown"
    )
    range_tolerance_m: Positive = Field(
        default=0.5, description="How far a range sensor may differ from the computed range before it is an alarm"
    )
