"""Open any readable file as a record."""

import re
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.records.choices import ImportChoices
from engine.records.record import Record, check_scale
from engine.records.saved_choices import find_choices, load_choices
from engine.site import Site, load_site
from engine.storage.recording import is_recording

RECORD_SUFFIXES = (
    ".csv", ".tsv", ".txt", ".dat", ".asc", ".prn", ".out", ".outb", ".xlsx", ".xlsm", ".mat", ".tdms", ".h5", ".hdf5",
)  # fmt: skip
NOT_RECORDS = re.compile(r"^[.~]|^(readme|notes?|conditions)\b|licen[cs]e(\.txt)?$|\.(simulated|unsettled)\.txt$")


def open_record(
    path: Path, site: Site | None = None, scale: float = 1.0, choices: ImportChoices | None = None
) -> Record:
    """A table or any other format, a log of telegrams, or a recording. It imports the readers, which is slow."""
    check_scale(scale)
    stated_scale = scale if scale != 1 else choices.scale if choices else None
    if is_recording(path):
        _refuse_choices(path, "a recording", choices)
        return _open_recording(path, stated_scale or 1.0)
    if is_telegram_log(path):
        from engine.records.sensor_log import read_log

        _refuse_choices(path, "a log of telegrams", choices)
        return read_log(path, site, stated_scale)

    from engine.records.importing import import_record

    choices, saved = choices_for(path, choices)
    record = import_record(path, site, choices if scale == 1 else choices.model_copy(update={"scale": scale}))
    return replace(record, remarks=(f"taken as {saved.name} says", *record.remarks)) if saved else record


def open_with_site(
    path: Path, site_path: Path | None, scale: float, choices: ImportChoices | None = None
) -> tuple[Site, Record]:
    """The site is the one named, or else a recording's own, or else the reference site."""
    site = load_site(site_path)
    if site_path:
        choices = (choices or ImportChoices()).model_copy(update={"site": site.name})
    record = open_record(path, site, scale, choices)
    is_named = choices is not None and choices.site == site.name
    return (site if is_named else record.site or site), record


def is_telegram_log(path: Path) -> bool:
    """Import choices are not for logs. A table with a column of dates can look like one, but it names a motion."""
    from engine.records.formats.table import names_a_motion
    from engine.records.sensor_log import is_log

    return not path.is_fifo() and is_log(path) and not names_a_motion(path)


def choices_for(path: Path, choices: ImportChoices | None = None) -> tuple[ImportChoices, Path | None]:
    """The choices in force for a file: those given, over any saved beside it or in its folder; and where those are."""
    choices = choices or ImportChoices()
    saved = None if choices.standalone else find_choices(path)
    return (choices.over(load_choices(saved)) if saved else choices), saved


def record_files(folder: Path, choices: ImportChoices | None = None) -> list[Path]:
    """Those that look like records by name: no notes, choices, still-water records or second vessels' files."""
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file() and _looks_like_record(path))
    except OSError as error:
        raise InputError(f"{folder}: cannot read the folder: {error.strerror}") from error
    helpers = {helper.resolve() for path in files for helper in companions(path, choices)}
    return [path for path in files if path.resolve() not in helpers]


def companions(path: Path, choices: ImportChoices | None = None) -> dict[Path, str]:
    """The files that are read with this record, or with this folder's records, and what each is."""
    if path.is_dir():
        records = record_files(path, choices)
        return {helper: role for record in records for helper, role in companions(record, choices).items()}
    try:
        chosen, saved = choices_for(path, choices)
    except InputError:  # opening the record will name the fault
        return {}
    zero = chosen.zero_file
    roles = {saved: "import choices", chosen.second_of(path): "other vessel"}
    roles |= dict.fromkeys((zero, zero and chosen.second_of(zero), chosen.second_zero_file), "still water")
    return {helper: role for helper, role in roles.items() if helper}


def _looks_like_record(path: Path) -> bool:
    name = path.name.lower().removesuffix(".gz")
    return not NOT_RECORDS.search(name) and (Path(name).suffix in RECORD_SUFFIXES or is_recording(path))


def _refuse_choices(path: Path, kind: str, choices: ImportChoices | None) -> None:
    chosen = choices.chosen() if choices else {}
    if keys := [key for key in chosen if key not in ("site", "scale", "standalone")]:
        raise InputError(
            f"{path}: {kind} takes no import choices ({', '.join(keys)}); leave them out, or convert it first"
        )


def _open_recording(path: Path, scale: float) -> Record:
    from engine.recorded import Recorded

    with Recorded(path) as recorded:
        record = recorded.record()
    if scale not in (1, record.scale):
        raise InputError(f"{path}: a recording is at full scale already; leave out the scale")
    if not len(samples := record.samples):
        raise InputError(f"{path}: the recording holds no samples")
    return replace(record, samples=replace(samples, time=samples.time - samples.time[0]))
