"""The list of views. A new one is a function from a `Selection` to a `Sheet`, and a line here."""

from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from console.views.analysis.selection import Selection
from console.views.plots.sheet import Sheet


@dataclass(frozen=True)
class View:
    function: str  # module.name; imported once a record is open, and with it pandas
    tip: str  # what its numbers are
    controls: str = ""  # names of the toolbar's controls, between spaces
    about: Literal["ticked", "all", "one"] = "ticked"  # which records

    def sheet(self, selection: Selection) -> Sheet:
        module, name = self.function.split(".")
        return getattr(import_module(f"console.views.analysis.{module}"), name)(selection)


SECTIONS = {
    "Motions": {
        "Time histories": View("motion_views.histories", "Each channel against time", "channels"),
        "Statistics": View("motion_views.statistics", "Each channel's size, period and shape", "which"),
        "Power spectra": View("motion_views.spectra", "Each channel's variance per hertz", "channels axes figures"),
        "Histograms": View("motion_views.histograms", "How often each value occurs", "channels density"),
        "Significant amplitudes": View(
            "condition_views.amplitudes", "Each record's significant amplitude", "compared amplitude", "all"
        ),
        "Full load against ballast": View(
            "condition_views.loadings",
            "Significant amplitudes at both loadings, in the same weather",
            "compared amplitude",
            "all",
        ),
    },
    "Side by side": {
        "Relative motion": View("motion_views.relative_motion", "The carrier's motion as the FLNG sees it"),
        "Relative position": View("motion_views.relative_position", "Where the carrier has been, as the FLNG sees it"),
        "Gap and published index": View(
            "gap_views.gap_and_index", "The least distance between the hulls, and the study's estimate of it"
        ),
        "Gap extremes": View("gap_views.gap_extremes", "How often the gap dips to each level"),
    },
    "Forecasts": {
        "RMSE against horizon": View(
            "forecast_views.errors",
            "The root of each model's mean squared error, by how far ahead it looks",
            "record channels models",
            "one",
        ),
        "Skill": View(
            "forecast_views.skill", "1 − squared error / variance, by channel and horizon", "record models", "one"
        ),
        "Forecast over measurement": View(
            "forecast_views.forecasts",
            "What each model forecast, over what then happened",
            "record channels horizon models",
            "one",
        ),
        "Coupling weights": View(
            "forecast_views.coupling",
            "The share of each row's attention that goes to each column",
            "record coupling",
            "one",
        ),
    },
}
VIEWS = {title: view for views in SECTIONS.values() for title, view in views.items()}
