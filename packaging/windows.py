"""Windows' package: an NSIS installer."""

import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

from checksums import files_in
from contents import ROOT, VERSION

ICON_PIXELS = 256


def _makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if not (program := shutil.which("makensis") or shutil.which("makensis", path=usual)):
        raise SystemExit("Install NSIS 3, then build again")
    return program


def prepare(work: Path) -> None:
    _makensis()
    draw_icon(work / "gapwatch.ico")


def draw_icon(path: Path) -> None:
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(ICON_PIXELS, ICON_PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    Image.frombytes("RGBA", (ICON_PIXELS, ICON_PIXELS), bytes(image.constBits())).save(path)


def tidy(bundle: Path) -> None:
    """Windows' libraries carry no symbols to strip."""


def removals(bundle: Path) -> str:
    """Each file by name, then each folder if it is empty: what a user has put there stays."""

    def place(path: Path) -> str:
        return '"$INSTDIR\\' + str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$") + '"'

    folders = sorted((path for path in bundle.rglob("*") if path.is_dir()), reverse=True)
    lines = [f"Delete {place(path)}" for path in files_in(bundle)] + [f"RMDir {place(path)}" for path in folders]
    return "\n".join(lines) + "\n"


def packages(bundle: Path, work: Path, quick: bool) -> list[Path]:
    path = bundle.with_name(f"gapwatch-{VERSION}-windows-setup.exe")
    (work / "removals.nsh").write_text(removals(bundle), encoding="utf-8")
    defined = {
        "VERSION": VERSION,
        "BUNDLE": bundle,
        "WORK": work,
        "OUT": path,
        "COMPRESSOR": "zlib" if quick else "lzma",
        "KIBIBYTES": sum(file.stat().st_size for file in files_in(bundle)) // 1024,
    }
    options = ["-V2", "-WX", "-INPUTCHARSET", "UTF8", *(f"-D{name}={value}" for name, value in defined.items())]
    subprocess.run([_makensis(), *options, Path(__file__).with_name("gapwatch.nsi")], check=True)
    return [path]
