import numpy as np
import pytest

from engine.clearance.mooring import Mooring
from engine.feeds import drills
from engine.feeds.drills import DRILLS, STARTS_AT_S
from engine.samples import GAP
from engine.screening import Screening
from engine.simulation.mishaps import PartedHawser


def screened(site, record):
    return Screening(site, record.samples.channels).check(record.samples)[0]


def first_rises(changes):
    return {change.alarm: change.time for change in reversed(changes) if change.active}


@pytest.fixture(scope="module")
def drift(site):
    return DRILLS["drift"].make(site)


@pytest.fixture(scope="module")
def parted(site):
    return DRILLS["hawser"].make(site)


def test_nothing_foretells_an_event(site, drift, parted, monkeypatch):
    """But for the 3.2 s that the simulator's interpolation reaches."""
    monkeypatch.setattr(drills, "STARTS_AT_S", STARTS_AT_S + 40)
    monkeypatch.setattr(drills, "AFTERMATH_S", 1.0)
    rows, later_rows = (round(6.25 * (STARTS_AT_S + seconds)) for seconds in (-4, 30))
    for record, later in ((drift, drills.steady_drift(site)), (parted, drills.parted_hawser(site))):
        assert record.simulated
        apart = np.abs(record.samples.values[:later_rows] - later.samples.values[:later_rows])
        assert apart[:rows].max() < 1e-9 < 1e-3 < apart.max()


def test_the_drift_closes_the_gap_at_its_speed_on_either_side(starboard_site):
    samples = screened(starboard_site, drills.steady_drift(starboard_site))
    closing = samples[(samples.time > STARTS_AT_S + 60) & (samples.time < STARTS_AT_S + 360)]
    assert np.polyfit(closing.time, closing.column(GAP), 1)[0] == pytest.approx(-drills.DRIFT_MPS, rel=0.25)


def test_a_parted_hawser_loads_the_carrier_as_a_mooring_without_it_would(site):
    parting, pose = PartedHawser(site, 10.0, pull_share=0.0), (0.4, 1.2, 0.5)
    lines = [line for number, line in enumerate(site.carrier.hawsers.lines) if number != parting.line]
    carrier = site.carrier.model_copy(update={"hawsers": site.carrier.hawsers.model_copy(update={"lines": lines})})
    whole, without = (
        np.array(Mooring(plan).load_on_carrier(*map(np.array, pose)))
        for plan in (site, site.model_copy(update={"carriers": [carrier]}))
    )
    assert parting.load(9.9, pose) == (0, 0)
    np.testing.assert_allclose(whole + parting.load(10.0, pose), without)


def test_the_drift_is_warned_of_before_the_limit(drift, run_engine):
    raised = first_rises(run_engine(drift.samples[drift.samples.time < STARTS_AT_S + 330]).changes)
    assert min(raised.values()) > STARTS_AT_S
    assert min(raised["gap_caution"], raised["gap_action"]) < raised["gap_breach"] - 8


def test_the_parted_hawser_is_warned_of_before_the_transfer_must_stop(parted, run_engine):
    raised = first_rises(run_engine(parted.samples[parted.samples.time < STARTS_AT_S + 150]).changes)
    assert STARTS_AT_S < min(raised.values()) < raised["arms_pre_alarm"] < raised["arms_stop_transfer"] - 8


def test_a_calm_loading_raises_nothing_even_forty_times_as_fast(site, run_engine):
    record = drills.calm_loading(site, loading_s=drills.LOADING_S / 40)
    settled = [record.samples.column(name)[-400:].mean() for name in ("lngc_heave_m", "flng_heave_m")]
    assert settled == pytest.approx([-1.75, 1.0], abs=0.02)
    assert run_engine(record.samples).changes == []
