"""The `gapwatch` command. Each command imports what it needs when it runs, so that starting stays quick."""

import atexit
import gc
import signal
import sys

import typer

from console.cli import check, convert, emit, evaluate, forecast, live, outlook, report, simulate, train, tune, watch
from engine.errors import InputError
from engine.garbage import collect_seldom

WATCHES = (watch.replay, live.live, emit.emit)
BATCH_JOBS = (
    forecast.forecast, convert.convert, simulate.simulate, train.train, evaluate.evaluate, outlook.outlook, tune.tune,
    report.report, check.check,
)  # fmt: skip

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(watch.console)
for command in (*WATCHES, *BATCH_JOBS):
    app.command(short_help=str(command.__doc__).splitlines()[0])(command)  # else it is cut to one line


def run() -> None:
    """A user's mistake ends in one line on stderr and a non-zero exit."""
    for name in {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):  # so that unfinished files are removed
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:  # not under nohup
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    if any(sys.argv[1:2] == [job.__name__] for job in BATCH_JOBS):
        collect_seldom()
        atexit.register(gc.freeze)  # spares the last collection
    try:
        sys.exit(app(prog_name="gapwatch", standalone_mode=False))
    except InputError as error:
        _fail(str(error), 1)
    except OSError as error:
        _fail(": ".join(map(str, filter(None, (error.filename, error.strerror or error)))), 1)
    except typer.TyperException as error:
        _fail(error.format_message(), 2)
    except typer.Abort:
        _fail("stopped", 130)


def _fail(message: str, code: int) -> None:
    typer.echo(f"gapwatch: {' '.join(message.splitlines())}", err=True)
    sys.exit(code)
