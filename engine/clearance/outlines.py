"""The two hulls and what joins them, as shapes to draw. Points are complex numbers, in metres."""

from dataclasses import dataclass

import numpy as np

from engine.clearance.mooring import Mooring
from engine.clearance.relative import heading
from engine.samples import Array
from engine.site import Site
from engine.site.limits import Envelope
from engine.site.schema import Hull

TRANSOM = 0.72  # of the beam
BILGE_RADIUS_M = 2.5
_QUARTER_TURN = heading(np.linspace(0, -90, 6))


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


class Decks:
    """The shapes that do not change, for one who draws a site again and again."""

    def __init__(self, site: Site) -> None:
        self.site, self.flng, hull = site, deck_outline(site.flng), site.carrier
        flng_x, carrier_x = np.array([(line.flng_x_m, line.carrier_x_m) for line in hull.hawsers.lines]).T
        self._mooring, self._carrier = Mooring(site), deck_outline(hull)
        self._flng_fairleads = flng_x + 1j * site.side * half_breadth(site.flng, flng_x)
        flat_side = np.array(hull.flat_side_x_m) - 1j * site.side * hull.beam_m / 2
        self._points = np.r_[self._carrier, flat_side, carrier_x - 1j * site.side * half_breadth(hull, carrier_x)]

    def plan(self, relative: Array, magnify: float = 1.0) -> Plan:
        """From the carrier's relative pose. The gap is drawn `magnify` times its size all along; the hulls are not."""
        drawn_sway = magnify * relative[1] + self.site.side * (magnify - 1) * self.site.gap.at_rest_m
        drawn_yaw = np.angle((turn := heading(relative[5])).real + 1j * magnify * turn.imag, deg=True)
        points, ends = self._mooring.place(self._points, relative[0], drawn_sway, drawn_yaw), len(self._carrier)
        return Plan(points[:ends], points[ends : ends + 2], np.column_stack([self._flng_fairleads, points[ends + 2 :]]))


def plan(site: Site, relative: Array, magnify: float = 1.0) -> Plan:
    return Decks(site).plan(relative, magnify)


def section(site: Site, poses: Array, end: str) -> tuple[Array, Array]:
    """Both hulls, cut at the "fore" or "aft" end of the carrier's flat side: y + iz from the FLNG's waterline."""
    flng, carrier, relative = poses
    along, across, _ = site.carrier_at_rest
    x = site.carrier.flat_side_x_m[end == "fore"]
    carrier_y = across + relative[1] + x * np.sin(np.radians(relative[5]))
    return _cut(site.flng, flng, x + along + relative[0], 0.0), _cut(site.carrier, carrier, x, carrier_y)


def facing_side(cut: Array, towards: float) -> tuple[complex, complex]:
    """The deck edge of a hull's section, and that side's place on the waterline. `towards` is +1 for the right."""
    edge, bilge = max(((cut[0], cut[1]), (cut[-1], cut[-2])), key=lambda side: towards * side[0].real)
    return edge, edge + (bilge - edge) * edge.imag / (edge.imag - bilge.imag)


def envelope_boxes(site: Site, rest: complex, **directions: complex) -> list[tuple[complex, complex]]:
    """Opposite corners of each of the arms' stages, inside out. Give two axes, each with what a metre is drawn as."""

    def corner(envelope: Envelope, end: int) -> complex:
        return rest + sum(getattr(envelope, axis)[end] * direction for axis, direction in directions.items())

    return [(corner(envelope, 0), corner(envelope, 1)) for envelope in site.arms.envelopes if envelope]


def _cut(hull: Hull, pose: Array, x: float, y: float) -> Array:
    half, radius = hull.beam_m / 2, min(BILGE_RADIUS_M, hull.beam_m / 10)
    bilge = half - radius + 1j * (hull.keel_z_m + radius) + radius * _QUARTER_TURN
    side = np.append(half + 1j * hull.deck_z_m, bilge)
    height = hull.cog_above_water_m + pose[2] - x * np.sin(np.radians(pose[4]))
    return y + 1j * height + np.append(side, -side[::-1].conj()) * heading(pose[3])
