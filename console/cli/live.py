"""`gapwatch live`: the console, or the engine alone, on live sensors."""

import math
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from console.cli.options import SitePath
from engine.catalogue import ALARMS, Change, Phase
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.live.session import Session

POLL_S = 0.1


def live(
    site_path: SitePath = None,
    headless: Annotated[bool, typer.Option("--headless", help="No window: print the journal as it grows.")] = False,
    carrier: Annotated[str | None, typer.Option(metavar="NAME", help="If it is another, begin its operation.")] = None,
    phase: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of: {', '.join(Phase)}.")] = None,
    recordings: Annotated[Path | None, typer.Option(metavar="FOLDER", help="[default: in your data folder]")] = None,
    commission: Annotated[bool, typer.Option("--commission", help="From now on `gapwatch` opens this site.")] = False,
) -> None:
    """Watch a site's live sensors, and record them. The last operation is resumed."""
    from engine.live.session import Session
    from engine.live.workstation import Commission
    from engine.site import load_site

    named_phase = None if phase is None else _phase(phase)
    if site_path is None and (commissioned := Commission.load()):
        site_path, recordings = commissioned.site, recordings or commissioned.recordings
    site, recordings = load_site(site_path), recordings and recordings.resolve()
    if commission:
        if site_path is None:
            raise InputError("--commission needs a --site of your own")
        Commission(site=site_path.resolve(), recordings=recordings).save()

    def start() -> Session:
        return Session(site_path, recordings, carrier, named_phase)

    if not headless:
        from console.app import run_console

        run_console(site, site_path, lambda window: window.live.watch(start()))
    elif not site.feeds:
        raise InputError(f"{site_path}: the site has no feeds to watch")
    else:
        from console.logs import start_logging

        session = start()
        start_logging(lambda error: _say(f"An unexpected error: {error}"))
        try:
            _print_journal(session)
        except (KeyboardInterrupt, SystemExit):  # how a watch is meant to end
            pass
        finally:
            session.close()


def _phase(text: str) -> Phase:
    try:
        return Phase(text.lower().replace("-", " ").replace("_", " "))
    except ValueError:
        raise InputError(f"unknown phase {text!r}; the phases are: {', '.join(Phase)}") from None


def _print_journal(session: "Session") -> None:
    visit, printed_s, simulated = None, -math.inf, False
    while not session.error:
        time.sleep(POLL_S)
        while session.notices:
            _say(f"note: {session.notices.popleft()}")
        if session.visit is not visit:
            visit, simulated = session.visit, False
            assert visit is not None
            operation, printed_s = visit.setting.operation, visit.began_s - 1e-6
            _say(f"Watching {session.site.name}: {operation.carrier}, {operation.phase}. Recording to {visit.path}")
            for name in visit.shown:
                _say(f"{name} stands: {ALARMS[name].title}")
        if visit is None:
            continue
        if visit.setting.simulated and not simulated:
            simulated = True
            _say("The sensors' traffic is SIMULATED")
        now_s, reasons = visit.history.end_s, visit.history.surroundings(math.inf).reasons
        for event in visit.history.journal.events(now_s):
            if event.time > printed_s:
                if isinstance(event, Change):
                    why = f" ({reasons[event.alarm]})" if event.alarm in reasons else ""
                    what = f"raised: {ALARMS[event.alarm].title}{why}" if event.active else "cleared"
                    text = f"{event.alarm} {what}"
                else:
                    text = event.text
                _say(f"{visit.setting.utc(event.time):%Y-%m-%dT%H:%M:%S}Z {'SIMULATED ' * simulated}{text}")
        printed_s = max(printed_s, now_s)
    raise InputError(session.error)


def _say(line: str) -> None:
    """The watch goes on though nobody reads, or the disk is full."""
    with suppress(OSError, UnicodeError):
        typer.echo(line)
