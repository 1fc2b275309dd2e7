"""Real processes, and a real cluster on loopback."""

import multiprocessing
import socket
import sys
import threading
from contextlib import closing

import pandas as pd
import pytest

from engine.analysis.campaign import cluster_pool, jobs
from engine.analysis.campaign.calls import Call, Fault
from engine.analysis.campaign.cluster_pool import ClusterPool
from engine.analysis.campaign.local_pool import LocalPool
from engine.analysis.campaign.run import run_campaign
from engine.analysis.campaign.schedule import Job, Schedule
from engine.analysis.campaign.store import Store
from engine.errors import InputError


def children():
    return [child for child in multiprocessing.active_children() if child.name == "campaign"]


def kill_children():
    for child in children():
        child.kill()
        child.join()


def test_a_job_whose_process_dies_is_run_again_and_a_stop_leaves_no_process(site, folder):
    killed = []

    def kill_once(_):
        if not killed:
            killed.append(kill_children())

    campaign = run_campaign(folder, site, jobs=1, report=kill_once)
    assert (campaign.failures, campaign.transfer.ratio.notna().all(axis=None), children()) == ((), True, [])
    assert "Reading a.csv was started again: its process stopped" in campaign.notes[0]

    def give_up(_):
        assert len(children()) == 2
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_campaign(folder, site, jobs=2, report=give_up)
    assert not children()


def test_a_job_that_kills_its_process_twice_has_failed(tmp_path):
    with closing(LocalPool(1)) as pool:
        [(_, fault)] = Schedule(Store(tmp_path)).run([Job("a", "a", Call(print, ()))], pool, lambda _: kill_children())
    assert "its process stopped" in fault.cause


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=False, protocol="tcp://", host="127.0.0.1", scheduler_port=0,
        dashboard_address=None, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, local_directory=tmp_path,
        memory_limit=None, silence_logs=100,
    ) as cluster:  # fmt: skip
        yield cluster


def test_a_cluster_gives_the_same_numbers_though_a_worker_stops(site, folder, inline, cluster, monkeypatch, tmp_path):
    here = run_campaign(folder, site)
    monkeypatch.setenv("GAPWATCH_HOME", str(tmp_path / "elsewhere"))
    inline.clear()
    victims, stopped, train_on = [], threading.Event(), jobs.train_on

    def first_one_hangs(*arguments, **settings):
        from distributed import get_worker

        if not victims:
            victims.append(get_worker())
            stopped.wait(60)
        return train_on(*arguments, **settings)

    def stop_the_victim(_):
        if victims and not stopped.is_set():
            for path in folder.iterdir():  # no worker may need the files
                path.unlink()
            cluster.sync(victims[0].close, executor_wait=False)
            stopped.set()

    monkeypatch.setattr(cluster_pool, "CHECK_S", 0)
    monkeypatch.setattr(jobs, "train_on", first_one_hangs)
    there = run_campaign(folder, site, scheduler=cluster.scheduler_address, report=stop_the_victim)
    assert (len(cluster.scheduler.workers), there.failures, there.resumed, inline) == (1, (), 0, [])
    assert there.notes == (f"the cluster lost its worker {victims[0].address}",)
    pd.testing.assert_frame_equal(there.scores, here.scores, check_exact=True)


def test_a_worker_with_other_code_does_no_job():
    pytest.importorskip("distributed")
    fault = cluster_pool._perform(Call(print, ()), "0.0", "run")
    assert isinstance(fault, Fault)
    assert "install the same" in fault.cause


def test_no_scheduler_and_no_dask_each_get_one_line(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster_pool, "CONNECT_S", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            ClusterPool(address, None, [])
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(InputError, match=r"gapwatch\[cluster\]"):
            ClusterPool(address, None, [])
