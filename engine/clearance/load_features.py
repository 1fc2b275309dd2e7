"""The mooring's loads as a model's inputs: five totals, quick enough to work out at every step of a forecast."""

import numpy as np

from engine.clearance.mooring import Mooring
from engine.samples import Array
from engine.site import Site


class LoadFeatures:
    """The fenders' force and moment; the hawsers' force along, their force across, and its moment.

    They are kept apart so that the data, not the site file, says how much each counts. The geometry is linearised
    about the place at rest, which is good for the degree or two that moored hulls turn; the load curves are not.
    """

    count = 5

    def __init__(self, site: Site) -> None:
        self._mooring = mooring = Mooring(site)
        poses = np.vstack([np.zeros(3), np.eye(3), -np.eye(3)]).T
        gaps, spans = mooring.fender_gaps(*poses), mooring.hawser_spans(*poses).view(float)
        self._rest_gaps, self._gap_slopes = gaps[:1], (gaps[1:4] - gaps[4:]) / 2
        self._rest_spans, self._span_slopes = spans[:1], (spans[1:4] - spans[4:]) / 2
        self._fender_totals = np.array([(1, x, 0, 0, 0) for x in mooring.fender_points.real])
        self._line_totals = np.concatenate([((0, 0, 1, 0, 0), (0, 0, 0, 1, x)) for x in mooring.flng_fairleads.real])

    def __call__(self, pose: Array) -> Array:
        """Relative surge, sway and yaw, (rows, 3) → (rows, 5). For so few, `dot` takes half as long as `@`."""
        reactions = self._mooring.fender_reactions(pose.dot(self._gap_slopes) + self._rest_gaps)
        pulls = self._mooring.hawser_pulls((pose.dot(self._span_slopes) + self._rest_spans).view(complex))
        return reactions.dot(self._fender_totals) + pulls.view(float).dot(self._line_totals)
