"""qtm-rt against a mock of QTM, written from the protocol's layout."""

import socket
import struct
from math import isnan, nan

import pytest
from pytest import approx

COMMAND, XML, DATA, EVENT, ERROR = 1, 2, 3, 6, 0
LEVEL = [1, 0, 0, 0, 1, 0, 0, 0, 1]


class Qtm:
    def __init__(self, server):
        self.server, self.link = server, None
        self.feed = {"transport": "qualisys", "port": server.getsockname()[1], "timeout_s": 60.0}
        self.feed |= {"flng_body": "FLNG", "carrier_body": "LNG carrier"}

    def send(self, kind, data):
        self.link.sendall(struct.pack("<II", len(data) + 8, kind) + data)

    def expect(self, words):
        size, _ = struct.unpack("<II", self.link.recv(8, socket.MSG_WAITALL))
        assert self.link.recv(size - 8, socket.MSG_WAITALL).lower().startswith(words)

    def accept(self):
        previous, self.link = self.link, self.server.accept()[0]
        if previous:
            previous.close()
        self.send(COMMAND, b"QTM RT Interface connected\0")
        self.expect(b"version 1.25")

    def greet(self, *names):
        self.accept()
        self.send(COMMAND, b"Version set to 1.25\0")
        self.expect(b"getparameters 6d")
        bodies = "".join(f"<Body><Name>{name}</Name><Mesh><Name>hull.obj</Name></Mesh></Body>" for name in names)
        self.send(XML, f"<QTM_Parameters_Ver_1.25><The_6D>{bodies}</The_6D></QTM_Parameters_Ver_1.25>\0".encode())

    def stream(self, *names):
        self.greet(*names)
        self.expect(b"streamframes allframes 6dres")

    def frame(self, *ys_mm):
        bodies = b"".join(struct.pack("<13f", *([nan] * 13 if isnan(y) else [0, y, 0, *LEVEL, 0.5])) for y in ys_mm)
        component = struct.pack("<IIihh", len(bodies) + 16, 11, len(ys_mm), 0, 0) + bodies
        self.send(DATA, struct.pack("<qII", 1_500_000, 1, 1) + component)


@pytest.fixture
def qtm():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        yield (mock := Qtm(server))
        mock.link.close()


def sways(telegram):
    return {reading.vessel: reading.values[1] for reading in telegram.readings if reading.quantity == "place"}


def test_bodies_go_by_name_and_a_lost_one_is_invalid(qtm, listen, until):
    heard = listen(qtm.feed)
    qtm.stream("LNG carrier", "buoy", "FLNG")
    for y_mm in 900, nan, 901:
        qtm.frame(y_mm, 5, -100)
    until(lambda: len(heard.telegrams["f"]) == 3)
    assert [sways(telegram) for telegram in heard.telegrams["f"]] == [
        approx({"flng": -0.1, "carrier": y}, nan_ok=True) for y in (0.9, nan, 0.901)
    ]
    assert heard.telegrams["f"][0].counter_s == 1.5 and heard.is_up()


def test_names_are_asked_again_after_new_settings_and_after_a_restart(qtm, listen, until):
    heard = listen(qtm.feed)
    qtm.stream("FLNG", "LNG carrier")
    qtm.frame(0, 1000)
    qtm.send(EVENT, bytes([11]))
    qtm.stream("LNG carrier", "FLNG")
    qtm.frame(1000, 0)
    until(lambda: len(heard.telegrams["f"]) == 2)
    qtm.link.close()
    qtm.stream("buoy", "FLNG", "LNG carrier")
    qtm.frame(7, 0, 1000)
    until(lambda: len(heard.telegrams["f"]) == 3)
    assert [sways(telegram) for telegram in heard.telegrams["f"]] == [{"flng": 0, "carrier": 1}] * 3


@pytest.mark.parametrize(
    ("act", "fault"),
    [
        (lambda qtm: qtm.greet("FLNG", "LNGC"), "one body named 'LNG carrier'; it has FLNG, LNGC"),
        (lambda qtm: (qtm.accept(), qtm.send(ERROR, b"Version NOT supported\0")), "Version NOT supported"),
        (lambda qtm: (qtm.accept(), qtm.link.sendall(bytes(16))), "not QTM's"),
        (lambda qtm: (qtm.accept(), qtm.send(DATA, b"short")), "cannot read"),
        (lambda qtm: (qtm.stream("FLNG", "LNG carrier"), qtm.frame(1, 2, 3)), "do not match"),
    ],
)
def test_faults_say_what_is_wrong(qtm, listen, until, caplog, act, fault):
    heard = listen(qtm.feed)
    act(qtm)
    until(lambda: fault in caplog.text)
    assert not heard.telegrams["f"]


def test_a_server_that_says_nothing_is_given_up(qtm, listen, until):
    heard = listen(qtm.feed | {"timeout_s": 0.1})
    qtm.link = qtm.server.accept()[0]
    until(lambda: "no frame for 0.1 s" in heard.fault())
