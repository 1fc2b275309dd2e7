"""A simulated campaign: a record of every condition, and their table."""

import csv
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.errors import InputError
from engine.forecast.progress import Progress, Report
from engine.records.choices import ImportChoices
from engine.records.clean_table import write_clean_table
from engine.records.output import output_file
from engine.records.provenance import mark_simulated
from engine.records.record import froude_scaled
from engine.records.saved_choices import FOLDER_CHOICES, save_choices
from engine.samples import DOFS, PAIR, WAVE, Samples
from engine.simulation.conditions import CONDITIONS
from engine.simulation.simulator import simulate
from engine.site import Site

TABLE = "conditions.csv"
TABLE_COLUMNS = {
    "Test": "name", "Description": "description", "Loading": "loading", "Hs (m)": "hs_m", "Tp (s)": "tp_s",
    "Wave direction (deg)": "wave_from_deg", "Wind speed (m/s)": "wind_mps", "Wind direction (deg)": "wind_from_deg",
    "Current speed (m/s)": "current_mps",
}  # fmt: skip
_MOTIONS = [f"{dof.partition('_')[0].title()} ({'cm' if dof.endswith('_m') else 'deg'})" for dof in DOFS]
BASIN_NAMES = {
    **dict(zip(DOFS, (f"FLNG {motion}" for motion in _MOTIONS), strict=True)),
    **dict(zip(PAIR, (f"{vessel} {motion}" for vessel in ("FLNG", "LNGC") for motion in _MOTIONS), strict=True)),
    WAVE: "Wave (cm)",
}


def write_campaign(
    folder: Path, site: Site, *, scale: float, as_basin: bool, hours: float, rate_hz: float, seed: int,
    wave_probe: bool, about: str, report: Report,
) -> None:  # fmt: skip
    """Whole or not at all, into a folder that is new or empty. Each record takes the next seed."""
    is_new = not folder.exists()
    try:
        if not is_new and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder}: name a new or an empty folder, so that no real test is overwritten")
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=folder) as draft:
            for number, condition in enumerate(CONDITIONS.values()):
                report(Progress(f"Simulating {condition.name}", number / len(CONDITIONS)))
                samples = simulate(
                    condition, duration_s=hours * 3600, seed=seed + number, rate_hz=rate_hz, wave_probe=wave_probe,
                    site=site,
                )  # fmt: skip
                path = Path(draft, f"{condition.name}.csv")
                _write_record(path, froude_scaled(samples, 1 / scale), as_basin)
                mark_simulated(path, f"{condition.name}, seed {seed + number}, {about}")
            _write_table(Path(draft, TABLE))
            choices = ImportChoices(site=site.name, scale=scale, axes="forward-port-up", zeroed=True)
            save_choices(choices, Path(draft, FOLDER_CHOICES))
            for path in list(Path(draft).iterdir()):
                path.replace(folder / path.name)
    except OSError as error:
        raise InputError(f"{folder}: cannot write the folder: {error.strerror}") from error
    finally:
        if is_new:
            with suppress(OSError):  # it goes only if it is empty
                folder.rmdir()


def _write_record(path: Path, samples: Samples, as_basin: bool) -> None:
    with output_file(path) as file:
        if not as_basin:
            write_clean_table(file, samples)
            return
        factors = [100 if name.endswith("_m") else 1 for name in samples.channels]
        header = ",".join(["Time (s)", *(BASIN_NAMES[name] for name in samples.channels)])
        formats = ["%.6f", *["%.4f"] * len(factors)]
        np.savetxt(file, np.c_[samples.time, samples.values * factors], formats, ",", header=header, comments="")


def _write_table(path: Path) -> None:
    with output_file(path) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["Simulated by Gapwatch. The conditions are at full scale."])
        table.writerow(TABLE_COLUMNS)
        for condition in CONDITIONS.values():
            absent = ("tp_s", "wave_from_deg") * (not condition.hs_m) + ("wind_from_deg",) * (not condition.wind_mps)
            table.writerow("" if key in absent else getattr(condition, key) for key in TABLE_COLUMNS.values())
