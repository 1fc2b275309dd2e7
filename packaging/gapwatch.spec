# PyInstaller's recipe. build.py runs it.
import json
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents

metadata = [entry for name in contents.needed_distributions() for entry in copy_metadata(name)]  # for their versions
analysis = Analysis(
    [str(contents.ROOT / "main.py")],
    pathex=[str(contents.ROOT)],
    hookspath=[str(Path(SPECPATH, "hooks"))],
    hiddenimports=[*contents.own_modules(), *contents.BY_NAME, *collect_submodules("wakepy.methods")],
    datas=[*contents.own_data(), *metadata],
    excludes=contents.excluded_modules(),
    module_collection_mode=dict.fromkeys(contents.REPLACEABLE, "py"),
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
)
files = [entry for entry in analysis.binaries + analysis.datas if contents.is_kept(*entry[:2])]
archive = PYZ(analysis.pure)


def program(name, console):
    icon = str(Path(workpath).parent / "gapwatch.ico") if sys.platform == "win32" else None
    options = [("X utf8", None, "OPTION")]  # or Windows writes redirected output in a code page with no − or σ
    return EXE(archive, analysis.scripts, options, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("gapwatch", True), *([program("gapwatchw", False)] if sys.platform == "win32" else [])]
COLLECT(*programs, files, name="gapwatch")

sources = [source for _, source, kind in analysis.pure + analysis.scripts + files if kind != "SYMLINK"]
Path(workpath, "sources.json").write_text(json.dumps(sources), encoding="utf-8")  # for the licence notices
