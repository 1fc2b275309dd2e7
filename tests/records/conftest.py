import numpy as np
import pytest

from engine.records.choices import make_choices
from engine.samples import PAIR, Samples
from engine.sources import open_record


@pytest.fixture(scope="session")
def pair():
    """200 rows of a pair at 6.25 Hz, with angles large enough that their order matters."""
    time = np.arange(200) * 0.16
    values = np.sin(time[:, None] * np.linspace(0.4, 0.9, 12) + np.arange(12)) * np.tile([2, 1, 1.5, 9, 4, 25], 2)
    return Samples(PAIR, time, values)


@pytest.fixture
def take(tmp_path):
    """Open a path, or else save this text or these bytes first, with these choices."""

    def open_with(content, name="record.csv", **choices):
        if isinstance(content, str | bytes):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
            content = tmp_path / name
        return open_record(content, choices=make_choices(choices))

    return open_with


@pytest.fixture(scope="session")
def settled(site):
    return {"site": site.name, "scale": 1, "axes": "forward-port-up"}
