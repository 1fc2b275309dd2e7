"""Time each command in a new process, as a user runs it, on a small and a large simulated input.

    .venv/bin/python benchmarks/commands.py [NAME ...]

A name is the first word of some rows, such as `report` or `help`; with none, all are run. Each starts with an empty
cache. Memory is the peak of its processes' resident sizes added up, sampled twenty times a second.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

MAIN = Path(__file__).resolve().parent.parent / "main.py"
SIZES = {"small": {"hours": 0.5, "days": 2}, "large": {"hours": 5, "days": 20}}  # sl-nn needs 27 minutes
PAIR = "simulate DL27 --hours {hours} --rate 10 --out pair.csv"
DAYS = "simulate DL14 --days {days} --out days.csv"
INPUTS = {  # made when a command first needs one
    "pair.csv": [PAIR],
    "days.csv": [DAYS],
    "folder": [f"simulate DL{n} --hours {{hours}} --rate 10 --out folder/DL{n}.csv" for n in (11, 14, 26)],
}
ONCE = {"`--help`": "--help", "`check`": "check"}
COMMANDS = {
    "`simulate`": PAIR,
    "`simulate --days`": DAYS,
    "`convert`": "convert pair.csv --out clean.csv",
    "`forecast`": "forecast pair.csv --out forecasts.csv --alarms alarms.csv",
    "`train`": "train pair.csv --out pair.model",
    "`evaluate`, a record": "evaluate pair.csv --out scores.csv",
    "`evaluate`, a folder of three": "evaluate folder --out scores.csv",
    "`outlook`": "outlook days.csv --out scores.csv",
    "`tune`": "tune pair.csv --out scores.csv",
    "`report`, HTML": "report pair.csv --out report.html",
    "`report`, PDF": "report pair.csv --out report.pdf",
}


def measure(arguments: list[str], folder: Path, home: Path) -> tuple[float, float, float]:
    """Seconds on the clock, CPU seconds and megabytes."""
    before, start, peak = os.times(), time.perf_counter(), 0
    line, environment = [sys.executable, MAIN, *arguments], os.environ | {"GAPWATCH_HOME": str(home)}
    with TemporaryFile("w+") as said:
        process = psutil.Popen(line, cwd=folder, env=environment, stdout=said, stderr=said)
        while process.poll() is None:
            time.sleep(0.05)
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        if process.returncode:
            said.seek(0)
            sys.exit(f"{said.read()}gapwatch {arguments[0]} ended with exit code {process.returncode}")
    after = os.times()
    cpu_s = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu_s, peak / 1e6


def cells(line: str, size: str, scratch: Path) -> str:
    folder, arguments = scratch / size, line.format(**SIZES[size]).split()
    (folder / "folder").mkdir(parents=True, exist_ok=True)
    for making in INPUTS.get("".join(arguments[1:2]), ()):
        if not (folder / making.split()[-1]).exists():
            measure(making.format(**SIZES[size]).split(), folder, scratch)
    with TemporaryDirectory() as home:
        return "{:.1f} | {:.1f} | {:.0f}".format(*measure(arguments, folder, Path(home)))


def main(names: list[str]) -> None:
    rows = {title: (line, line.split()[0].lstrip("-")) for title, line in (ONCE | COMMANDS).items()}
    if unknown := set(names) - (known := {name for _, name in rows.values()}):
        sys.exit(f"{min(unknown)} is none of {', '.join(sorted(known))}")
    print(f"{os.cpu_count()} cores. A record is 30 minutes, or 5 hours, at 10 Hz; the outlook's is 2 or 20 days.\n")
    print("| Command | Small: seconds | CPU seconds | MB | Large: seconds | CPU seconds | MB |\n" + "|---" * 7 + "|")
    with TemporaryDirectory() as scratch:
        for title, (line, name) in rows.items():
            if name in names or not names:
                small = cells(line, "small", Path(scratch))
                large = "| |" if title in ONCE else cells(line, "large", Path(scratch))
                print(f"| {title} | {small} | {large} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
