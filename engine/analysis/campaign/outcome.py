"""What a campaign found. Everything is at full scale."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from engine.analysis.campaign.transfer import Transfer
from engine.analysis.channels import Channels
from engine.analysis.distributions import Histogram
from engine.analysis.extremes import GapExtremes
from engine.analysis.scoring import Trial
from engine.analysis.spectra import Spectrum
from engine.forecast.models import MODEL_NAMES
from engine.forecast.protocol import HORIZONS_S
from engine.records.choices import ImportChoices
from engine.site import Site


@dataclass(frozen=True)
class Analysed:
    """One record."""

    name: str  # the file's
    label: str  # the test's: short, and unique in the campaign
    sha256: str
    simulated: bool
    settled: bool  # its site, scale and axes are, so that a gap may be derived
    notes: tuple[str, ...]
    site: Site
    scale: float
    duration_s: float
    motions: tuple[str, ...]
    statistics: pd.DataFrame  # as `describe` gives them
    spectra: dict[str, Spectrum]
    histograms: dict[str, Histogram]  # of the channels that vary
    extremes: GapExtremes | None
    excerpt: Channels  # the first ten minutes of the last 30%
    overview: Channels  # the whole record at a coarse step: for a scatter, not for a time history
    forecasts: dict[str, Trial] = field(default_factory=dict)  # by model: those ten minutes of its own trial

    def forecast(self, model: str, channel: str, horizon_s: float) -> pd.DataFrame:
        """time_s (the moment that is forecast), measured, forecast, and the 95% band's half_width."""
        trial = self.forecasts[model]
        cells = slice(None), HORIZONS_S.index(horizon_s), trial.channels.index(channel)
        return pd.DataFrame(
            {
                "time_s": trial.time + horizon_s,
                "measured": trial.truth[cells],
                "forecast": trial.truth[cells] + trial.error[cells],
                "half_width": trial.half_width[cells],
            }
        )


@dataclass(frozen=True)
class Failure:
    record: str
    job: str  # such as "Reading DL11.csv" or "ar on DL11.csv"
    cause: str

    @property
    def reason(self) -> str:
        """The cause, without the file's name or path in front."""
        path, named, rest = self.cause.partition(": ")
        return rest if named and Path(path).name == self.record else self.cause

    def __str__(self) -> str:
        is_whole_file = self.job == f"Reading {self.record}" and self.record in self.cause
        return self.cause if is_whole_file else f"{self.job}: {self.reason}"


@dataclass(frozen=True)
class Campaign:
    name: str  # the folder's
    version: str
    site: Site
    scale: float
    seed: int
    accuracy: float
    choices: ImportChoices | None
    models: tuple[str, ...]  # as `scores` names them; persistence is among them
    conditions: pd.DataFrame  # by file name, failed ones too: `test`, and the table's columns if there is one
    conditions_path: Path | None
    records: tuple[Analysed, ...]  # those that could be read, in the order of `conditions`
    scores: pd.DataFrame  # as `evaluation.evaluate` gives them, transfers included
    transfers: tuple[Transfer, ...]  # for each model that learns: the wave motions, then the drift
    failures: tuple[Failure, ...]
    notes: tuple[str, ...]
    resumed: int  # jobs that an earlier run had finished

    @property
    def simulated(self) -> bool:
        """Whether any record is."""
        return any(record.simulated for record in self.records)

    @property
    def record_notes(self) -> list[str]:
        """How the files were taken. A note that several share is told once."""
        told: dict[str, list[str]] = {}
        for record in self.records:
            for note in record.notes:
                told.setdefault(note, []).append(record.label)
        every = len(self.records)
        return [f"{'every test' if len(who) == every else ', '.join(who)}: {note}" for note, who in told.items()]

    @property
    def own_scores(self) -> pd.DataFrame:
        """Without the transfers. A saved model's scores are among them."""
        saved = self.scores["model"].isin([model for model in self.models if model not in MODEL_NAMES])
        return self.scores[saved | (self.scores["record"] == self.scores["trained_on"])]

    @property
    def transfer(self) -> Transfer | None:
        """The one to show if only one is."""
        return next(iter(self.transfers), None)
