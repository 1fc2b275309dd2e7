"""The log of a console or a live watch, and what becomes of an error that nothing has caught."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from engine.live.workstation import data_folder

MOST_BYTES, OLD_FILES = 2_000_000, 5

log = logging.getLogger(__name__)


def log_path() -> Path:
    return data_folder() / "logs" / "gapwatch.log"


def start_logging(tell: Callable[[str], object] = lambda _: None) -> None:
    """An uncaught error is logged and told once for each place in the code, as a frame may repeat it ten times a
    second. `tell` may be called on any thread."""
    logging.raiseExceptions = False  # a full disk
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=MOST_BYTES, backupCount=OLD_FILES, encoding="utf-8")
        logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True)
    for package in ("engine", "console"):
        logging.getLogger(package).setLevel(logging.INFO)
    logging.captureWarnings(True)
    log.info("Gapwatch %s started", version("gapwatch"))
    places: set[tuple[str, int]] = set()

    def caught(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        last = trace
        while last is not None and last.tb_next is not None:
            last = last.tb_next
        place = (last.tb_frame.f_code.co_filename, last.tb_lineno) if last else ("", 0)
        if place not in places:
            places.add(place)
            log.error("An unexpected error", exc_info=error)
            tell(f"{kind.__name__}: {error}")

    sys.excepthook = caught
    threading.excepthook = lambda thrown: caught(thrown.exc_type, thrown.exc_value, thrown.exc_traceback)
