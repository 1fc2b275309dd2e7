"""Names, units, axes, zero, joining, and the gap that waits for them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from engine.errors import InputError
from engine.records.choices import ImportChoices, Unsettled, make_choices
from engine.records.names import is_wave, motion_of, split_unit
from engine.records.saved_choices import load_choices, save_choices
from engine.records.units import froude_power
from engine.samples import CARRIER, DOFS, FLNG, GAP, PAIR, has_gap
from engine.screening import Screening
from engine.sources import open_record, open_with_site, record_files

BODY = ["X [m]", "Y [m]", "Z [m]", "Rx [deg]", "Ry [deg]", "Rz [deg]"]
BASIN = [name.replace("_m", " (m)").replace("_deg", " (deg)") for name in PAIR]
FORMAT_1 = Path(__file__).with_name("choices-format-1.toml")


def table(time, values, names):
    return pd.DataFrame(values, pd.Index(time, name="time_s"), names).to_csv()


@pytest.mark.parametrize(
    ("label", "meaning"),
    [
        ("FLNG Surge (cm)", ("flng", "surge_m", "cm")),
        ("Heave[m]", ("", "heave_m", "m")),
        ("PtfmPitch", ("", "pitch_deg", "")),
        ("LNGCSway_mm", ("lngc", "sway_m", "mm")),
        ("Roll (FLNG) [rad]", ("flng", "roll_deg", "rad")),
        ("heave in m", ("", "heave_m", "m")),
        ("Carrier Rotation 3 (deg)", ("carrier", "yaw_deg", "deg")),
        ("Heave velocity", None),
        ("heave_m_s", None),
        ("Acc-X[m/s^2]", None),
        ("relative_sway_m", None),
        ("roll_std_deg", None),
    ],
)
def test_usual_names_are_understood(label, meaning):
    name, unit = split_unit(label)
    assert ((motion := motion_of(name)) and (motion.body, motion.dof, unit)) == meaning


def test_only_a_plain_name_is_the_wave():
    assert [is_wave(name) for name in ("wave_m", "Wave1Elev", "Wave-S", "Wave height")] == [True, True, False, False]


@pytest.mark.parametrize(
    ("unit", "power"),
    [("kN", 3), ("kN m", 4), ("kN-m", 4), ("m/s", 0.5), ("m/s^2", 0), ("deg/s", -0.5), ("kPa", 1), ("V", None)],
)  # fmt: skip
def test_froude_powers(unit, power):
    assert froude_power(unit) == power


def test_no_unit_is_guessed(take):
    text = "Time,Heave,Roll\n0,150,1\n1,50,0\n"
    with pytest.raises(Unsettled, match="Heave states no unit; give --length-unit"):
        take(text)
    with pytest.raises(Unsettled, match="Roll states no unit; give --angle-unit"):
        take(text, length_unit="cm")
    assert take(text, length_unit="cm", angle_unit="rad").samples.values[0] == pytest.approx([1.5, 57.29578])


def test_a_date_and_a_time_of_day_go_together(take):
    record = take("Date,Time,Heave (m)\n2026-01-01,10:00:00,1\n2026-01-03,10:00:01,2\n")
    assert record.samples.time.tolist() == [0, 2 * 86_400 + 1]


def test_a_spreadsheets_days_are_not_taken_for_seconds(take):
    text = "Time,Heave (m)\n46085.5,1\n46085.5000115741,2\n"
    with pytest.raises(Unsettled, match="--time-unit day"):
        take(text)
    assert take(text, time_unit="day").duration_s == pytest.approx(1, abs=1e-4)


def test_other_channels_are_scaled_where_their_unit_says_how(take):
    record = take("time_s,heave_m,Line 1 [N],Probe (V)\n5,0,2,3\n6,0,2,3\n7,0,2,3\n", scale=4, start_s=1)
    assert [(each.name, each.unit, each.values[0], each.scale_power) for each in record.others] == [
        ("Line 1", "N", 128, 3),
        ("Probe", "V", 3, None),
    ]
    assert record.others[0].time.tolist() == record.samples.time.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("axes", "towards", "order", "heading"),
    [
        ("forward-starboard-down", [[1, 0, 0], [0, -1, 0], [0, 0, -1]], "zyx", 0),
        ("aft-starboard-up", [[-1, 0, 0], [0, -1, 0], [0, 0, 1]], "xyz", 0),
        ("forward-up-starboard", [[1, 0, 0], [0, 0, 1], [0, -1, 0]], "yzx", 0),
        ("starboard-forward-up", [[0, -1, 0], [1, 0, 0], [0, 0, 1]], "zyx", 0),
        ("forward-port-up", np.eye(3), "zyx", 150),
    ],
)
def test_a_marker_in_a_laboratory_becomes_the_centre_of_gravity(pair, take, tmp_path, axes, towards, order, heading):
    """The file is made forwards, from the true pose: a marker on a mast, askew, far from the laboratory's origin."""
    pose, mast, origin = np.vstack([np.zeros(6), pair.values[:, :6]]), np.array([40.0, -6, 25]), [9, -3, 1]
    to_file = Rotation.from_matrix(towards) * Rotation.from_euler("z", heading, degrees=True)
    true = Rotation.from_euler("ZYX", pose[:, :2:-1], degrees=True)
    place = to_file.apply(pose[:, :3] + true.apply(mast)) / 16 + origin
    seen = to_file * true * Rotation.from_euler("xyz", [1, -2, 3], degrees=True) * Rotation.from_matrix(towards).inv()
    rows = np.c_[place, seen.as_euler(order.upper(), degrees=True)[:, [order.index(axis) for axis in "xyz"]]]
    (tmp_path / "still.csv").write_text(table([0, 1], rows[[0, 0]], BODY))
    choices = {"axes": axes, "rotation_order": order, "scale": 16, "zero_file": tmp_path / "still.csv"}
    choices["body"] = {"point_m": tuple(mast)}
    text = table(pair.time / 4, rows[1:], BODY)
    if heading:
        with pytest.raises(Unsettled, match="give --heading 15"):
            take(text, **choices)
    samples = take(text, **choices, heading_deg=heading or None).samples
    assert samples.channels == DOFS
    np.testing.assert_allclose(samples.values, pair.values[:, :6], atol=1e-9)


def test_a_ship_sensors_signs_and_stated_offsets(take):
    text = "time_s,Heave (cm),Roll (deg),Pitch (deg)\n0,42,1.25,-0.4\n"
    record = take(text, axes="forward-starboard-down", channels={"heave": {"zero": 10}})
    assert record.samples.values[0] == pytest.approx([-0.32, 1.25, 0.4])
    assert take(text, channels={"heave": {"flip": True, "zero": 10}}).samples.values[0, 0] == pytest.approx(-0.32)


def test_a_records_own_mean_is_never_its_zero(take, tmp_path):
    text = "time_s,Sway (m)\n0,1\n1,2\n"
    assert take(text).samples.values.tolist() == [[1], [2]]
    with pytest.raises(InputError, match="own mean"):
        take(text, zero_file=tmp_path / "record.csv")


def test_two_files_at_different_rates_are_joined_the_short_way_round(take, tmp_path):
    slow, fast = np.arange(0, 10, 0.5), np.arange(1.05, 20, 0.1)
    yaw = (170 + 2 * fast + 180) % 360 - 180
    (tmp_path / "b.csv").write_text(table(fast - 100, np.c_[fast, yaw], ["sway_m", "yaw_deg"]))
    samples = take(table(slow, -slow, ["sway_m"]), second_file=tmp_path / "b.csv", second_delay_s=100).samples
    assert samples.channels == ("flng_sway_m", "lngc_sway_m", "lngc_yaw_deg")
    np.testing.assert_allclose(samples.values[:, :2], np.c_[-slow, slow][3:])
    np.testing.assert_allclose(samples.values[:, 2] % 360, 170 + 2 * slow[3:])


def test_a_files_name_says_whose_it_is(take, tmp_path):
    (tmp_path / "b.csv").write_text("time_s,heave_m\n0,1\n")
    samples = take("time_s,heave_m\n0,2\n", "carrier.csv", second_file=tmp_path / "b.csv").samples
    assert dict(zip(samples.channels, samples.values[0], strict=True)) == {"flng_heave_m": 1, "lngc_heave_m": 2}


@pytest.mark.parametrize("missing", ["site", "scale", "axes"])
def test_there_is_no_gap_until_all_is_settled(pair, take, settled, site, missing):
    text = table(pair.time, pair.values, BASIN)
    record = take(text, **settled | {missing: None})
    assert not record.gap_settled
    assert f"no gap until you settle the {missing} (--{missing}" in record.notes()[0]
    assert GAP not in Screening(site, record.samples.channels).channels
    np.testing.assert_allclose(record.samples.select(PAIR).values, pair.values)
    assert has_gap(take(text, **settled).samples.channels)


def test_positions_also_need_a_zero_and_a_clean_table_needs_nothing(pair, take, settled):
    names = [f"{vessel} {name}" for vessel in ("FLNG", "LNGC") for name in BODY]
    assert take(table(pair.time, pair.values, names), **settled).unsettled == ("the zero (--zero FILE or none)",)
    assert take(table(pair.time, pair.values, PAIR)).gap_settled


def test_choices_for_one_site_do_not_settle_another(pair, take, settled, tmp_path):
    assert not take(table(pair.time, pair.values, BASIN), **settled | {"site": "Another basin"}).gap_settled
    site_path = Path(__file__).parents[2] / "resources/reference-site.toml"
    choices = make_choices(settled | {"site": None})
    assert open_with_site(tmp_path / "record.csv", site_path, 1.0, choices)[1].gap_settled


def test_an_unsettled_pair_gives_no_gap_even_once_converted(swell, command, tmp_path):
    samples = swell(260, lngc_sway_m=([0, 260], [0, -4]))
    basin, clean, out, alarms = (tmp_path / f"{name}.csv" for name in ("basin", "clean", "forecast", "alarms"))
    basin.write_text(table(samples.time, samples.values, BASIN))
    assert "no gap until" in command("convert", basin, "--out", clean, "--scale", 1).stderr
    assert list(pd.read_csv(clean)) == ["time_s", *PAIR]
    done = command("forecast", clean, "--out", out, "--alarms", alarms)
    assert "--reference-site" in done.stderr
    assert "--scale" not in done.stderr
    assert set(pd.read_csv(out)["channel"]) == set(PAIR)
    assert not pd.read_csv(alarms)["alarm"].str.startswith("gap").any()
    command("convert", basin, "--out", clean, "--scale", 1, "--reference-site", "--axes", "forward-port-up")
    assert open_record(clean).gap_settled


def test_a_folders_choices_serve_its_campaign(pair, settled, command, tmp_path):
    for run in ("DL25", "DL26", "still"):
        for vessel, values in zip("ab", np.hsplit(pair.values * (run != "still") + 3, 2), strict=True):
            values[:, 3:] -= 3
            (tmp_path / f"{run}_{vessel}.csv").write_text(table(pair.time, values, ["x", "y", "z", *BODY[3:]]))
    (tmp_path / "README.txt").write_text("Tests of January")
    chosen = settled | {"length_unit": "m", "second_name": ("_a", "_b"), "zero_file": tmp_path / "still_a.csv"}
    save_choices(make_choices(chosen | {"scale": 4}), tmp_path / "import.toml")
    assert 'zero_file = "still_a.csv" # A still-water' in (tmp_path / "import.toml").read_text("utf-8")
    assert [path.name for path in record_files(tmp_path)] == ["DL25_a.csv", "DL26_a.csv"]

    record = open_record(tmp_path / "DL25_a.csv", choices=ImportChoices(scale=1))
    assert record.notes()[0] == "taken as import.toml says"
    np.testing.assert_allclose(record.samples.select(FLNG + CARRIER).values, pair.values, atol=1e-9)
    command("convert", tmp_path / "DL25_a.csv", "--out", tmp_path / "clean.csv")
    assert open_record(tmp_path / "clean.csv").duration_s == pytest.approx(2 * pair.time[-1])  # scaled once, not twice


def test_choices_of_format_1_open_for_good(tmp_path):
    choices = load_choices(FORMAT_1)
    assert (choices.scale, choices.carrier.point_m, choices.channel("lngc_roll_deg").flip) == (64, (12, 0, 20.5), True)
    assert choices.zero_file == FORMAT_1.parent / "still water.tsv"
    save_choices(choices, tmp_path / "import.toml")
    assert load_choices(tmp_path / "import.toml") == choices


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format_version = 2", "needs a newer Gapwatch"),
        ("scael = 64", "scael: unknown key"),
        ('axes = "forward-starboard-up"', "not right-handed"),
        ('length_unit = "deg"', "should be one of m, cm"),
        ("[channels.bounce]", "bounce is no motion"),
        ("start_s = 5\nend_s = 4", "must end after it starts"),
        ("scale = ", "not valid TOML"),
    ],
)
def test_a_fault_in_the_choices_is_named(tmp_path, text, message):
    (tmp_path / "import.toml").write_text(text)
    with pytest.raises(InputError, match=f"import.toml: .*{message}"):
        load_choices(tmp_path / "import.toml")


def test_flags_settle_a_slow_file_that_could_not_be_forecast(command, tmp_path):
    path, out = tmp_path / "slow.txt", tmp_path / "out.csv"
    path.write_text("A B\n10 1\n20 2\n30 3\n")
    flags = "--channel", "heave=-A", "--length-unit", "cm", "--sample-rate", 0.01, "--part", "100:"
    assert command("convert", path, "--out", out, *flags).returncode == 0
    assert pd.read_csv(out).to_dict("list") == {"time_s": [0, 100], "heave_m": [-0.2, -0.3]}
