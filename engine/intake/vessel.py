"""One vessel's sensors, and the pose of its centre of gravity that they give."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from engine.intake.failover import Failover, Member, Values
from engine.intake.geometry import FixedAxes, Stance, hull_tilt, sensor_yaw, turn_of
from engine.intake.spikes import Allowance
from engine.intake.track import ANGLES, Checks, Track
from engine.readings import Quantity
from engine.site import Site
from engine.site.sensors import Sensor

NAN = math.nan
NOWHERE, UPRIGHT = complex(NAN, NAN), Stance()


class Pose(NamedTuple):
    """NaN is not known."""

    place: complex  # in the fixed axes
    heave: float  # from its mean level; in a basin, from the datum's
    roll: float
    pitch: float
    yaw: float
    stance: Stance
    height: float  # by GNSS


def stated_accuracy(sensor: Sensor, quantity: Quantity) -> float:
    return {
        Quantity.HEADING: sensor.heading_accuracy_deg,
        Quantity.ATTITUDE: sensor.attitude_accuracy_deg,
        Quantity.HEAVE: sensor.heave_accuracy_m,
        Quantity.HEIGHT: 2 * sensor.position_accuracy_m,
    }.get(quantity, sensor.position_accuracy_m)


def _lever_up(stance: Stance, point: list[float]) -> float:
    return stance.up(point) if any(point) else 0.0


class Vessel:
    def __init__(self, site: Site, name: str) -> None:
        self.name, self._site = name, site
        self.hull = site.flng if name == "flng" else site.carrier
        self.axes: FixedAxes | None = None
        self.attitude, self.heading = Failover(site, self._to_tilt), Failover(site, self._to_heading, 360.0)
        self.position, self.height = Failover(site, self._to_place), Failover(site, self._to_height)
        self.heave, self.level = Failover(site, self._to_heave), Failover(site, self._to_height)
        self._failovers = {
            Quantity.POSITION: self.position,
            Quantity.PLACE: self.position,
            Quantity.HEIGHT: self.height,
            Quantity.HEADING: self.heading,
            Quantity.ATTITUDE: self.attitude,
            Quantity.HEAVE: self.heave,
            Quantity.LEVEL: self.level,
        }
        self.tracks: list[Track] = []
        self._by_sensor: dict[tuple[str, Quantity], Track] = {}
        self._last_place = 0j
        self.heading_deg = NAN  # true, of the last pose
        self.astray = False  # the last position could not be put in the fixed axes

    def track(self, sensor: Sensor, quantity: Quantity) -> Track:
        """It is made when first asked for: only the telegrams tell what a sensor measures."""
        if (sensor.name, quantity) not in self._by_sensor:
            limits, sensors = self._site.plausible, self.hull.sensors
            aft, fore, upright = self.levers_m(sensor)
            reach_m = {Quantity.HEADING: max(aft, fore), Quantity.ATTITUDE: upright}.get(quantity, 1.0)
            allowance = Allowance.of_gap(limits, quantity in ANGLES, reach_m)
            if quantity is Quantity.HEADING:
                start, end = self._site.carrier.flat_side_x_m
                allowance = Allowance.of_heading(limits, reach_m, (end - start) / 2)
            checks = Checks(allowance, stated_accuracy(sensor, quantity), limits.height_m, self._site.scale)
            track = self._by_sensor[sensor.name, quantity] = Track(quantity, checks, self.tracks)
            rank = sensors.index(sensor) if sensor in sensors else len(sensors)
            self._failovers[quantity].add(Member(sensor, rank, track, reach_m))
        return self._by_sensor[sensor.name, quantity]

    def levers_m(self, sensor: Sensor) -> tuple[float, float, float]:
        """Metres of gap for a degree about this sensor's antenna: of heading, aft and fore; and of roll."""
        carrier, antenna = self._site.carrier, sensor.position_at_m
        x, _, z = self._site.carrier_at_rest if self.name == "flng" else (0.0, 0.0, 0.0)
        aft, fore = (abs(x + end - antenna[0]) for end in carrier.flat_side_x_m)
        upright = max(abs(z + edge - antenna[2]) for edge in (carrier.keel_z_m, carrier.deck_z_m))
        return math.radians(aft), math.radians(fore), math.radians(upright)

    @property
    def vertical(self) -> Failover:
        """What its heave comes from: failing a basin's cameras and a motion sensor, the GNSS height."""
        return self.level if self.level.members else self.heave if self.heave.members else self.height

    def needed(self) -> Iterator[tuple[str, Failover]]:
        yield from (("position", self.position), ("heading", self.heading), ("attitude", self.attitude))
        yield "heave", self.vertical

    def reached(self, now_s: float) -> tuple[float, float]:
        """The newest moment that all its working sensors have reached, and the period of the last to do so."""
        self.height.reached(now_s)  # which chooses among its sensors, though no row waits for it
        position, heading = self.position.reached(now_s), self.heading.reached(now_s)
        return min(position, heading, self.attitude.reached(now_s), self.vertical.reached(now_s))

    def pose(self, time_s: float) -> Pose:
        tilt = self.attitude.value(time_s, UPRIGHT)
        roll, pitch = tilt or (NAN, NAN)
        stance = Stance.of(roll, pitch)
        heading = self.heading.value(time_s, stance if tilt else UPRIGHT)
        self.heading_deg = heading[0] if heading else NAN
        if self.axes is None and self.name == "flng":
            self._fix_axes(time_s, stance)
        yaw = self.axes.yaw(heading[0], self._last_place) if heading and self.axes else NAN
        stance = Stance(*stance[:4], turn_of(yaw))
        place = NOWHERE
        if position := self.position.value(time_s, stance):
            place = self._last_place = complex(*position)
        (height,) = self.height.value(time_s, stance) or (NAN,)
        if self.level.members:
            (level,) = self.level.value(time_s, stance) or (NAN,)
            heave = level - (self.axes.datum.level_m if self.axes else NAN)
        else:
            (heave,) = self.heave.value(time_s, stance) or (NAN,)
        return Pose(place, heave, roll, pitch, yaw, stance, height)

    def _fix_axes(self, time_s: float, tilt: Stance) -> None:
        member = self.position.active
        if member is None or (sample := member.track.at(time_s)) is None:
            return
        point = member.sensor.position_at_m
        lever = tilt.level(point) if any(point) else 0j
        (level_m,) = (self.level.value(time_s, tilt) or (NAN,)) if self.level.members else (0.0,)
        if not math.isnan(lever.real + level_m + self.heading_deg):
            self.axes = FixedAxes.through(sample.values, lever, self.heading_deg % 360, level_m, self._site.scale)

    def _to_tilt(self, member: Member, values: Values, _: Stance) -> Values:
        mounting = member.sensor.mounting_deg
        return hull_tilt(values[0], values[1], mounting) if any(mounting) else values

    def _to_heading(self, member: Member, values: Values, tilt: Stance) -> Values:
        mounting = member.sensor.mounting_deg
        return (values[0] + sensor_yaw(tilt, mounting),) if any(mounting) else values

    def _to_place(self, member: Member, values: Values, stance: Stance) -> Values | None:
        place = self.axes.place(values) if self.axes else None
        if member is self.position.active:
            self.astray = place is None and self.axes is not None
        if place is None:
            return None
        if any(point := member.sensor.position_at_m):
            place -= stance.level(point)
        return None if math.isnan(place.real) else (place.real, place.imag)

    def _to_height(self, member: Member, values: Values, stance: Stance) -> Values | None:
        height = values[0] - _lever_up(stance, member.sensor.position_at_m)
        return None if math.isnan(height) else (height,)

    def _to_heave(self, member: Member, values: Values, stance: Stance) -> Values | None:
        point = member.sensor.at_m
        heave = values[0] - _lever_up(stance, point) + point[2]
        return None if math.isnan(heave) else (heave,)
