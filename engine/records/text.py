"""A text file's bytes: unpacked, in UTF-8, and up to its last whole line."""

import codecs
import gzip
import io
import re
import zlib
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.records.raw import check_unpacked

BLOCK = 1 << 20
TAIL_LINES = 50


def read_text(path: Path) -> tuple[bytes, list[str]]:
    """With a line feed at each line's end; and what was lost."""
    size = path.stat().st_size
    check_unpacked(size, size)
    data, remarks = _unpacked(path, size) if path.suffix.lower() == ".gz" else (path.read_bytes(), [])
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\0" in data[:100].rstrip(b"\0") or data.startswith(b"\0"):
        raise InputError("not a text table, nor any other format that Gapwatch reads")
    if data.endswith(b"\0"):
        data = data.rstrip(b"\0")
        remarks.append("the file ends in zero bytes, as after a power cut; what came before is loaded")
    if remarks:
        data = data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1]
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data or data.isspace():
        raise InputError("not a whole gzip file" if remarks and path.suffix.lower() == ".gz" else "the file is empty")
    return data.replace(b"\0", b"?"), remarks  # the parser would end a number at a zero byte, and take it as whole


def _unpacked(path: Path, size: int) -> tuple[bytes, list[str]]:
    data, remarks = io.BytesIO(), []
    try:
        with gzip.open(path) as file:
            while block := file.read1(BLOCK):
                data.write(block)
                check_unpacked(data.tell(), size)
    except EOFError:
        remarks.append("not a whole gzip file: the lines before the cut are loaded")
    except (zlib.error, gzip.BadGzipFile) as error:  # a failed checksum does not say which part is wrong
        raise InputError(f"not a whole gzip file: {error}") from error
    return data.getvalue(), remarks


def count_line_ends(data: bytes, start: int) -> int:
    """Several times as fast as `bytes.count`."""
    codes = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + BLOCK] == ord("\n"))) for at in range(start, len(data), BLOCK))


def without_cut_line(data: bytes, start: int, separator: str | None) -> tuple[bytes, list[str]]:
    """A last line with no line end is whole only if it has all its cells, and ends like the lines before it."""
    if data.endswith(b"\n"):
        return data, []
    tail = data[max(start, len(data) - BLOCK) :].rsplit(b"\n", TAIL_LINES + 1)[-TAIL_LINES - 1 :]
    *before, last = (line.decode(errors="replace").split(separator) or [""] for line in tail)
    before = [cells for cells in before if "".join(cells).strip()]
    if not before or not "".join(last).strip():
        return data, []
    lengths = [_length(cells[-1]) for cells in before if cells[-1].strip()]
    is_number = bool(re.fullmatch(r'[-+−"\d.,eE ]+', last[-1]))
    if len(last) < min(map(len, before)) or (is_number and lengths and _length(last[-1]) < min(lengths)):
        return data[: data.rfind(b"\n") + 1], ["the last line is cut short, and is left out"]
    if len(lengths) >= TAIL_LINES / 2 and _length(last[-1]) < sorted(lengths)[len(lengths) // 10]:
        return data[: data.rfind(b"\n") + 1], ["the last line has no line end and may be cut short; it is left out"]
    return data, []


def _length(cell: str) -> tuple[int, int, int]:
    """Of a number's exponent, of its decimals (to single precision), and of a whole number."""
    match = re.search(r"(\d*)(?:[.,](\d*))?([eE][-+]?\d*)?\W*$", cell.strip()[-40:])
    whole, decimals, exponent = match.groups("") if match else ("", "", "")
    return len(exponent), min(len(decimals), 9), 0 if decimals else len(whole)
