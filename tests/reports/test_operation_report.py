"""The carrier only sways and heaves here, so that the gap, the loads and the errors have closed forms."""

import hashlib
import io
from importlib.metadata import version

import numpy as np
import pytest
from pypdf import PdfReader

from engine.alarms.deeds import Action, Deed
from engine.analysis.reports.operation import course
from engine.analysis.reports.operation.risings import find_risings, unfulfilled
from engine.catalogue import Change
from engine.errors import InputError
from engine.records.record import Record
from engine.samples import PAIR, Samples
from engine.site.operation import Operation, Setting

PERSISTENCE = ("persistence",)


def pair(duration_s=700):
    time = np.arange(0, duration_s, 0.25)
    values = np.random.default_rng(0).normal(0, 1e-5, (len(time), 12))
    values[:, 7] += np.interp(time, [380, 400, 420, 500, 520, 540], [0, -2, 0, 0, 1.5, 0])
    values[:, 8] += 0.5 * np.sin(2 * np.pi * time / 12)
    values[(time > 600) & (time < 620), 11] = np.nan
    return Samples(PAIR, time, values)


@pytest.fixture(scope="module")
def path(save_table, tmp_path_factory):
    return save_table(pair(), tmp_path_factory.mktemp("operation") / "pair.csv")


@pytest.fixture(scope="module")
def report(read_report, path):
    return read_report(path, models=PERSISTENCE)


def test_the_least_gap_and_the_time_past_its_limit(report):
    assert report.key["Least gap"][1:] == ("2.50 m", "Limit 3.00 m; past it for 10 s")
    assert "0:06:40 into the record. That is 0.50 m past the limit" in report.text
    (passing,) = (row for row in report.table("Each time") if row["Limit"] == "Gap past its limit")
    assert (passing["When, h:min:s"], passing["Least gap"]) == ("0:06:35", "2.50 m")
    (drawn,) = (each for each in report.figure("The gap while").axes[0].collections if each.get_zorder() == 1)
    assert min(path.vertices[:, 1].min() for path in drawn.get_paths()) == pytest.approx(2.5, abs=1e-3)


def test_the_loads_are_those_of_plain_geometry(report):
    rows, samples = {row["Part"]: row for row in report.table("Peaks")}, pair()
    assert (rows["Fender 1"]["Peak"], rows["Fender 1"]["Of its limit"]) == ("2.00 m", "89%")
    reaction_kn = 5720 * np.interp(100 * 2 / 4.5, [40, 50], [0.40, 0.65])
    assert report.number(rows["Fender 4"]["Estimated load"]) == pytest.approx(reaction_kn, rel=2e-3)
    drop_m = (28.8 - 7.75) - (38.75 - 17)  # from the FLNG's deck to the carrier's
    length_m = np.hypot(np.hypot(135 - 125, 4.5 + samples.values[:, 7]), drop_m + samples.values[:, 8])
    tension_kn = 150 + 110 * (length_m.max() - np.linalg.norm([10, 4.5, drop_m]))
    assert report.number(rows["Hawser 2"]["Peak"]) == pytest.approx(tension_kn, abs=1)
    travel = [rows[f"Manifold, {way}"]["Peak"] for way in ("closing", "opening", "down", "up", "aft")]
    assert travel == ["2.00 m", "1.50 m", "0.50 m", "0.50 m", "0.00 m"]
    assert "estimates" in report.text


def test_lost_data_is_timed_and_named(report):
    assert [list(row.values()) for row in report.table("Times with")] == [["0:10:00", "0:10:20", "20 s", "Carrier yaw"]]
    assert report.key["Time with whole data"].value == f"{1 - 20 / 699.75:.1%}"


def test_it_names_its_input_site_and_version(report, path):
    assert report.table("Inputs")[0]["SHA-256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    settings = {row["Setting"]: row["Value"] for row in report.table("Settings")}
    assert (settings["Site"], settings["Scale"], settings["Model"]) == ("Reference site", "full scale", "persistence")
    assert settings["Written"].endswith(version("gapwatch"))
    assert not report.document.simulated


def sine(simulated=False):
    time = np.arange(0, 1400, 0.5)
    return Record("buoy", Samples(("heave_m",), time, np.sin(2 * np.pi * time / 11.3)[:, None]), simulated=simulated)


def test_one_body_gets_what_applies_and_persistence_errs_as_it_must_on_a_sine(read_report):
    report = read_report(record=sine(simulated=True), models=("ar",))
    assert not {"The gap", "Fenders, hawsers and arms"} & set(report.titles)
    assert "Least gap" not in report.key
    for row in report.table("Forecasts of the heave"):
        expected = 2**0.5 * abs(np.sin(np.pi * report.number(row["Horizon"]) / 11.3))
        assert report.number(row["Persistence's, m"]) == pytest.approx(expected, rel=0.02)
        assert report.number(row["RMS error, m"]) < 0.02
    assert report.number(report.table("Statistics")[0]["Significant amplitude, 2σ"]) == pytest.approx(2**0.5, abs=0.002)
    figures = [block.figure for block in report.blocks if hasattr(block, "figure")]
    assert report.document.simulated
    assert [[text.get_text() for text in figure.texts] for figure in figures] == [["SIMULATED"]] * 2


def test_the_length_of_the_stretches_changes_no_table(read_report, report, path, monkeypatch):
    monkeypatch.setattr(course, "STRETCH_S", 37.0)
    again = read_report(path, models=PERSISTENCE)
    for caption in ("Peaks", "Forecasts of the gap", "Every channel", "Times with", "Statistics", "Each time"):
        assert again.table(caption) == report.table(caption)


def test_a_gap_that_was_never_known_is_not_called_safe(read_report):
    samples = pair(100)
    samples.values[:, 11] = np.nan
    report = read_report(record=Record("blind", samples), models=PERSISTENCE)
    assert {report.key[name].value for name in report.key if "Alarms" not in name} == {"unknown", "0.0%"}
    assert "Alarms for a limit passed" not in report.key
    assert "The gap was never known" in report.text


def test_leads_answers_escalations_and_shelves(site):
    def stood(name, start_s, end_s):
        return [Change(start_s, name, True), Change(end_s, name, False)]

    events = [
        *stood("gap_caution", 100, 200), *stood("gap_breach", 121, 140), Deed(125, Action.ACKNOWLEDGE),
        *stood("gap_breach", 300, 320), *stood("gap_caution", 301, 330), Deed(400, Action.ACKNOWLEDGE, "gap"),
        *stood("gap_action", 500, 600),
        Deed(700, Action.SHELVE, "hawsers", "tending", 100), *stood("hawser_caution", 710, 720),
        *stood("hawser_caution", 790, 900), Deed(807, Action.ACKNOWLEDGE, "hawsers"),
    ]  # fmt: skip
    events.sort(key=lambda event: event.time)
    watch = course.Course([(0.0, Setting(site, Operation.suggested(site)))], PAIR, PAIR, 0, 1000, events=events)
    risings, nan = find_risings(watch), np.nan
    np.testing.assert_equal([rising.lead_s for rising in risings], [nan, 21, nan, nan, nan, nan, nan])
    np.testing.assert_equal([rising.response_s for rising in risings], [25, 4, 100, 99, nan, nan, 7])
    assert [rising.time_s for rising in risings if rising.escalated] == [500]
    assert [rising.time_s for rising in risings if rising.shelved] == [710, 790]
    assert unfulfilled(watch, "gap_breach") == (1, 3)


def test_the_command_writes_a_pdf_whole_or_not_at_all(save_table, tmp_path, monkeypatch):
    from typer.testing import CliRunner

    from console.cli import app
    from engine.analysis.reports import writing

    def run(source, out):
        return CliRunner().invoke(app, ["report", str(source), "--out", str(out), "--model", "persistence"])

    path, out = save_table(sine().samples[:100], tmp_path / "a $b$.csv"), tmp_path / "report.PDF"
    assert run(path, out).exit_code == 0
    written = out.read_bytes()
    assert "a $b$.csv" in PdfReader(io.BytesIO(written)).pages[0].extract_text()
    before = path.read_bytes()
    for source, target, cause in (
        (path, path, "overwrite"),
        (tmp_path / "absent.csv", out, "absent.csv"),
        (path, tmp_path / "no" / "folder.pdf", "cannot write"),
    ):
        error = run(source, target).exception
        assert isinstance(error, InputError)
        assert cause in str(error)
    monkeypatch.setattr(writing, "render_pdf", lambda *_: 1 / 0)
    assert isinstance(run(path, out).exception, ZeroDivisionError)
    assert (set(tmp_path.iterdir()), out.read_bytes(), path.read_bytes()) == ({path, out}, written, before)
