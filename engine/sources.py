"""Open any readable file as a record."""

from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.records.record import Record
from engine.site import Site, load_site
from engine.storage.recording import is_recording


def open_record(path: Path, site: Site | None = None, scale: float = 1.0) -> Record:
    """A clean table, a log of telegrams or a recording. It imports the readers, which is slow."""
    from engine.records.clean_table import read_record
    from engine.records.sensor_log import is_log, read_log

    if is_recording(path):
        return _open_recording(path, scale)
    return read_log(path, site, scale) if is_log(path) else read_record(path, scale)


def open_with_site(path: Path, site_path: Path | None, scale: float) -> tuple[Site, Record]:
    """The site is the one named, or else a recording's own, or else the reference site."""
    site = load_site(site_path)
    record = open_record(path, site, scale)
    return (site if site_path else record.site or site), record


def _open_recording(path: Path, scale: float) -> Record:
    from engine.recorded import Recorded

    with Recorded(path) as recorded:
        record = recorded.record()
    if scale not in (1, record.scale):
        raise InputError(f"{path}: a recording is at full scale already; leave out the scale")
    if not len(samples := record.samples):
        raise InputError(f"{path}: the recording holds no samples")
    return replace(record, samples=replace(samples, time=samples.time - samples.time[0]))
