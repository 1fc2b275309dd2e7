import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import resources
from engine.samples import PAIR
from engine.simulation.conditions import find_condition
from engine.simulation.long_record import joined, simulate_days
from engine.sources import open_record


def test_a_model_test_is_simulated_and_forecast_like_its_full_scale_twin(command, tmp_path):
    tables = []
    for scale in (1, 64):
        record, out, alarms = (tmp_path / f"{name}{scale}.csv.gz" for name in ("record", "forecast", "alarms"))
        assert command("simulate", "dl26", "--out", record, "--hours", 0.1, "--scale", scale).returncode == 0
        done = command("forecast", record, "--out", out, "--alarms", alarms, "--scale", scale)
        assert done.returncode == 0
        assert "simulated record" in done.stderr
        tables.append((pd.read_csv(record), pd.read_csv(out), pd.read_csv(alarms)))
    (record, forecast, alarms), (model_record, model_forecast, _) = tables

    assert list(record) == ["time_s", *PAIR]
    assert model_record["time_s"][1] == 0.02
    assert list(forecast) == ["time_s", "horizon_s", "channel", "mean", "lower", "upper"]
    assert set(forecast["channel"]) == {*PAIR, "gap_m"}
    assert set(forecast["horizon_s"]) == {1.6, 8, 16, 32, 80}
    assert forecast["time_s"].min() < 240
    assert forecast["time_s"].isin(record["time_s"]).all()
    assert ((forecast["lower"] < forecast["mean"]) & (forecast["mean"] < forecast["upper"])).all()
    assert list(alarms) == ["time_s", "alarm", "active"]
    assert alarms.iloc[0].tolist()[1:] == ["gap_breach", 1]
    np.testing.assert_allclose(model_forecast["mean"], forecast["mean"], atol=0.02)


def test_a_replaced_record_is_no_longer_called_simulated(command, tmp_path):
    path = tmp_path / "record.csv"
    command("simulate", "DL12", "--out", path, "--hours", 0.01)
    assert open_record(path).simulated
    path.write_text("time_s,heave_m\n0,1\n")
    assert not open_record(path).simulated


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("forecast absent.csv --out f.csv", "absent.csv: cannot read the file: No such file"),
        ("forecast empty.csv --out f.csv", "the file is empty"),
        pytest.param(f"convert {'a' * 300}.csv --out f.csv", "aaa.csv: ", id="a name too long"),
        ("forecast backwards.csv --out f.csv --alarms a.csv", "time runs backwards"),
        ("forecast good.csv --out f.csv --site bad.toml", "gap.limt_m: unknown key"),
        ("forecast good.csv --out f.csv --alarms nowhere/a.csv", "cannot write the file"),
        ("forecast good.csv --out good.csv", "named both as the record and as the forecast"),
        ("forecast good.csv --out f.csv --model oracle", "oracle"),
        ("forecast good.csv --out f.csv --scale 0", "scale must be between"),
        ("forecast good.csv", "Missing option '--out'"),
        ("simulate DL17 --out f.csv", "DL17"),
        ("replay absent.csv", "cannot read the file"),
        ("replay good.csv", "no display"),
        ("check --site bad.toml", "gap.limt_m: unknown key"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(command, tmp_path, monkeypatch, arguments, cause):
    files = {
        "empty.csv": "",
        "good.csv": "time_s,heave_m\n0,1\n1,2\n",
        "backwards.csv": "time_s,heave_m\n1,1\n0,2\n",
        "bad.toml": resources.read_text("reference-site.toml").replace("limit_m = 3", "limt_m = 3"),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    done = command(*arguments.split())
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1
    assert cause in done.stderr
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == files


def test_a_replay_of_a_bad_file_ends_with_the_cause(command, tmp_path):
    (tmp_path / "bad.csv").write_text("time_s,speed\n0,1\n")
    done = command("replay", tmp_path / "bad.csv", QT_QPA_PLATFORM="offscreen")
    assert done.returncode == 1
    assert "no usable channel" in done.stderr.splitlines()[-1]


def test_check_passes_here_and_fails_without_torch(command, tmp_path):
    done = command("check")
    assert (done.returncode, done.stdout.count("\nok ")) == (0, 7)
    (tmp_path / "torch.py").write_text("raise OSError('a library of torch could not be loaded')")
    done = command("check", PYTHONPATH=str(tmp_path))
    assert done.returncode == 1
    assert "could not be loaded" in done.stderr


@pytest.mark.parametrize("name", ["simulated/quartering.csv.gz", "measured/basin-semi.csv"])
def test_outside_records_meet_the_floors(command, shared, tmp_path, name):
    record, out = shared / "records" / name, tmp_path / "forecast.csv"
    assert command("forecast", record, "--out", out).returncode == 0
    scored = subprocess.run([sys.executable, shared / "tools/score.py", record, out, "--json"], capture_output=True)
    score = json.loads(scored.stdout)["summary"]
    assert 0.93 <= score["coverage_min"] <= score["coverage_max"] <= 0.97
    assert score["worst_30min"] >= 0.89
    assert score["width"] <= 1.2
    assert score["motion_gain"] >= (1.45 if "gap_gain" in score else 1.08)
    if "gap_gain" in score:
        assert score["gap_gain"] >= 2.5
        assert score["gap_early"] <= 1.15


def test_days_simulated_on_all_cores_equal_those_of_one(command, tmp_path):
    assert command("simulate", "DL14", "--days", 0.3, "--out", tmp_path / "days.csv").returncode == 0
    wanted = joined(list(simulate_days(find_condition("DL14"), days=0.3, seed=0)))
    assert pd.read_csv(tmp_path / "days.csv").to_numpy()[:, 1:] == pytest.approx(wanted.values, abs=1e-4)
