"""Build the bundle at dist/gapwatch, and this system's packages beside it."""

import argparse
import compileall
import json
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from py_compile import PycInvalidationMode

import notices
from checksums import files_in, write_checksums
from contents import REPLACEABLE, ROOT, VERSION

WORK, DIST = ROOT / "build" / "package", ROOT / "dist"
BUNDLE = DIST / "gapwatch"


def refuse_gpu_torch() -> None:
    """By what torch says that it was built for, as the version on PyPI names no variant."""
    import torch

    for kind in ("cuda", "hip", "xpu"):
        if built_for := getattr(torch.version, kind, None):
            raise SystemExit(
                f"This torch is built for {kind.upper()} {built_for}, which would add gigabytes. Remove .venv, set "
                "PIP_EXTRA_INDEX_URL=https://download.pytorch.org/whl/cpu and build again."
            )


def freeze() -> None:
    recipe = Path(__file__).with_name("gapwatch.spec")
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={DIST}"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, recipe], check=True)
    for package in REPLACEABLE:  # checked by hash: an installer changes dates, and a user may change the source
        folder, by_hash = BUNDLE / "_internal" / package, PycInvalidationMode.CHECKED_HASH
        compileall.compile_dir(folder, ddir=package, quiet=1, invalidation_mode=by_hash)


def write_notices() -> None:
    sources = json.loads((WORK / "gapwatch" / "sources.json").read_text(encoding="utf-8"))
    components = [notices.python(), *notices.libraries(sources), *notices.system_libraries(sources)]
    (BUNDLE / "THIRD-PARTY-NOTICES.txt").write_text(notices.notices(components), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="for trials: one package, hardly compressed")
    quick = parser.parse_args().quick
    if sys.platform == "win32":
        import windows as system
    elif sys.platform == "linux":
        import linux as system
    else:
        raise SystemExit("Packages are built on Debian, Ubuntu or Windows")
    if metadata.version("gapwatch") != VERSION:
        raise SystemExit(f"Gapwatch {VERSION} must be installed first: pip install --editable '.[package]'")
    refuse_gpu_torch()
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    system.prepare(WORK)
    freeze()
    system.tidy(BUNDLE)
    write_notices()
    write_checksums(BUNDLE / "SHA256SUMS", files_in(BUNDLE), BUNDLE)
    print(f"{BUNDLE}: {sum(path.stat().st_size for path in files_in(BUNDLE)) / 1e6:.0f} MB")
    for package in system.packages(BUNDLE, WORK, quick):
        write_checksums(package.with_name(f"{package.name}.sha256"), [package], DIST)
        print(f"{package}: {package.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
