"""Pair each test at full load with the test in ballast in the same weather, from a folder's table of conditions."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from engine.analysis.campaign.conditions import TEST
from engine.analysis.campaign.inputs import find_inputs

LOADINGS = {"full load": r"\b(full|laden|loaded)", "ballast": r"\bballast"}  # and the words that say so


class Loading(NamedTuple):
    condition: str  # the test's name
    loading: str  # one of `LOADINGS`; empty if the table does not say
    weather: str  # equal for tests whose numbers in the table are all equal; empty if it gives none


def folder_loadings(folder: Path) -> tuple[dict[Path, Loading], list[str]]:
    """The folder's records in the table's order, and what the user should know of the match."""
    inputs = find_inputs(folder)
    return {path: loading_of(inputs.conditions, path.name) for path in inputs.paths}, inputs.notes


def loading_of(conditions: pd.DataFrame, file_name: str) -> Loading:
    row = conditions.loc[file_name]
    said = [name for name, words in LOADINGS.items() if re.search(words, str(row.get("loading")), re.IGNORECASE)]
    weather = conditions.select_dtypes("number").loc[file_name].dropna().to_json()
    return Loading(str(row[TEST]), said[0] if len(said) == 1 else "", weather.strip("{}"))


def matched_cases(tests: Sequence[Loading | None]) -> list[tuple[int, int]]:
    """The places of a full and a ballast test. Several in one weather are paired in order."""
    places: dict[str, dict[str, list[int]]] = {}
    for place, test in enumerate(tests):
        if test is not None and test.loading and test.weather:
            places.setdefault(test.weather, {name: [] for name in LOADINGS})[test.loading].append(place)
    return sorted(
        pair for full, ballast in map(dict.values, places.values()) for pair in zip(full, ballast, strict=False)
    )
