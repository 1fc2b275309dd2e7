"""National Instruments' TDMS: groups of channels, timed by their waveform properties or by a channel of their own."""

import logging
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from nptdms import TdmsFile
from nptdms.log import log_manager

from engine.errors import InputError
from engine.records.dates import epoch_seconds
from engine.records.names import split_unit, time_rank
from engine.records.raw import Column, RawTable, check_size, check_unpacked, even_time

log_manager.set_level(logging.ERROR)  # it would write to the terminal what the remarks say


def read(path: Path, sheet: str | None) -> RawTable:
    clock = cache(even_time)  # so that channels on one clock share it
    with path.open("rb") as stream:
        lengths = [len(channel) for group in TdmsFile.read_metadata(stream).groups() for channel in group.channels()]
        check_size(len(lengths), max(lengths, default=0), sum(lengths))
        check_unpacked(sum(lengths), path.stat().st_size)
        stream.seek(0)
        file = TdmsFile.read(stream)
    is_cut = file.file_status.incomplete_final_segment
    groups = {
        group.name: channels
        for group in file.groups()
        if (channels := [each for each in group.channels() if len(each) and each.dtype.kind in "fiubM"])
    }
    if not groups:
        raise InputError("the TDMS file holds no channel of numbers" + "; it is cut short" * is_cut)
    starts = {each.path: _start_s(each) for channels in groups.values() for each in channels}
    first_s = min(filter(None, starts.values()), default=0.0)
    columns = []
    for group, channels in groups.items():
        own = [_column(f"{group}: " * (len(groups) > 1), each) for each in channels]
        has_time = any(time_rank(column.name) is not None for column in own)
        steps = [0.0 if has_time else float(each.properties.get("wf_increment", 0)) for each in channels]
        end = min(len(each) * (step or 1) for each, step in zip(channels, steps, strict=True))
        for column, each, step in zip(own, channels, steps, strict=True):
            values = column.values[: round(end / (step or 1))] if is_cut else column.values
            start = (starts[each.path] or first_s) + float(each.properties.get("wf_start_offset", 0))
            columns.append(replace(column, values=values, time=clock(start, step, len(values)) if step else None))
    cut = "the file is incomplete: the samples that all of a group's channels have are loaded"
    return RawTable(tuple(columns), (cut,) * is_cut)


def _column(prefix: str, channel: Any) -> Column:
    name, unit = split_unit(prefix + channel.name)
    if channel.dtype.kind == "M":
        return Column(name, "s", epoch_seconds(channel[:]))
    return Column(name, str(channel.properties.get("unit_string") or unit), channel[:].astype(float, copy=False))


def _start_s(channel: Any) -> float | None:
    """The format's zero, in 1904, means that it was not set."""
    start = channel.properties.get("wf_start_time")
    is_set = isinstance(start, np.datetime64) and start > np.datetime64("1905")
    return float(epoch_seconds(np.array(start))) if is_set else None
