"""The `gapwatch` command. Each command imports what it needs when it runs, so that starting stays quick."""

import signal
import sys

import typer

from console.cli import check, convert, emit, evaluate, forecast, live, outlook, report, simulate, train, tune, watch
from engine.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(watch.console)
app.command()(watch.replay)
app.command()(live.live)
app.command()(forecast.forecast)
app.command()(convert.convert)
app.command()(simulate.simulate)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(outlook.outlook)
app.command()(tune.tune)
app.command()(report.report)
app.command()(emit.emit)
app.command()(check.check)


def run() -> None:
    """A user's mistake ends in one line on stderr and a non-zero exit."""
    for name in {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):  # so that unfinished files are removed
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:  # not under nohup
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(app(prog_name="gapwatch", standalone_mode=False))
    except InputError as error:
        _fail(str(error), 1)
    except typer.TyperException as error:
        _fail(error.format_message(), 2)
    except typer.Abort:
        _fail("stopped", 130)


def _fail(message: str, code: int) -> None:
    typer.echo(f"gapwatch: {' '.join(message.splitlines())}", err=True)
    sys.exit(code)
