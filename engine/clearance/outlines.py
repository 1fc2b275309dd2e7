"""The two hulls and what joins them, as shapes to draw. Points are complex numbers, in metres."""

from dataclasses import dataclass

import numpy as np

from engine.clearance.mooring import Mooring
from engine.clearance.relative import heading
from engine.samples import Array
from engine.site import Site
from engine.site.schema import Hull

TRANSOM = 0.72  # of the beam
BILGE_RADIUS_M = 2.5


def half_breadth(hull: Hull, x: Array) -> Array:
    """A plausible deck outline; the site gives only the flat side."""
    aft, fore = hull.flat_side_x_m
    middle = (aft + fore) / 2
    end = np.clip((np.abs(x - middle) - (fore - middle)) / max(hull.length_m / 2 - (fore - middle), 1e-6), 0, 1)
    return hull.beam_m / 2 * np.where(x > middle, (1 - end**2.4) ** 0.75, 1 - (1 - TRANSOM) * end**2.5)


def deck_outline(hull: Hull) -> Array:
    x = np.mean(hull.flat_side_x_m) - hull.length_m / 2 * np.cos(np.linspace(0, np.pi, 80))
    side = x + 1j * half_breadth(hull, x)
    return np.r_[side, side[::-1].conj()]


@dataclass(frozen=True)
class Plan:
    """x + iy in the FLNG's heading frame."""

    carrier: Array
    flat_side: Array  # the carrier's: its aft and fore ends
    hawsers: Array  # (lines, 2), from the FLNG to the carrier
    arm: Array  # the same
    fender_widths: Array


def plan(site: Site, relative: Array, magnify: float = 1.0) -> Plan:
    """From the carrier's relative pose. The gap is drawn `magnify` times its size all along; the hulls are not."""
    mooring, hull = Mooring(site), site.carrier
    true_pose = surge, sway, yaw = relative[0], relative[1], relative[5]
    drawn_sway = magnify * sway + site.side * (magnify - 1) * site.gap.at_rest_m
    drawn_yaw = np.degrees(np.arctan(magnify * np.tan(np.radians(yaw))))

    def place(points: Array) -> Array:
        return mooring.place(points, surge, drawn_sway, drawn_yaw)

    def links(flng_x: Array, carrier_x: Array) -> Array:
        on_flng = flng_x + 1j * site.side * half_breadth(site.flng, flng_x)
        return np.c_[on_flng, place(carrier_x - 1j * site.side * half_breadth(hull, carrier_x))]

    return Plan(
        carrier=place(deck_outline(hull)),
        flat_side=place(np.array(hull.flat_side_x_m) - 1j * site.side * hull.beam_m / 2),
        hawsers=links(*np.array([(line.flng_x_m, line.carrier_x_m) for line in hull.hawsers.lines]).T),
        arm=links(np.array([site.arms.x_m]), np.array([hull.manifold_x_m]))[0],
        fender_widths=magnify * mooring.fender_gaps(*true_pose).clip(0, site.fenders.diameter_m),
    )


def section(site: Site, poses: Array, end: str) -> tuple[Array, Array]:
    """Both hulls, cut at the "fore" or "aft" end of the carrier's flat side: y + iz from the FLNG's waterline."""
    flng, carrier, relative = poses
    along, across, _ = site.carrier_at_rest
    x = site.carrier.flat_side_x_m[end == "fore"]
    carrier_y = across + relative[1] + x * np.sin(np.radians(relative[5]))
    return _cut(site.flng, flng, x + along + relative[0], 0.0), _cut(site.carrier, carrier, x, carrier_y)


def _cut(hull: Hull, pose: Array, x: float, y: float) -> Array:
    half, radius = hull.beam_m / 2, min(BILGE_RADIUS_M, hull.beam_m / 10)
    bilge = half - radius + 1j * (hull.keel_z_m + radius) + radius * heading(np.linspace(0, -90, 6))
    side = np.r_[half + 1j * hull.deck_z_m, bilge]
    height = hull.cog_above_water_m + pose[2] - x * np.sin(np.radians(pose[4]))
    return y + 1j * height + np.r_[side, -side[::-1].conj()] * heading(pose[3])
