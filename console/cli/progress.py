"""A progress bar on the terminal, for the engine's reports."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.forecast.progress import Progress, Report


@contextmanager
def terminal_progress() -> Iterator[Report]:
    """Where stderr is no terminal, such as a log, there is a line for every tenth epoch instead."""
    from rich import progress as bars
    from rich.console import Console

    terminal, losses = Console(stderr=True), ""
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn()
    with bars.Progress(*columns, console=terminal, transient=True, disable=not terminal.is_terminal) as bar:
        task, stage = bar.add_task("", total=1), ""

        def report(progress: Progress) -> None:
            nonlocal losses, stage
            if progress.stage != stage:
                stage, losses = progress.stage, ""
            if progress.epoch is not None:
                losses = (
                    f", epoch {progress.epoch}: loss {progress.training_loss:.4f}, "
                    f"validation {progress.validation_loss:.4f}"
                )
                if not terminal.is_terminal and progress.epoch % 10 == 0:
                    terminal.out(stage + losses, highlight=False)
            bar.update(task, description=stage + losses, completed=progress.fraction)

        yield report
