"""One zip file with what a support engineer needs. It holds no recording."""

import json
import math
import os
import platform
import shutil
import sys
import traceback
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import distributions, version
from pathlib import Path

from engine.live.session import Session
from engine.live.workstation import data_folder
from engine.records.output import output_bytes

MOST_EVENTS = 5000


def save_diagnostics(path: Path, session: Session | None, screen: Mapping[str, object]) -> None:
    """`screen` is whatever the window has to say of itself."""
    system: dict[str, object] = {
        "gapwatch": version("gapwatch"),
        "saved": datetime.now(UTC),
        "system": platform.platform(),
        "python": sys.version,
        "cores": os.cpu_count(),
        "libraries": {each.name: each.version for each in distributions()},
        "threads": [traceback.format_stack(frame, 8) for frame in sys._current_frames().values()],
    }
    with suppress(OSError):
        system["free_bytes"] = shutil.disk_usage(session.archive.folder if session else data_folder()).free
    with output_bytes(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, facts in {"system": system, "screen": screen, "watch": _watch(session) if session else None}.items():
            archive.writestr(f"{name}.json", json.dumps(facts, indent=1, default=str, ensure_ascii=False))
        if session is not None:
            archive.writestr("site.toml", session.site_text)
        for kept in (*data_folder().glob("logs/*"), data_folder() / "workstation.json"):
            with suppress(OSError):
                archive.writestr(kept.relative_to(data_folder()).as_posix(), kept.read_bytes())


def _watch(session: Session) -> dict[str, object]:
    facts: dict[str, object] = {"error": session.error, "stalled": session.stalled, "links": session.links()}
    if (visit := session.visit) is not None:
        report = visit.sensors.report
        facts |= {
            "recording": visit.path,
            "recording_fault": visit.recorder.fault,
            "simulated": visit.setting.simulated,
            "operation": visit.setting.operation.model_dump(),
            "model": asdict(visit.history.status(math.inf)),
            "sensors": report and report.model_dump(),
            "journal": [asdict(event) for event in visit.history.journal.events(math.inf)[-MOST_EVENTS:]],
        }
    return facts
