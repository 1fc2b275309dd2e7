import socket
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from engine.catalogue import Phase
from engine.outputs.values import Board, PlantValues


@pytest.fixture(scope="session")
def values():
    """An offloading with a caution, changed as asked."""
    usual = PlantValues(
        gap_m=3.75,
        least_gap_m={16.0: 3.5, 32.0: 3.25, 80.0: -0.5},
        chance={16.0: 0.125, 32.0: 0.5, 80.0: 1.0},
        age_s=0.25,
        active=frozenset({"gap_caution"}),
        unacknowledged=frozenset({"gap_caution", "data_lost"}),
        phase=Phase.ARMS_CONNECTED,
        aligned=True,
    )
    return lambda **changes: replace(usual, **changes)


@pytest.fixture(scope="session")
def still_board():
    """A board whose clock moves only when the test moves it."""

    def make():
        clock = SimpleNamespace(now=0.0)
        return Board(lambda: clock.now), clock

    return make


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.create_server(("127.0.0.1", 0)) as holder:
            return holder.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (result := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return result

    return wait


@pytest.fixture(scope="session")
def listening():
    def check(port):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    return check


@pytest.fixture(scope="module", autouse=True)
def no_server_is_left(until):
    yield
    until(lambda: not [thread for thread in threading.enumerate() if thread.name == "output"])
