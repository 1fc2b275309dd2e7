"""The two hulls from above, with their fenders, hawsers and loading arms."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QPainter

from console import limit_wording
from console.theme import palette
from console.views.drawing import DASHED
from console.views.limit_view import View
from console.views.moored_drawing import MooredDrawing
from engine.alarms.gauges import ARMS, Gauge
from engine.clearance import outlines
from engine.samples import CORNERS, Array
from engine.site import Site

MAGNIFICATIONS = (6, 3, 1)  # of the gap; it steps down as the gap opens
ROOM = 11.0  # for the drawn gap, in gaps at rest
ARMS_ALONG = 3  # the magnification of the manifold's travel along the hull
LABEL_HEIGHT = 13  # pixels
REACH = 28  # pixels from a part, within which a tooltip is about it

Spot = tuple[QPointF, Gauge, int]  # a place on the screen, and the part that it tells of


class PlanView(MooredDrawing):
    """Bow to the right, fixed to the FLNG."""

    magnify = MAGNIFICATIONS[0]

    def __init__(self) -> None:
        super().__init__()
        self._decks: outlines.Decks | None = None
        self._spots: list[Spot] = []
        self._labels: list[Spot] = []
        self._labels_for: object = None

    def show_view(self, view: View | None) -> None:
        if view is not None and view.snapshot.nearest_corner:
            widest = max(map(view.snapshot.present, CORNERS)) / view.snapshot.site.gap.at_rest_m
            # It steps up again only when there is much room to spare.
            fitting = (k for k in MAGNIFICATIONS if k * widest <= ROOM * (0.7 if k > self.magnify else 1))
            self.magnify = next(fitting, 1)
        super().show_view(view)

    def tip_at(self, view: View, point: QPoint) -> str:
        near = [((spot - QPointF(point)).manhattanLength(), gauge, part) for spot, gauge, part in self._spots]
        if not near or min(near)[0] > REACH:
            return super().tip_at(view, point)
        (_, gauge, part), site = min(near), view.snapshot.site
        if gauge in ARMS:
            return "\n\n".join(limit_wording.details(axis, view.limits, site, view.horizon_s) for axis in ARMS[:2])
        return f"{limit_wording.part_figures(gauge, part, view.limits, site)}\n{limit_wording.ESTIMATED}"

    def _fit(self, view: View, carrier: Array) -> None:
        """The frame stands still, unless the carrier goes far off."""
        site = view.snapshot.site
        half, middle = max(site.flng.length_m, site.carrier.length_m) / 2, sum(site.flng.flat_side_x_m) / 2
        edge = site.flng.beam_m / 2
        x, y = [middle - half, middle + half], [-edge - 2, edge + site.carrier.beam_m + ROOM * site.gap.at_rest_m]
        if self.magnify == 1:
            step = half / 2
            x, y = (
                [min(low, step * np.floor(points.min() / step)), max(high, step * np.ceil(points.max() / step))]
                for (low, high), points in ((x, carrier.real), (y, site.side * carrier.imag))
            )
        self._scale = min((self.width() - 4) / (x[1] - x[0]), self.height() / (y[1] - y[0]))
        self._origin = (complex(self.width(), self.height()) - self._scale * complex(sum(x), -site.side * sum(y))) / 2

    def _draw_view(self, painter: QPainter, view: View) -> None:
        site, colours, self._spots = view.snapshot.site, palette(), []
        side, edge = site.side, 1j * site.side * site.flng.beam_m / 2
        if self._decks is None or self._decks.site is not site:
            self._decks = outlines.Decks(site)
        now = self._decks.plan(view.poses[2], self.magnify)
        self._fit(view, now.carrier)
        self._hull(painter, self._decks.flng)
        self._hull(painter, now.carrier)
        limit = np.array(site.flng.flat_side_x_m) + edge + 1j * side * self.magnify * site.gap.limit_m
        self._line(painter, limit, colours.muted, 1, DASHED)
        if view.poses_ahead is not None:
            self._forecast_outline(painter, self._decks.plan(view.poses_ahead[2], self.magnify).carrier)

        widths = self.magnify * (site.fenders.diameter_m - view.limits.compression_m).clip(min=0.1)
        for part, (x, width) in enumerate(zip(site.fenders.x_m, widths.tolist(), strict=True)):
            half = site.fenders.length_m / 2
            frame = self._box(x - half + edge, x + half + edge + 1j * side * width)
            self._fender(painter, view, part, frame)
            self._spots.append((frame.center(), Gauge.FENDERS, part))
        for part, ends in enumerate(now.hawsers):
            self._hawser(painter, view, part, ends)
            self._spots.append((self._point(ends.mean()), Gauge.HAWSERS, part))
        if view.is_on(Gauge.ALONG):
            self._arms(painter, view, edge)
        self._loads(painter, view, edge)
        self._label_carrier(painter, site, now.flat_side)

    def _label_carrier(self, painter: QPainter, site: Site, flat_side: Array) -> None:
        """On its deck; or, if that is too small for them, the distances lie outboard of it, and it has no name."""
        middle, outboard = flat_side.mean(), 1j * site.side * site.carrier.beam_m
        if self._scale * site.carrier.beam_m > 40 and self._scale * abs(flat_side[1] - flat_side[0]) > 150:
            self._text(painter, self._point(middle + 0.72 * outboard), site.carrier.name, palette().muted)
            places = [self._point(end + 0.12 * (middle - end) + 0.4 * outboard) for end in flat_side]
        else:
            heights = [self._point(end + outboard).y() - site.side * LABEL_HEIGHT for end in flat_side]
            y = np.clip(min(heights) if site.side > 0 else max(heights), 8, self.height() - 8)
            reach = max(44.0, self._scale * abs(flat_side[1] - middle))
            places = [QPointF(self._point(middle).x() + way * reach, y) for way in (-1, 1)]
        self._distances += zip(places, ("aft", "fore"), (CORNERS[:2], CORNERS[2:]), strict=True)

    def _arms(self, painter: QPainter, view: View, edge: complex) -> None:
        site = view.snapshot.site
        across = 1j * site.side * self.magnify
        along, rest = min(ARMS_ALONG, self.magnify), site.arms.x_m + edge + across * site.gap.at_rest_m
        self._envelope(painter, outlines.envelope_boxes(site, rest, along_m=along, across_m=across))
        manifold = rest + along * view.limits.travel_m[0] + across * view.limits.travel_m[1]
        self._line(painter, np.array([site.arms.x_m + edge, manifold]), palette().text, 2)
        self._manifold(painter, view, self._point(manifold))
        self._spots.append((self._point(manifold), Gauge.ALONG, 0))

    def _loads(self, painter: QPainter, view: View, edge: complex) -> None:
        """On the FLNG's deck: each fender's load beside it, and then each hawser's, by its number."""
        site, state, colours = view.snapshot.site, view.limits, palette()
        fenders, hawsers = site.fenders, site.carrier.hawsers
        if self._labels_for != (self._decks, self._origin, self._scale):
            self._labels_for = self._decks, self._origin, self._scale
            self._labels = list(self._place_labels(site, edge))
        for at, gauge, part in self._labels:
            is_fender = gauge is Gauge.FENDERS
            load = (state.reaction_kn if is_fender else state.tension_kn)[part]
            text = limit_wording.force(load) if load else "free" if is_fender else "slack"
            if part + 1 in (fenders if is_fender else hawsers).out_of_service:
                text = "out"
            if self._is_roomy or not is_fender:
                text = f"{gauge.name[0]}{part + 1} {text}"
            colour, past = colours.text if load else colours.muted, view.part_priority(gauge, part)
            self._text(painter, at, text, colour, 11 if self._is_roomy else 10, past=past)
        self._spots += self._labels
        at = self._point(-edge) + QPointF(0, -site.side * 9)
        if all(abs(at.x() - x.x()) > 60 or abs(at.y() - x.y()) > LABEL_HEIGHT - 2 for x, _, _ in self._labels):
            self._text(painter, at, site.flng.name, colours.muted)

    @property
    def _is_roomy(self) -> bool:
        return self._scale > 1.25

    def _place_labels(self, site: Site, edge: complex) -> Iterator[Spot]:
        """Each in the first row that has room for it. One that finds none is left to its tooltip."""
        rows: list[list[float]] = [[] for _ in range(int(self._scale * site.flng.beam_m - 4) // LABEL_HEIGHT)]
        middle, reach = self._point(sum(site.flng.flat_side_x_m) / 2), self._scale * site.flng.length_m / 2 - 42
        places = {
            Gauge.FENDERS: site.fenders.x_m,
            Gauge.HAWSERS: [line.flng_x_m for line in site.carrier.hawsers.lines],
        }
        for first_row, (gauge, each_x) in enumerate(places.items()):
            width = 62 if self._is_roomy else 40 if gauge is Gauge.FENDERS else 52
            for part, x in enumerate(each_x):
                at = self._point(x + edge)
                at.setX(min(max(at.x(), middle.x() - reach), middle.x() + reach))
                free = (k for k in range(first_row, len(rows)) if all(abs(at.x() - x) >= width for x in rows[k]))
                if (index := next(free, None)) is not None:
                    rows[index].append(at.x())
                    yield at + QPointF(0, site.side * (3 + LABEL_HEIGHT * (index + 0.5))), gauge, part
