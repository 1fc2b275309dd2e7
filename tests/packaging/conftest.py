import importlib
import sys
from pathlib import Path

import pytest

RECIPES = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def recipe(monkeypatch):
    """Import one of the build's scripts, which are in no package."""
    monkeypatch.syspath_prepend(RECIPES)
    yield importlib.import_module
    for path in RECIPES.glob("*.py"):
        sys.modules.pop(path.stem, None)
