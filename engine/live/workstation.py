"""What Gapwatch keeps on this computer: recordings, the commissioned site, and a lock for each site being watched."""

import hashlib
import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, ValidationError

from engine.errors import InputError
from engine.records.output import output_file
from engine.storage.recording import SUFFIX


def data_folder() -> Path:
    return Path(os.environ.get("GAPWATCH_HOME") or user_data_path("gapwatch", appauthor=False))


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-")


def _site_key(site_name: str) -> str:
    """A site is known by its name, wherever its file is."""
    return f"{_slug(site_name)}-{hashlib.sha256(site_name.encode()).hexdigest()[:6]}".lstrip("-")


class Commission(BaseModel):
    """The site that this workstation opens on."""

    site: Path
    recordings: Path | None = None

    @staticmethod
    def _path() -> Path:
        return data_folder() / "workstation.json"

    @classmethod
    def load(cls) -> "Commission | None":
        try:
            return cls.model_validate_json(cls._path().read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValidationError) as error:
            raise InputError(f"{cls._path()}: cannot be read; run `gapwatch live --site SITE --commission`") from error

    def save(self) -> None:
        with suppress(OSError):  # writing then names the cause
            data_folder().mkdir(parents=True, exist_ok=True)
        with output_file(self._path()) as file:
            file.write(self.model_dump_json(indent=2))

    @classmethod
    def end(cls) -> None:
        cls._path().unlink(missing_ok=True)


class SiteLock:
    """Held by the one process that watches a site. The system frees it when that process ends, however it does."""

    def __init__(self, site_name: str) -> None:
        from filelock import FileLock, Timeout

        self._lock = FileLock(data_folder() / f"{_site_key(site_name)}.lock", timeout=0, thread_local=False)
        try:
            data_folder().mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout as error:
            raise InputError(f"{site_name} is already being watched by another Gapwatch on this computer") from error
        except OSError:  # a full or read-only disk must not prevent a watch; the recording's alarm will tell of it
            pass

    def release(self) -> None:
        self._lock.release()


class Archive:
    """One site's recordings, numbered in the order that they began."""

    def __init__(self, site_name: str, recordings: Path | None = None) -> None:
        self.folder = (recordings or data_folder() / "recordings") / _site_key(site_name)
        self._issued = 0

    def _numbered(self) -> list[tuple[int, Path]]:
        found = ((re.match(r"(\d{4,6})-\d{8}-", path.name), path) for path in self.folder.glob(f"*{SUFFIX}"))
        return sorted(((int(match[1]), path) for match, path in found if match), reverse=True)

    def newest_first(self) -> list[Path]:
        return [path for _, path in self._numbered()]

    def new_path(self, carrier: str, clock_s: float) -> Path:
        self._issued = 1 + max([self._issued, *(number for number, _ in self._numbered())])
        name = f"{self._issued:04d}-{datetime.fromtimestamp(clock_s, UTC):%Y%m%d-%H%M}-{_slug(carrier)}"
        return self.folder / (name.rstrip("-") + SUFFIX)
