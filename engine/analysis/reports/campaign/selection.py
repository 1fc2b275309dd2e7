"""Which channels belong together, and which tests are drawn in full so that the report stays short."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.analysis.campaign.outcome import Analysed, Campaign
from engine.analysis.loadings import loading_of, matched_cases
from engine.analysis.reports import style, words
from engine.samples import DOFS, has_two_vessels

MOST_FEATURED, MOST_OVERLAID = 3, 8


@dataclass(frozen=True)
class Body:
    name: str
    prefixes: tuple[str, ...]

    def channel(self, record: Analysed, dof: str) -> str | None:
        return next((prefix + dof for prefix in self.prefixes if prefix + dof in record.excerpt), None)

    def dofs(self, records: Sequence[Analysed]) -> list[str]:
        return [dof for dof in DOFS if any(self.channel(record, dof) for record in records)]

    def among(self, records: Sequence[Analysed]) -> list[Analysed]:
        return [record for record in records if self.dofs([record])]

    def amplitudes(self, record: Analysed, dofs: Sequence[str] = DOFS) -> list[float]:
        """Significant; NaN for a motion that the record lacks."""
        found = dict(zip(record.statistics["channel"], record.statistics["significant"], strict=True))
        return [float(found.get(self.channel(record, dof), math.nan)) for dof in dofs]


CARRIER, RELATIVE = Body("carrier", ("lngc_",)), Body("relative motion", ("relative_",))


def bodies(campaign: Campaign) -> list[Body]:
    """Beside records of a pair, one unnamed body is taken to be the FLNG."""
    is_named = any(name not in DOFS for record in campaign.records for name in record.motions)
    first = Body("FLNG" if is_named else "body", ("", "flng_"))
    return [body for body in (first, CARRIER) if body.among(campaign.records)]


def labels(records: Sequence[Analysed], most: int = 28) -> list[str]:
    """For a figure."""
    return style.literals([record.label for record in records], most)


def any_simulated(records: Sequence[Analysed]) -> bool:
    return any(record.simulated for record in records)


def _loading(campaign: Campaign, record: Analysed) -> str:
    loading = campaign.conditions.loc[record.name].get("loading")
    return loading.strip() if isinstance(loading, str) else ""


def groups(campaign: Campaign) -> dict[str, list[Analysed]]:
    """By loading, with the tests of two vessels apart. Each key can follow "the tests"."""
    found: dict[str, list[Analysed]] = {}
    for record in campaign.records:
        loading = words.shortened(_loading(campaign, record).lower(), 40)
        alone = f" with the loading “{loading}”" * bool(loading)
        found.setdefault(" side by side" if has_two_vessels(record.motions) else alone, []).append(record)
    return found


def liveliest(campaign: Campaign, records: Sequence[Analysed], most: int) -> list[Analysed]:
    """By the sum of their significant amplitudes, each as a share of the largest; in the campaign's order."""
    rows = [[each for body in bodies(campaign) for each in body.amplitudes(record)] for record in records]
    sizes = np.nan_to_num(rows)
    ranks = np.argsort(-(sizes / sizes.max(axis=0).clip(min=1e-12)).sum(axis=1), kind="stable")
    return [records[place] for place in sorted(ranks[:most])]


def featured(campaign: Campaign) -> list[Analysed]:
    """The liveliest of each group; of a single group, its liveliest few."""
    grouped = groups(campaign).values()
    leaders = [each for group in grouped for each in liveliest(campaign, group, MOST_FEATURED // len(grouped) or 1)]
    return liveliest(campaign, leaders, MOST_FEATURED)


def full_and_ballast(campaign: Campaign) -> list[tuple[Analysed, Analysed]]:
    """Pairs of tests in the same waves, wind and current. One vessel alone is not compared with two side by side."""
    pairs = []
    for side_by_side in (False, True):
        records = [record for record in campaign.records if has_two_vessels(record.motions) == side_by_side]
        cases = matched_cases([loading_of(campaign.conditions, record.name) for record in records])
        pairs += [(records[full], records[ballast]) for full, ballast in cases]
    return pairs
