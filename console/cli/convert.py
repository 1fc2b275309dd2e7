"""`gapwatch convert`: any readable file as a clean table."""

import typer

from console.cli.options import Choices, OutPath, RecordPath, Scale, SitePath, refuse_overlap, with_import_options


@with_import_options
def convert(
    record_path: RecordPath,
    out: OutPath,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Write any readable file as a clean table: full scale, on its own time base."""
    from engine.records.choices import ImportChoices
    from engine.records.clean_table import write_clean_table
    from engine.records.output import output_file
    from engine.records.provenance import mark_simulated, mark_unsettled
    from engine.records.saved_choices import choices_path, find_choices, save_choices
    from engine.samples import DOFS, PAIR, WAVE
    from engine.sources import open_with_site

    refuse_overlap(record=record_path, site=site_path, table=out)
    _, record = open_with_site(record_path, site_path, scale, choices)
    samples = record.samples.select(tuple(name for name in (*PAIR, *DOFS, WAVE) if name in record.samples.channels))
    with output_file(out) as file:
        write_clean_table(file, samples)
    if out.is_file():
        mark_unsettled(out, record.unsettled)
        if record.simulated:
            mark_simulated(out, f"converted from {record.name}")
        if find_choices(out) == choices_path(out, for_folder=True):  # they must not be applied a second time
            save_choices(ImportChoices(), choices_path(out))
    kind = "simulated record" if record.simulated else "record"
    summary = f"{len(samples):,} rows of {', '.join(samples.channels)} from the {kind} {record.name}"
    typer.echo("\n".join([summary, *(f"note: {note}" for note in record.notes())]), err=True)
