"""Linux's packages: a .deb and a portable archive."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from checksums import files_in, write_checksums
from contents import CARRIED_LIBRARIES, ROOT, SUMMARY, VERSION

HERE = Path(__file__).parent
TOOLS = {"dpkg-shlibdeps": "dpkg-dev", "strip": "binutils", "xz": "xz-utils"}  # and the package that has each
# Only these: the wheels' other libraries were patched after linking, and strip can break such files
WITH_SYMBOLS = ("torch/lib/libtorch_cpu.so", "torch/lib/libtorch_python.so", "libpython3*", "python3*/lib-dynload/*")

CONTROL = """\
Package: gapwatch
Version: {version}
Architecture: {architecture}
Maintainer: The Gapwatch maintainers <maintainers@gapwatch.invalid>
Section: science
Priority: optional
Installed-Size: {kibibytes}
Depends: {depends}
Recommends: fonts-inter, libpulse0 | libasound2
Description: {summary}
 A console that watches the gap between a floating LNG plant and the carrier
 moored to it, forecasts it, and warns before it closes. It needs no Python
 and no network.
"""


def prepare(work: Path) -> None:
    if missing := [package for tool, package in TOOLS.items() if not shutil.which(tool)]:
        raise SystemExit(f"Run this as root, then build again: apt-get install {' '.join(missing)}")
    os.umask(0o022)  # every user must be able to read what is installed


def tidy(bundle: Path) -> None:
    libraries = bundle / "_internal"
    for path in list(libraries.iterdir()):
        if not path.exists():  # a link to a library that was left out
            path.unlink()
    unstripped = [path for pattern in WITH_SYMBOLS for path in libraries.glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *unstripped], check=True)


def packages(bundle: Path, work: Path, quick: bool) -> list[Path]:
    return [deb(bundle, work, "none")] if quick else [deb(bundle, work, "xz"), archive(bundle)]


def archive(bundle: Path) -> Path:
    path = bundle.with_name(f"gapwatch-{VERSION}-linux-{platform.machine()}.tar.xz")
    options = ["--owner=0", "--group=0", "--sort=name", "--use-compress-program=xz -T0"]
    subprocess.run(["tar", "--create", "--file", path, *options, "--directory", bundle.parent, bundle.name], check=True)
    return path


def deb(bundle: Path, work: Path, compressor: str) -> Path:
    tree = work / "deb"
    installed = shutil.copytree(bundle, tree / "opt/gapwatch", symlinks=True, copy_function=os.link)
    for source, target in (
        (HERE / "gapwatch.desktop", "usr/share/applications/gapwatch.desktop"),
        (ROOT / "resources/icon.svg", "usr/share/icons/hicolor/scalable/apps/gapwatch.svg"),
        (bundle / "THIRD-PARTY-NOTICES.txt", "usr/share/doc/gapwatch/copyright"),
    ):
        (tree / target).parent.mkdir(parents=True)
        shutil.copyfile(source, tree / target)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/gapwatch").symlink_to("/opt/gapwatch/gapwatch")

    files, control = files_in(tree), tree / "DEBIAN"
    control.mkdir()
    write_checksums(control / "md5sums", files, tree, "md5")
    shutil.copyfile(HERE / "prerm", control / "prerm").chmod(0o755)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    text = CONTROL.format(
        version=VERSION,
        architecture=architecture,
        kibibytes=sum(path.stat().st_size for path in files) // 1024,
        depends=_dependencies(installed, work),
        summary=SUMMARY,
    )
    (control / "control").write_text(text, encoding="utf-8")
    path = bundle.with_name(f"gapwatch_{VERSION}_{architecture}.deb")
    subprocess.run(["dpkg-deb", "--root-owner-group", f"-Z{compressor}", "--build", tree, path], check=True)
    return path


def _dependencies(installed: Path, work: Path) -> str:
    """The oldest version of each system library, glibc among them, that has every symbol which the bundle uses."""
    (work / "debian").mkdir()
    (work / "debian/control").write_text("Source: gapwatch\n\nPackage: gapwatch\nArchitecture: any\n")
    binaries = [path for path in files_in(installed) if _is_elf(path)]
    folders = sorted({f"-l{path.parent}" for path in binaries if path.name.startswith("lib")})
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", *folders, *binaries]
    found = subprocess.run(command, cwd=work, capture_output=True, text=True)
    if found.returncode:
        raise SystemExit("\n".join(line for line in found.stderr.splitlines() if "error" in line))
    packages = found.stdout.strip().removeprefix("shlibs:Depends=").split(", ")
    return ", ".join(package for package in packages if not CARRIED_LIBRARIES.match(package))


def _is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"
