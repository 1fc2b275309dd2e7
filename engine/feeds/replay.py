"""A record as a feed."""

from collections.abc import Iterator

from engine.records.record import Record
from engine.samples import Samples


def replay(record: Record, chunk_s: float) -> Iterator[Samples]:
    """The record's samples, about `chunk_s` of them at a time, as fast as they are taken."""
    rows = max(1, round(chunk_s / record.period_s()))
    for start in range(0, len(record.samples), rows):
        yield record.samples[start : start + rows]
