"""What goes into the bundle, and what is left out of it."""

import re
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION: str = PROJECT["project"]["version"]
SUMMARY: str = PROJECT["project"]["description"]

REPLACEABLE = ("asyncua", "nptdms", "PySide6", "shiboken6")  # LGPL: as plain files, outside the program's archive
BY_NAME = ("matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf", "matplotlib.backends.backend_svg")

# Declared by torch, and never loaded by training
UNUSED_DISTRIBUTIONS = {"fsspec", "mpmath", "networkx", "setuptools", "sympy"}
UNUSED_MODULES = (
    *("torch._dynamo", "torch._inductor", "torch._numpy", "torch.onnx", "torch.utils.tensorboard"),
    *("torch.distributed.checkpoint", "torch.distributed.fsdp", "torch.distributed.tensor"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL.AvifImagePlugin", "PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("tkinter", "readline", "curses", "pydoc_data", "lib2to3", "test"),
)
UNUSED_FILES = re.compile(
    r"""
    PySide6/(Qt/)?translations/
    | PySide6/(Qt/)?plugins/(?!platforms/(lib)?q(xcb|windows|offscreen)\.|(imageformats|iconengines)/(lib)?qsvg)
    | (.*/)?(lib)?Qt6(Egl|Network|Pdf|Qml|Quick|VirtualKeyboard|Wayland|WlShell)
    | PySide6/opengl32sw
    | matplotlib/mpl-data/(sample_data|images)/
    | [^/]+\.dist-info/(?!METADATA$)  # the rest may name the folder that it was built in
    """,
    re.VERBOSE,
)

# Linux takes from the system what every desktop has: an older copy here would break the system's own graphics
# drivers, and miss its security updates. These few are often absent, and there may be no network to fetch them.
CARRIED_LIBRARIES = re.compile(r"lib(python3|bz2|xkbcommon|xcb-(cursor|icccm|image|keysyms|render-util|util|xkb))")
SYSTEM_LIBRARY = re.compile(r"(/usr)?/lib(64)?(/\w+-linux-gnu)?/[^/]+")


def own_modules() -> list[str]:
    """All of them, as some are imported by name."""
    files = (path for package in ("engine", "console", "resources") for path in (ROOT / package).rglob("*.py"))
    return sorted(".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in files)


def own_data() -> list[tuple[str, str]]:
    """The same files as in the wheel, each with its folder in the bundle."""
    patterns = PROJECT["tool"]["setuptools"]["package-data"]["resources"]
    files = (path.resolve() for pattern in patterns for path in (ROOT / "resources").glob(pattern))
    return sorted((str(path), path.parent.relative_to(ROOT).as_posix()) for path in files)


def needed_distributions() -> set[str]:
    """Gapwatch, its declared dependencies, and theirs."""
    needed: set[tuple[str, str]] = set()
    waiting = [Requirement(line) for line in PROJECT["project"]["dependencies"]]
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        for extra in ("", *wanted.extras):
            if (name, extra) not in needed and name not in UNUSED_DISTRIBUTIONS:
                needed.add((name, extra))
                further = map(Requirement, metadata.requires(name) or [])
                waiting += [each for each in further if not each.marker or each.marker.evaluate({"extra": extra})]
    return {"gapwatch", *(name for name, _ in needed)}


def excluded_modules() -> list[str]:
    """With all else that is installed, so that no library's optional import brings in Dask or a test tool."""
    kept = needed_distributions() | {"pyinstaller", "pyinstaller-hooks-contrib"}
    owners = metadata.packages_distributions()
    strangers = [module for module, names in owners.items() if kept.isdisjoint(map(canonicalize_name, names))]
    return sorted([*filter(str.isidentifier, strangers), *UNUSED_MODULES])


def is_system_library(source: str) -> bool:
    return bool(SYSTEM_LIBRARY.fullmatch(source))


def is_kept(target: str, source: str) -> bool:
    """Of a file that PyInstaller would put at `target` in the bundle."""
    if UNUSED_FILES.match(target.replace("\\", "/")):
        return False
    return not is_system_library(source) or bool(CARRIED_LIBRARIES.match(target))
