"""`gapwatch convert`: any readable file as a clean table."""

import typer

from console.cli.options import OutPath, RecordPath, Scale, SitePath, refuse_overlap, with_import_options
from engine.records.choices import ImportChoices


@with_import_options
def convert(
    record_path: RecordPath,
    out: OutPath,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: ImportChoices | None = None,
) -> None:
    """Write a log of telegrams, a recording or a table as a clean table: full scale, on its own time base."""
    from engine.records.output import output_file
    from engine.records.provenance import mark_simulated
    from engine.records.tables import write_clean_table
    from engine.samples import ACCURACIES
    from engine.sources import open_with_site

    refuse_overlap(record=record_path, site=site_path, table=out)
    _, record = open_with_site(record_path, site_path, scale, choices)
    samples = record.samples.select(tuple(name for name in record.samples.channels if name not in ACCURACIES))
    with output_file(out) as file:
        write_clean_table(file, samples)
    if record.simulated and out.is_file():
        mark_simulated(out, f"converted from {record.name}")
    kind = "simulated record" if record.simulated else "record"
    summary = f"{len(samples):,} rows of {', '.join(samples.channels)} from the {kind} {record.name}"
    typer.echo("\n".join([summary, *(f"note: {note}" for note in record.notes())]), err=True)
