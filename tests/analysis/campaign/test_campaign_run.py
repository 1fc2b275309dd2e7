import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.analysis.campaign.run import run_campaign
from engine.analysis.campaign.store import Store, cache_folder, key_of
from engine.analysis.evaluation import evaluate
from engine.analysis.training import train_model
from engine.errors import InputError
from engine.samples import DOFS, FLNG, Samples
from engine.sources import open_record


def test_the_scores_are_those_of_the_plain_way(site, folder, fit_workers, inline, tmp_path):
    records = [open_record(path) for path in sorted(folder.iterdir())]
    train_model("ar", site, records[1], tmp_path / "kept.model", fit_workers)
    models = ["ar", str(tmp_path / "kept.model"), "hybrid"]
    campaign = run_campaign(folder, site, models)
    plain = evaluate(records, models, site, fit_workers, cross=True)
    pd.testing.assert_frame_equal(campaign.scores, plain, rtol=1e-9)

    rmse = plain.query("model == 'ar' and channel == 'flng_heave_m' and horizon_s == 16 and record == 'b.csv'")
    rmse = rmse.set_index("trained_on")["rmse"]
    assert campaign.transfer.ratio.loc["a", "b"] == pytest.approx(rmse["a.csv"] / rmse["b.csv"])
    assert np.diag(campaign.transfer.ratio).tolist() == [1, 1]
    assert len(campaign.own_scores) == 2 * 4 * 2 * 5

    drawn, samples = campaign.records[0].forecast("persistence", "flng_sway_m", 16.0), records[0].samples
    for column, lag_s in (("measured", 0), ("forecast", 16)):
        wanted = np.interp(drawn["time_s"] - lag_s, samples.time, samples.column("flng_sway_m"))
        np.testing.assert_allclose(drawn[column], wanted, atol=1e-4)


def test_a_lone_vessel_and_a_pair_are_crossed_on_the_flngs_motions(site, sea, save_table, inline, tmp_path):
    pair = sea[:5000:4]
    save_table(pair, tmp_path / "pair.csv")
    save_table(replace(pair.select(FLNG), channels=DOFS), tmp_path / "alone.csv")
    save_table(pair.select(("lngc_roll_deg",)), tmp_path / "carrier.csv")
    campaign = run_campaign(tmp_path, site)
    for transfer in campaign.transfers:  # the same motions teach the same model
        np.testing.assert_allclose(transfer.ratio, [[1, np.nan, 1], [np.nan] * 3, [1, np.nan, 1]])
    crossed = campaign.scores.query("record == 'pair.csv' and trained_on != record")
    assert set(crossed["channel"]) == {*FLNG, "lngc_roll_deg"}
    assert [record.extremes is not None for record in campaign.records] == [False, False, True]


def test_a_pair_that_is_not_settled_gets_no_gap(site, sea, save_table, inline, tmp_path):
    pair = sea[:5000:4]
    names = [f"{name[:4].upper()} {name.split('_')[1]} ({name.split('_')[2]})" for name in pair.channels]
    pd.DataFrame(pair.values, pd.Index(pair.time, name="Time (s)"), names).to_csv(tmp_path / "pair.csv")
    save_table(pair, tmp_path / "settled.csv")
    campaign = run_campaign(tmp_path, site)
    loose, scores = campaign.records[0], campaign.scores.query("record == 'pair.csv'")
    assert (set(scores["channel"]), loose.extremes) == (set(pair.channels), None)
    assert set(loose.forecasts["ar"].channels) == set(pair.channels)
    np.testing.assert_allclose(campaign.transfer.ratio, 1, atol=1e-3)  # each motion meets its own model


def test_an_interrupted_campaign_resumes_and_nothing_is_served_stale(site, folder, inline, save_table):
    def give_up(_):
        if len(inline) == 3:
            raise KeyboardInterrupt

    def jobs_of(site=site, **settings):
        inline.clear()
        return run_campaign(folder, site, **settings), len(inline)

    with pytest.raises(KeyboardInterrupt):
        run_campaign(folder, site, report=give_up)
    first, ran = jobs_of()
    assert (ran, first.resumed) == (3, 3)
    again, ran = jobs_of()
    assert (ran, again.resumed, again.scores.equals(first.scores)) == (0, 6, True)
    assert sorted(path.name for path in folder.iterdir()) == ["a.csv", "b.csv"]

    for path in cache_folder().iterdir():
        path.write_bytes(path.read_bytes()[:-1] + b"?")
    again, ran = jobs_of()
    assert (ran, again.scores.equals(first.scores)) == (6, True)
    for settings in ({"seed": 1}, {"scale": 1.21}, {"site": site.model_copy(update={"name": "Other"})}):
        assert jobs_of(cross=False, **settings)[1] == 4

    samples, stamp = open_record(folder / "b.csv").samples, (folder / "b.csv").stat()
    save_table(replace(samples, values=2 * samples.values), folder / "b.csv")
    os.utime(folder / "b.csv", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    changed, ran = jobs_of()
    ratio = changed.own_scores["rmse"] / first.own_scores["rmse"]
    assert (ran, ratio.round(3).tolist()) == (4, [1] * 20 + [2] * 20)


def test_bad_files_are_named_and_the_rest_is_scored(site, folder, inline, save_table):
    (folder / "empty.csv").touch()
    time = np.arange(0, 400, 0.5)
    save_table(Samples(("heave_m",), time, np.sin(time)[:, None]), folder / "short.csv")
    campaign = run_campaign(folder, site)
    assert [failure.job for failure in campaign.failures] == ["Reading empty.csv", "ar on short.csv"]
    assert str(campaign.failures[1]).startswith("ar on short.csv: too short")
    assert campaign.transfer.ratio.notna().sum().tolist() == [2, 2, 0]
    with pytest.raises(InputError, match=r"empty\.csv"):
        run_campaign(folder, site, strict=True)
    with pytest.raises(InputError, match=r"empty\.csv"):
        run_campaign([folder / "empty.csv"], site)


def test_it_runs_where_nothing_can_be_kept(site, folder, inline, home):
    home.touch()
    campaign = run_campaign([folder / "a.csv"], site, [])
    assert len(campaign.scores) == 10
    assert "cannot be resumed" in campaign.notes[0]


def test_the_store_sheds_its_oldest_entries_and_nothing_else(tmp_path):
    store, keys = Store(tmp_path), [key_of(number) for number in range(4)]
    for key in keys:
        store.put(key, bytes(1000))
    (tmp_path / "mine.txt").write_bytes(bytes(5000))
    for age, path in enumerate([tmp_path / "mine.txt", *(tmp_path / f"{key}.job" for key in keys[:3])]):
        os.utime(path, (age, age))
    store.prune(2500)
    assert [store.find(key) is not None for key in keys] == [False, False, True, True]
    store.prune(0)
    assert len(list(tmp_path.iterdir())) == 3
