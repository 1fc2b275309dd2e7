import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine.analysis.evaluation import evaluate
from engine.analysis.results import write_results
from engine.analysis.training import train_model
from engine.errors import InputError
from engine.forecast.models import make_forecaster
from engine.records.record import Record
from engine.samples import Samples


def sine(name, period_s, simulated=False):
    time = np.arange(6000) * 0.4
    return Record(name, Samples(("heave_m",), time, np.sin(2 * np.pi * time / period_s)[:, None]), simulated=simulated)


def test_persistence_on_a_sine_scores_what_trigonometry_says(site, fit_workers):
    scores = evaluate([sine("a", 11)], [], site, fit_workers)
    turn = 2 * np.pi * scores["horizon_s"] / 11
    np.testing.assert_allclose(scores["skill"], 2 * np.cos(turn) - 1, atol=0.03)
    np.testing.assert_allclose(scores["rmse"], np.sqrt(1 - np.cos(turn)), rtol=0.01)
    np.testing.assert_allclose(scores["mae"], 4 / np.pi * np.abs(np.sin(turn / 2)), rtol=0.01)


def test_a_cross_test_uses_the_other_records_model(site, fit_workers):
    scores = evaluate([sine("a", 11, simulated=True), sine("b", 17)], ["AR"], site, fit_workers, cross=True)
    ar = scores[scores["model"] == "ar"].groupby(["record", "trained_on"])
    assert (ar["skill"].min() > 0.99).tolist() == [True, False, False, True]
    assert ar["simulated"].all().tolist() == [True, True, True, False]
    assert scores["forecasts"].nunique() == 1
    with pytest.raises(InputError, match="at least two"):
        evaluate([sine("a", 11)], ["ar"], site, fit_workers, cross=True)
    with pytest.raises(InputError, match="two records are named a"):
        evaluate([sine("a", 11)] * 2, ["ar"], site, fit_workers)


def test_a_saved_hybrid_starts_warm(site, sea, fit_workers, tmp_path):
    samples = sea.select(("flng_heave_m", "flng_roll_deg"))
    first, later = Record("first", samples[:12_000]), samples[12_000:]
    train_model("hybrid", site, first, tmp_path / "hybrid.model", fit_workers)
    later, errors = replace(later, time=later.time - later.time[0]), {}
    for name in ("hybrid", str(tmp_path / "hybrid.model")):
        made, _ = make_forecaster(name, site, Record("next", later), fit_workers).observe(later, later.time < 0)
        made = made[-150:-5]
        errors[name] = np.std(made["mean"][:, 4] - later.values[np.searchsorted(later.time, made["time"]) + 50])
    assert errors[name] < errors["hybrid"]


def test_a_cancelled_training_leaves_no_file(site, fit_workers, tmp_path):
    def give_up(progress):
        if progress.stage == "Forecasting":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_model("ar", site, sine("a", 11), tmp_path / "model", fit_workers, report=give_up)
    assert not list(tmp_path.iterdir())


def test_names_in_a_csv_stay_text_and_numbers_stay_numbers():
    file = io.StringIO()
    write_results(file, Path("a.csv"), pd.DataFrame({"record": ["=1+1,.csv"], "skill": [-0.5]}), {"site": "@sea"})
    assert list(csv.reader(io.StringIO(file.getvalue())))[1] == ["'=1+1,.csv", "-0.5", "'@sea"]
