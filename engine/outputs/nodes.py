"""The OPC UA variables. Plants are wired to their names: add to them, and never rename one."""

import math
from dataclasses import dataclass
from typing import Literal

from engine.catalogue import ALARMS
from engine.outputs.values import HORIZONS_S, Bulletin, PlantValues

NAMESPACE = "urn:gapwatch:outputs"


@dataclass(frozen=True)
class Variable:
    kind: Literal["Boolean", "Double", "String", "UInt16", "UInt32"]
    description: str
    value: bool | float | str | None
    status: Literal["Good", "BadNoData", "BadNoCommunication"] = "Good"


def variables(bulletin: Bulletin) -> dict[str, Variable]:
    """By name, with a dot after each folder. The names are the same for every bulletin."""
    found = _from_engine(bulletin.values or PlantValues())
    if bulletin.values is None:
        found = {name: Variable(old.kind, old.description, None, "BadNoCommunication") for name, old in found.items()}
    has_gap = bulletin.values is not None and bulletin.values.has_gap
    return {
        "Heartbeat": Variable("UInt32", "Counts up while the engine runs", bulletin.heartbeat % 2**32),
        "Running": Variable("Boolean", "The engine is publishing", bulletin.values is not None),
        "Valid": Variable("Boolean", "The engine is publishing, and knows the gap", has_gap),
        **found,
    }


def _from_engine(values: PlantValues) -> dict[str, Variable]:
    found = {
        "Gap": _number("The least distance between the flat sides, m", values.gap_m),
        "DataAge": _number("The age of the newest whole sample, s", values.age_s),
        "Phase": Variable("String", "The phase of the operation", str(values.phase)),
        "Simulated": Variable("Boolean", "The data is simulated", bool(values.simulated)),
        "NotAligned": Variable("Boolean", "The gap has not been aligned to a measurement", not values.aligned),
        "Priority": Variable("UInt16", "Highest active: 0 none, 1 caution, 2 warning, 3 alarm", values.priority),
    }
    for horizon in HORIZONS_S:
        least, chance = values.least_gap_within(horizon), values.chance_within(horizon)
        found[f"Forecast.LeastGap{horizon}"] = _number(f"The least gap forecast within {horizon} s, m", least)
        found[f"Forecast.Chance{horizon}"] = _number(f"The chance of a breach within {horizon} s, 0 to 1", chance)
    for name, alarm in ALARMS.items():
        active = Variable("Boolean", alarm.title, name in values.active)
        if not active.value and values.is_blind(name):
            active = Variable("Boolean", alarm.title, None, "BadNoData")
        found[f"Alarms.{name}.Active"] = active
        found[f"Alarms.{name}.Unacknowledged"] = Variable("Boolean", "Not yet seen", name in values.unacknowledged)
        found[f"Alarms.{name}.Watched"] = Variable("Boolean", "On, and able to rise", values.is_watched(name))
    return found


def _number(description: str, value: float) -> Variable:
    if math.isfinite(value):
        return Variable("Double", description, float(value))
    return Variable("Double", description, None, "BadNoData")
