"""The vessels' particulars, in metres, tonnes and seconds."""

from dataclasses import dataclass, replace

from engine.simulation.conditions import Loading

GRAVITY = 9.81  # m/s²
WATER_DENSITY = 1.025  # t/m³, so that forces come out in kN
AIR_DENSITY = 1.225e-3


@dataclass(frozen=True)
class Vessel:
    # Published
    length_m: float  # between perpendiculars
    beam_m: float
    draft_m: float
    mass_t: float
    yaw_gyradius_m: float
    heave_period_s: float
    roll_period_s: float
    pitch_period_s: float

    # Our own
    roll_damping: float  # share of critical
    front_windage_m2: float
    side_windage_m2: float

    @property
    def surge_mass_t(self) -> float:
        """With the water that slow motion carries along, as are the next two."""
        return 1.08 * self.mass_t

    @property
    def sway_mass_t(self) -> float:
        return self.mass_t * (1 + 2.4 * self.draft_m / self.beam_m)

    @property
    def yaw_inertia_tm2(self) -> float:
        return self.mass_t * self.yaw_gyradius_m**2 * (1 + 2.0 * self.draft_m / self.beam_m)


_FULL_FLNG = Vessel(
    length_m=357.5,
    beam_m=68.0,
    draft_m=17.0,
    mass_t=384_686,
    yaw_gyradius_m=98.83,
    heave_period_s=12.5,
    roll_period_s=16.8,
    pitch_period_s=12.2,
    roll_damping=0.035,
    front_windage_m2=3_400,
    side_windage_m2=14_000,
)

FLNGS: dict[Loading, Vessel] = {
    "full": _FULL_FLNG,
    "ballast": replace(
        _FULL_FLNG,
        draft_m=12.0,
        mass_t=267_602,
        yaw_gyradius_m=100.13,
        heave_period_s=11.6,
        roll_period_s=14.3,
        pitch_period_s=11.4,
        roll_damping=0.06,
        front_windage_m2=3_740,
        side_windage_m2=15_800,
    ),
}

BALLASTED_CARRIER = Vessel(
    length_m=300.0,
    beam_m=54.0,
    draft_m=7.75,
    mass_t=95_384,
    yaw_gyradius_m=74.25,
    heave_period_s=9.71,
    roll_period_s=7.65,
    pitch_period_s=9.03,
    roll_damping=0.10,
    front_windage_m2=1_700,
    side_windage_m2=7_500,
)
