"""The 15 test conditions of the FLNG study, and a change of weather.

A direction is where the weather comes from, in degrees from the mooring axis: 0 is from ahead, and positive is towards
the carrier's side (port, with the FLNG alone).
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

from engine.errors import InputError

Loading = Literal["full", "ballast"]


def require_within(name: str, value: float, least: float, most: float) -> None:
    if not (math.isfinite(value) and least <= value <= most):
        raise InputError(f"{name} must be from {least:g} to {most:g}, not {value:g}")


@dataclass(frozen=True)
class Condition:
    name: str
    description: str
    loading: Loading  # the FLNG's; the carrier is in ballast
    side_by_side: bool
    hs_m: float
    tp_s: float
    wind_mps: float
    current_mps: float
    wave_from_deg: float = 0.0
    wind_from_deg: float = 0.0
    current_from_deg: float = 0.0
    spreading_deg: float = 25.0  # standard deviation of the waves' directions; 0 is long-crested
    gamma: float = 3.3  # JONSWAP peak enhancement

    def __post_init__(self) -> None:
        if self.loading not in ("full", "ballast"):
            raise InputError(f"loading must be full or ballast, not {self.loading}")
        require_within("hs_m", self.hs_m, 0, 15)
        require_within("tp_s", self.tp_s, 4, 25)
        require_within("wind_mps", self.wind_mps, 0, 50)
        require_within("current_mps", self.current_mps, 0, 3)
        require_within("wave_from_deg", self.wave_from_deg, -360, 360)
        require_within("wind_from_deg", self.wind_from_deg, -360, 360)
        require_within("current_from_deg", self.current_from_deg, -360, 360)
        require_within("spreading_deg", self.spreading_deg, 0, 60)
        require_within("gamma", self.gamma, 1, 10)


@dataclass(frozen=True)
class Veer:
    """A smooth change of weather, which then stays. The current does not change."""

    start_s: float
    over_s: float
    turn_deg: float = 0.0  # of waves and wind together
    hs_factor: float = 1.0

    def __post_init__(self) -> None:
        require_within("start_s", self.start_s, 0, math.inf)
        require_within("over_s", self.over_s, 1, math.inf)
        require_within("turn_deg", self.turn_deg, -360, 360)
        require_within("hs_factor", self.hs_factor, 0, 5)


def _alone(first_number: int, loading: Loading) -> list[Condition]:
    storm = Condition("", "", loading, side_by_side=False, hs_m=4.7, tp_s=14.2, wind_mps=14.9, current_mps=1.45)
    cases = {
        "waves only": replace(storm, wind_mps=0.0, current_mps=0.0),
        "wind only": replace(storm, hs_m=0.0, current_mps=0.0),
        "current only": replace(storm, hs_m=0.0, wind_mps=0.0),
        "waves, wind and current in line": storm,
        "waves and wind at 60°": replace(storm, wave_from_deg=60.0, wind_from_deg=60.0),
        "waves and wind at 30°": replace(storm, wave_from_deg=30.0, wind_from_deg=30.0),
    }
    return _numbered(first_number, f"FLNG alone, {loading}", cases)


def _side_by_side(first_number: int) -> list[Condition]:
    working = Condition("", "", "full", side_by_side=True, hs_m=3.1, tp_s=12.2, wind_mps=10.7, current_mps=0.95)
    cases = {
        "waves, wind and current in line": working,
        "waves and wind at 60°": replace(working, wave_from_deg=60.0, wind_from_deg=60.0),
        "waves at 30°, wind in line": replace(working, wave_from_deg=30.0),
    }
    return _numbered(first_number, "Side by side", cases)


def _numbered(first_number: int, vessels: str, cases: dict[str, Condition]) -> list[Condition]:
    return [
        replace(case, name=f"DL{number}", description=f"{vessels}: {weather}")
        for number, (weather, case) in enumerate(cases.items(), first_number)
    ]


CONDITIONS: dict[str, Condition] = {
    condition.name: condition for condition in (*_alone(11, "full"), *_alone(19, "ballast"), *_side_by_side(25))
}


def find_condition(name: str) -> Condition:
    """The condition of this name, in any letter case."""
    condition = CONDITIONS.get(name.strip().upper())
    if condition is None:
        raise InputError(f"no condition is named {name!r}; choose from {', '.join(CONDITIONS)}")
    return condition
