"""Sines of known sizes, written as a 1:64 model test."""

import hashlib
import io
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader

from engine.analysis.reports.as_pdf import render_pdf
from engine.records.provenance import mark_simulated
from engine.records.record import froude_scaled
from engine.samples import PAIR, Samples

HEAVES = {"A$1$": (1.0, 11.3), "B": (2.0, 11.3), "C": (0.5, 17.1)}  # amplitude and period, at full scale
CONDITIONS = "Test,Loading,Hs (m)\nA$1$,Full load,4\nB,ballast,4\nC,ballast,2\npair,full,4\nbroken,full,2\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, save_table):
    folder, time, random = tmp_path_factory.mktemp("campaign"), np.arange(0, 1500, 0.5), np.random.default_rng(0)
    for name, (amplitude, period_s) in HEAVES.items():
        heave = amplitude * np.sin(2 * np.pi * time / period_s) + random.normal(0, 0.01, len(time))
        save_table(froude_scaled(Samples(("heave_m",), time, heave[:, None]), 1 / 64), folder / f"{name}.csv")
    values = random.normal(0, 1e-4, (len(time), 12))
    values[:, 7] += 1.8 * np.sin(2 * np.pi * time / 100)
    values[:, 2] += 0.1 * np.sin(2 * np.pi * time / 11.3)
    mark_simulated(save_table(froude_scaled(Samples(PAIR, time, values), 1 / 64), folder / "pair.csv"), "a sine")
    (folder / "broken.csv").write_text("time_s,heave_m\n")
    (folder / "conditions.csv").write_text(CONDITIONS)
    return folder


@pytest.fixture(scope="module")
def report(read_report, folder, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAPWATCH_HOME", str(tmp_path_factory.mktemp("home")))
        return read_report(folder, scale=64.0, jobs=1)


def test_significant_amplitudes_at_both_scales(report):
    full, model = (report.table(f"Significant amplitudes, 2σ, at {scale}") for scale in ("full", "the model"))
    expected = [2**0.5 * amplitude for amplitude, _ in HEAVES.values()]
    assert [report.number(row["Heave, m"]) for row in full[:3]] == pytest.approx(expected, rel=0.01)
    assert [report.number(row["Heave, cm"]) * 0.64 for row in model[:3]] == pytest.approx(expected, rel=0.01)
    assert full[0]["Roll, °"] == "—"
    assert "2.83 m in heave (B)" in report.text


def test_full_load_is_set_against_ballast_in_the_same_sea_only(report):
    (axes,) = report.figure("in ballast").axes
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([2**0.5, 2 * 2**0.5], rel=0.01)


def test_spectra_peak_at_the_sines_and_hold_their_variance(report):
    (axes,) = report.figure("“ballast”").axes
    for line, (amplitude, period_s) in zip(axes.lines, (HEAVES["B"], HEAVES["C"]), strict=True):
        frequency_hz, density = line.get_xdata(), 10 ** line.get_ydata()
        assert frequency_hz[density.argmax()] == pytest.approx(1 / period_s, abs=0.004)
        assert np.trapezoid(density, frequency_hz) == pytest.approx(amplitude**2 / 2, rel=0.02)


def test_a_time_history_and_a_histogram_are_at_full_scale(report):
    time, heave = report.figure("B: the motions").axes[0].lines[0].get_data()
    assert heave == pytest.approx(2 * np.sin(2 * np.pi * time / 11.3), abs=0.06)
    heave, density = report.figure("B: histograms").axes[0].lines[0].get_data()
    assert density == pytest.approx(np.exp(-(heave**2) / 4) / np.sqrt(4 * np.pi), abs=0.005)


def test_the_gap(report):
    (row,) = report.table("The gap. Dips")
    assert (row["Least, m"], row["Mean, m"], row["Breaches"]) == ("2.70", "4.50", "15")
    assert (report.key["Least gap"].value, report.key["Tests past the gap's limit"].value) == ("2.70 m", "1 of 1")


def test_a_forgotten_scale_is_suspected_in_the_summary(report, read_report, save_table, tmp_path):
    values = np.random.default_rng(0).normal(0, 1e-4, (60, 12))
    values[:, [5, 11]] = 30  # both swung, with offsets far too small for that
    path = save_table(Samples(PAIR, np.arange(60.0), values), tmp_path / "model.csv")
    for source in (path, tmp_path):
        assert "check that the scale" in read_report(source, models=("persistence",), jobs=1).text
    assert "check that the scale" not in report.text


def test_skill_and_transfer(report):
    skill = {(row["Test"], row["Model"]): row["FLNG heave"] for row in report.table("in each test")}
    for name, (_, period_s) in HEAVES.items():
        expected = 2 * np.cos(2 * np.pi * 16 / period_s) - 1
        assert report.number(skill[name, "persistence"]) == pytest.approx(expected, abs=0.05)
        assert report.number(skill[name, "ar"]) > 0.99
    (axes,) = report.figure("trained on the row's").axes
    ratios = axes.collections[0].get_array()
    assert np.diag(ratios).tolist() == pytest.approx([1] * 4)
    assert ratios[0, 1] < 2 < 10 < ratios[0, 2]  # the same period carries over; another does not


def test_a_failed_file_is_named_and_every_input_has_its_checksum(report, folder):
    assert report.key["Tests analysed"].value == "4 of 5"
    (failed,) = report.table("Left out")
    assert (failed["File"], str(failed).count("broken")) == ("broken.csv", 1)
    sums = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("*.csv")}
    assert {row["Name"]: row["SHA-256"] for row in report.table("Inputs")} == sums


def test_only_what_shows_the_simulated_test_is_stamped_and_every_page_says_so(report):
    assert [row["Test"] for row in report.table("The tests") if "simulated" in row["Test"]] == ["pair (simulated)"]
    stamped = [bool(report.figure(caption).texts) for caption in ("across the", "Relative surge", "in ballast")]
    assert stamped == [True, True, False]
    sections = [each for each in report.document.sections if each.title.startswith(("Sig", "Rel", "The", "Tra"))]
    pdf = PdfReader(io.BytesIO(render_pdf(replace(report.document, sections=sections))))
    texts = [page.extract_text() for page in pdf.pages]
    assert all("INCLUDES SIMULATED DATA" in text for text in texts)
    assert any("A$1$ / B" in text for text in texts)
