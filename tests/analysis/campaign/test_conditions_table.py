import math
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.analysis.campaign.conditions import read_conditions
from engine.analysis.campaign.inputs import find_inputs
from engine.errors import InputError

WANTED = [{"test": "DL11", "hs_m": 4.7, "tp_s": 14.2}, {"test": "DL25", "hs_m": 3.1, "tp_s": 12.0}]


def read(tmp_path, text, name="conditions.csv"):
    (tmp_path / name).write_text(text, "utf-8", newline="")
    return read_conditions(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "test,hs_m,tp_s\nDL11,4.7,14.2\nDL25,3.1,12\n",
        "\ufeffTest, March\r\n\r\nCASE;Hs [m];Tp (s);\r\nDL11;4,7;14,2;\r\n;;;\r\nDL25;3,1;12;\r\n",
        'Run no.,Significant wave height,Peak period\nDL11,"4,7","14,2"\n# again\nDL25,3.1 m,12 s',
        "Tp\tHm0\tTest ID\n(s)\t(m)\t\n14.2\t4.7\tDL11\n12\t3.1\tDL25\n",
        "Test   Hs (m)  Tp (s)\nDL11   4.7     14.2\nDL25   3.1     12\n",
        "# Test Hs Tp\nDL11 4,7 14,2\nDL25 3,1 12\n",
        "Versuch|Hs|Tp\nDL11|4.7|14.2\nDL25|3.1|12\n",
    ],
)
def test_the_usual_ways_to_type_it_give_one_table(tmp_path, text):
    assert read(tmp_path, text).to_dict("records") == WANTED


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Test programme"])
    sheet = book.create_sheet()
    for row in (["Title"], [], [None, "Test", "Hs", "Tp"], [None, 1001, 4.7, None]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    [row] = read_conditions(tmp_path / "a.xlsx").to_dict("records")
    assert (row["test"], row["hs_m"], math.isnan(row["tp_s"])) == ("1001", 4.7, True)


def test_other_columns_and_other_units_stay_as_typed(tmp_path):
    table = read(
        tmp_path, "Test;Hs;Wind (kn);Wind dir;Heading;Current;Load\n;cm;;°;deg;m/s;kN\n007;7,3;20;30;-;1;1,400"
    )
    [row] = table.fillna(-999).to_dict("records")
    assert row == {
        "test": "007", "wave_from_deg": -999, "wind_from_deg": 30, "current_mps": 1, "Hs (cm)": "7,3",
        "Wind (kn)": "20", "Load (kN)": "1,400",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no header"),
        ("Test,Hs\n", "no tests"),
        ("Hs,Tp\n1,2", "no column names the tests"),
        ("Test,Hs\na,high", "line 2: Hs, m is 'high'"),
        ("Test,Hs\na,7 cm", "line 2: Hs, m is '7 cm'"),
        ("Test Hs Tp\na 12", "line 2 has fewer cells"),
        ("Test,Hs\na,4,7", "line 2 has more cells"),
        ("Test,Hs\na,1\nA,2", "lines 2 and 3 are both"),
        ("Test,Hs\na,1\n,2", "line 3 names no test"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, reason):
    with pytest.raises(InputError, match=reason):
        read(tmp_path, text)


@settings(max_examples=80)
@given(st.lists(st.sampled_from([*',;\t"\n\n #1-', "Test", "File", "Hs", "test", "(m)", "a", "1e999"]), max_size=20))
def test_any_text_gives_named_tests_or_one_line(tmp_path_factory, parts):
    with suppress(InputError):
        assert read(tmp_path_factory.getbasetemp(), "Test,Hs,File\n"[: len(parts)] + "".join(parts))["test"].all()


def test_files_are_matched_in_any_case_with_or_without_a_suffix(tmp_path):
    for name in ("DL11.CSV.gz", "dl12.mat", "run 1.5.csv", "extra.csv"):
        (tmp_path / name).touch()
    (tmp_path / "scores.csv").write_text("record,simulated,trained_on,model,channel\n")
    read(tmp_path, "Test,File,Hs\nC,C:\\basin\\Run 1.5,3\nB,DL12.tsv,2\ndl11,,1\nD,lost.csv,4", "Test matrix.csv")
    inputs = find_inputs(tmp_path)
    assert [path.name for path in inputs.paths] == ["run 1.5.csv", "dl12.mat", "DL11.CSV.gz", "extra.csv"]
    assert inputs.conditions.fillna(0).to_numpy().tolist() == [["C", 3], ["B", 2], ["dl11", 1], ["extra", 0]]
    assert inputs.notes == ["no file is there for D of Test matrix.csv", "Test matrix.csv has no row for extra.csv"]
    read(tmp_path, "Test\nnone of them")
    with pytest.raises(InputError, match="name one with --conditions"):
        find_inputs(tmp_path)
    with pytest.raises(InputError, match="no row names a file"):
        find_inputs(tmp_path, tmp_path / "conditions.csv")
