"""From a basin's folder to a report with one command: the 15 conditions at 1:64, with `ar` and persistence.

    .venv/bin/python benchmarks/campaign.py [FOLDER]

Without a folder it first simulates one, which is not timed. Each command runs as a user's would, first with an empty
cache and then resumed. Memory is the peak of its processes' resident sizes added up, sampled four times a second.
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

MAIN = Path(__file__).parent.parent / "main.py"
TARGET_S = 120


def measure(home: Path, *arguments: object) -> tuple[float, float, float]:
    """Seconds on the clock, CPU seconds and megabytes."""
    before, start, peak = os.times(), time.perf_counter(), 0
    line, environment = [sys.executable, MAIN, *map(str, arguments)], os.environ | {"GAPWATCH_HOME": str(home)}
    with psutil.Popen(line, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
            time.sleep(0.25)
    if process.returncode:
        sys.exit(f"gapwatch {arguments[0]} ended with exit code {process.returncode}")
    after = os.times()
    cpu_s = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu_s, peak / 1e6


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        folder = Path(sys.argv[1]) if sys.argv[1:] else scratch / "basin"
        if not sys.argv[1:]:
            measure(scratch, "simulate", "all", "--out", folder, "--as-basin", 64)
        print(f"{os.cpu_count()} cores; the report's target is {TARGET_S} s\n")
        print("| Command | Cache | Seconds | CPU seconds | Memory, MB |\n|---|---|---|---|---|")
        for command, out in (("report", "report.html"), ("evaluate", "scores.csv")):
            for cache in ("empty", "resumed"):
                figures = measure(scratch / command, command, folder, "--out", scratch / out)
                print(f"| `{command}` | {cache} |", " | ".join(f"{figure:.0f}" for figure in figures), "|", flush=True)


if __name__ == "__main__":
    main()
