import numpy as np
import pytest

from engine.errors import InputError
from engine.simulation.body import Body, moment_of
from engine.simulation.restraints import (
    TURRET_STIFFNESS_KN_PER_M,
    Coupling,
    turret_load,
    turret_offset,
)
from engine.simulation.signals import STEP_S
from engine.simulation.vessels import BALLASTED_CARRIER, FLNGS
from engine.site import load_site

STILL = [0.0] * 6


def pair(coupling, squeeze_m=0.0):
    flng, carrier = Body(FLNGS["full"]), Body(BALLASTED_CARRIER)
    carrier.put(coupling.rest - 1j * squeeze_m, 0.0)
    return flng, carrier


def with_fenders_rated(reaction_kn):
    site = load_site()
    return site.model_copy(update={"fenders": site.fenders.model_copy(update={"rated_reaction_kn": reaction_kn})})


def test_the_flng_surges_at_the_period_of_its_mass_on_the_turret():
    flng = Body(FLNGS["full"])
    flng.put(2 + 0j, 0.0)
    surge = []
    for _ in range(3000):
        flng.advance(*turret_load(flng), STEP_S)
        surge.append(flng.place.real)
    period_s = 2 * STEP_S * np.diff(np.flatnonzero(np.diff(np.sign(surge)))).mean()
    assert period_s == pytest.approx(2 * np.pi * np.sqrt(flng.vessel.surge_mass_t / TURRET_STIFFNESS_KN_PER_M), 0.005)
    assert max(surge[-1000:]) == pytest.approx(2, rel=0.005)


@pytest.mark.parametrize("force", [10 + 0j, -3000 + 4000j, 90_000j])
def test_the_turret_balances_a_steady_force_at_its_offset(force):
    flng = Body(FLNGS["full"])
    flng.put(turret_offset(force), 0.0)
    assert turret_load(flng)[0] == pytest.approx(-force)


def test_the_mooring_puts_no_net_load_on_the_pair():
    coupling = Coupling(load_site(), BALLASTED_CARRIER)
    flng, carrier = pair(coupling, squeeze_m=0.9)
    carrier.put(carrier.place + 1.0, 0.004)
    carrier.velocity = 0.1 + 0.05j
    (on_flng, about_flng), (on_carrier, about_carrier) = coupling.loads(flng, carrier, STILL, STILL)
    assert on_carrier.imag > 2000
    assert on_flng == -on_carrier
    assert about_flng + about_carrier + moment_of(on_carrier, carrier.place) == pytest.approx(0, abs=1e-6)


def test_the_fenders_feel_wave_frequency_sway_as_they_do_drift():
    coupling = Coupling(load_site(), BALLASTED_CARRIER)
    drifted = coupling.loads(*pair(coupling, squeeze_m=0.9), STILL, STILL)[1][0]
    shaken = coupling.loads(*pair(coupling), [0, 0.4, 0, 0, 0, 0], [0, -0.5, 0, 0, 0, 0])[1][0]
    assert shaken == pytest.approx(drifted)


def test_stiff_fenders_get_shorter_steps_and_rigid_ones_are_refused():
    assert Coupling(load_site(), BALLASTED_CARRIER).substeps == 1
    assert Coupling(with_fenders_rated(500_000.0), BALLASTED_CARRIER).substeps > 3
    with pytest.raises(InputError, match="too stiff"):
        Coupling(with_fenders_rated(1e9), BALLASTED_CARRIER)
