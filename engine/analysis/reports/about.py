"""What a report was made from: its inputs with their checksums, the site, the settings and the version."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from engine.analysis.reports import words
from engine.analysis.reports.document import Block, Paragraph, Section, Table
from engine.errors import InputError
from engine.records.choices import ImportChoices
from engine.site import Site

ADVISORY = "Gapwatch advises. It is no certified safety system, and it has not been validated in the field."


class Source(NamedTuple):
    name: str
    role: str
    sha256: str = ""  # empty if it is not known


def file_source(path: Path, role: str) -> Source:
    if not path.is_file():  # a pipe can be read only once
        return Source(path.name, role)
    try:
        with path.open("rb") as file:
            return Source(path.name, role, hashlib.file_digest(file, "sha256").hexdigest())
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from error


def choices_in_words(choices: ImportChoices | None) -> dict[str, str]:
    """Those that were given for this run. Saved ones are among the inputs."""
    chosen = choices.model_dump(mode="json", exclude_defaults=True, exclude={"standalone"}) if choices else {}
    return {"Import choices": "; ".join(f"{key} = {value}" for key, value in chosen.items())} if chosen else {}


def remark(note: str) -> Paragraph:
    """From a reader's note on a file."""
    return Paragraph(f"Note: {note.rstrip('.')}.", small=True)


def overlap_warning(least_gap_m: float) -> str:
    """Of a file: the usual sign that it was taken wrongly."""
    return (
        "A gap below zero would put one hull inside the other. Before you use these figures, check that the scale, "
        "the units, the axes, the zero and the site are the right ones."
    ) * (least_gap_m < 0)


def footer(title: str) -> str:
    return f"{words.shortened(title, 60)} · Gapwatch {version('gapwatch')}"


def about_section(
    sources: Sequence[Source], site: Site, scale: float, settings: Mapping[str, str], notes: Sequence[str], pair: bool
) -> Section:
    model_test = "; lengths and times are given at full scale, by Froude's law" * (scale != 1)
    gap = f"{site.gap.at_rest_m:g} m at rest, limit {site.gap.limit_m:g} m"
    facts = {
        "Site": site.name,
        **({"Vessels": f"{site.flng.name}; {site.carrier.name} to {site.carrier.side}", "Gap": gap} if pair else {}),
        "Scale": words.scale_of(scale) + model_test,
        **settings,
        "Written": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC, by Gapwatch {version('gapwatch')}",
    }
    inputs = [(source.name, source.role, source.sha256 or words.UNKNOWN) for source in sources]
    blocks: list[Block] = [
        Paragraph(ADVISORY),
        *map(remark, notes),
        Table("Settings.", ("Setting", "Value"), list(facts.items()), "l"),
        Table("Inputs.", ("Name", "What it is", "SHA-256"), inputs, "llc"),
    ]
    return Section("Inputs and settings", blocks)
