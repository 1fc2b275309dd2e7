"""From a basin's folder to a report with one command: the 15 conditions at 1:64, with `ar` and persistence.

    .venv/bin/python benchmarks/campaign.py [FOLDER]

Without a folder it first simulates one, which is not timed. Each command is measured as in commands.py, first with an
empty cache and then resumed.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import measure

TARGET_S = 120


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        folder = str(Path(sys.argv[1]).resolve()) if sys.argv[1:] else "basin"
        if not sys.argv[1:]:
            measure(["simulate", "all", "--out", folder, "--as-basin", "64"], scratch, scratch)
        print(f"{os.cpu_count()} cores; the report's target is {TARGET_S} s\n")
        print("| Command | Cache | Seconds | CPU seconds | Memory, MB |\n|---|---|---|---|---|")
        for command, out in (("report", "report.html"), ("evaluate", "scores.csv")):
            for cache in ("empty", "resumed"):
                figures = measure([command, folder, "--out", out], scratch, scratch / command)
                print(f"| `{command}` | {cache} |", " | ".join(f"{figure:.0f}" for figure in figures), "|", flush=True)


if __name__ == "__main__":
    main()
