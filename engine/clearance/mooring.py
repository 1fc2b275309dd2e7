"""Fender and hawser loads, estimated from the relative pose in the plane.

Points and forces are complex numbers, x + iy, in the FLNG's heading frame, from its centre of gravity.
"""

import numpy as np

from engine.clearance.relative import heading
from engine.samples import Array
from engine.site import Site


class Mooring:
    """The carrier's relative surge, sway and yaw may have any one shape, in metres and degrees."""

    def __init__(self, site: Site) -> None:
        fenders, hawsers = site.fenders, site.carrier.hawsers
        self._site = site
        self._rest = complex(*site.carrier_at_rest[:2])
        flng_side, carrier_side = 1j * site.side * site.flng.beam_m / 2, -1j * site.side * site.carrier.beam_m / 2
        self.fender_points = np.array(fenders.x_m) + flng_side
        self.flng_fairleads = np.array([line.flng_x_m for line in hawsers.lines]) + flng_side
        self._carrier_fairleads = np.array([line.carrier_x_m for line in hawsers.lines]) + carrier_side
        rest_lengths = np.abs(self._rest + self._carrier_fairleads - self.flng_fairleads)
        self._stiffness = np.array(hawsers.stiffness_kn_per_m)
        slack_lengths = rest_lengths - hawsers.pretension_kn / self._stiffness
        self._shortest, self._slack_kn = np.maximum(slack_lengths, 1e-6), self._stiffness * slack_lengths

        # The maker's curve ends at the rated point; it goes on at its last slope.
        squeeze = np.r_[0, fenders.compression_pct] / 100 * fenders.diameter_m
        reaction = np.r_[0, fenders.reaction_pct] / 100 * fenders.rated_reaction_kn
        last_slope = (reaction[-1] - reaction[-2]) / (squeeze[-1] - squeeze[-2])
        self._gaps = fenders.diameter_m - np.r_[squeeze, squeeze[-1] + fenders.diameter_m][::-1]
        self._reactions = np.r_[reaction, reaction[-1] + last_slope * fenders.diameter_m][::-1].copy()

    def _centre(self, surge: Array, sway: Array) -> Array:
        return np.asarray(self._rest + surge + 1j * sway)[..., None]

    def place(self, points: Array, surge: Array, sway: Array, yaw: Array) -> Array:
        """Where points fixed to the carrier are: (..., points)."""
        return self._centre(surge, sway) + points * heading(yaw)[..., None]

    def hawser_spans(self, surge: Array, sway: Array, yaw: Array) -> Array:
        """From each line's end on the carrier to its end on the FLNG: (..., lines)."""
        return self.flng_fairleads - self.place(self._carrier_fairleads, surge, sway, yaw)

    def fender_gaps(self, surge: Array, sway: Array, yaw: Array) -> Array:
        """The room between the hulls at each fender, in metres: (..., fenders)."""
        from_carrier = (self.fender_points - self._centre(surge, sway)) * heading(-yaw)[..., None]
        return -self._site.side * from_carrier.imag - self._site.carrier.beam_m / 2

    def fender_reactions(self, gaps: Array) -> Array:
        """In kN, at these `fender_gaps`."""
        return np.interp(gaps, self._gaps, self._reactions)

    def hawser_pulls(self, spans: Array) -> Array:
        """Each line's force on the carrier in kN, at these `hawser_spans`. A slack line pulls nothing."""
        length = np.maximum(np.abs(spans), self._shortest)
        return spans * (self._stiffness - self._slack_kn / length)

    def load_on_carrier(self, surge: Array, sway: Array, yaw: Array) -> tuple[Array, Array]:
        """The sum of all forces in kN, and their moment about the carrier's centre of gravity in kN·m."""
        pushes = 1j * self._site.side * self.fender_reactions(self.fender_gaps(surge, sway, yaw))
        pulls = self.hawser_pulls(self.hawser_spans(surge, sway, yaw))
        centre = self._centre(surge, sway)
        fender_moment = (np.conj(self.fender_points - centre) * pushes).imag.sum(axis=-1)
        hawser_moment = (np.conj(self.flng_fairleads - centre) * pulls).imag.sum(axis=-1)
        return pushes.sum(axis=-1) + pulls.sum(axis=-1), fender_moment + hawser_moment
