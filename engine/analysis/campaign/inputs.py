"""A campaign's files, and each one's row in the table of conditions."""

import gzip
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import pandas as pd

from engine.analysis.campaign.conditions import FILE, TEST, read_conditions
from engine.analysis.campaign.typed_table import WORKBOOKS
from engine.analysis.evaluation import LABELS
from engine.errors import InputError
from engine.records.choices import ImportChoices
from engine.sources import RECORD_SUFFIXES, record_files

MOST_RECORDS = 1000
TABLE_NAME = re.compile(r"(?![.~])(.*[ _-])?(test)?conditions|test[ _-]?(matrix|log|plan|program(me)?)")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
SCORES_HEADER = ",".join(LABELS).encode()


@dataclass(frozen=True)
class Inputs:
    paths: list[Path]  # in the table's order, and then as they were given
    conditions: pd.DataFrame  # by file name
    conditions_path: Path | None
    notes: list[str]


def find_inputs(
    given: Path | Sequence[Path],
    conditions: Path | None = None,
    choices: ImportChoices | None = None,
) -> Inputs:
    """From folders and files."""
    given = [given] if isinstance(given, Path) else given
    found = {path: record_files(path, choices) for path in given if path.is_dir()}
    tables = [path for folder in found for path in sorted(folder.iterdir()) if _is_table(path)]
    if conditions is None and len(tables) > 1:
        raise InputError(f"both {tables[0]} and {tables[1]} look like the conditions; name one with --conditions")
    conditions = conditions or next(iter(tables), None)
    table = read_conditions(conditions) if conditions else pd.DataFrame({TEST: []})

    found = {
        folder: [path for path in files if not _is_table(path) and not _is_scores(path)]
        for folder, files in found.items()
    }
    paths = [path for each in given for path in found.get(each, [each])]
    paths = [path for path in paths if not conditions or path.resolve() != conditions.resolve()]
    _check(paths, given)
    rows = _rows_of(table, [path.name for path in paths])
    paths.sort(key=lambda path: rows.get(path.name, len(table)))
    names = [path.name for path in paths]

    matched = table.drop(columns=FILE, errors="ignore").reindex([rows.get(name, -1) for name in names])
    matched.index = pd.Index(names, name="record")
    matched[TEST] = _labels(names, [table[TEST][rows[name]] if name in rows else name for name in names])
    notes = []
    if conditions:
        if not rows:
            raise InputError(
                f"{conditions}: no row names a file: {table[TEST][0][:80]} is not {names[0]}, for one; "
                "give the files' names in a column called File"
            )
        if absent := [test for row, test in enumerate(table[TEST]) if row not in rows.values()]:
            notes.append(f"no file is there for {_some(absent)} of {conditions.name}")
        if unlisted := [name for name in names if name not in rows]:
            notes.append(f"{conditions.name} has no row for {_some(unlisted)}")
    return Inputs(paths, matched, conditions, notes)


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and bool(TABLE_NAME.fullmatch(path.stem.lower()))


def _is_scores(path: Path) -> bool:
    """Those of an earlier run."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            return file.read(len(SCORES_HEADER)) == SCORES_HEADER
    except (OSError, EOFError, zlib.error):  # reading it will name the fault
        return False


def _check(paths: list[Path], given: Sequence[Path]) -> None:
    if not paths:
        raise InputError(f"{given[0]}: the folder holds no record" if given else "no record is given")
    if len(paths) > MOST_RECORDS:
        raise InputError(f"a campaign may hold at most {MOST_RECORDS} records, not {len(paths)}")
    name, count = Counter(path.name for path in paths).most_common(1)[0]
    if count > 1:
        raise InputError(f"two records are named {name}; their scores could not be told apart")


def _stem(name: str) -> str:
    name = re.sub(r"(?i)\.gz$", "", name)
    return Path(name).stem if Path(name).suffix.lower() in RECORD_SUFFIXES else name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _rows_of(table: pd.DataFrame, names: list[str]) -> dict[str, int]:
    """By the whole name, or else without the suffix; in any letter case."""
    files = table.get(FILE, table[TEST])
    typed = [_folded(PureWindowsPath(file or test).name) for file, test in zip(files, table[TEST], strict=True)]
    rows = {_stem(name): row for row, name in enumerate(typed)} | {name: row for row, name in enumerate(typed)}
    found = {name: rows.get(_folded(name), rows.get(_stem(_folded(name)))) for name in names}
    return {name: row for name, row in found.items() if row is not None}


def _labels(names: list[str], tests: list[str]) -> list[str]:
    """Short, and no two alike."""
    labels = [_stem(test.rpartition("\\")[2] or name) for name, test in zip(names, tests, strict=True)]
    counts = Counter(labels)
    return [label if counts[label] == 1 else name for name, label in zip(names, labels, strict=True)]


def _some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
