import math
import random
import re
import socket
import struct
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from pymodbus.client import ModbusTcpClient

from engine.catalogue import ALARMS, Phase
from engine.outputs import plant, registers
from engine.outputs.plant import PlantOutputs
from engine.outputs.values import Bulletin
from engine.site.outputs import Modbus, Outputs

ROOT = Path(__file__).parents[2]


def exchange(port, request):
    """One frame, made by hand, to unit 1."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as client, client.makefile("rb") as stream:
        client.sendall(struct.pack(">HHHB", 7, 0, len(request) + 1, 1) + request)
        transaction, protocol, length, unit = struct.unpack(">HHHB", stream.read(7))
        assert (transaction, protocol, unit) == (7, 0, 1)
        return stream.read(length - 1)


def read(port, start, count):
    return exchange(port, struct.pack(">BHH", 3, start, count))[2:].hex(" ", 2).upper()


def answers(port):
    with suppress(OSError, struct.error):
        return read(port, 0, 1)


@pytest.fixture
def served(request, still_board, free_port, until):
    board, clock = still_board()
    settings = Modbus(port=free_port(), **getattr(request, "param", {}))
    with closing(PlantOutputs(Outputs(modbus=settings), board=board)) as outputs:
        until(lambda: answers(settings.port))
        yield SimpleNamespace(port=settings.port, publish=outputs.publish, clock=clock, faults=outputs.faults)


@pytest.mark.parametrize(
    ("served", "words"),
    [({}, "449A 5225 4070 0000 BF00 0000"), ({"word_order": "low_first"}, "5225 449A 0000 4070 0000 BF00")],
    indirect=["served"],
)
def test_word_order_swaps_the_words_and_not_the_values(served, words, values):
    served.publish(values(age_s=-0.5))
    assert read(served.port, 6, 6) == words


def test_a_client_reads_the_documented_map(served, values):
    served.publish(values(simulated=True))
    served.clock.now = 0.5
    with ModbusTcpClient("127.0.0.1", port=served.port, timeout=60) as client:
        words = client.read_holding_registers(0, count=64, device_id=17).registers
        assert client.read_input_registers(0, count=64, device_id=255).registers == words
        assert client.read_holding_registers(60, count=5).exception_code == 2
        floats = client.convert_from_registers(words[8:24], client.DATATYPE.FLOAT32)
    assert words[:6] == [1, 1, 0b11111, 0b01, 4, 1]
    assert floats == [3.75, 0.75, 3.5, 0.125, 3.25, 0.5, -0.5, 1.0]
    assert (words[40], words[48], words[56] & 0xF) == (0b0001, 0b1001, 0b1111)


def test_before_the_first_values_and_in_a_stall_nothing_reads_as_good(served, values):
    invalid = " ".join(
        ["0000", *["FFFF"] * 3, "449A 5225", *["7FC0 0000"] * 16, *["FFFF"] * 16, *["0000"] * 8],
    )
    assert read(served.port, 1, 63) == "0000 " + invalid
    served.publish(values())
    served.clock.now = 1.9
    assert read(served.port, 1, 2) == "0001 001F"
    served.clock.now = 2.1
    assert read(served.port, 1, 63) == "0001 " + invalid
    served.publish(values())
    assert read(served.port, 1, 2) == "0002 001F"


def test_unknown_values_are_not_numbers(served, values):
    served.publish(values(least_gap_m={}, chance={}, active=frozenset(), aligned=False))
    assert read(served.port, 2, 2) == "0003 0002"
    assert read(served.port, 12, 4) == "7FC0 0000 7FC0 0000"
    assert int(read(served.port, 56, 1), 16) & 0xF == 0b1100  # the two that need a forecast are not watched
    for lost in (values(gap_m=math.nan), values(gap_m=math.inf), values(active=frozenset({"data_lost"}))):
        served.publish(lost)
        assert int(read(served.port, 2, 1), 16) & 0b11 == 0b01
        assert read(served.port, 8, 2) == "7FC0 0000"
        assert int(read(served.port, 56, 1), 16) & 0xF == 0b1000


def test_an_alarm_that_is_off_or_has_no_limit_is_not_watched(served, values):
    served.publish(values())
    assert read(served.port, 57, 2) == "003F 0707"
    served.publish(values(phase=Phase.MOORED, without_limit=frozenset({"fender_overload"})))
    assert read(served.port, 57, 2) == "0000 0307"


def test_every_function_but_reading_registers_is_refused(served, values):
    served.publish(values())
    before = read(served.port, 0, 64)
    for request in (
        "01 0000 0001",
        "05 0000 FF00",
        "06 0008 0000",
        "08 0004 0000",  # listen only
        "0F 0000 0008 01 FF",
        "10 0008 0002 04 0000 0000",
        "15 09 06 0001 0000 0001 0000",
        "16 0008 0000 0000",
        "17 0000 0001 0008 0001 02 0000",
    ):
        frame = bytes.fromhex(request)
        assert exchange(served.port, frame) == bytes([frame[0] | 0x80, 1])
    assert read(served.port, 0, 64) == before


def test_noise_leaves_it_serving_and_silent(served, capfd, caplog):
    noise = random.Random(0)
    for size in range(1, 60):
        with socket.create_connection(("127.0.0.1", served.port), timeout=60) as client:
            client.sendall(struct.pack(">HHH", 1, 0, size) * (size % 2) + noise.randbytes(size))
        assert size % 10 or read(served.port, 0, 1) == "0001"
    assert not served.faults() and not capfd.readouterr().err and not caplog.records


def test_a_port_in_use_is_a_fault_until_it_is_free(until, listening, monkeypatch):
    monkeypatch.setattr(plant, "RETRY_S", 0.05)
    holder = socket.create_server(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    with holder, closing(PlantOutputs(Outputs(modbus=Modbus(port=port)))) as outputs:
        (fault,) = until(outputs.faults)
        assert fault.startswith(f"Modbus output: cannot listen on 127.0.0.1 port {port}: ")
        holder.close()
        until(lambda: not outputs.faults())
        assert read(port, 0, 1) == "0001"
    until(lambda: not listening(port))


def test_every_alarm_and_phase_has_its_own_documented_place(values):
    assert set(registers.ALARM_BITS) == set(ALARMS)
    assert set(registers.PHASE_CODES) == set(Phase)
    manual = (ROOT / "docs" / "outputs.md").read_text("utf-8")
    documented = {name: int(bit) for bit, name in re.findall(r"\| (\d+) \| `(\w+)` ", manual)}
    assert documented == registers.ALARM_BITS and len(set(documented.values())) == len(ALARMS)
    for name, bit in documented.items():
        words = registers.registers(Bulletin(40000, values(active=frozenset({name}))), low_word_first=True)
        assert words[40 + bit // 16] == sum(words[40:48]) == 1 << bit % 16
        assert words[1] == 40000 - 32768


def test_a_site_with_no_outputs_starts_and_loads_nothing():
    script = (
        "import sys, threading; from engine.outputs.plant import *;"
        "outputs = PlantOutputs(Outputs()); outputs.publish(PlantValues());"
        "assert threading.active_count() == 1 and not {'pymodbus', 'asyncua', 'asyncio'} & set(sys.modules);"
        "assert not outputs.faults(); outputs.close()"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, timeout=200)
