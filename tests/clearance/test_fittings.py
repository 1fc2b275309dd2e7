import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from engine.clearance.fittings import Fittings
from engine.clearance.gap import corner_gaps
from engine.clearance.mooring import Mooring
from engine.clearance.relative import carrier_pose
from engine.samples import PAIR


def strains(site, **motions):
    pair = np.array([[motions.get(name, 0.0)] for name in PAIR])
    return [part[:, 0] for part in Fittings(site).strains(pair)]


def poses(reach, yaw):
    return st.tuples(*(st.floats(-most, most) for most in (reach, reach, 3, 6, 3, yaw))).map(np.array)


def test_at_rest(site):
    compression, tension, travel = strains(site)
    assert compression == pytest.approx(0, abs=1e-9)
    assert tension == pytest.approx(150)
    assert travel == pytest.approx(0, abs=1e-9)


@given(poses(200, 180), poses(4, 2), st.booleans())
def test_against_scipys_rotations(site, starboard_site, flng, relative, port):
    site = site if port else starboard_site
    carrier, side = carrier_pose(site, flng, relative), site.side
    compression, tension, travel = (part[:, 0] for part in Fittings(site).strains(np.r_[flng, carrier][:, None]))

    of_flng, of_carrier = (Rotation.from_euler("ZYX", pose[:2:-1], degrees=True) for pose in (flng, carrier))
    rest = np.array([0, side * 65.5, 4.36 - 6.09])

    def seen_from_flng(point):
        return of_flng.inv().apply(rest + carrier[:3] + of_carrier.apply(point) - flng[:3])

    manifold = np.array([0, -side * 27, 16.69])
    assert travel == pytest.approx((seen_from_flng(manifold) - rest - manifold) * [1, side, 1], abs=1e-6)

    on_flng, on_carrier = np.array([135, side * 34, 15.66]), np.array([125, -side * 27, 16.69])
    stretch = np.linalg.norm(seen_from_flng(on_carrier) - on_flng) - np.linalg.norm(rest + on_carrier - on_flng)
    assert tension[1] == pytest.approx(150 + 110 * stretch, abs=1e-5)

    foot = of_carrier.inv().apply(flng[:3] + of_flng.apply([-75, side * 34, -6.09]) - rest - carrier[:3])
    assert compression[0] == pytest.approx(4.5 - (-side * foot[1] - 27), abs=1e-6)


@given(poses(3, 1))
def test_level_hulls_agree_with_the_simulators_mooring(site, relative):
    surge, sway, yaw = relative[[0, 1, 5]]
    compression, tension, _ = strains(site, lngc_surge_m=surge, lngc_sway_m=sway, lngc_yaw_deg=yaw)
    mooring = Mooring(site)
    assert 4.5 - compression == pytest.approx(mooring.fender_gaps(surge, sway, yaw), abs=1e-9)
    pulls = np.abs(mooring.hawser_pulls(mooring.hawser_spans(surge, sway, yaw)))
    assert tension.clip(min=0) == pytest.approx(pulls, abs=2)  # the decks differ by 0.7 m in height


def test_roll_acts_at_the_waterline(site):
    """Port side up brings the carrier's deck edge towards the FLNG, and takes its waterline away."""
    compression, _, travel = strains(site, lngc_roll_deg=2.0)
    sine, cosine = np.sin(np.radians(2)), np.cos(np.radians(2))
    assert compression == pytest.approx(31.5 * (1 - cosine) - 4.36 * sine, abs=1e-6)
    assert travel[1:] == pytest.approx([27 * (1 - cosine) - 16.69 * sine, -27 * sine - 16.69 * (1 - cosine)])


def test_a_fender_beyond_the_flat_side_bears_nothing(site):
    assert strains(site, lngc_surge_m=29.0, lngc_sway_m=-1.0)[0] == pytest.approx(1)  # its end is still covered
    assert list(strains(site, lngc_surge_m=30.0, lngc_sway_m=-1.0)[0]) == pytest.approx([-np.inf, 1, 1, 1])


def test_a_carrier_off_the_other_side_presses_nothing(site):
    assert (strains(site, lngc_sway_m=-200.0)[0] == -np.inf).all()


def test_no_fender_has_less_room_than_the_gap(site, sea):
    room = 4.5 - Fittings(site).strains(sea.values.T).compression_m.max(axis=0)
    assert (room > corner_gaps(site, sea.values).min(axis=1) - 0.01).all()


@pytest.mark.parametrize("channel", PAIR)
def test_a_missing_channel_leaves_everything_unknown(site, channel):
    assert np.isnan(np.concatenate(strains(site, **{channel: np.nan}))).all()
