"""The transfer matrix: what it costs to train a model in one condition and use it in another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.samples import DOFS

HORIZON_S = 16.0  # the longest that an action is based on
GROUPS = {"heave, roll and pitch": DOFS[2:5], "surge, sway and yaw": (*DOFS[:2], DOFS[5])}
CAVEATS = {
    "heave, roll and pitch": "The gap is not in it.",
    "surge, sway and yaw": "A published model pulls each motion back to its training mean, so this also shows "
    "how far apart the tests' mean positions and headings lie. The same fault makes its gap useless at a heading that "
    "it was not trained at, so the gap is not in it.",
}
LEAST_RMSE = 1e-6  # a constant channel has no error to compare with


@dataclass(frozen=True)
class Transfer:
    model: str
    motions: str  # a key of `GROUPS`
    ratio: pd.DataFrame  # rows: trained on; columns: tested on; both by label. NaN is unknown

    @property
    def title(self) -> str:
        return f"Transfer of {self.model}: {self.motions} at {HORIZON_S:g} s"

    @property
    def caption(self) -> str:
        return (
            f"Each cell is the RMSE of {self.model} trained on the row's test and used on the column's, over its RMSE "
            f"when trained on the column's own: 1 loses nothing, 2 doubles the error. It is the geometric mean over "
            f"{self.motions} of the FLNG, or of the only body. {CAVEATS[self.motions]}"
        )


def common_name(channel: str) -> str:
    """A record of one unnamed body is taken to be the FLNG's."""
    return channel.removeprefix("flng_")


def shared_motions(own: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    """Those of `own` that `other` has too."""
    theirs = set(map(common_name, other))
    return tuple(name for name in own if common_name(name) in theirs)


def transfers(scores: pd.DataFrame, model: str, labels: Mapping[str, str]) -> Iterator[Transfer]:
    """`labels` is by file name. There is no matrix for motions that no two records share."""
    rows = scores[(scores["model"] == model) & (scores["horizon_s"] == HORIZON_S)]
    own = rows[(rows["record"] == rows["trained_on"]) & (rows["rmse"] > LEAST_RMSE)]
    rows = rows.merge(own[["record", "channel", "rmse"]], on=["record", "channel"], suffixes=("", "_own"))
    rows["loss"] = np.log(rows["rmse"].clip(lower=LEAST_RMSE) / rows["rmse_own"])
    for motions, dofs in GROUPS.items():
        chosen = rows[rows["channel"].map(common_name).isin(dofs)]
        if (chosen["record"] != chosen["trained_on"]).any():
            loss = chosen.pivot_table("loss", "trained_on", "record").reindex(index=[*labels], columns=[*labels])
            yield Transfer(model, motions, loss.apply(np.exp).rename(index=labels, columns=labels))
