"""`gapwatch` and `gapwatch replay`: the console."""

import os

import typer

from console.cli.live import live
from console.cli.options import Choices, RecordPath, Scale, SitePath, with_import_options


def console(context: typer.Context) -> None:
    """Forecast two moored vessels' motions, and warn before the gap between them closes.

    With no command, the console opens: live on a commissioned workstation, and otherwise on a simulated offloading.
    """
    if context.invoked_subcommand is None:
        from console.app import run_console
        from engine.live.workstation import Commission
        from engine.site import load_site

        if Commission.load():
            live()
        else:
            run_console(load_site(), None, lambda window: window.opener.open_simulated())


@with_import_options
def replay(
    record_path: RecordPath,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Open the console on a record: pause, seek, 0.25× to 100×."""
    from console.app import has_display, run_console
    from engine.site import load_site

    site = load_site(site_path)
    is_unseen = not has_display() or os.environ.get("QT_QPA_PLATFORM") == "offscreen"  # nobody can answer a dialog
    if not record_path.exists() or is_unseen:  # no window could show it: name the record's fault first
        from engine.sources import open_record

        open_record(record_path, site, scale, choices).period_s()
    run_console(site, site_path, lambda window: window.opener.open_record(record_path, scale, choices=choices))
