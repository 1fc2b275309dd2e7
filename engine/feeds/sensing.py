"""What a site's sensors would measure of a record's motions."""

from typing import NamedTuple

import numpy as np
import pymap3d
from scipy.spatial.transform import Rotation

from engine.feeds.resampling import between_rows
from engine.records.record import Record
from engine.samples import CARRIER, DOFS, FLNG, WAVE, Array, has_two_vessels
from engine.site import Site
from engine.site.sensors import Sensor
from engine.telegrams.sentences import SIMULATED_GEOID_M

SLOW_WINDOW_S = 301  # what a motion sensor's heave leaves out: the mean under a Hann window of this length
SLOW_BLOCK = 20_000


class Spot(NamedTuple):
    """Where the FLNG's centre of gravity rests, and the true heading of its x axis."""

    latitude: float = -13.785
    longitude: float = 123.327
    heading: float = 359.9


class Pose(NamedTuple):
    centre: Array  # (n, 3) from the FLNG's at rest
    turn: Array  # (n, 3, 3), with 0 for an angle that is not known
    lost: Array  # (n, 6) in a hole, or not in the record
    is_turn_lost: Array  # (n,) an angle of the record is in a hole

    def point(self, at_m: list[float]) -> Array:
        """(n, 3): where a point of the hull is."""
        return np.where(self.is_turn_lost[:, None], np.nan, self.centre + self.turn @ np.array(at_m))


def _matrices(angles_deg: Array) -> Array:
    return Rotation.from_euler("xyz", angles_deg, degrees=True).as_matrix()


class Scene:
    """Times are the record's, at full scale. Measures are named as in `Measured`, and are at the site's scale."""

    def __init__(self, record: Record, site: Site, spot: Spot) -> None:
        self._record, self._site, self._spot = record, site, spot
        self._period_s = record.period_s()
        self._slow: dict[tuple[str, str], tuple[Array, Array]] = {}
        is_lone = not has_two_vessels(record.samples.channels) and any(dof in record.samples.channels for dof in DOFS)
        self._channels = {"flng": DOFS if is_lone else FLNG, "carrier": CARRIER}

    def _columns(self, channels: tuple[str, ...], time: Array) -> Array:
        samples = self._record.samples
        values = np.column_stack([between_rows(samples, self._period_s, time), np.full(len(time), np.nan)])
        return values[:, [samples.channels.index(name) if name in samples.channels else -1 for name in channels]]

    def _pose(self, vessel: str, time: Array) -> Pose:
        channels = self._channels[vessel]
        values = self._columns(channels, time)
        lost = ~np.isfinite(values)
        in_hole = lost & np.isin(channels, self._record.samples.channels)
        rest = self._site.carrier_at_rest if vessel == "carrier" else (0.0, 0.0, 0.0)
        turn = _matrices(np.where(lost, 0.0, values)[:, 3:])
        return Pose(values[:, :3] + rest, turn, lost, in_hole[:, 3:].sum(axis=1) > 0)

    def sea(self, time: Array) -> dict[str, Array]:
        """A record has no wind direction, so none is sent."""
        wind = np.nan if self._record.wind_mps is None else self._record.wind_mps / self._site.scale**0.5
        return {"wave": self._columns((WAVE,), time)[:, 0] / self._site.scale, "wind": np.full(len(time), wind)}

    def motion(self, vessel: str, sensor: Sensor, target_m: list[float] | None, time: Array) -> dict[str, Array]:
        pose, scale, spot = self._pose(vessel, time), self._site.scale, self._spot
        turn = pose.turn @ _matrices(np.array(sensor.mounting_deg))
        angles = np.arctan2(
            [turn[:, 2, 1], -turn[:, 2, 0], turn[:, 1, 0]],
            [turn[:, 2, 2], np.hypot(turn[:, 0, 0], turn[:, 1, 0]), turn[:, 0, 0]],
        )
        roll, pitch, yaw = np.where(pose.lost[:, 3:].T, np.nan, np.degrees(angles))
        x, y, z = pose.point(sensor.antenna_m or sensor.at_m).T / scale
        own = pose.point(sensor.at_m)
        heave = (own[:, 2] - np.interp(time, *self._slow_height(vessel, sensor))) / scale
        heading = (spot.heading - yaw) % 360
        measures = {"x": x, "y": y, "z": z, "roll": roll, "pitch": pitch, "yaw": yaw, "heading": heading}
        measures |= {"heave": heave} | self._geodetic(x, y, z)
        if target_m:
            target = self._pose("carrier" if vessel == "flng" else "flng", time).point(target_m)
            sight = np.einsum("nij,ni->nj", turn, target - own)  # in the sensor's axes
            measures["range"] = np.linalg.norm(sight, axis=1) / scale
            measures["bearing"] = -np.degrees(np.arctan2(sight[:, 1], sight[:, 0])) % 360
        return measures

    def _geodetic(self, x: Array, y: Array, z: Array) -> dict[str, Array]:
        spot, is_placed = self._spot, np.isfinite(x + y)
        level = np.where(is_placed, x + 1j * y, 0) * np.exp(1j * np.radians(90 - spot.heading))  # east + i north
        above = SIMULATED_GEOID_M + self._site.flng.cog_above_water_m / self._site.scale
        place = pymap3d.enu2geodetic(level.real, level.imag, np.nan_to_num(z), spot.latitude, spot.longitude, above)
        latitude, longitude, height = np.where(is_placed, np.reshape(place, (3, -1)), np.nan)
        return {"latitude": latitude, "longitude": longitude, "height": np.where(np.isnan(z), np.nan, height)}

    def _slow_height(self, vessel: str, sensor: Sensor) -> tuple[Array, Array]:
        """Times, and the sensor's mean height about each."""
        if (vessel, sensor.name) not in self._slow:
            first, last = self._record.samples.time[[0, -1]]
            time = np.arange(first, last + 1)
            blocks = np.split(time, range(SLOW_BLOCK, len(time), SLOW_BLOCK))
            height = np.concatenate([self._pose(vessel, block).point(sensor.at_m)[:, 2] for block in blocks])
            window, half = np.hanning(SLOW_WINDOW_S), SLOW_WINDOW_S // 2
            total, weight = (
                np.convolve(series, window)[half:-half] for series in (np.nan_to_num(height), np.isfinite(height))
            )
            self._slow[vessel, sensor.name] = time, total / np.where(weight > 0, weight, np.nan)
        return self._slow[vessel, sensor.name]
