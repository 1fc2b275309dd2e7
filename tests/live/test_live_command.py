import math
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from pymodbus.client import ModbusTcpClient
from pymodbus.exceptions import ModbusException

from engine.catalogue import Change
from engine.errors import InputError
from engine.live.session import Session
from engine.live.workstation import Archive, Commission
from engine.recorded import Recorded
from engine.samples import GAP
from engine.site import load_site

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.fixture
def headless(live_site, tmp_path):
    """Start `gapwatch live --headless`. What it prints is in `.printed()`."""
    started = []

    def start(*arguments, program=(str(MAIN),)):
        with (out := tmp_path / f"out-{len(started)}").open("w") as file:
            line = [sys.executable, *program, "live", "--site", str(live_site), "--headless", *arguments]
            started.append(subprocess.Popen(line, stdout=file, stderr=file, cwd=MAIN.parent))
        started[-1].printed = out.read_text
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def plant(live_site):
    """What a Modbus client reads: the validity bits, the simulated flag and the gap."""

    def read():
        with suppress(ModbusException), ModbusTcpClient("127.0.0.1", port=port) as client:
            words = client.read_input_registers(0, count=10).registers
            return words[2], words[3] & 1, struct.unpack(">f", struct.pack(">HH", *words[8:10]))[0]
        return 0, 0, math.nan

    port = load_site(live_site).outputs.modbus.port
    return read


def test_after_a_kill_the_recording_opens_and_a_restart_carries_on(
    headless, plant, sensors, swell, wait_until, command, live_site, tmp_path
):
    sensors.play(swell(600, lngc_sway_m=([0], [-1.8])))
    first = headless()
    wait_until(lambda: "SIMULATED gap_breach raised" in first.printed())
    validity, simulated, gap_m = wait_until(lambda: (read := plant())[0] & 2 and read)
    assert (validity, simulated, gap_m) == (3, 1, pytest.approx(2.7, abs=0.35))

    second = command("live", "--site", live_site, "--headless")
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "already being watched" in second.stderr

    killed_s = time.time()
    first.kill()
    first.wait()
    (path,) = Archive("Reference site").newest_first()
    with Recorded(path) as recorded:
        times = recorded.samples((GAP,)).time
        assert killed_s - recorded.setting.utc(times[-1]).timestamp() < 1 + 2 * (os.cpu_count() < os.getloadavg()[0])

    again = headless()
    wait_until(lambda: "gap_breach stands" in again.printed() and plant()[0] & 2)
    sensors.stop()
    wait_until(lambda: again.printed().rstrip().rpartition("\n")[2].count("data_lost raised"))
    assert math.isnan(wait_until(lambda: (read := plant())[0] == 1 and read)[2])
    again.send_signal(signal.SIGTERM)
    assert again.wait(60) == 0
    assert "gap_breach raised" not in again.printed()
    assert [file.name for file in path.parent.iterdir()] == [path.name]

    assert "simulated record" in command("convert", path, "--out", tmp_path / "table.csv").stderr
    sway = np.genfromtxt(tmp_path / "table.csv", delimiter=",", names=True)["lngc_sway_m"]
    assert np.nanmedian(sway) == pytest.approx(-1.8, abs=0.25)


def test_with_no_console_a_bad_checksum_is_counted_and_logged(headless, live_site, home, wait_until):
    windowed = "import sys, main; sys.stdout = sys.stderr = None; main.main()"
    process, log = headless(program=("-c", windowed)), home / "logs" / "gapwatch.log"
    with socket.socket(type=socket.SOCK_DGRAM) as sender:

        def rejected():
            sender.sendto(b"$HEHDT,359.80,T*00\r\n", ("127.0.0.1", load_site(live_site).feeds[0].port))
            time.sleep(0.5)
            return log.exists() and "rejected: checksum" in log.read_text("utf-8")

        wait_until(rejected)
    assert (process.poll(), process.printed()) == (None, "")


def test_a_stalled_engine_reads_as_invalid(live_site, plant, sensors, swell, wait_until, monkeypatch):
    sensors.play(swell(600))
    session = Session(live_site)
    try:
        wait_until(lambda: plant()[0] & 2)
        with monkeypatch.context() as patch:
            patch.setattr(session, "_step", lambda _: time.sleep(0.05))
            wait_until(lambda: session.stalled)
            assert plant()[0] == 0
        wait_until(lambda: plant()[0] & 2 and not session.stalled)
    finally:
        session.close()


def test_feeds_and_outputs_follow_a_changed_site(live_site, plant, sensors, swell, wait_until):
    text, port = live_site.read_text("utf-8"), load_site(live_site).feeds[1].port
    sensors.play(swell(600))
    wrong = live_site.with_name("wrong.toml")
    wrong.write_text(text[: text.rindex("[[feeds]]")], "utf-8")
    session = Session(wrong)
    try:
        wait_until(lambda: session.visit and "data_lost" in session.visit.shown)
        session.change_site(text, live_site)
        wait_until(lambda: plant()[0] & 2)
        events = session.visit.history.journal.events(math.inf)
        assert any("Carrier motion" in e.text or str(port) in e.text for e in events if not isinstance(e, Change))
        with pytest.raises(InputError, match="stays on Reference site"):
            session.change_site(text.replace("Reference site", "Another"), live_site)
    finally:
        session.close()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--phase", "loading"), "unknown phase 'loading'"),
        (("--carrier", "Nobody"), "no carrier named 'Nobody'"),
        (("--commission",), "needs a --site"),
        (("--site", Path(__file__).parents[1] / "site" / "format-1.toml"), "has no feeds"),
    ],
)
def test_a_mistake_is_one_line(command, home, arguments, message):
    run = command("live", "--headless", *arguments)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert message in run.stderr
    assert not home.exists()


def test_a_commissioned_workstation_knows_its_site(headless, live_site, tmp_path, wait_until):
    process = headless("--commission", "--recordings", str(tmp_path / "disk"), "--phase", "No-Carrier")
    wait_until(lambda: "Phase: arms connected → no carrier" in process.printed())
    assert Commission.load() == Commission(site=live_site, recordings=tmp_path / "disk")
    wait_until(lambda: Archive("Reference site", tmp_path / "disk").newest_first())
