"""Write a report from the window: in a process of its own, so that a live watch's threads never wait for it."""

import os
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.analysis.reports.order import Order
from engine.errors import InputError
from engine.forecast.progress import Progress, Report
from engine.records.output import output_bytes
from engine.state import Arrays

if TYPE_CHECKING:
    from engine.forecast.workers import Workers

NICENESS = 10


def write_apart(order: Order, workers: "Workers", report: Report) -> list[str]:
    """The work of a `Job`; returns the files that failed. This process writes the file, so a stop leaves no part."""

    def tell(progress: Progress) -> None:
        report(replace(progress, stage=progress.stage.removesuffix(" the training process")))

    with output_bytes(order.out) as file:
        try:
            made = workers.run(_make, order, report=tell)
        except InputError as error:
            raise InputError(str(error).removeprefix("training failed: ")) from error
        file.write(made["data"].tobytes())
    return list(map(str, made["failures"]))


def _make(order: Order, report: Report) -> Arrays:
    """Runs in the other process, which is stopped with SIGTERM. It then ends the processes that it started."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with suppress(AttributeError, OSError):  # Windows has none
        os.nice(NICENESS)
    from engine.analysis.reports.writing import make_report
    from engine.forecast.workers import Workers

    with Workers() as workers:
        data, _, failures = make_report(order, workers, report)
    return {"data": np.frombuffer(data, np.uint8), "failures": np.array(failures, str)}
