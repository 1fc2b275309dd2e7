"""One module for each format, each with `read(path, sheet) -> RawTable`. Only the one needed is imported."""

import logging
import re
from importlib import import_module
from pathlib import Path

from engine.errors import InputError
from engine.records.raw import RawTable, check_unpacked

log = logging.getLogger(__name__)

# Each format's module, its name, and how its files begin. The first that fits is taken.
FORMATS = (
    ("qualisys", "Qualisys", rb"(\xef\xbb\xbf)?(FILE_VERSION|NO_OF_FRAMES)\t"),
    ("matlab", "MATLAB", rb"(?s).{124}(\x00[\x01\x02]IM|[\x01\x02]\x00MI)"),
    ("tdms", "TDMS", rb"TDSm"),
    ("sima", "HDF5", rb"\x89HDF\r\n"),
    ("workbook", "xlsx", rb"PK\x03\x04"),
    ("openfast", "OpenFAST", rb"[\x01-\x04]\x00"),
    ("table", "text", rb""),
)


def read_raw(path: Path, sheet: str | None = None) -> RawTable:
    kind = "record"
    try:
        opening = b""
        if not path.is_fifo():  # a pipe can be read only once
            with path.open("rb") as file:
                opening = file.read(128)
            check_unpacked(size := path.stat().st_size, size)
        module, kind = next((module, kind) for module, kind, start in FORMATS if re.match(start, opening))
        return import_module(f"{__name__}.{module}").read(path, sheet)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error
    except MemoryError as error:
        raise InputError(f"{path}: too large for this computer's memory; split the record") from error
    except Exception as error:  # on a damaged file, the formats' libraries raise every kind
        if kind == "record" and isinstance(error, OSError):
            raise InputError(f"{path}: cannot read the file: {error.strerror}") from error
        log.debug("A reader failed", exc_info=True)
        raise InputError(f"{path}: a damaged or cut {kind} file: {' '.join(str(error).split())[:200]}") from error
