"""The FLNG study's tables, on four simulated hours of each condition. `studies.py` runs these."""

from functools import cache

import pandas as pd

from engine.analysis.scoring import Trial, run_trial
from engine.analysis.training import learn
from engine.forecast.models import restore_forecaster
from engine.forecast.protocol import HORIZONS_S
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import DOFS, GAP, PAIR
from engine.simulation.conditions import find_condition
from engine.simulation.simulator import simulate
from engine.site import load_site
from engine.state import Arrays

MODELS = ("ar", "sl-nn", "mac-net")

# Song et al.'s skill on DL14: a row for each of `DOFS`, a column for each horizon
PUBLISHED_SKILL = {
    "ar": [
        [0.9997, 0.9993, 0.9984, 0.9927, 0.9143],
        [0.9991, 0.9989, 0.9980, 0.9944, 0.9476],
        [0.8379, 0.6410, 0.2828, 0.1161, 0.0139],
        [0.9854, 0.9639, 0.9108, 0.7581, 0.5134],
        [0.9670, 0.8505, 0.5662, 0.0952, -0.0146],
        [0.9994, 0.9993, 0.9982, 0.9943, 0.9306],
    ],
    "sl-nn": [
        [0.9989, 0.9978, 0.9958, 0.9843, 0.8461],
        [0.9967, 0.9952, 0.9964, 0.9914, 0.9285],
        [0.8104, 0.5876, 0.2021, 0.0819, -0.0352],
        [0.9818, 0.9587, 0.8996, 0.7351, 0.4691],
        [0.9539, 0.8181, 0.4705, -0.0494, -0.0693],
        [0.9966, 0.9974, 0.9959, 0.9897, 0.9170],
    ],
    "mac-net": [
        [0.9925, 0.9911, 0.9837, 0.9635, 0.7128],
        [0.9275, 0.9260, 0.8954, 0.8975, 0.6706],
        [0.7703, 0.4389, -0.3735, -0.6667, -1.0031],
        [0.9749, 0.9573, 0.9408, 0.8819, 0.2019],
        [0.9101, 0.7224, 0.1252, -1.1168, -1.2255],
        [0.9630, 0.9559, 0.9426, 0.9236, 0.7451],
    ],
}


@cache
def simulated(condition: str) -> Record:
    """Each condition has its own seed, so that none shares its waves with another."""
    seed = int(condition[2:]) - 14
    return Record(condition, simulate(find_condition(condition), duration_s=4 * 3600, seed=seed), simulated=True)


@cache
def learned(name: str, condition: str, workers: Workers) -> tuple[Arrays, Trial]:
    return learn(name, load_site(), simulated(condition), workers, 0, SENSOR_ACCURACY, None)


def skill(trial: Trial) -> pd.DataFrame:
    return trial.scores().pivot(index="channel", columns="horizon_s", values="skill")


def skill_table(workers: Workers) -> pd.DataFrame:
    """Skill on DL14: simulated / published."""
    rows = {}
    for row, channel in enumerate(DOFS):
        for name in (*MODELS, "persistence"):
            cells = [f"{value:.3f}" for value in skill(learned(name, "DL14", workers)[1]).loc[channel]]
            if name in PUBLISHED_SKILL:
                cells = [f"{a} / {b:.3f}" for a, b in zip(cells, PUBLISHED_SKILL[name][row], strict=True)]
            rows[channel, name] = cells
    return pd.DataFrame(rows, [f"{horizon:g} s" for horizon in HORIZONS_S]).T


def side_by_side(workers: Workers) -> pd.DataFrame:
    """Skill on DL25 at 16 s. Published, for mac-net: above 0.95 in surge and yaw, 0.94 in roll."""
    table = pd.DataFrame({name: skill(learned(name, "DL25", workers)[1])[16.0] for name in (*MODELS, "persistence")})
    return table.loc[[*PAIR, GAP]]


def transfer(workers: Workers) -> pd.DataFrame:
    """Skill at 16 s of the models trained on DL14, in other conditions. The study has no such test."""
    site, rows = load_site(), {}
    for condition in ("DL15", "DL16", "DL22"):
        record = simulated(condition)
        for name in MODELS:
            arrays, _ = learned(name, "DL14", workers)
            forecaster = restore_forecaster(name, arrays, site, record, workers, test_only=True)
            rows[condition, f"{name} from DL14"] = skill(run_trial(forecaster, site, record, workers, lambda _: None))
        rows[condition, "ar, its own"] = skill(learned("ar", condition, workers)[1])
    return pd.DataFrame({label: table[16.0] for label, table in rows.items()}).T[list(DOFS)]
