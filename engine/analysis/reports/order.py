"""What a report is to be made of. Light enough for the window to import."""

from dataclasses import dataclass
from pathlib import Path

from engine.records.choices import ImportChoices
from engine.records.record import Record
from engine.site import Site


@dataclass(frozen=True)
class Order:
    out: Path  # PDF if it ends in .pdf, else HTML
    paths: tuple[Path, ...] = ()  # files or folders
    record: Record | None = None  # in place of paths: one that is open already
    site: Site | None = None  # None: a record's own, or else the reference site
    site_path: Path | None = None  # the file that `site` was read from
    scale: float = 1.0
    choices: ImportChoices | None = None
    conditions: Path | None = None
    models: tuple[str, ...] = ()  # none: hybrid for an operation, ar for a campaign
    scheduler: str | None = None
    jobs: int | None = None
    seed: int = 0

    @property
    def is_pdf(self) -> bool:
        return self.out.suffix.lower() == ".pdf"

    @property
    def is_campaign(self) -> bool:
        """One file is a campaign too if it has conditions, or models to compare."""
        several = len(self.paths) > 1 or len(self.models) > 1 or any(path.is_dir() for path in self.paths)
        return bool(self.paths) and (several or self.conditions is not None)
