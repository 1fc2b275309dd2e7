import csv
from datetime import UTC, datetime

import pandas as pd
import pytest

from engine.alarms.annunciator import Escalation, Expiry
from engine.alarms.deeds import Action, Deed
from engine.catalogue import Change
from engine.errors import InputError
from engine.outputs.journal_table import write_journal


def test_the_table_tells_the_whole_story(tmp_path):
    entries = [
        Change(1, "gap_action", True),
        Escalation(61, "gap_action"),
        Deed(62, Action.TAKE_OVER),
        Deed(63, Action.ACKNOWLEDGE),
        Deed(64, Action.SHELVE, "gap", 'Tug "Ægir",\nalongside', 300),
        Expiry(364, "gap"),
        Change(365, "of_a_later_release", False),
    ]
    write_journal(tmp_path / "j.csv", entries, lambda time_s: datetime.fromtimestamp(time_s, UTC), "Drill", True)
    table = pd.read_csv(tmp_path / "j.csv", keep_default_na=False)
    assert table["time_s"].tolist() == [1, 61, 63, 64, 364, 365]
    assert table["event"].tolist() == ["Raised", "Escalated", "Acknowledged", "Shelved", "Shelf expired", "Cleared"]
    assert table["priority"].tolist()[:3] == ["warning", "alarm", ""]
    assert table["subject"].tolist()[2:] == ["all", "gap", "gap", "of_a_later_release"]
    assert table["text"][3] == 'For 5 min: Tug "Ægir",\nalongside'
    assert table["utc"][1] == "1970-01-01T00:01:01.000+00:00"
    assert set(table["source"]) == {"Drill (simulated)"}


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("text", ["=1+1", " +1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "ok;=1+1;", 'ok;"=1"', "a\n=1"])
def test_no_text_becomes_a_formula(tmp_path, text, delimiter):
    write_journal(tmp_path / "j.csv", [Deed(1, Action.NOTE, text=text)], lambda _: None, text, False)
    with (tmp_path / "j.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for line in csv.reader(file, delimiter=delimiter) for cell in line]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        write_journal(tmp_path / "no" / "j.csv", [], lambda _: None, "", False)
