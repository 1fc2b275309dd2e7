"""`train`, `evaluate` and `outlook`, as a user runs them."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine.records.provenance import mark_simulated
from engine.samples import Samples
from engine.storage.model_file import load_model

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def record(sea, save_table, tmp_path_factory):
    path = save_table(sea, tmp_path_factory.mktemp("records") / "=sea.csv")
    mark_simulated(path, "for a test")
    return path


def test_a_trained_file_scores_as_it_did_in_training(command, record, tmp_path):
    trained = command("train", record, "--model", "ar", "--seed", 7, "--out", tmp_path / "ar.model")
    assert "SIMULATED" in trained.stdout, trained.stderr
    card, _ = load_model(tmp_path / "ar.model")
    assert (card.seed, card.simulated, card.carrier, card.rate_hz) == (7, True, "Carrier", pytest.approx(6.25))

    scored = command("evaluate", record, "--model", tmp_path / "ar.model", "--out", tmp_path / "scores.csv")
    assert all(word in scored.stdout for word in ("SIMULATED", "gap_m", "persistence", "80 s")), scored.stderr
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert set(scores["record"]) == {"'=sea.csv"}
    assert scores["simulated"].all()
    np.testing.assert_allclose(scores.query("model == 'ar.model'")["rmse"], [row["rmse"] for row in card.scores], 1e-5)


def test_ar_equals_the_outside_scorers_own(command, shared, tmp_path):
    record = shared / "records/simulated/inline.csv.gz"
    assert command("forecast", record, "--model", "ar", "--out", tmp_path / "table.csv").returncode == 0
    line = [sys.executable, shared / "tools/score.py", record, tmp_path / "table.csv", "--json"]
    table = json.loads(subprocess.run(line, capture_output=True, check=True).stdout)["table"]
    np.testing.assert_allclose([row["gain"] for row in table], 1, atol=0.01)


def test_the_outlook_writes_its_scores_and_series(command, save_table, tmp_path):
    minutes = 60.0 * np.arange(2400)
    record = save_table(Samples(("surge_m",), minutes, np.sin(minutes / 5000)[:, None]), tmp_path / "days.csv")
    result = command("outlook", record, "--out", tmp_path / "scores.json", "--series", tmp_path / "series.csv")
    assert "surge_m: input length" in result.stdout, result.stderr
    rows = json.loads((tmp_path / "scores.json").read_text())["rows"]
    assert {row["model"] for row in rows} == {"bnn", "lstm", "ann", "persistence"}
    assert min(row["skill"] for row in rows) > 0.9
    assert len(pd.read_csv(tmp_path / "series.csv")) == sum(row["forecasts"] for row in rows)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("train", "--model", "oracle"), "unknown model"),
        (("forecast", "--model", "absent.model"), "no such model file"),
        (("outlook", "--accuracy", "nan"), "--accuracy must be"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(command, record, tmp_path, arguments, reason):
    result = command(arguments[0], record, *arguments[1:], "--out", tmp_path / "out")
    assert (result.returncode, result.stderr.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    assert reason in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_training_and_leaves_no_file(record, tmp_path):
    line = [sys.executable, ROOT / "main.py", "train", record, "--model", "mac-net", "--out", tmp_path / "model"]
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # a background job would ignore it
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, **heed) as process:
        while not list(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.05)
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=15)
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])
    assert "Traceback" not in errors


def test_listing_the_models_and_commands_loads_nothing_slow():
    script = "import sys, console.cli, engine.forecast.models; print({'torch', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"
