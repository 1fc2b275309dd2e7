import shutil

import pytest

from engine.analysis.campaign import run
from engine.analysis.campaign.calls import perform


class InlinePool:
    """In place of processes, which take seconds to start."""

    def __init__(self, _=None):
        self.news, self.has_room = [], True

    def submit(self, ticket, call):
        self.news, self.has_room = [(ticket, perform(call, lambda _: None))], False

    def poll(self):
        self.has_room = True
        return self.news

    def close(self):
        pass


@pytest.fixture
def inline(monkeypatch):
    """The names of the functions that jobs ran, but for reading."""
    ran = []

    class Noting(InlinePool):
        def submit(self, ticket, call):
            ran.extend({call.function.__name__} - {"survey"})
            super().submit(ticket, call)

    monkeypatch.setattr(run, "LocalPool", Noting)
    return ran


@pytest.fixture(scope="session")
def _small_campaign(sea, save_table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("campaign")
    for name, rows in (("a.csv", slice(0, 5000, 4)), ("b.csv", slice(5000, 10_000, 4))):
        save_table(sea[rows].select(("flng_sway_m", "flng_heave_m")), folder / name)
    return folder


@pytest.fixture
def folder(_small_campaign, tmp_path):
    return shutil.copytree(_small_campaign, tmp_path / "tests")
