"""The third-party licence notices, from the files that went into the bundle."""

import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from contents import VERSION, is_system_library
from packaging.utils import canonicalize_name

TEXTS = Path(__file__).with_name("licences")
LGPL = ("LGPL-3.0.txt", "GPL-3.0.txt")  # the first is a supplement to the second
NOT_IN_ITS_WHEEL = {"pyside6-essentials": (*LGPL, "ICU.txt"), "shiboken6": LGPL[:1], "pyserial": ("pyserial.txt",)}
LICENCE_FILE = re.compile(r"(?i).*\.dist-info/(licenses/|.*(licen[cs]e|copying|notice))")

PREFACE = f"""\
Third-party software in Gapwatch {VERSION}

Qt with PySide6 and Shiboken, asyncua and npTDMS are used unmodified under the GNU Lesser General Public License,
version 3. Each is in a folder of its own name under _internal (Qt's is PySide6), as shared libraries and Python source.
You may replace them with your own compatible versions, and reverse engineer Gapwatch to debug such a change.
Qt's and PySide6's source is at https://download.qt.io/official_releases/, and the notices of the code inside Qt are at
https://doc.qt.io/qt-6/licenses-used-in-qt.html. The source of each other Python library is on https://pypi.org, and
that of each system library in the distribution's source package, at the versions below.

A library's notices include those of the libraries that its makers built into it. Of PyInstaller there is only its
start-up code, which its licence's exception lets any program carry.
"""


class Component(NamedTuple):
    name: str
    version: str
    licence: str
    texts: list[Path]


def libraries(sources: Iterable[str]) -> list[Component]:
    """Each installed distribution that owns one of these files. PyInstaller's start-up code is always one."""
    wanted, found = set(map(_comparable, sources)), {}
    for each in metadata.distributions():
        name, files = canonicalize_name(each.name), each.files or []
        is_used = name == "pyinstaller" or any(_comparable(str(file.locate())) in wanted for file in files)
        if is_used and name != "gapwatch":
            texts = [Path(file.locate()) for file in files if LICENCE_FILE.match(file.as_posix())]
            texts += [TEXTS / text for text in NOT_IN_ITS_WHEEL.get(name, ())]
            found[name] = Component(each.name, each.version, _licence(each), texts)
    return [found[name] for name in sorted(found)]


def _comparable(path: str) -> str:
    return os.path.normcase(os.path.normpath(path))


def _licence(distribution: metadata.Distribution) -> str:
    fields = distribution.metadata
    classified = [line.split(" :: ")[-1] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    stated = fields["License-Expression"] or ", ".join(classified) or fields["License"] or "see below"
    return stated.splitlines()[0]


def system_libraries(sources: Iterable[str]) -> list[Component]:
    found = {}
    for source in filter(is_system_library, sources):
        package = _dpkg("--search", f"*/{Path(source).resolve().name}").split(": ")[0]
        name, version = package.split(":")[0], _dpkg("--show", "--showformat=${Version}", package)
        found[name] = Component(name, version, "see below", [Path("/usr/share/doc", name, "copyright")])
    return [found[name] for name in sorted(found)]


def _dpkg(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)


def python() -> Component:
    places = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return Component("Python", sys.version.split()[0], "PSF-2.0", [path for path in places if path.exists()][:1])


def notices(components: list[Component]) -> str:
    if lacking := [each.name for each in components if not each.texts]:
        raise SystemExit(f"No licence text for {', '.join(lacking)}: add one to {TEXTS}, and name it in notices.py")
    parts = [PREFACE, *(f"  {each.name:<26}{each.version:<20}{each.licence}" for each in components)]
    for each in components:
        parts.append(f"\n{'=' * 100}\n{each.name} {each.version}\n{'=' * 100}")
        texts = dict.fromkeys(path.read_text(encoding="utf-8", errors="replace").strip() for path in each.texts)
        parts.append(f"\n\n{'-' * 100}\n\n".join(texts))
    return "\n".join(parts) + "\n"
