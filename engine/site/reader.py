"""Read a site file, and name the key when it is wrong."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

import resources
from engine.errors import InputError
from engine.site.base import KeyPath
from engine.site.schema import FORMAT_VERSION, Site

MAX_BYTES = 1_000_000


def load_site(path: Path | None = None) -> Site:
    """The site in `path`, or the built-in reference site."""
    return parse_site(read_site_text(path), str(path or "reference site"))


def read_site_text(path: Path | None) -> str:
    if path is None:
        return resources.read_text("reference-site.toml")
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read the site file: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: a site file must be saved as UTF-8 text") from error
    if len(text) > MAX_BYTES:
        raise InputError(f"{path}: a site file may hold at most 1 MB")
    return text


def parse_site(text: str, source: str) -> Site:
    try:
        document = tomllib.loads(text)
    except ValueError as error:  # also for a whole number of thousands of digits
        raise InputError(f"{source}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise InputError(f"{source}: its values are nested too deeply for a site file") from error
    if not document:
        raise InputError(f"{source}: the site file is empty")
    version = document.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{source}: format_version {version} needs a newer Gapwatch; this one reads {FORMAT_VERSION}")
    try:
        return Site.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{source}: {_first_faults(error)}") from error


def faults_of(error: ValidationError) -> list[tuple[KeyPath, str]]:
    """Unknown keys come first: a misspelt key is also a missing one."""
    wording = {"extra_forbidden": "unknown key", "missing": "missing"}
    return [
        (fault["loc"], wording.get(fault["type"], fault["msg"].removeprefix("Value error, ").removeprefix("Input ")))
        for fault in sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    ]


def key_name(path: KeyPath) -> str:
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)[1:]


def _first_faults(error: ValidationError) -> str:
    faults = faults_of(error)
    described = "; ".join(f"{key_name(path)}: {message}" for path, message in faults[:3])
    return described + (f"; and {len(faults) - 3} more" if len(faults) > 3 else "")
