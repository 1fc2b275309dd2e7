"""How far long work has come. Light enough for the window to import as it starts."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float  # of the whole job, 0 to 1; early stopping makes it leap
    epoch: int | None = None  # this and the losses are given once for each finished epoch, and are None in between
    training_loss: float | None = None
    validation_loss: float | None = None


Report = Callable[[Progress], None]  # called on the working thread, several times a second; it cancels by raising


class CancelledWork(RuntimeError):
    """The workers were closed under a job, or its caller gave it up."""


def part_of(report: Report | None, start: float, end: float, label: str = "") -> Report:
    """The report for a step that takes the job from fraction `start` to `end`. `label` goes before its stages."""

    def report_part(progress: Progress) -> None:
        if report is not None:
            report(replace(progress, stage=label + progress.stage, fraction=start + (end - start) * progress.fraction))

    return report_part
