import sys

import pytest

import resources
from console.cli import trials
from console.cli.check import check, connections
from engine.errors import InputError
from engine.site import load_site
from engine.site.feeds import Feed
from engine.site.outputs import Modbus, Outputs


def test_it_says_what_a_watch_would_open():
    feeds = [
        Feed(name="A", transport="udp", address="0.0.0.0", port=4001, sender="192.0.2.7"),
        Feed(name="B", transport="multicast", address="239.192.0.4", port=60004, interface="192.0.2.1"),
        Feed(name="C", transport="serial", device="COM3"),
        Feed(name="D", transport="qualisys", flng_body="hull"),
    ]
    site = load_site().model_copy(update={"feeds": feeds, "outputs": Outputs(modbus=Modbus())})
    assert list(connections(site)) == [
        "A: listens to UDP port 4001 on every network, from 192.0.2.7 only",
        "B: listens to UDP port 60004 of the group 239.192.0.4 on 192.0.2.1",
        "C: reads COM3 at 4800 baud, 8N1",
        "D: connects to TCP port 22223 of 127.0.0.1",
        "Modbus: serves TCP port 5020 on 127.0.0.1 (this computer alone)",
    ]


@pytest.mark.parametrize(
    ("trial", "module"),
    [(trials.readers, "pymatreader"), (trials.live, "wakepy"), (trials.reports, "engine.analysis.reports.as_pdf")],
)
def test_a_missing_library_fails_and_the_rest_is_still_tried(monkeypatch, capsys, trial, module):
    monkeypatch.setattr(trials, "TESTS", (trial, trials.manual))
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=f"faulty; {trial.__name__}: .*{module}"):
        check()
    assert "\nok      manual" in capsys.readouterr().out


def test_a_manual_without_its_pages_or_pictures_fails(monkeypatch, tmp_path):
    monkeypatch.setattr(resources, "path", lambda _: tmp_path)
    with pytest.raises(RuntimeError, match="no pages"):
        trials.manual()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/watch.md").write_text("![The screen](gone.png)")
    with pytest.raises(RuntimeError, match=r"watch\.md lacks its picture gone\.png"):
        trials.manual()
