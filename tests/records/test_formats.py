"""One record, written in each format and variation by other libraries' writers, must come back the same."""

import gzip
import struct

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nptdms import ChannelObject, TdmsWriter
from scipy.io import savemat
from scipy.spatial.transform import Rotation

from engine.errors import InputError
from engine.records.choices import Unsettled, make_choices
from engine.records.formats import read_raw
from engine.samples import CARRIER, DOFS, PAIR
from engine.sources import open_record

MOTIONS = ("Surge", "Sway", "Heave", "Roll", "Pitch", "Yaw")
NAMES = [f"{vessel} {motion}" for vessel in ("FLNG", "LNGC") for motion in MOTIONS]
UNITS = (["cm"] * 3 + ["deg"] * 3) * 2
LABELS = [f"{name} ({unit})" for name, unit in zip(NAMES, UNITS, strict=True)]
TO_BASIN = np.tile([100 / 64] * 3 + [1] * 3, 2)
START = pd.Timestamp("2026-01-31 23:59:58")


def basin(pair, labels=LABELS):
    """At 1:64, in centimetres."""
    table = pd.DataFrame(pair.values * TO_BASIN, columns=labels)
    table.insert(0, "Time (s)", pair.time / 8)
    return table


def timed(pair, name, times):
    return basin(pair).assign(**{"Time (s)": times}).rename(columns={"Time (s)": name}).to_csv(index=False)


def moments(pair):
    return START + pd.to_timedelta((pair.time * 125).round(), unit="ms")


def units_row(pair, **style):
    table = basin(pair, NAMES).rename(columns={"Time (s)": "Time"})
    table.columns = pd.MultiIndex.from_arrays([table.columns, [f"[{unit}]" for unit in ["s", *UNITS]]])
    return table.to_csv(index=False, **style)


def radians(pair):
    table = basin(pair, [label.replace("deg", "rad").replace("cm", "mm") for label in LABELS])
    return (table * np.r_[1, np.tile([10] * 3 + [np.pi / 180] * 3, 2)]).to_csv(index=False)


def blanks(pair, header, time=None):
    rows = [" ".join(f"{value:.10e}" for value in row) for row in basin(pair).to_numpy()[:, 0 if time is None else 1 :]]
    return "\n".join([header, *(rows if time is None else map("{} {}".format, time, rows))]) + "\n"


def qualisys(pair, is_old=False):
    rows = [] if is_old else [np.arange(len(pair)) + 1, pair.time / 8]
    for pose in np.hsplit(pair.values, 2):
        turn = Rotation.from_euler("ZYX", pose[:, :2:-1], degrees=True)
        matrix = turn.as_matrix().transpose(0, 2, 1).reshape(-1, 9)
        rows += [
            *(pose[:, :3] * 1000 / 64).T,
            *turn.as_euler("XYZ", degrees=True).T,
            np.full(len(pair), 0.4),
            *matrix.T,
        ]
        rows += [np.full(len(pair), np.nan)] * is_old
    labels = ["X", "Y", "Z", "Roll", "Pitch", "Yaw", "Residual", *(f"Rot[{n}]" for n in range(9))]
    names = [f" {label}" for label in labels] if is_old else ["Frame", "Time", *labels, *labels, ""]
    head = f"NO_OF_FRAMES\t{len(pair)}\r\nFREQUENCY\t50\r\nDATA_INCLUDED\t6D\r\nBODY_NAMES\tFLNG hull\tCarrier\r\n"
    cells = pd.DataFrame(np.transpose(rows)).to_csv(sep="\t", header=False, index=False, lineterminator="\r\n")
    return head + "\t".join(names) + "\r\n" + (cells if is_old else cells.replace("\r", "\t\r"))


TEXTS = {
    "csv": lambda pair: basin(pair).to_csv(index=False),
    "with an index": lambda pair: basin(pair).to_csv(),
    "semicolons and decimal commas": lambda pair: basin(pair).to_csv(index=False, sep=";", decimal=","),
    "tabs in UTF-16": lambda pair: basin(pair).to_csv(index=False, sep="\t").encode("utf-16"),
    "all quoted": lambda pair: basin(pair).to_csv(index=False, quoting=1),
    "upper case": lambda pair: basin(pair).to_csv(index=False).upper(),
    "no last line end": lambda pair: basin(pair).to_csv(index=False).rstrip(),
    "degree signs from Windows": lambda pair: basin(pair).to_csv(index=False).replace("deg", "°").encode("cp1252"),
    "titles": lambda pair: "Heave, roll\nScale,64\nTime,12:00:00\n# a, b\n\n" + basin(pair).to_csv(index=False),
    "comments and a footer": lambda pair: basin(pair).to_csv(index=False).replace("\n1.0,", "\n# gust\n1.0,") + "End\n",
    "suffixes": lambda pair: basin(pair, list(vectors(pair))).to_csv(index=False),
    "units in a second row": units_row,
    "millimetres and radians": radians,
    "epoch seconds": lambda pair: timed(pair, "timestamp", 1.77e9 + pair.time / 8),
    "epoch milliseconds": lambda pair: timed(pair, "Time", 1_770_000_000_000 + (pair.time * 125).round().astype(int)),
    "milliseconds": lambda pair: timed(pair, "t [ms]", pair.time * 125 - 500),
    "ISO dates": lambda pair: timed(pair, "UTC", [moment.isoformat() + "+08:00" for moment in moments(pair)]),
    "day first": lambda pair: timed(pair, "Date/Time", moments(pair).strftime("%d.%m.%Y %H:%M:%S.%f")),
    "month first": lambda pair: timed(pair, "DateTime", moments(pair).strftime("%m/%d/%Y %I:%M:%S.%f %p")),
    "times of day past midnight": lambda pair: timed(pair, "Time", moments(pair).strftime("%H:%M:%S.%f")),
    "tabs, a counter and dates": lambda pair: basin(pair).assign(**{"Time (s)": moments(pair)}).to_csv(sep="\t"),
    "blanks": lambda pair: blanks(pair, "# " + " ".join(["Time (s)", *LABELS])),
    "blanks and dates": lambda pair: blanks(pair, "  ".join(["Time", *LABELS]), moments(pair)),
    "Qualisys": qualisys,
    "Qualisys of 2010": lambda pair: qualisys(pair, is_old=True),
}  # fmt: skip


def workbook(pair, path):
    book = openpyxl.Workbook()
    book.active.append(["Tested in January"])
    sheet = book.create_sheet("Motions")
    for row in (["Run 12"], [], ["Time", *NAMES], [None, *UNITS]):
        sheet.append(row)
    for moment, row in zip(moments(pair), basin(pair).to_numpy().tolist(), strict=True):
        sheet.append([moment.to_pydatetime(), *row[1:]])
    book.save(path)


def vectors(pair):
    named = zip(NAMES, UNITS, (pair.values * TO_BASIN).T, strict=True)
    return {f"{name}_{unit}".replace(" ", "_"): values for name, unit, values in named}


def matlab_vectors(pair, path):
    savemat(path, {"Time": pair.time / 8, "comment": "run 12", **vectors(pair)}, appendmat=False, do_compression=True)


def matlab_structures(pair, path):
    named = list(vectors(pair).items())
    bodies = {name: {key[5:]: values for key, values in named[k : k + 6]} for name, k in (("flng", 0), ("lngc", 6))}
    savemat(path, {"run": {"fs": 50, **bodies}}, appendmat=False)


def matlab_matrix(pair, path):
    names, units = np.array(["Time", *NAMES], object), np.array(["s", *UNITS], object)
    savemat(path, {"chan_names": names, "chan_units": units, "data": basin(pair).to_numpy()}, appendmat=False)


def matlab_qualisys(pair, path):
    poses = np.array(np.hsplit(pair.values, 2))
    turns = [Rotation.from_euler("ZYX", pose[:, :2:-1], degrees=True).as_matrix().T.reshape(9, -1) for pose in poses]
    places = poses[..., :3].transpose(0, 2, 1) * 1000 / 64
    bodies = {"Name": np.array(["FLNG", "LNGC"], object), "Positions": places, "Rotations": np.array(turns)}
    savemat(path, {"run12": {"FrameRate": 50.0, "RigidBodies": bodies}}, appendmat=False)


def matlab_hdf5(pair, path):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in {"time": pair.time / 8, **vectors(pair)}.items():
            file.create_dataset(name, data=values[None]).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def tdms(pair, path, has_time=False):
    step = {} if has_time else {"wf_increment": 0.02}
    with TdmsWriter(str(path)) as writer:
        for rows in np.split(np.arange(len(pair)), 2):
            named = zip(NAMES, UNITS, (pair.values * TO_BASIN)[rows].T.copy(), strict=True)
            channels = [
                ChannelObject("Run", name, values, {"unit_string": unit, **step}) for name, unit, values in named
            ]
            writer.write_segment(channels + [ChannelObject("Run", "Time", moments(pair).to_numpy()[rows])] * has_time)


def sima(pair, path):
    kinds = [f"{axis}translation" for axis in ("XG", "YG", "ZG")] + [f"{axis}rotation" for axis in ("XL", "YL", "ZG")]
    with h5py.File(path, "w") as file:
        for name, kind, unit, values in zip(NAMES, kinds * 2, UNITS, (pair.values * TO_BASIN).T, strict=True):
            group = file.require_group(f"Model/Wind_and_waves/Dynamic/{name[:4]}/Global total position")
            attributes = {
                "start": [0.5],
                "delta": [0.02],
                "xunit": np.array([b"s"]),
                "yunit": np.array([unit.encode()]),
            }
            group.create_dataset(f"{kind}Totalmotion", data=values).attrs.update(attributes)


WRITERS = {
    "xlsx": workbook, "MATLAB vectors": matlab_vectors, "MATLAB structures": matlab_structures,
    "MATLAB matrix": matlab_matrix, "MATLAB from Qualisys": matlab_qualisys, "MATLAB v7.3": matlab_hdf5, "TDMS": tdms,
    "TDMS with dates": lambda pair, path: tdms(pair, path, has_time=True), "SIMA": sima,
}  # fmt: skip


def saved(kind, pair, folder):
    path = folder / ("record.mat" if "MATLAB" in kind else "record.xlsx" if kind == "xlsx" else "record.dat")
    if kind in WRITERS:
        WRITERS[kind](pair, path)
    else:
        content = TEXTS[kind](pair)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("kind", [*TEXTS, *WRITERS])
def test_the_same_record_comes_of_every_format(kind, pair, take, settled, tmp_path):
    record = take(saved(kind, pair, tmp_path), **settled | {"scale": 64, "zeroed": True})
    assert record.samples.channels == PAIR
    np.testing.assert_allclose(record.samples.time, pair.time, atol=1e-9)
    np.testing.assert_allclose(record.samples.values, pair.values, atol=1e-8)


def test_a_table_with_no_time_needs_its_rate(pair, take):
    text = basin(pair).iloc[:, 1:].to_csv(index=False)
    with pytest.raises(Unsettled, match="--sample-rate"):
        take(text)
    np.testing.assert_allclose(take(text, rate_hz=50, scale=64).samples.time, pair.time)


def openfast_binary(pair, layout):
    values = pair.values[:, :6]
    labels = ["Time", *(f"Ptfm{motion}" for motion in MOTIONS), "(s)", *["(m)"] * 3, *["(deg)"] * 3]
    head = struct.pack("<h", layout) + struct.pack("<h", 12) * (layout == 4) + struct.pack("<ii", 6, len(pair))
    head += struct.pack("<dd", 100, -7) if layout == 1 else struct.pack("<dd", 0, 0.16)
    head += b"" if layout == 3 else np.array([1000] * 6 + [5] * 6, "<f4").tobytes()
    head += struct.pack("<i", 3) + b"run" + "".join(label.ljust(12 if layout == 4 else 10) for label in labels).encode()
    head += (pair.time * 100 - 7).round().astype("<i4").tobytes() * (layout == 1)
    return head + (values if layout == 3 else (values * 1000 + 5).round().astype("<i2")).tobytes()


@pytest.mark.parametrize("layout", [None, 1, 2, 3, 4])
def test_openfast_gives_one_body(pair, take, layout):
    names = "\t".join(["Time", "ConvIter", "BldPitch1", "NacYaw", *(f"Ptfm{motion}" for motion in MOTIONS)])
    rows = pd.DataFrame(np.c_[pair.time, np.ones((len(pair), 3)), pair.values[:, :6]])
    text = (
        f"\nPredictions were generated on 09-Oct-2018\n\n{names}\n(s)\t(-)\t(deg)\t(deg)" + "\t(m)" * 3 + "\t(deg)" * 3
    )
    text += "\n" + rows.to_csv(sep="\t", header=False, index=False, float_format="%10.4E")
    samples = take(openfast_binary(pair, layout) if layout else text, "run.out").samples
    assert samples.channels == DOFS
    np.testing.assert_allclose(np.c_[samples.time, samples.values], np.c_[pair.time, pair.values[:, :6]], atol=6e-4)


def test_a_lost_qualisys_frame_is_missing_and_no_zero(take):
    head = "NO_OF_FRAMES\t3\nFREQUENCY\t100\nBODY_NAMES\tLNGC\nFrame\tTime\tLNGC X\tRot[0]\n"
    seen = "{}\t{}\t1000\t{}\t12\t0\t0\t0\t0.8\t1\t0\t0\t0\t1\t0\t0\t0\t1\t\n"
    lost = "2\t0.01" + "\t0" * 6 + "\t-1" + "\t0" * 9 + "\t\n"
    record = take(head + seen.format(1, 0, 900) + lost + seen.format(3, 0.02, 901), scale=60)
    np.testing.assert_allclose(record.samples.column("sway_m"), [54, np.nan, 54.06])
    assert "LNGC is lost in 1 of 3 frames, in 1 dropout" in record.remarks


@pytest.mark.parametrize("kind", ["csv", "blanks", "Qualisys", "Qualisys of 2010", "TDMS"])
def test_a_cut_file_gives_only_what_is_whole(kind, pair, take, tmp_path):
    data = saved(kind, pair, tmp_path).read_bytes()
    for lost in (14, 15, 17, 40, 61, 90):
        record = take(data[:-lost], scale=64)
        assert any("cut" in remark or "incomplete" in remark for remark in record.remarks)
        samples = record.samples.select(PAIR)
        assert len(pair) > len(samples) >= 180
        np.testing.assert_allclose(samples.values, pair.values[: len(samples)], atol=1e-8)


def test_a_cut_gzip_or_matlab_file_gives_what_is_whole(pair, take, tmp_path):
    record = take(gzip.compress(TEXTS["csv"](pair).encode())[:-3000], "record.csv.gz", scale=64)
    assert "not a whole gzip file" in record.remarks[0]
    np.testing.assert_allclose(record.samples.select(PAIR).values, pair.values[: len(record.samples)], atol=1e-8)
    record = take(saved("MATLAB vectors", pair, tmp_path).read_bytes()[:-100])
    assert record.samples.channels == PAIR[:-1]
    assert "cut short" in record.remarks[0]


def test_rare_damage_is_left_out_and_told(take):
    lines = ["time_s,heave_m,roll_deg", *(f"{row},1.25,2.5" for row in range(400))]
    lines[11], lines[21], lines[31], lines[41] = "10,1.2x,2.5", "20,1.25,2.520,1.25,2.5", "30,1.2", "40,1.2\0\0,2.5"
    record = take("\n".join(lines) + "\n399.5,1.25,2.\0\0\0")
    assert sorted(set(range(400)) - set(record.samples.time)) == [20, 30]
    np.testing.assert_array_equal(np.unique(record.samples.values), [1.25, 2.5, np.nan])
    assert all(f"line {line}" in " ".join(record.remarks) for line in (12, 22, 32))


@pytest.fixture(scope="module")
def specimens(pair, tmp_path_factory):
    kinds = ("titles", "blanks and dates", "day first", "Qualisys", "TDMS", "xlsx")
    return [saved(kind, pair[:6], tmp_path_factory.mktemp("specimen")).read_bytes() for kind in kinds]


@settings(max_examples=120)
@given(st.integers(0, 5), st.floats(0, 1), st.integers(0, 3000), st.binary(max_size=4))
def test_damage_to_any_format_gives_a_record_or_one_line(specimens, tmp_path_factory, which, share, removed, inserted):
    data, path = specimens[which], tmp_path_factory.getbasetemp() / "damaged.dat"
    at = round(share * len(data))
    path.write_bytes(data[:at] + inserted + data[at + removed :])
    try:
        assert (np.diff(open_record(path).samples.time) > 0).all()
    except InputError as error:
        assert "\n" not in str(error)
        assert "a damaged or cut text file" not in str(error)  # that would be a fault of the reader's own


def test_limits_are_refused_by_name(take, tmp_path):
    with pytest.raises(InputError, match="more than 2,000 columns"):
        take("time_s,heave_m" + ",a" * 2000 + "\n0,1" + ",2" * 2000 + "\n")
    with pytest.raises(InputError, match="unpacks to more than 200 times"):
        take(gzip.compress(b"0,0\n" * 250_000) * 100, "record.csv.gz")
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "time_s", 1
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match="more than 2,000 columns"):
        take(tmp_path / "stray.xlsx")


@pytest.mark.parametrize(
    ("fill", "message"),
    [
        (lambda file: file.create_group("a/" * 20), "nested more than 16 deep"),
        (lambda file: file.update(heave_m=h5py.ExternalLink("other.h5", "/heave")), "links are not followed"),
        (lambda file: file.create_dataset("heave_m", (9,), "f8", external="other.bin"), "kept in another file"),
        (lambda file: file.create_dataset("heave_m", (10**10,), "f8", chunks=True), "more than 300,000,000 values"),
    ],
)
def test_an_hdf5_file_is_read_only_within_limits(take, tmp_path, fill, message):
    with h5py.File(tmp_path / "record.h5", "w") as file:
        fill(file)
    with pytest.raises(InputError, match=message):
        take(tmp_path / "record.h5")


def test_a_real_qualisys_export_agrees_with_its_own_angles(shared, take):
    path = shared / "formats/samples/qualisys_tsv/swing_6D.tsv"
    with pytest.raises(Unsettled, match=r"Foot IMU.*--body"):
        take(path)
    samples = take(path, flng={"name": "upper"}, carrier={"name": "Foot IMU"}).samples.select(CARRIER)
    own = pd.read_csv(path, sep="\t", skiprows=11, header=None).to_numpy()[:897, [17, 18, 19, 22, 21, 20]]
    np.testing.assert_allclose(samples.values[:897], own * ([1e-3] * 3 + [1] * 3), atol=0.01)
    assert np.isnan(samples.values[897:]).all()
    assert samples.time[-1] == 903 / 256


def test_a_real_cut_tdms_file_is_not_padded(shared, take):
    data = (shared / "formats/samples/tdms/big_endian.tdms").read_bytes()
    channels = {"heave": {"column": "Amplitude sweep"}, "roll": {"column": "Phase sweep"}}
    whole, cut = (take(part, channels=channels, length_unit="m", angle_unit="deg") for part in (data, data[:-1000]))
    np.testing.assert_array_equal(cut.samples.values, whole.samples.values[:3375])
    assert "incomplete" in cut.remarks[0]
    assert "incomplete" not in "".join(whole.remarks)


@pytest.mark.parametrize(
    ("name", "column", "rows", "period_s"),
    [
        ("mat/testdouble_7.4_GLNX86.mat", "testdouble", 9, 0.25),
        ("mat/testhdf5_7.4_GLNX86.mat", "testdouble", 9, 0.25),
        ("openfast/FASTOut.out", "GenSpeed", 21, 0.1),
        ("openfast/FASTOut_Hydro.out", "Wave1Elev", 5, 1),
        ("openfast/FASTOutBin.outb", "RotSpeed", 201, 0.005),
        ("sima_h5/flexout.h5", "Axial force", 200, 0.5),
        ("tdms/raw1.tdms", "First Channel", 2000, 2e-5),
        ("text_columns/CSVComma_UTF16.csv", "column 2", 4, 0.25),
        ("text_columns/CSVSemi.csv", "ColB", 3, 0.25),
        ("text_columns/negative_time.csv", "random", 39, 1),
        ("text_columns/model_test_data.dat", "Heave", 19, 0.070710678),
    ],
)
def test_real_files_open(shared, name, column, rows, period_s):
    choices = make_choices({"channels": {"heave": {"column": column}}, "length_unit": "m", "rate_hz": 4})
    samples = open_record(shared / "formats/samples" / name, choices=choices).samples
    assert (len(samples), samples.time[1]) == (rows, pytest.approx(period_s))
    assert "wave_m" not in samples.channels


def test_real_tdms_groups_keep_their_own_rates(shared):
    columns = read_raw(shared / "formats/samples/tdms/Digital_Input.tdms").columns
    assert [np.diff(column.time[:2])[0] for column in columns] == pytest.approx([0.0005, 0.025, 1.25], rel=1e-3)
