"""The list of views. A new one is a function from a `Selection` to a `Sheet`, and a line here."""

from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from console.views.analysis.selection import Selection
from console.views.analysis.sheet import Sheet


@dataclass(frozen=True)
class View:
    function: str  # module.name; imported once a record is open, and with it pandas
    controls: str = ""  # names of the toolbar's controls, between spaces
    about: Literal["ticked", "all", "one"] = "ticked"  # which records

    def sheet(self, selection: Selection) -> Sheet:
        module, name = self.function.split(".")
        return getattr(import_module(f"console.views.analysis.{module}"), name)(selection)


SECTIONS = {
    "Motions": {
        "Time histories": View("motion_views.histories", "channels"),
        "Statistics": View("motion_views.statistics", "which"),
        "Power spectra": View("motion_views.spectra", "channels axes figures"),
        "Histograms": View("motion_views.histograms", "channels density"),
        "Significant amplitudes": View("condition_views.amplitudes", "compared amplitude", "all"),
        "Full load against ballast": View("condition_views.loadings", "compared amplitude", "all"),
    },
    "Side by side": {
        "Relative motion": View("motion_views.relative_motion"),
        "Relative position": View("motion_views.relative_position"),
        "Gap and published index": View("gap_views.gap_and_index"),
        "Gap extremes": View("gap_views.gap_extremes"),
    },
    "Forecasts": {
        "RMSE against horizon": View("forecast_views.errors", "record channels models", "one"),
        "Skill": View("forecast_views.skill", "record models", "one"),
        "Forecast over measurement": View("forecast_views.forecasts", "record channels horizon models", "one"),
        "Coupling weights": View("forecast_views.coupling", "record coupling", "one"),
    },
}
VIEWS = {title: view for views in SECTIONS.values() for title, view in views.items()}
