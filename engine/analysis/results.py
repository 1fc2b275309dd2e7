"""Write a table of results as CSV or JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import pandas as pd

from engine.outputs.journal_table import as_text


def write_results(file: IO[str], path: Path, table: pd.DataFrame, about: Mapping[str, object]) -> None:
    """JSON if `path` ends in .json or .json.gz: `about`, and the table as "rows". Else CSV, `about` in every row."""
    if path.name.lower().removesuffix(".gz").endswith(".json"):
        json.dump({**about, "rows": json.loads(table.to_json(orient="records"))}, file, indent=1)
        file.write("\n")
    else:
        table = pd.concat([table.reset_index(drop=True), pd.DataFrame(dict(about), range(len(table)))], axis=1)
        table = table.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
        table.to_csv(file, index=False, float_format="%.9g", lineterminator="\n")
