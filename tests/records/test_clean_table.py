import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.records.output import output_file
from engine.sources import open_record

CLEAN = "time_s,heave_m,roll_deg\n10.0,0.5,-1.25\n10.5,,2.5\n11.0,1.5,3.0\n"
VALUES = [[0.5, -1.25], [np.nan, 2.5], [1.5, 3.0]]


def read(folder, content, name="record.csv", scale=1.0):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_record(path, scale=scale)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
        CLEAN.replace(",", " , "),
        CLEAN.upper(),
        CLEAN.replace("\n", "\ns,m,-\n", 1),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",,", ",NaN,").replace("-", "−"),
        ("Essai 12, mer à 30°\n\n" + CLEAN).encode("cp1252"),
        "roll_deg,note,heave_m,time_s\n-1.25,a,0.5,10\n2.5,,,10.5\n3,b,1.5,11",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    samples = read(tmp_path, content).samples
    assert samples.channels == ("heave_m", "roll_deg")
    assert samples.time.tolist() == [0, 0.5, 1]
    np.testing.assert_array_equal(samples.values, VALUES)


def test_a_model_test_is_scaled_by_froude(tmp_path):
    record = read(tmp_path, gzip.compress(CLEAN.encode()), "record.csv.gz", scale=64)
    assert record.samples.time.tolist() == [0, 4, 8]
    assert record.samples.values[0].tolist() == [32, -1.25]


def test_the_user_hears_of_columns_that_were_not_used(tmp_path):
    record = read(tmp_path, "time_s,flng_sway_m,lngc_sway_m,lngc_yaw,flng_roll_deg,note\n0,1,2,3,,calm\n")
    assert "the gap is unknown without flng_surge_m" in record.notes()[0]
    assert record.notes()[1:] == ["columns not used: flng_roll_deg, note", "for plots and statistics only: lngc_yaw"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("time_s,heave_m\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text table"),
        ("frame,heave_m\n0,1\n", "no time column for heave_m; give --sample-rate"),
        ("time_s,wave_m,speed\n0,1,2\n", "no usable channel"),
        ("time_s,heave_m\n0,\n1,\n", "no usable channel"),
        ("time_s,heave_m,roll_deg\n0,1,\n1,,1\n", "no row has every motion"),
        ("time_s,heave_m,HEAVE_M\n0,1,2\n", "two columns are named heave_m"),
        ("time_s,heave_m,flng_roll_deg\n0,1,2\n", "heave_m names no vessel"),
        ("title\ntime_s,heave_m\n0,1\n\n2,1\n1,1\n", "line 6: time runs backwards, from 2 s to 1 s"),
        ("time_s,heave_m\n0,1\n0,1\n", "line 3: time stands still"),
        ("time_s,heave_m\n0,1\n,1\n", "line 3 has motions but no time_s"),
        ("time_s,heave_m\n0,1\n1,high\n", "line 3: heave_m is 'high', which is not a number"),
        ("time_s;heave_m\n0,5;1,5\n1,0;1.234\n", "line 3: heave_m is '1.234'"),
        ("time_s,heave_m\n0,0,1,5\n", "line 2 has more cells"),
        ("time_s,heave_m\n0,1\n1,1,5\n", "line 3 has more cells"),
        ("time_s,heave_m\n0,1\n1,1,5,5\n", "line 3 has more cells"),
        ("time_s,heave_m\n0,1\n600,1\n", "sample rate is 0.00167 Hz"),
        ("time_s,heave_m\n0,1\n", "a single row"),
    ],
)
def test_a_fault_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=f"record.csv: .*{message}"):
        read(tmp_path, content).period_s()


def test_a_cut_gzip_file_is_named(tmp_path):
    with pytest.raises(InputError, match="not a whole gzip file"):
        read(tmp_path, gzip.compress(CLEAN.encode())[:12], "record.csv.gz")


@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 6),
    st.one_of(st.binary(max_size=6), st.text(',;"\n\r.-e 1').map(str.encode)),
)
def test_damage_gives_a_record_or_a_clear_error(tmp_path_factory, at, removed, inserted):
    damaged = CLEAN.encode()[:at] + inserted + CLEAN.encode()[at + removed :]
    try:
        samples = read(tmp_path_factory.getbasetemp(), damaged).samples
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert samples.time[0] == 0
        assert (np.diff(samples.time) > 0).all()


def test_what_is_written_reads_back_in_pandas(tmp_path, save_table):
    table = pd.read_csv(save_table(read(tmp_path, CLEAN).samples, tmp_path / "out.csv"))
    np.testing.assert_array_equal(table[["heave_m", "roll_deg"]], VALUES)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), output_file(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert [(found.name, found.read_text()) for found in tmp_path.iterdir()] == [("out.csv", "old")]


def test_a_real_basin_record_matches_pandas(shared):
    path = shared / "records/measured/basin-semi.csv"
    np.testing.assert_array_equal(open_record(path).samples.values, pd.read_csv(path)[["heave_m", "wave_m"]])
