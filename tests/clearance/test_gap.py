import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.clearance import outlines
from engine.clearance.gap import corner_gaps
from engine.clearance.mooring import Mooring
from engine.clearance.relative import carrier_pose, relative_pose
from engine.samples import PAIR, wrap_degrees


def pose(**channels):
    return np.array([[channels.get(name.rsplit("_", 1)[0], 0.0) for name in PAIR]])


def sin(degrees):
    return np.sin(np.radians(degrees))


def cos(degrees):
    return np.cos(np.radians(degrees))


def swung(site, pair, heading, x, y):
    """The same two hulls, turned together by `heading` about the FLNG's rest place, and moved."""
    pair, rest, turn = pair.copy(), complex(*site.carrier_at_rest[:2]), np.exp(1j * np.radians(heading))
    for first, home in ((0, 0), (6, rest)):
        place = (complex(*pair[0, first : first + 2]) + home) * turn - home + complex(x, y)
        pair[0, first : first + 2] = place.real, place.imag
        pair[0, first + 5] = wrap_degrees(pair[0, first + 5] + heading)
    return pair


@pytest.mark.parametrize(
    ("channels", "expected"),
    [
        ({}, 4.5),
        ({"lngc_sway": -1.25}, 3.25),
        ({"flng_sway": 1.0, "lngc_sway": 0.25}, 3.75),
        ({"lngc_heave": 2, "lngc_surge": 20, "lngc_pitch": 1}, 4.5),
        ({"lngc_yaw": 1}, 31.5 - 27 * cos(1) - 100 * sin(1)),
        ({"lngc_yaw": -1}, 31.5 - 27 * cos(1) - 100 * sin(1)),
        ({"lngc_roll": 3}, 31.5 - 27 * cos(3) - 16.69 * sin(3)),
        ({"lngc_roll": -3}, 31.5 - 27 * cos(3) - 12.11 * sin(3)),
        ({"flng_yaw": 1}, 38.5 * cos(1) - 100 * sin(1) - 34),
        ({"flng_roll": -2}, 38.5 * cos(2) - (16.69 - 1.73) * sin(2) - 34),
        ({"lngc_sway": -5}, -0.5),
    ],
)
def test_closed_forms(site, channels, expected):
    assert corner_gaps(site, pose(**channels)).min() == pytest.approx(expected)


def test_the_corners_are_named_rightly(site, starboard_site):
    bow_and_deck_to_starboard = pose(lngc_yaw=-0.5, lngc_roll=1)
    assert corner_gaps(site, bow_and_deck_to_starboard).argmin() == 3  # fore, deck
    assert corner_gaps(starboard_site, bow_and_deck_to_starboard).argmin() == 0  # aft, bilge


def test_only_the_overlap_counts(site):
    # The carrier's closer end lies beyond the FLNG's flat side, which stops at x = 135.
    on_side = (135 - 80 + 27 * sin(1)) / cos(1)
    assert corner_gaps(site, pose(lngc_surge=80, lngc_yaw=-1)).min() == pytest.approx(
        31.5 - 27 * cos(1) - on_side * sin(1)
    )


def test_with_no_overlap_the_nearest_ends_count(site):
    assert corner_gaps(site, pose(lngc_surge=-241, lngc_sway=3.5)).min() == pytest.approx(10)  # 6 along, 8 across


def test_a_missing_channel_gives_no_gap(site):
    assert np.isnan(corner_gaps(site, pose(flng_pitch=np.nan))).all()


motions = st.lists(st.floats(-3, 3), min_size=12, max_size=12).map(lambda values: np.array([values]))
headings = st.one_of(st.floats(-180, 180), st.floats(177, 183))


@given(motions, headings, st.floats(-500, 500), st.floats(-500, 500))
def test_a_common_swing_changes_nothing(site, pair, heading, x, y):
    turned = swung(site, pair, heading, x, y)
    assert corner_gaps(site, turned) == pytest.approx(corner_gaps(site, pair), abs=1e-8)
    assert relative_pose(site, *np.split(turned, 2, 1)) == pytest.approx(
        relative_pose(site, *np.split(pair, 2, 1)), abs=1e-8
    )


@given(motions)
def test_starboard_mirrors_port(site, starboard_site, pair):
    mirrored = pair * np.tile([1, -1, 1, -1, 1, -1], 2)
    assert corner_gaps(starboard_site, mirrored) == pytest.approx(corner_gaps(site, pair), abs=1e-9)


@given(motions)
def test_the_relative_pose_inverts(site, pair):
    flng, carrier = np.split(pair, 2, 1)
    assert carrier_pose(site, flng, relative_pose(site, flng, carrier)) == pytest.approx(carrier, abs=1e-9)


def test_mooring_loads_follow_the_site(site):
    mooring, zero = Mooring(site), np.zeros(1)
    reactions = mooring.fender_reactions(mooring.fender_gaps(zero, np.array([-2.7, -0.9, 0.1]), zero))
    assert reactions == pytest.approx(np.outer([5720, 0.13 * 5720, 0], np.ones(4)))  # at 60%, 20% and clear
    tensions = np.abs(mooring.hawser_pulls(mooring.hawser_spans(np.array([0, 5]), np.array([2, 0]), zero)))[:, 1]
    assert tensions == pytest.approx([150 + 110 * (np.hypot(10, 6.5) - np.hypot(10, 4.5)), 0])  # stretched; slack


def test_the_drawn_hulls_show_the_gap(site):
    pair = pose(lngc_sway=-0.4, lngc_yaw=0.3)
    relative = relative_pose(site, pair[0, :6], pair[0, 6:])
    aft, fore = corner_gaps(site, pair)[0, [0, 2]]
    assert outlines.plan(site, relative, 6).flat_side.imag - 34 == pytest.approx([6 * aft, 6 * fore], rel=0.01)
    flng, carrier = outlines.section(site, np.array([pair[0, :6], pair[0, 6:], relative]), "aft")
    assert carrier.real.min() - flng.real.max() == pytest.approx(aft, abs=0.01)
