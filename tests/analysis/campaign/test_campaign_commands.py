import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from console.cli import app
from engine.analysis.campaign import simulated
from engine.analysis.campaign.inputs import find_inputs
from engine.simulation.conditions import CONDITIONS
from engine.simulation.simulator import simulate
from engine.sources import open_record


def gapwatch(*arguments, charset="utf-8"):
    return CliRunner(charset=charset).invoke(app, [*map(str, arguments)])


def test_a_basins_folder_reads_back_as_what_was_simulated(site, tmp_path, monkeypatch):
    monkeypatch.setattr(simulated, "CONDITIONS", {name: CONDITIONS[name] for name in ("DL12", "DL26")})
    line = "simulate", "all", "--out", tmp_path / "basin", "--as-basin", 64, "--hours", 0.05
    assert gapwatch(*line).exit_code == 0
    inputs = find_inputs(tmp_path / "basin")
    assert inputs.conditions[["hs_m", "tp_s", "wind_mps"]].fillna(-1).to_numpy().tolist() == [
        [0, -1, 14.9],
        [3.1, 12.2, 10.7],
    ]
    wanted, typed = simulate(CONDITIONS["DL26"], duration_s=180, seed=1), pd.read_csv(inputs.paths[1])
    np.testing.assert_allclose(typed["LNGC Sway (cm)"], wanted.column("lngc_sway_m") * 100 / 64, atol=1e-4)
    assert typed["Time (s)"][1] == 0.02
    record = open_record(inputs.paths[1], site)
    assert (record.simulated, record.gap_settled, record.scale) == (True, True, 64)
    np.testing.assert_allclose(record.samples.values, wanted.values, atol=1e-4)
    assert "empty folder" in str(gapwatch(*line).exception)


def test_a_stopped_simulation_leaves_no_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(simulated, "mark_simulated", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
    assert gapwatch("simulate", "all", "--out", tmp_path / "basin", "--hours", 0.01).exit_code
    assert not list(tmp_path.iterdir())


def test_a_folder_with_a_bad_file_is_scored_drawn_and_told(folder, inline):
    (folder / "bad.csv").write_text("nothing")
    result = gapwatch("evaluate", folder, "--out", folder / "scores.csv", "--figure", folder / "transfer.svg")
    assert (result.exit_code, result.stderr.count("\n"), "bad.csv" in result.stderr) == (3, 1, True)
    assert "2 of 3 records" in result.stdout
    assert "Transfer of ar: heave, roll and pitch" in result.stdout
    assert set(pd.read_csv(folder / "scores.csv")["trained_on"]) == {"a.csv", "b.csv"}
    assert "<svg" in (folder / "transfer.svg").read_text("utf-8")
    (folder / "bad.csv").unlink()
    assert gapwatch("evaluate", folder, "--out", folder / "scores.csv", charset="ascii").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((".", "--out", "a.csv"), "named both as the input and as the output"),
        ((".", "--figure", "a.doc"), "must end in"),
        ((".", "--model", "oracle"), "unknown model"),
        ((".", "--conditions", "absent.csv"), "cannot read the table"),
        (("a.csv", "--cross"), "at least two"),
        (("a.csv", "absent.csv", "--model", "ar", "--out", "scores.csv"), "absent.csv"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(folder, inline, monkeypatch, arguments, reason):
    monkeypatch.chdir(folder)
    assert reason in str(gapwatch("evaluate", *arguments).exception)
    assert sorted(path.name for path in folder.iterdir()) == ["a.csv", "b.csv"]


def test_a_report_tells_how_the_files_were_taken_and_how_to_settle_one(tmp_path, inline):
    (tmp_path / "model.csv").write_text("Time (s),Heave (cm)\n0,1\n1,2\n2,1\n")
    (tmp_path / "bare.csv").write_text("Time (s),Heave\n0,1\n1,2\n2,1\n")
    said = gapwatch("report", tmp_path, "--out", tmp_path / "report.html").stderr
    assert all(text in said for text in ("taken as with --scale 1", "--length-unit", "NAME.import.toml"))
    (tmp_path / "model.csv").write_text("")
    assert "none of the 2 records could be read" in str(gapwatch("evaluate", tmp_path).exception)
