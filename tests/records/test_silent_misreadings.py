"""Files and choices that could give wrong numbers without a word."""

import numpy as np
import pandas as pd
import pytest

from engine.errors import InputError
from engine.records.choices import make_choices
from engine.samples import PAIR
from engine.sources import open_record
from engine.storage.recording import SUFFIX

BASIN = [name.replace("_m", " (m)").replace("_deg", " (deg)") for name in PAIR]
HEAVE = "Time (s),Heave (m)\n0,1\n1,2\n"
LOG = "".join(f"2026-01-01T10:00:{second:02}.000Z :0A0040 -0032F 0125 -0040\n" for second in range(20))


def said(record):
    return "; ".join(record.notes())


@pytest.mark.parametrize("between", ["\r\r\n", "\n\n", "\n# wave maker on\n"])
def test_a_line_that_is_no_row_takes_no_time(take, between):
    samples = take(between.join(["Heave (m),Roll (deg)", "1,2", ",", "3,4", ""]), rate_hz=10).samples
    np.testing.assert_array_equal(np.c_[samples.time, samples.values[:, 0]], [[0, 1], [0.1, np.nan], [0.2, 3]])


def test_each_column_has_the_time_to_its_left(take):
    samples = take("Time 1 (s),Heave (m),Time 2 (s),Roll (deg)\n0,5,0,0\n1,6,0.5,1\n,,1,2\n").samples
    assert samples.values.tolist() == [[5, 0], [6, 2]]


def test_no_other_time_stands_in_for_a_faulty_time_s(take):
    with pytest.raises(InputError, match="line 3: time_s is 'x'"):
        take("time_s,timestamp,heave_m\n0,100,1\nx,200,2\n2,300,3\n")


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        ((105959, 105959.5, 110000), [0, 0.5, 1]),
        ((20260101235958, 20260101235959, 20260102000000), [0, 1, 2]),
        ((0, 1, 130), [0, 1, 130]),
    ],
)
def test_a_time_of_day_in_digits_does_not_leap(take, times, seconds):
    assert take("UTC,Heave (m)\n" + "".join(f"{time},1\n" for time in times)).samples.time.tolist() == seconds


@pytest.mark.parametrize(("values", "lost"), [((3, -9999, 4), 1), ((3, 3.4e38, 4), 1), ((-990, -999, -980), 0)])
def test_a_code_for_no_data_is_missing(take, values, lost):
    record = take("Time (s),Heave (mm)\n" + "".join(f"{time},{value}\n" for time, value in enumerate(values)))
    assert np.isnan(record.samples.values).sum() == said(record).count("taken as missing") == lost


@pytest.mark.parametrize(("y", "lost"), [((900, 901), 1), ((-1, 1), 0)])
def test_a_lost_frame_of_zeros_in_a_plain_table_is_no_jump(take, tmp_path, y, lost):
    text = f"Time (s),X (mm),Y (mm),Z (mm),Roll (deg)\n0,1,{y[0]},1,2\n1,0,0,0,0\n2,1,{y[1]},1,2\n"
    assert np.isnan(take(text).samples.values).sum(axis=1).tolist() == [0, 4 * lost, 0]
    (tmp_path / "still.csv").write_text(text)
    assert take(text, zero_file=tmp_path / "still.csv").samples.values[0, 1] == pytest.approx((y[0] - np.mean(y)) / 1e3)


@pytest.mark.parametrize(
    ("text", "choices", "note"),
    [
        (HEAVE, {}, "taken as with --scale 1 and --axes forward-port-up"),
        (HEAVE, {"length_unit": "cm"}, "--length-unit cm is not used"),
        (HEAVE, {"time_unit": "ms"}, "--time-unit ms is not used"),
        (HEAVE, {"sheet": "Run 1"}, "--sheet is not used"),
        (HEAVE, {"channels": {"flng_heave": {"flip": True}}}, "do not apply to this file: channels.flng_heave"),
        (HEAVE, {"carrier": {"point_m": (1, 2, 3)}}, "do not apply to this file: carrier.point_m"),
        (HEAVE.replace("\n", "\ns,cm\n", 1), {}, "taken in cm, as the row of units says, though its name says m"),
        ("Time (s),Model time (s),Heave (m)\n0,0,1\n8,1,2\n", {}, "the time is Time, not Model time"),
        ("Time (s)\tHeave (mm)\n0\t987\n1\t1,234\n", {}, "could all mark thousands"),
        ('time_s,heave_m,remark\n0,1,calm\n1,2,"\n2,3,"\n3,4,\n', {}, "are no rows: 1"),
    ],
)
def test_what_is_assumed_or_passed_over_is_said(take, text, choices, note):
    assert note in said(take(text, **choices))


def test_a_plain_file_with_its_choices_has_no_note(take, settled):
    assert not take("Time (s);Heave (m)\n0,000;1,234\n1,000;2,345\n", **settled, length_unit="m").notes()


def test_a_heave_that_says_it_is_downwards_is_not_taken_as_upwards(take):
    with pytest.raises(InputError, match="--channel heave=COLUMN, among Heave down"):
        take(HEAVE.replace("Heave", "Heave down"))


def test_a_clean_table_of_one_body_may_hold_other_vessels_columns(take):
    assert take("time_s,heave_m,carrier_heave_cm\n0,1,2\n").samples.channels == ("heave_m",)


def test_one_column_is_not_two_motions(take):
    with pytest.raises(InputError, match="both flng_heave_m and lngc_heave_m"):
        take(HEAVE, channels={"flng_heave": {"column": "Heave"}, "lngc_heave": {"column": "Heave"}})


@pytest.mark.parametrize(("sway_m", "is_doubted"), [(0, False), (-60, True), (60, True)])
def test_a_sway_from_the_basins_origin_is_doubted(take, settled, sway_m, is_doubted):
    table = pd.DataFrame(0, pd.Index([0, 1], name="time_s"), BASIN).assign(**{"lngc_sway (m)": sway_m})
    assert (f"the gap is usually {4.5 + sway_m} m" in said(take(table.to_csv(), **settled))) == is_doubted


def test_a_zero_from_a_moving_record_is_doubted_and_a_second_files_own_is_refused(take, tmp_path):
    still, second = tmp_path / "still.csv", tmp_path / "second.csv"
    for path in (still, second):
        path.write_text(HEAVE)
    assert "still.csv: it may be no still water" in said(take(HEAVE, zero_file=still))
    with pytest.raises(InputError, match="own mean"):
        take(HEAVE, zero_file=still, second_file=second, second_zero_file=second)


@pytest.mark.parametrize(
    ("saved", "flags", "values"),
    [
        ('zero_file = "still.csv"', {"zeroed": True}, [1, 2]),
        ("end_s = 0.5", {"start_s": 0}, [1, 2]),
        ("[channels.heave]\nflip = true\nzero = 1", {"channels": {"heave": {"column": "Heave"}}}, [0, 1]),
        ('[channels.heave]\ncolumn = "Z"\nunit = "cm"', {"channels": {"heave": {"column": "Heave"}}}, [1, 2]),
    ],
)
def test_flags_replace_the_saved_choices_that_they_contradict(take, tmp_path, saved, flags, values):
    (tmp_path / "still.csv").write_text(HEAVE)
    (tmp_path / "import.toml").write_text(saved)
    assert take(HEAVE, **flags).samples.values[:, 0].tolist() == values


def test_a_log_refuses_import_choices_but_takes_their_scale(command, tmp_path):
    log, out = tmp_path / "mru.log", tmp_path / "out.csv"
    log.write_text(LOG)
    done = command("convert", log, "--out", out, "--part", "5:10")
    assert (done.returncode, len(done.stderr.splitlines()), out.exists()) == (1, 1, False)
    assert "a log of telegrams takes no import choices" in done.stderr
    assert open_record(log, choices=make_choices({"scale": 4})).scale == 4


@pytest.mark.parametrize("line", ["3,3", "3,3,9", "3,3,9,9", "3,x", "3", ""])
def test_a_line_reads_the_same_where_a_long_table_is_parsed_in_parts(take, monkeypatch, line):
    text = "time_s,heave_m\n" + "".join(f"{line}\n" if row == 3 else f"{row},{row}\n" for row in range(200))
    whole = take(text)
    monkeypatch.setattr("engine.records.parsing.PART_CELLS", 9)  # three rows
    in_parts = take(text)
    np.testing.assert_array_equal(in_parts.samples.values, whole.samples.values)
    assert in_parts.notes() == whole.notes()


def test_a_recording_refuses_import_choices(take):
    with pytest.raises(InputError, match=r"a recording takes no import choices \(axes\)"):
        take(b"", f"watch{SUFFIX}", axes="forward-starboard-down")
