"""A site at rest as shapes to draw, each with the keys that it stands for. Points are complex numbers, in metres."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.clearance import outlines
from engine.samples import Array
from engine.site import Site
from engine.site.base import KeyPath
from engine.site.limits import STAGES
from engine.site.schema import Hull


@dataclass(frozen=True, eq=False)
class Shape:
    look: Literal["hull", "fender", "bar", "line", "dashed", "sensor", "antenna", "centre", "name"]
    points: Array
    keys: tuple[KeyPath, ...] = ()
    text: str = ""


def plan(site: Site, carrier: int) -> list[Shape]:
    """From above, bow to the right."""
    site, mine = _with(site, carrier), ("carriers", carrier)
    along, across, _ = site.carrier_at_rest
    side, offset, fenders, hawsers = 1j * site.side, complex(along, across), site.fenders, site.carrier.hawsers

    def link(flng_x: float, carrier_x: float) -> Array:
        start = flng_x + side * outlines.half_breadth(site.flng, np.array([flng_x]))
        return np.r_[start, offset + carrier_x - side * outlines.half_breadth(site.carrier, np.array([carrier_x]))]

    shapes = []
    for hull, key, centre, facing in ((site.flng, ("flng",), 0j, side), (site.carrier, mine, offset, -side)):
        flat_side = centre + np.array(hull.flat_side_x_m) + facing * hull.beam_m / 2
        name = centre + np.mean(hull.flat_side_x_m) + hull.length_m / 4
        shapes.append(Shape("hull", centre + outlines.deck_outline(hull), (key,)))
        shapes.append(Shape("bar", flat_side, ((*key, "flat_side_x_m"), ("gap",))))
        shapes.append(Shape("name", np.array([name]), text=hull.name))
        shapes += _marks(hull, key, centre, np.array([1, 1j, 0]))
    for number, x in enumerate(fenders.x_m, 1):
        corners = np.array([-fenders.length_m / 2, fenders.length_m / 2 + side * fenders.diameter_m])
        corners += x + side * site.flng.beam_m / 2
        idle = number in fenders.out_of_service
        shapes.append(Shape("dashed" if idle else "fender", _box(*corners) if idle else corners, (("fenders",),)))
    for index, line in enumerate(hawsers.lines):
        keys = ((*mine, "hawsers"), (*mine, "hawsers", "lines", index))
        idle = index + 1 in hawsers.out_of_service
        shapes.append(Shape("dashed" if idle else "line", link(line.flng_x_m, line.carrier_x_m), keys))
    arm = link(site.arms.x_m, site.carrier.manifold_x_m) + np.array([-6, 3]) * side
    return [*shapes, Shape("bar", arm, (("arms",), (*mine, "manifold_x_m")))]


def section(site: Site, carrier: int) -> list[Shape]:
    """From astern, so port is to the left. Heights are from the waterline."""
    site, mine = _with(site, carrier), ("carriers", carrier)
    across, side, diameter = -site.carrier_at_rest[1], -site.side, site.fenders.diameter_m
    cuts = outlines.section(site, np.zeros((3, 6)), "fore")
    shapes, edges = [], []
    for hull, key, y, cut in ((site.flng, ("flng",), 0.0, cuts[0]), (site.carrier, mine, across, cuts[1])):
        edge = y + (side if hull is site.flng else -side) * hull.beam_m / 2
        edges.append(edge + 1j * (hull.depth_m - hull.draft_m))
        shapes.append(Shape("hull", -cut.conj(), (key,)))
        shapes.append(Shape("bar", np.array([edge - 0.8j * hull.draft_m, edges[-1]]), (("gap",),)))
        shapes += _marks(hull, key, y + 1j * hull.cog_above_water_m, np.array([0, -1, 1j]))
    water = np.array([-side * (site.flng.beam_m / 2 + 4), across + side * (site.carrier.beam_m / 2 + 4)]) + 0j
    shapes.append(Shape("dashed", water, (("flng", "draft_m"), (*mine, "draft_m"))))
    shapes.append(Shape("fender", edges[0].real + diameter * np.array([-0.5j, side + 0.5j]), (("fenders",),)))
    shapes.append(Shape("line", np.array(edges), ((*mine, "hawsers"),)))
    base, manifold = edges[0] - 3 * side, edges[1]
    elbow = complex(manifold.real, max(base.imag, manifold.imag) + 9)
    shapes.append(Shape("bar", np.array([base, base + 6j, elbow, manifold]), (("arms",), (*mine, "manifold_x_m"))))
    for stage, envelope in zip(STAGES, site.arms.envelopes, strict=True):
        if envelope:
            corners = manifold + side * np.array(envelope.across_m) + 1j * np.array(envelope.up_m)
            shapes.append(Shape("line", _box(*corners), (("arms",), ("arms", stage))))
    return shapes


def chosen(shapes: list[Shape], path: KeyPath) -> KeyPath | None:
    """The longest start of `path` that some shape stands for."""
    keys = {key for shape in shapes for key in shape.keys}
    return next((path[:end] for end in range(len(path), 0, -1) if path[:end] in keys), None)


def _with(site: Site, carrier: int) -> Site:
    return site.model_copy(update={"carriers": [site.carriers[carrier]]})


def _box(corner: complex, opposite: complex) -> Array:
    return np.array(
        [corner, complex(corner.real, opposite.imag), opposite, complex(opposite.real, corner.imag), corner]
    )


def _marks(hull: Hull, key: KeyPath, centre: complex, view: Array) -> list[Shape]:
    """`view` is where a metre forward, to port and up each fall in the drawing."""
    shapes = [Shape("centre", np.array([centre]), ((*key, "cog_above_keel_m"),))]
    for index, sensor in enumerate(hull.sensors):
        own = (*key, "sensors", index)
        shapes.append(Shape("sensor", np.array([centre + view @ sensor.at_m]), (own[:-1], own, (*own, "at_m"))))
        if sensor.antenna_m:
            place = np.array([centre + view @ sensor.antenna_m])
            shapes.append(Shape("antenna", place, (own[:-1], own, (*own, "antenna_m"))))
    return shapes
