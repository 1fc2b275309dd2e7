"""Rotations in plain Python, and the fixed axes. Points in the level plane are complex numbers, x + iy."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import pymap3d

EARTH_RADIUS_M = 6_371_000.0
FURTHEST_M = 200_000.0  # from the datum; at this distance the plane shrinks the gap's 65 m base by 3 cm


class Stance(NamedTuple):
    """A hull's rotation: Ry·Rx by the sines and cosines of its roll and pitch, then a turn about the vertical."""

    sin_roll: float = 0.0
    cos_roll: float = 1.0
    sin_pitch: float = 0.0
    cos_pitch: float = 1.0
    turn: complex = 1 + 0j

    @classmethod
    def of(cls, roll_deg: float, pitch_deg: float, yaw_deg: float = 0.0) -> Self:
        roll, pitch = math.radians(roll_deg), math.radians(pitch_deg)
        return cls(math.sin(roll), math.cos(roll), math.sin(pitch), math.cos(pitch), turn_of(yaw_deg))

    def level(self, point: Sequence[float]) -> complex:
        x, y, z = point
        sin_roll, cos_roll, sin_pitch, cos_pitch, turn = self
        return turn * complex(cos_pitch * x + sin_pitch * (sin_roll * y + cos_roll * z), cos_roll * y - sin_roll * z)

    def up(self, point: Sequence[float]) -> float:
        x, y, z = point
        return self.cos_pitch * (self.sin_roll * y + self.cos_roll * z) - self.sin_pitch * x


def turn_of(yaw_deg: float) -> complex:
    return cmath.rect(1.0, math.radians(yaw_deg))


def hull_tilt(roll_deg: float, pitch_deg: float, mounting_deg: Sequence[float]) -> tuple[float, float]:
    """The hull's roll and pitch from a sensor's: the vertical in the sensor's axes, turned into the hull's."""
    sensor, mounting = Stance.of(roll_deg, pitch_deg), Stance.of(*mounting_deg)
    vertical = -sensor.sin_pitch, sensor.cos_pitch * sensor.sin_roll, sensor.cos_pitch * sensor.cos_roll
    level, up = mounting.level(vertical), mounting.up(vertical)
    return math.degrees(math.atan2(level.imag, up)), math.degrees(math.atan2(-level.real, math.hypot(level.imag, up)))


def sensor_yaw(tilt: Stance, mounting_deg: Sequence[float]) -> float:
    """How far to port of the bow a sensor points, seen from above."""
    mounting = Stance.of(*mounting_deg)
    axis = mounting.level((1.0, 0.0, 0.0))
    return math.degrees(cmath.phase(tilt.level((axis.real, axis.imag, -mounting.sin_pitch))))


class Datum(NamedTuple):
    """Where the FLNG's centre of gravity first lay, and how it headed."""

    latitude_or_x: float  # a basin's x and y are at full scale
    longitude_or_y: float
    heading_deg: float
    level_m: float  # in a basin's axes
    on_earth: float  # 1, or 0 in a basin


class FixedAxes:
    """The level plane through a datum, with x along its heading."""

    def __init__(self, datum: Datum, scale: float) -> None:
        self.datum, self._scale = datum, scale
        first, second, heading_deg, _, on_earth = datum
        self._turn = turn_of(heading_deg)  # from north and west, or from a basin's axes
        self._convergence = math.degrees(math.tan(math.radians(first)) / EARTH_RADIUS_M / scale) * on_earth
        if on_earth:
            self._origin = [scale * float(part) for part in pymap3d.geodetic2ecef(first, second, 0.0)]
            self._north = [float(part) for part in pymap3d.enu2uvw(0.0, 1.0, 0.0, first, second)]
            self._west = [float(part) for part in pymap3d.enu2uvw(-1.0, 0.0, 0.0, first, second)]

    @classmethod
    def through(cls, point: Sequence[float], lever: complex, heading_deg: float, level_m: float, scale: float) -> Self:
        """From a track's position, which lies `lever` from the centre of gravity in the axes to be."""
        back = -lever * turn_of(-heading_deg)
        if len(point) == 2:
            return cls(Datum(point[0] + back.real, point[1] + back.imag, heading_deg, level_m, 0.0), scale)
        antenna = pymap3d.ecef2geodetic(*(part / scale for part in point))[:2]
        latitude, longitude, _ = pymap3d.enu2geodetic(-back.imag / scale, back.real / scale, 0.0, *antenna, 0.0)
        return cls(Datum(float(latitude), float(longitude), heading_deg, level_m, 1.0), scale)

    def place(self, point: Sequence[float], furthest_m: float = FURTHEST_M) -> complex | None:
        """Of a track's position; None if it is too far away, or in the other kind of axes."""
        if len(point) != (3 if self.datum.on_earth else 2):
            return None
        if len(point) == 2:
            return complex(point[0] - self.datum[0], point[1] - self.datum[1]) * self._turn
        if math.dist(point, self._origin) > furthest_m * self._scale:
            return None
        origin, north, west = self._origin, self._north, self._west
        x, y, z = point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]
        return complex(north[0] * x + north[1] * y + north[2] * z, west[0] * x + west[1] * y) * self._turn

    def yaw(self, heading_deg: float, place: complex) -> float:
        """Of a true heading at this place, where north is not quite the datum's."""
        east_m = -(place / self._turn).imag
        return math.remainder(self.datum.heading_deg - heading_deg + self._convergence * east_m, 360.0)
