"""What `gapwatch check` tries. Each trial says what worked, or raises. None opens a port or makes a sound."""

import os
import re
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from pkgutil import walk_packages

import resources

TRIAL_S = 1500.0  # long enough for the network's first fit


def window() -> str:
    """Off screen, as the check needs no display."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6 import __version__

    from console import views
    from console.app import application
    from console.window import MainWindow
    from engine.site import load_site

    for module in walk_packages(views.__path__, f"{views.__name__}."):  # each tab loads only when it is first shown
        import_module(module.name)
    if application().windowIcon().pixmap(32).isNull():
        raise RuntimeError("Qt cannot draw the icons")
    window = MainWindow(load_site())
    drawn = window.grab()
    window.close()
    if drawn.isNull():
        raise RuntimeError("Qt drew nothing")
    return f"drawn off screen with Qt {__version__}"


def engine() -> str:
    """Forecast a short simulated offloading, with a network trained in the training process."""
    import numpy as np

    from engine.forecast.models import make_forecaster
    from engine.forecast.workers import Workers
    from engine.pipeline import Pipeline
    from engine.records.record import Record
    from engine.samples import GAP
    from engine.simulation.conditions import find_condition
    from engine.simulation.simulator import simulate
    from engine.site import load_site

    site = load_site()
    record = Record("trial", simulate(find_condition("DL27"), duration_s=TRIAL_S, seed=0, site=site))
    with Workers() as workers:
        pipeline = Pipeline(site, record.samples.channels, make_forecaster("hybrid", site, record, workers))
        results = pipeline.push(record.samples)
    if pipeline.status.fault or pipeline.status.network == "waiting":
        raise RuntimeError(pipeline.status.fault or "the Bayesian network was not trained")
    forecasts, gap = results.forecasts[-300:-1], results.samples.column(GAP)
    truth = np.interp(forecasts["time"] + 1.6, results.samples.time, gap)
    error = np.sqrt(np.mean(np.square(forecasts["mean"][:, 0, pipeline.forecaster.channels.index(GAP)] - truth)))
    if not error < gap.std():
        raise RuntimeError(f"its forecasts are no better than the mean: {error:.2f} m")
    return f"{len(results.forecasts)} forecasts of a simulated sea, the network trained by torch {version('torch')}"


def readers() -> str:
    """Load every reader, and read back a file of each kind whose library loads more as it reads."""
    import h5py
    import numpy as np
    from nptdms import ChannelObject, TdmsWriter
    from scipy.io import savemat

    from engine.records import formats

    for name in ("pymatreader", *(f"{formats.__name__}.{module}" for module, _, _ in formats.FORMATS)):
        import_module(name)
    heave = np.linspace(-1, 1, 9)
    with tempfile.TemporaryDirectory() as folder:
        savemat(Path(folder, "trial.mat"), {"heave_m": heave})
        with h5py.File(Path(folder, "trial.h5"), "w") as file:
            file.create_dataset("heave_m", data=heave, compression="gzip")
        with TdmsWriter(Path(folder, "trial.tdms")) as writer:
            writer.write_segment([ChannelObject("trial", "heave_m", heave)])
        for path in Path(folder).iterdir():
            if not np.array_equal(formats.read_raw(path).columns[0].values, heave):
                raise RuntimeError(f"a {path.suffix} file was misread")
    return ", ".join(kind for _, kind, _ in formats.FORMATS)


def reports() -> str:
    from engine.analysis.reports.as_html import render_html
    from engine.analysis.reports.as_pdf import render_pdf
    from engine.analysis.reports.document import Document, Plot, Section
    from engine.analysis.reports.style import panels

    figure, (axes,) = panels(1, 1, 1.0, simulated=True)
    axes.plot([0, 1], [4.5, 3.0])
    document = Document("Trial", "", [Section("Gap ±σ", [Plot("Trial", figure)])])
    if b"image/svg" not in render_html(document) or not render_pdf(document).startswith(b"%PDF"):
        raise RuntimeError("the trial report is incomplete")
    return "a figure written as HTML and as PDF"


def live() -> str:
    for name in ("engine.feeds.listener", "engine.feeds.qualisys", "engine.outputs.modbus", "engine.outputs.opcua"):
        import_module(name)
    import_module("wakepy")
    return "the libraries load for serial lines, Qualisys, Modbus, OPC UA and keeping the display awake"


def manual() -> str:
    folder = resources.path("..") / "docs"
    if not (pages := sorted(folder.glob("*.md"))):
        raise RuntimeError(f"there are no pages in {folder.resolve()}")
    for page in pages:
        for picture in re.findall(r"!\[[^]]*]\(([^)\s]+)", page.read_text(encoding="utf-8")):
            if not (folder / picture).is_file():
                raise RuntimeError(f"{page.name} lacks its picture {picture}")
    return f"{len(pages)} pages, with their pictures"


def sound() -> str:
    """Lacking a device is no fault of the installation, but lacking the library is."""
    import miniaudio

    from console.horn import default_device

    try:
        default_device().close()
    except miniaudio.MiniaudioError:
        return "no device was found, so alarms would be silent"
    return "a device opens; test the horn to hear it"


TESTS = (window, engine, readers, reports, live, manual)
