"""A live watch under injected faults, with its window and its Modbus and OPC UA servers. All data is simulated.

    .venv/bin/python benchmarks/live.py fast   both vessels at 100 Hz over loopback, in real time: 7 minutes
    .venv/bin/python benchmarks/live.py day    24 hours at 10 Hz, as fast as it goes: over half an hour
    .venv/bin/python benchmarks/live.py load   the processor's use by an ordinary watch, with no fault: 7 minutes

The faults: packets lost, doubled and swapped; a sensor's clock stepped; the carrier's first sensor dead for a while;
and the screen's thread kept busy for two seconds at a time.
"""

import gc
import multiprocessing
import os
import re
import socket
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np
import psutil

import resources
from engine.catalogue import Change
from engine.clearance.gap import corner_gaps
from engine.feeds.traffic import traffic
from engine.records.record import Record
from engine.samples import GAP, PAIR, Samples
from engine.simulation.conditions import find_condition
from engine.simulation.simulator import simulate
from engine.site import load_site
from engine.telegrams.values import checksum

FAULT_SHARE = 0.002  # of packets, for each of loss, doubling and swapping
FAST_S, FAST_HZ, DAY_S, LOAD_S = 400.0, 100, 24 * 3600.0, 320.0
SPARE = """
[[carriers.sensors]]
name = "spare"
at_m = [30.0, 4.0, 6.0]
antenna_m = [60.0, 10.0, 25.0]
heading_accuracy_deg = 0.02

[[feeds]]
name = "Carrier spare"
vessel = "carrier"
sensor = "spare"
transport = "udp"
port = 10112

[outputs.modbus]
port = 10113

[outputs.opcua]
port = 10114
"""


def write_site(folder, **keys):
    text = resources.read_text("reference-site.toml") + SPARE
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(5)]
    for port, probe in enumerate(probes, 10110):
        text = text.replace(f"port = {port}", f"port = {probe.getsockname()[1]}")
        probe.close()
    for key, value in keys.items():
        text = re.sub(rf"(?m)^{key} = \S+", f"{key} = {value}", text)
    (path := folder / "site.toml").write_text(text, "utf-8")
    return path


def an_hour_ahead(data):
    def restamp(found):
        body = b"%s%02d%s" % (found[1], (int(found[2]) + 1) % 24, found[3])
        return b"$%s*%02X" % (body, checksum(body))

    return re.sub(rb"\$(..GGA,)(\d\d)([^*]*)\*..", restamp, data)


def spoiled(packets, start_s, cycle_s):
    """In each cycle the FLNG's clock is an hour out from 20 to 40%, and the carrier's sensor is dead from 60 to 70%."""
    random, late = np.random.default_rng(0), {}
    for packet in packets:
        share, draw = (packet.received_s - start_s) / cycle_s % 1, random.random() / FAULT_SHARE
        if packet.feed == "FLNG motion" and 0.2 < share < 0.4:
            packet = packet._replace(data=an_hour_ahead(packet.data))
        if draw < 1 or (packet.feed == "Carrier motion" and 0.6 < share < 0.7):
            continue
        if draw < 2 and packet.feed not in late:
            late[packet.feed] = packet
            continue
        yield from [packet] * (2 if draw < 3 else 1)
        if overtaken := late.pop(packet.feed, None):
            yield overtaken._replace(received_s=packet.received_s)


def rocking(site):
    """A sea's motions, with the carrier rocked across the gap's limit every 1.5 s, for hundreds of breaches."""
    moments = np.arange(0, FAST_S, 1 / FAST_HZ)
    values = 0.2 * np.sin(moments[:, None] * np.linspace(0.5, 0.7, 12) + np.arange(12)) * np.tile([1] * 5 + [0.2], 2)
    wanted = site.gap.limit_m + 0.1 + 0.25 * np.cos(2 * np.pi * (moments + 0.003) / 1.5)
    values[:, 7] += wanted - corner_gaps(site, values).min(axis=1)
    return Samples(PAIR, moments, values), moments[1:][np.diff((wanted < site.gap.limit_m).astype(int)) > 0]


def send_fast(site_path, line):
    """In a process of its own. It tells when each cycle was sent."""
    site, sent_s, count = load_site(site_path), {}, 0
    ports = {feed.name: feed.port for feed in site.feeds}
    stamp_s = round(time.time())  # the sensors' clocks will be behind ours by the time that this takes
    packets = list(spoiled(traffic(Record("rocking", rocking(site)[0]), site, stamp_s, FAST_HZ), stamp_s, FAST_S / 2))
    gc.freeze()
    line.send(start_s := time.time() + 10)
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for due_s, together in groupby(packets, lambda packet: packet.received_s):
            time.sleep(max(0.0, due_s - stamp_s + start_s - time.time()))
            sent_s[round((due_s - stamp_s) * FAST_HZ)] = time.time()
            for packet in together:
                count += bool(sender.sendto(packet.data, ("127.0.0.1", ports[packet.feed])))
    line.send((sent_s, count))


def send_day(site_path, start_s, line):
    site = load_site(site_path)
    record = Record("day", simulate(find_condition("DL26"), duration_s=DAY_S, seed=11, site=site))
    packets = spoiled(traffic(record, site, start_s, 10, jitter_s=0.02), start_s, 3600.0)
    for _, batch in groupby(packets, lambda packet: packet.received_s // 20):
        line.send(list(batch))
    line.send([])


def send_load(site_path, start_s, line):
    """What is already past goes down the line, and the rest over loopback as its time comes."""
    site = load_site(site_path)
    record = Record("sea", simulate(find_condition("DL26"), duration_s=3600, seed=11, site=site))
    packets = traffic(record, site, start_s)
    batches = (list(batch) for _, batch in groupby(packets, lambda packet: packet.received_s))
    while (past := next(batches))[0].received_s < time.time():
        while len(past) < 400 and past[-1].received_s < time.time() - 0.1:
            past += next(batches)
        line.send(past)
        line.recv()
    line.send([])
    ports = {feed.name: feed.port for feed in site.feeds}
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for batch in batches:
            time.sleep(max(0.0, batch[0].received_s - time.time()))
            for packet in batch:
                sender.sendto(packet.data, ("127.0.0.1", ports[packet.feed]))


def hurry(session, clock_s, packets):
    """Have the session's own thread take them half a second at a time, and wait until its model has kept up."""
    done, visit = threading.Event(), session.visit

    def take(visits):
        for _, together in groupby(packets, lambda packet: packet.received_s // 0.5):
            together = list(together)
            clock_s[0] = max(clock_s[0], together[-1].received_s)
            visits.step(together, clock_s[0], ())
        done.set()

    session._inbox.put(take)
    done.wait()
    while 0 < visit.model.reached_s < visit.model.given_s - 40:
        time.sleep(0.005)


def spawn(target, *arguments):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    (process := context.Process(target=target, args=(*arguments, theirs), daemon=True)).start()
    return process, ours


def with_window(session, work, stalls=True, frame_ms=100):
    """The window watches, and stalls now and then, until `work` has ended on another thread."""
    from PySide6.QtCore import QTimer

    from console.app import run_console

    def stall():
        until = time.monotonic() + 2
        while time.monotonic() < until:
            sum(range(1000))

    def start(window):
        sys.excepthook, threading.excepthook = sys.__excepthook__, threading.__excepthook__
        window.resize(1920, 1080)
        window.live.watch(session)
        window._timer.setInterval(frame_ms)
        thread.start()
        for interval_ms, then in (
            (30_000, lambda: stalls and stall()),
            (200, lambda: thread.is_alive() or window.shut()),
        ):
            timer = QTimer(window, interval=interval_ms)
            timer.timeout.connect(then)
            timer.start()

    thread = threading.Thread(target=work, daemon=True)
    run_console(session.site, session.site_path, start)


def raised(visit):
    return dict(Counter(e.alarm for e in visit.history.journal.events(np.inf) if isinstance(e, Change) and e.active))


def fast(folder):
    from engine.analysis.training import train_model
    from engine.job import Job
    from engine.live.session import Session
    from engine.live.visit import Visit

    site_path = write_site(folder, rate_hz=float(FAST_HZ), off_delay_s=0.2)
    site, alarms_s, note = load_site(site_path), [], Visit.note
    sea, crossings_s = Record("sea", simulate(find_condition("DL26"), duration_s=7200, seed=0)), rocking(site)[1]
    _, line = spawn(send_fast, site_path)
    start_s = line.recv()

    def timed_note(visit, time_s, *events):
        note(visit, time_s, *events)
        if Change(time_s, "gap_breach", True) in events:
            alarms_s.append(time.time())

    def train(workers, report):
        while True:
            train_model("mac-net", site, sea, folder / "model.safetensors", workers, report=report)

    def work():
        time.sleep(start_s + FAST_S / 2 - time.time())
        training = Job(train)
        results.extend(line.recv())
        assert not training.error, training.error
        training.cancel()
        training.join()

    Visit.note, results, session = timed_note, [], Session(site_path)
    with_window(session, work)
    (sent_s, packets), visit = results, session.visit
    rows = visit.history.samples(*(visit.setting.time_s(start_s + moment) for moment in (5, FAST_S - 5)))
    with sqlite3.connect(visit.path) as database:
        print(f"packets: {packets:,} sent, {database.execute('SELECT count(*) FROM packets').fetchone()[0]:,} recorded")
    whole = rows.time[np.isfinite(rows.column(GAP))]
    print(
        f"samples: {(FAST_S - 10) * FAST_HZ:,.0f} cycles, {len(whole):,} whole rows, {np.diff(whole).max():.3f} s apart"
    )
    causes_s = np.array([sent_s.get(round(moment * FAST_HZ), start_s + moment) for moment in crossings_s])
    answers_s = np.r_[alarms_s, np.inf][np.searchsorted(alarms_s, causes_s - 0.2)]
    for title, half in (("watching", crossings_s < FAST_S / 2), ("training too", crossings_s >= FAST_S / 2)):
        median, most, worst = np.percentile(1000 * (answers_s - causes_s)[half], [50, 99, 100])
        print(f"telegram to alarm, {title}: {half.sum()} breaches; {median:.1f} ms, 99% {most:.1f}, worst {worst:.1f}")
    print("raised:", raised(visit))


def day(folder):
    from engine.live.session import Session

    site_path, clock_s = write_site(folder), [start_s := round(time.time())]
    sender, line = spawn(send_day, site_path, start_s + 0.1)
    session, ours = Session(site_path, clock=lambda: clock_s[0]), psutil.Process()

    def work():
        while session.visit is None:
            time.sleep(0.1)
        visit, hours = session.visit, 0
        while batch := line.recv():
            hurry(session, clock_s, batch)
            if visit.history.end_s >= 3600 * (hours + 1) - 1:
                hours += 1
                others = sum(p.memory_info().rss for p in ours.children() if p.pid != sender.pid) / 1e6
                print(f"{hours:2} h: {ours.memory_info().rss / 1e6:.0f} MB, and {others:.0f} MB to train", flush=True)

    with_window(session, work, frame_ms=400)
    visit = session.visit
    gap = visit.history.samples(0, np.inf).column(GAP)
    print(f"of the last {len(gap):,} rows, {np.isnan(gap).sum():,} had no gap; raised:", raised(visit))
    print(f"recording: {visit.path.stat().st_size / 1e6:,.0f} MB")


def load(folder):
    """After half an hour of learning, over a span that holds a least-squares refit.

    The network is refitted more seldom, so its process is charged its mean over the whole watch, start-up too.
    """
    from engine.live.session import Session

    site_path, clock_s = write_site(folder), [start_s := round(time.time()) - 1800]
    text = site_path.read_text("utf-8")
    site_path.write_text(text[: text.rindex("[[carriers.sensors]]")], "utf-8")
    sender, line = spawn(send_load, site_path, start_s + 0.1)
    session, ours = Session(site_path, clock=lambda: clock_s[0] or time.time()), psutil.Process()

    def work():
        while session.visit is None:
            time.sleep(0.1)
        while batch := line.recv():
            hurry(session, clock_s, batch)
            line.send(None)
        clock_s[0] = 0
        time.sleep(10)
        before_s = time.process_time()
        time.sleep(LOAD_S)
        console, history = (time.process_time() - before_s) / LOAD_S, session.visit.history
        training = sum(sum(p.cpu_times()[:2]) for p in ours.children() if p.pid != sender.pid) / history.end_s
        print(f"{console + training:.1%} of a core, {training:.1%} to train; network: {history.status(np.inf).network}")

    with_window(session, work, stalls=False)
    print("raised:", raised(session.visit))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GAPWATCH_HOME"] = scratch
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
        {"fast": fast, "day": day, "load": load}[sys.argv[1]](Path(scratch))
