"""Read timestamped logs of telegrams as a record, through the decoder and the checks that live feeds pass."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from operator import attrgetter
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.intake.intake import Intake
from engine.intake.reception import Reception
from engine.readings import Packet
from engine.records.log_lines import Entry, entries, is_log_file, log_files
from engine.records.lone_ship import LoneShip
from engine.records.record import MAX_ROWS, Record, check_scale, froude_scaled
from engine.samples import ACCURACIES, Array, Samples, has_gap, motion_channels
from engine.site import Site, load_site
from engine.telegrams.formats import FORMATS

LEAD_S = 10.0  # a telegram is measured before it is logged
BLOCK = 1000


def is_log(path: Path) -> bool:
    """By its opening bytes; a folder, if it holds one. Never raises for a file that cannot be read."""
    try:
        return bool(log_files(path)) if path.is_dir() else is_log_file(path)
    except OSError:
        return False


def read_log(path: Path, site: Site | None = None, scale: float | None = None) -> Record:
    """A log that names the site's feeds gives a pair; any other is one ship's. A scale replaces the site's."""
    check_scale(1 if scale is None else scale)
    site = site or load_site()
    files, feeds = log_files(path) if path.is_dir() else [path], [feed.name for feed in site.feeds]
    rejected: Counter[str] = Counter()
    logged = _merged(files, path.is_dir(), feeds, rejected)
    if any(entry.name in feeds for entry in _merged(files, path.is_dir(), feeds, Counter())):
        scale = scale or site.scale
        intake = Intake(site.model_copy(update={"scale": scale}), (first := next(logged)).received_s - LEAD_S)
        samples = _pair(intake, chain([first], logged), rejected, path)
        receptions, simulated, remarks = list(intake.receptions.values()), intake.simulated, []
    else:
        ship, scale = LoneShip(site.plausible, rejected), scale or 1.0
        samples = froude_scaled(ship.read(logged), scale)
        receptions, simulated = list(ship.receptions.values()), ship.simulated
        names = ", ".join(sorted(several := {reception.feed.name for reception in receptions}))
        remarks = [f"taken as one ship's, as the site has no feed of these names: {names[:200]}"] * (len(several) > 1)
    remarks += _remarks(receptions, rejected)
    samples = _trimmed(samples)
    if not motion_channels(samples.channels):
        raise InputError(f"{path}: " + "; ".join(["the log holds no usable motion", *remarks]))
    return Record(path.name, samples, scale, simulated, remarks=tuple(remarks))


def _merged(files: list[Path], is_folder: bool, feeds: list[str], rejected: Counter[str]) -> Iterator[Entry]:
    """In a folder, a line with no name of its own takes its file's: that of a feed, if the file's name holds one."""

    def named(path: Path) -> Iterator[Entry]:
        name = _feed_of(path, feeds) or re.sub(r"[-_]?\d{4}-\d\d-\d\d", "", path.name) if is_folder else ""
        return (entry if entry.name else entry._replace(name=name) for entry in entries(path, rejected))

    return iter(heapq.merge(*map(named, files), key=attrgetter("received_s")))


def _feed_of(path: Path, feeds: list[str]) -> str:
    def words(text: str) -> str:
        return " {} ".format(" ".join(re.findall(r"[^\W_]+", text.casefold())))

    return max((feed for feed in feeds if words(feed) in words(path.name)), key=len, default="")


def _pair(intake: Intake, logged: Iterable[Entry], rejected: Counter[str], path: Path) -> Samples:
    blocks: list[Array] = [np.empty((0, 1 + len(intake.channels)))]
    recent: list[Array] = []
    rows, now_s = 0, math.nan

    def collect(now_s: float) -> None:
        nonlocal rows
        if len(samples := intake.samples(now_s)):
            recent.append(np.column_stack([samples.time, samples.values]))
            rows += len(samples)
        if len(recent) >= BLOCK:
            blocks.append(np.concatenate(recent))
            recent.clear()
        if rows > MAX_ROWS:
            raise InputError(f"{path}: more than {MAX_ROWS:,} rows; split the log")

    for entry in logged:
        if entry.received_s > now_s:
            collect(now_s)
        now_s, reception = entry.received_s, intake.receptions.get(entry.name)
        if reception is None:
            rejected["no feed of the site"] += 1
        else:
            intake.take(Packet(entry.name, "", now_s, _as_sent(entry, FORMATS[reception.feed.layout].is_binary)))
    collect(now_s + 0.5)
    table = np.concatenate(blocks + recent)
    return Samples(intake.channels, table[:, 0], table[:, 1:])


def _as_sent(entry: Entry, is_hex: bool) -> bytes:
    if entry.is_binary:
        return entry.data
    if is_hex:
        with suppress(ValueError):
            return bytes.fromhex(entry.data.decode())
    return entry.data + b"\r\n"


def _trimmed(samples: Samples) -> Samples:
    """Without empty channels, and from the first whole row to the last."""
    filled = tuple(np.compress(np.isfinite(samples.values).any(axis=0), samples.channels).tolist())
    kept = [name for name in samples.channels if (has_gap(filled) if name in ACCURACIES else name in filled)]
    samples = samples.select(tuple(kept))
    whole = np.flatnonzero(np.isfinite(samples.values[:, : len(motion_channels(filled))]).all(axis=1))
    if not len(whole):
        return samples.select(())
    samples = samples[whole[0] : whole[-1] + 1]
    return Samples(samples.channels, samples.time - samples.time[0], samples.values)


def _remarks(receptions: list[Reception], rejected: Counter[str]) -> list[str]:
    remarks = []
    if causes := sum((reception.rejected for reception in receptions), rejected):
        told = ", ".join(f"{cause} {count:,}" for cause, count in causes.most_common())
        remarks.append(f"{causes.total():,} rejected {'line' if causes.total() == 1 else 'lines'}: {told}")
    for reception in receptions:
        whose = reception.feed.name or "the sensor"
        remarks += [f"{whose}: {note[0].lower()}{note[1:]}" for note in reception.notes()]
    return remarks
