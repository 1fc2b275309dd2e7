import json
import runpy

import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from console.cli.tune import tune as tune_command
from engine.analysis import tuning
from engine.analysis.tuning_rivals import published_index
from engine.clearance.gap import corner_gaps
from engine.errors import InputError
from engine.records.record import Record
from engine.samples import CARRIER


def run_command(*arguments):
    app = typer.Typer()
    app.command()(tune_command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def tuned(sea, site, fit_workers):
    return tuning.tune(Record("sea", sea), site, fit_workers, lambda _: None, limit_m=3.3)


def test_more_sensitive_settings_warn_earlier_and_stand_longer(tuned):
    for rule in (tuning.FORECAST, tuning.THRESHOLD):
        figures = pd.DataFrame(trial.row() for trial in tuned.trials if trial.rule == rule)
        assert figures["time_in_alarm"].is_monotonic_decreasing
        assert figures["warned_8s"].is_monotonic_decreasing
        assert figures["warned_8s"].iloc[0] > figures["warned_8s"].iloc[-1]
    assert "too few to choose by" in tuned.summary()


def test_a_tried_setting_scores_as_the_watch_with_it_does_by_the_outside_scorer(shared, tuned, sea, site, run_engine):
    trial = tuned.trials[1]
    chances = {"caution_chance": trial.caution_chance, "action_chance": trial.action_chance}
    other = tuning.with_limit(site, 3.3).model_copy(update={"alarms": site.alarms.model_copy(update=chances)})
    alarms = pd.DataFrame(map(vars, run_engine(sea, site=other).changes))
    shift_s = 3600 - tuned.from_s + 1e-6  # it judges from one hour on
    record = pd.DataFrame(sea.values, sea.time + shift_s, sea.channels)
    score_alarms = runpy.run_path(str(shared / "tools" / "score.py"))["score_alarms"]
    theirs, ours = score_alarms(record, alarms.assign(time_s=alarms["time"] + shift_s), 3.3), trial.score.figures()
    assert ours["breaches"] >= 3
    assert ours == pytest.approx({name: theirs[name] for name in ours})


def test_the_published_index_is_right_in_sway_and_blind_to_one_yaw(site, starboard_site):
    for either in (site, starboard_site):
        poses = np.zeros((3, 12))
        poses[0, 7], poses[1:, 11] = 0.5, (0.2, -0.2)
        index = published_index(either, poses)
        assert index[0] == pytest.approx(corner_gaps(either, poses)[0].min())
        assert sorted(index[1:]) == pytest.approx([4.5 - 1.189, 4.5 + 1.189], abs=1e-3)


def test_what_cannot_be_tuned_on_is_refused(sea, site, fit_workers):
    for samples, limit_m, cause in (
        (sea.select(CARRIER), None, "no gap"),
        (sea[:500], None, "too short"),
        (sea, 4.5, "under the gap at rest"),
        (sea, np.nan, "under the gap at rest"),
    ):
        with pytest.raises(InputError, match=cause):
            tuning.tune(Record("sea", samples), site, fit_workers, lambda _: None, limit_m)


def test_the_command_prints_and_writes_unknown_as_unknown(sea, save_table, tmp_path):
    path, out = save_table(sea[:2500], tmp_path / "sea.csv"), tmp_path / "tuning.json"
    printed = run_command(path, "--limit", 1, "--out", out).stdout
    assert "No breaches of 1 m" in printed
    assert "—" in next(line for line in printed.splitlines() if "(site)" in line)
    written = json.loads(out.read_text())
    (own,) = [row for row in written["rows"] if row["is_site"]]
    assert (written["limit_m"], own["warned_8s"], own["false_per_hour"]) == (1, None, 0)
    with pytest.raises(InputError, match="named both"):
        run_command(path, "--out", path)
