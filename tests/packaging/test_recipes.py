import ast
import hashlib
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def imported():
    """Every module that the product names in an import, with those taken from a package by name."""
    names = set()
    for path in (path for package in ("engine", "console") for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


@pytest.fixture
def bundle(tmp_path):
    folder = tmp_path / "gapwatch"
    (folder / "_internal/a b").mkdir(parents=True)
    for name in ("gapwatch.exe", "gapwatchw.exe", "_internal/a b/$σ.txt"):
        (folder / name).write_text(name, encoding="utf-8")
    return folder


def test_every_imported_library_is_declared(recipe, imported):
    declared = {
        canonicalize_name(Requirement(line).name) for line in recipe("contents").PROJECT["project"]["dependencies"]
    }
    tops = {name.split(".")[0] for name in imported} - {*sys.stdlib_module_names, "engine", "console", "resources"}
    owners = metadata.packages_distributions()
    undeclared = {top for top in tops if declared.isdisjoint(map(canonicalize_name, owners[top]))}
    assert undeclared <= {"distributed", "markupsafe", "shiboken6"}  # an extra, and parts of Jinja2 and of PySide6


def test_the_bundle_leaves_out_the_tools_and_nothing_that_is_imported(recipe, imported):
    excluded = recipe("contents").excluded_modules()
    assert {"dask", "pytest", "sklearn", "sympy"} <= set(excluded)
    lost = {module for module in excluded if any(f"{name}.".startswith(f"{module}.") for name in imported)}
    assert lost == {"distributed"}


def test_every_resource_and_page_is_shipped_and_no_script(recipe):
    contents = recipe("contents")
    files = (path for folder in ("resources", "docs") for path in (ROOT / folder).rglob("*") if path.is_file())
    assert {Path(source) for source, _ in contents.own_data()} == {p for p in files if p.suffix not in (".py", ".pyc")}
    assert {"engine", "engine.records.formats.tdms", "console.views.site_tab"} <= set(contents.own_modules())


def test_the_wheel_has_the_manual_beside_the_resources(tmp_path):
    for name in ("resources", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("pyproject.toml", "README.md", "main.py"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('out')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("out/*.whl"))) as wheel:
        names = wheel.namelist()
    assert {"docs/watch.md", "docs/watch.png", "resources/report.html"} <= set(names)
    assert not [name for name in names if ".." in name or re.match(r"docs/.*\.py", name)]


@pytest.mark.parametrize(
    ("target", "source", "kept"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", "", True),
        ("PySide6\\plugins\\platforms\\qwindows.dll", "", True),
        ("PySide6\\plugins\\platforms\\qoffscreen.dll", "", True),
        ("PySide6\\plugins\\iconengines\\qsvgicon.dll", "", True),
        ("PySide6\\plugins\\imageformats\\qtiff.dll", "", False),
        ("PySide6\\Qt6Network.dll", "", False),
        ("gapwatch-1.0.dist-info/METADATA", "", True),
        ("gapwatch-1.0.dist-info/direct_url.json", "", False),
        ("libstdc++.so.6", "/lib/x86_64-linux-gnu/libstdc++.so.6", False),
        ("libxcb-cursor.so.0", "/usr/lib/x86_64-linux-gnu/libxcb-cursor.so.0", True),
        ("_ssl.so", "/usr/lib/python3.11/lib-dynload/_ssl.so", True),
    ],
)
def test_what_is_pruned(recipe, target, source, kept):
    assert recipe("contents").is_kept(target, source) == kept


def test_a_cuda_torch_is_refused(recipe, monkeypatch):
    built_for = SimpleNamespace(cuda=None, hip=None)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(version=built_for))
    recipe("build").refuse_gpu_torch()
    built_for.cuda = "13.0"
    with pytest.raises(SystemExit, match=r"CUDA 13\.0.*whl/cpu"):
        recipe("build").refuse_gpu_torch()


def test_notices_are_of_the_files_that_went_in(recipe):
    import serial
    import shiboken6

    notices = recipe("notices")
    found = notices.libraries([serial.__file__, shiboken6.__file__])
    assert {each.name for each in found} - {"pyinstaller"} == {"pyserial", "shiboken6"}
    text = notices.notices(found)
    assert "Chris Liechti" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    with pytest.raises(SystemExit, match="No licence text for bare"):
        notices.notices([notices.Component("bare", "1", "MIT", [])])


def test_checksums_are_in_the_usual_form(recipe, bundle, tmp_path):
    checksums = recipe("checksums")
    checksums.write_checksums(tmp_path / "sums", checksums.files_in(bundle), bundle)
    name = "_internal/a b/$σ.txt".encode()
    assert (tmp_path / "sums").read_bytes().startswith(hashlib.sha256(name).hexdigest().encode() + b"  " + name + b"\n")


def test_the_uninstaller_names_each_file_and_removes_only_empty_folders(recipe, bundle):
    assert recipe("windows").removals(bundle).splitlines() == [
        r'Delete "$INSTDIR\_internal\a b\$$σ.txt"',
        r'Delete "$INSTDIR\gapwatch.exe"',
        r'Delete "$INSTDIR\gapwatchw.exe"',
        r'RMDir "$INSTDIR\_internal\a b"',
        r'RMDir "$INSTDIR\_internal"',
    ]


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_the_installer_compiles_with_no_warning(recipe, bundle, tmp_path):
    windows = recipe("windows")
    windows.prepare(tmp_path)
    (installer,) = windows.packages(bundle, tmp_path, quick=True)
    assert installer.read_bytes().startswith(b"MZ")
