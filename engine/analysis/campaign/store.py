"""Finished jobs on disk, each under a key made of all that it depends on. Nothing in it is pickled."""

import hashlib
import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path
from safetensors.numpy import load, save

import engine
from engine.errors import InputError
from engine.records.output import output_bytes
from engine.state import Arrays

MOST_BYTES = 2 * 10**9
SPARED_S = 24 * 3600.0  # what was used since may belong to a campaign that is still running
FACTS = "/facts"
DIGEST_BYTES = 32
ENTRY = re.compile(r"\.?[0-9a-f]{64}\.job(\.\d+\.part)?")


def pack(arrays: Arrays, **facts: Any) -> bytes:
    """`facts` is anything that JSON holds."""
    text = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    return save({name: np.array(values, order="C") for name, values in arrays.items()} | {FACTS: text})


def unpack(packed: bytes) -> tuple[Arrays, dict[str, Any]]:
    arrays = load(packed)
    return arrays, json.loads(arrays.pop(FACTS).tobytes())


@cache
def code_version() -> str:
    """The release and, where it is installed as source, that source: it can change within a release."""
    digest = hashlib.sha256()
    for path in sorted(Path(engine.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('gapwatch')}+{digest.hexdigest()[:12]}"


def key_of(*parts: bytes | str | float) -> str:
    plain = [hashlib.sha256(part).hexdigest() if isinstance(part, bytes) else part for part in parts]
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()


def cache_folder() -> Path:
    home = os.environ.get("GAPWATCH_HOME")
    return (Path(home) / "cache" if home else user_cache_path("gapwatch", appauthor=False)) / "campaigns"


@dataclass(frozen=True)
class Store:
    """Several processes may share one."""

    folder: Path

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.job"

    def put(self, key: str, packed: bytes) -> None:
        with output_bytes(self._path(key)) as file:
            file.write(hashlib.sha256(packed).digest())
            file.write(packed)

    def find(self, key: str) -> bytes | None:
        """None if it is absent or damaged."""
        try:
            with self._path(key).open("rb") as file:
                digest, packed = file.read(DIGEST_BYTES), file.read()
            os.utime(self._path(key))
        except OSError:
            return None
        return packed if hashlib.sha256(packed).digest() == digest else None

    def get(self, key: str) -> bytes:
        if (packed := self.find(key)) is None:
            raise InputError(f"{self.folder}: the cache was changed while in use; run the command again")
        return packed

    def prune(self, most_bytes: int = MOST_BYTES) -> None:
        """Remove what has gone unused for longest."""
        with suppress(OSError):  # another campaign may be at it too
            entries = [(path, path.stat()) for path in self.folder.iterdir() if ENTRY.fullmatch(path.name)]
            for path, status in sorted(entries, key=lambda entry: -entry[1].st_mtime):
                most_bytes -= status.st_size
                if most_bytes < 0 and status.st_mtime < time.time() - SPARED_S:
                    path.unlink()
