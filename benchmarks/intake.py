"""A record as the reference site's traffic, through the intake: the gap's error, and the processor time.

.venv/bin/python benchmarks/intake.py RECORD
"""

import sys
import time
from pathlib import Path

import numpy as np

from engine.clearance.gap import corner_gaps
from engine.feeds.traffic import traffic
from engine.intake.intake import Intake
from engine.site import load_site
from engine.sources import open_record

START_S, RATE_HZ, JITTER_S = 1.8e9, 10, 0.05


def main(path: Path) -> None:
    site, record = load_site(), open_record(path)
    packets = list(traffic(record, site, START_S, RATE_HZ, JITTER_S))
    intake, parts, faults, began_s = Intake(site, START_S), [], set(), time.process_time()
    for number, packet in enumerate(packets, 1):
        intake.take(packet)
        if len(samples := intake.samples(packet.received_s)):
            parts.append(samples)
        if number % RATE_HZ == 0:
            faults.update(fault.text for fault in intake.report(packet.received_s).faults)
    spent_s = time.process_time() - began_s
    times, values = (np.concatenate([getattr(part, name) for part in parts]) for name in ("time", "values"))
    direct = np.interp(times, record.samples.time, corner_gaps(site, record.samples.values[:, :12]).min(axis=1))
    error = corner_gaps(site, values[:, :12]).min(axis=1) - direct
    print(f"{len(times):,} rows, {np.isnan(error).sum()} with no gap; faults: {'; '.join(faults) or 'none'}")
    print(f"gap error: {np.sqrt(np.nanmean(error**2)):.4f} m RMS, {np.nanmax(np.abs(error)):.3f} m at most")
    print(f"{spent_s / len(times) * 1e3:.2f} ms of processor time a row, with decoding and two reports a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
