"""The limits' panel, the drawings and the banner's words, on poses that are set by hand."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage

from console.app import application
from console.limit_wording import headline
from console.theme import palette
from console.views.limit_view import View
from console.views.limits_panel import LimitsPanel
from console.views.vessels import VesselsPanel
from engine.alarms.foreseen import ForecastAlarms
from engine.alarms.journal import Journal
from engine.alarms.limits import LimitWarnings
from engine.catalogue import Phase, Priority
from engine.forecast.protocol import AHEAD_S, forecast_dtype
from engine.history import History
from engine.samples import GAP, HEIGHT_ACCURACY, LEAST_GAP, PAIR, RELATIVE, Samples, has_gap
from engine.screening import Screening
from engine.site import Site, load_site
from engine.site.operation import Operation, Setting
from engine.snapshot import Snapshot


def snapshot(site, channels=PAIR, opening_mps=None, **motions):
    """With `opening_mps` there is a sure forecast, that the gap opens at that speed."""
    raw = Samples(channels, np.zeros(1), np.array([[motions.get(name, 0.0) for name in channels]]))
    samples, _ = Screening(site, channels).check(raw)
    foreseen = (*PAIR, *RELATIVE, GAP, LEAST_GAP) if has_gap(channels) else channels
    history = History(Setting(site, Operation.suggested(site)), Journal(site), samples.channels, foreseen, 1.0, 100)
    history.add_samples(samples)
    if opening_mps is not None:
        forecasts = np.zeros(1, forecast_dtype(len(foreseen)))
        forecasts["mean"], forecasts["half_width"] = samples.select((*foreseen[:-1], GAP)).values, 0.02
        for name in ("lngc_sway_m", "relative_sway_m", GAP):
            forecasts["mean"][..., foreseen.index(name)] += opening_mps * AHEAD_S
        risk, limits = (kind(site, foreseen).watch(samples, forecasts)[0] for kind in (ForecastAlarms, LimitWarnings))
        history.add_rows(forecasts=forecasts, risk=risk, limits=limits)
    return Snapshot(site, history, 0.0, 10.0)


def marked(site, **operation):
    return Setting(site, Operation.suggested(site).but(**operation)).site


def with_motion_limit(site, channel):
    return Site.model_validate(site.model_dump() | {"motion_limits": [{"channel": channel, "range": [-2.0, 2.0]}]})


@pytest.fixture
def show(qtbot):
    application()
    shown = []  # a panel's parts go when it does

    def show(panel, snapshot, phase=Phase.ARMS_CONNECTED):
        qtbot.addWidget(panel)
        shown.append(panel)
        panel.resize(360, 400 if isinstance(panel, VesselsPanel) else 175)
        panel.show_view(View(snapshot, phase, 32.0))
        panel.grab()
        return panel

    return show


def lines(panel):
    return {line.name: line for line in panel.bars.lines}


def alarm_colours(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    return {priority for priority in Priority if (pixels == QColor(palette().of(priority)).rgb()).any()}


@pytest.mark.parametrize(
    ("alarm", "motions", "words"),
    [
        ("hawser_overload", {"lngc_sway_m": 6.0, "lngc_yaw_deg": 1.2}, "Hawser 2 at 52% of its breaking load"),
        ("fender_overload", {"lngc_yaw_deg": 1.9}, "Fender 1 compressed by 56% of its diameter"),
        ("fender_overload", {"lngc_sway_m": -1.8}, "A fender was past its limit; now at 80% of it"),
        ("arms_pre_alarm", {"lngc_surge_m": -2.6}, "Arms past pre-alarm: 2.60 m aft"),
        ("arms_pre_alarm", {"lngc_surge_m": np.nan}, "Arms past pre-alarm when last measured"),
        ("arms_stop_ahead", {"opening_mps": 0.21}, "Arms may reach stop transfer: opening, in 14 s"),
        ("arms_stop_ahead", {"opening_mps": 0.01}, "Arms may reach stop transfer: easing, chance now < 1%"),
        ("arms_caution", {}, "Arms may reach pre-alarm when last forecast"),
        (
            "arms_stop_transfer",
            {"lngc_sway_m": 3.25, "opening_mps": 0.1},
            "Arms past stop transfer: 3.25 m opening; may reach disconnect in 8 s",
        ),
        ("motion_breach", {"lngc_roll_deg": -2.5}, "Carrier roll at −2.50°, with a limit of −2.00°"),
        ("gap_breach", {}, None),
    ],
)
def test_headlines(site, alarm, motions, words):
    assert headline(alarm, snapshot(with_motion_limit(site, "lngc_roll_deg"), **motions)) == words


def test_the_panel_shows_use_now_and_ahead_and_the_worst(site, show):
    panel = show(LimitsPanel(), snapshot(site, opening_mps=0.025, lngc_sway_m=0.5, lngc_surge_m=-1.0))
    along, across = lines(panel)["Arms along"], lines(panel)["Arms across"]
    assert (along.now, across.now, across.peak) == pytest.approx((0.4, 0.25, 0.65), abs=0.01)
    assert across.band[0] < across.peak < across.band[1]
    assert panel.note.text() == "most used: Arms across"
    assert lines(panel)["Motions"].note == "no limit set"
    assert "Chance of passing pre-alarm < 1%" in panel.bars.tip_at(panel.bars.view, QPoint(0, 85))


@pytest.mark.parametrize("panel", [LimitsPanel, VesselsPanel])
def test_alarm_colours_show_only_past_a_limit_that_is_on(site, show, panel):
    assert alarm_colours(show(panel(), snapshot(site, opening_mps=0.2, lngc_sway_m=1.9))) == set()
    assert alarm_colours(show(panel(), snapshot(site, lngc_sway_m=2.1))) == {Priority.WARNING}
    assert alarm_colours(show(panel(), snapshot(site, lngc_sway_m=3.1))) == {Priority.ALARM}
    assert alarm_colours(show(panel(), snapshot(site, lngc_sway_m=3.1), Phase.MOORED)) == set()
    assert alarm_colours(show(panel(), snapshot(site, lngc_sway_m=8.0), Phase.MOORED)) == {Priority.ALARM}
    parted = snapshot(marked(site, hawsers_out=(2, 5)), lngc_sway_m=8.0)
    assert alarm_colours(show(panel(), parted, Phase.MOORED)) == set()


def test_what_is_off_unknown_or_not_set_says_so(site, show):
    def notes(*arguments):
        show(VesselsPanel(), *arguments)
        return [line.note for line in show(LimitsPanel(), *arguments).bars.lines][:6]

    assert notes(snapshot(site), Phase.MOORED) == ["", "", "", "off", "off", "off"]
    assert notes(snapshot(site, lngc_roll_deg=np.nan)) == ["unknown"] * 6
    assert notes(snapshot(site, PAIR[:-1])) == ["unknown"] + ["not measured"] * 5
    assert notes(snapshot(marked(site, fenders_out=(1, 2, 3, 4))))[1] == "all out of service"
    assert notes(snapshot(site, (*PAIR, HEIGHT_ACCURACY), 0.0)) == [""] * 6
    assert notes(snapshot(site, (*PAIR, HEIGHT_ACCURACY), 0.0, **{HEIGHT_ACCURACY: np.nan}))[5] == "height unknown"
    format_1 = load_site(Path(__file__).parents[1] / "site" / "format-1.toml")
    assert notes(snapshot(format_1, opening_mps=0.0)) == [""] + ["no limit set"] * 5


def test_the_motions_line_is_about_one_motion(site, show):
    limits = [{"channel": name, "range": [-2.0, 2.0]} for name in ("lngc_roll_deg", "relative_sway_m")]
    site = Site.model_validate(site.model_dump() | {"motion_limits": limits})
    line = show(LimitsPanel(), snapshot(site, opening_mps=0.05, lngc_roll_deg=1.0, lngc_sway_m=0.2)).bars.lines[-1]
    assert (line.name, line.now, line.peak) == ("Relative sway", pytest.approx(0.1), pytest.approx(0.9, abs=0.01))
    line = show(LimitsPanel(), snapshot(site, opening_mps=0.1, lngc_roll_deg=2.1)).bars.lines[-1]
    assert (line.name, line.priority) == ("Carrier roll", Priority.ALARM)


def test_one_bodys_limit(site, show):
    panel = show(LimitsPanel(is_pair=False), snapshot(with_motion_limit(site, "heave_m"), ("heave_m",), heave_m=-2.5))
    assert [(line.name, line.now, line.priority) for line in panel.bars.lines] == [("Heave", 1.25, Priority.ALARM)]


def test_the_plans_tooltips_tell_of_every_part(site, show):
    plan = show(VesselsPanel(), snapshot(marked(site, hawsers_out=(1,)), lngc_sway_m=-0.9, lngc_surge_m=2.0)).plan
    points = (QPoint(x, y) for x in range(0, plan.width(), 9) for y in range(0, plan.height(), 12))
    tips = {plan.tip_at(plan.view, point).split("\n")[0] for point in points}
    assert {tip.split(":")[0] for tip in tips} >= {*(f"Hawser {k}" for k in range(1, 7)), "Manifold along"}
    assert {"Hawser 1: out of service", "Hawser 2: slack"} < tips
    assert {f"Fender {k}: compressed 0.90 m (20% of its diameter), 740 kN" for k in range(1, 5)} < tips


def test_a_hundred_fenders_and_lines(site, show):
    document, places = site.model_dump(), np.linspace(-130, 130, 100).tolist()
    document["fenders"]["x_m"] = places
    document["carriers"][0]["hawsers"]["lines"] = [{"flng_x_m": x, "carrier_x_m": x + 20} for x in places]
    crowded = snapshot(Site.model_validate(document), opening_mps=0.1, lngc_yaw_deg=0.2)
    show(VesselsPanel(), crowded)
    bars = show(LimitsPanel(), crowded).bars
    assert "The other 84 bear less" in bars.tip_at(bars.view, QPoint(0, 45))
