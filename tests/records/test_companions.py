"""No command writes over a file that is read with its record."""

import pytest
from typer.testing import CliRunner

from console.cli import app
from engine.errors import InputError

TABLE = "Time (s),Heave (cm)\n0,1\n1,1\n2,1\n"
FILES = dict.fromkeys(("run.csv", "still.csv", "other.csv", "calm.csv"), TABLE) | {
    "import.toml": 'format_version = 1\nzero_file = "still.csv"\nsecond_zero_file = "calm.csv"\n',
    "mine.toml": "format_version = 1\n",
}


@pytest.mark.parametrize(
    "line",
    [
        "convert run.csv --out still.csv",
        "convert run.csv --out import.toml",
        "convert run.csv --import mine.toml --out mine.toml",
        "forecast run.csv --second other.csv --out new.csv --alarms other.csv",
        "tune run.csv --out still.csv",
        "evaluate run.csv --out still.csv",
        "evaluate . --out still.csv",
        "report run.csv --out calm.csv",
    ],
)
def test_a_file_that_is_read_with_the_record_is_not_overwritten(tmp_path, monkeypatch, line):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is read with the record"):
        CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES
