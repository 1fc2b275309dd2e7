import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from engine.errors import InputError
from engine.simulation.conditions import CONDITIONS, Veer, find_condition


def test_the_fifteen_conditions_are_numbered_as_published():
    assert list(CONDITIONS) == [f"DL{number}" for number in (*range(11, 17), *range(19, 28))]
    assert [name for name, case in CONDITIONS.items() if case.side_by_side] == ["DL25", "DL26", "DL27"]
    assert [name for name, case in CONDITIONS.items() if not case.hs_m] == ["DL12", "DL13", "DL20", "DL21"]
    assert [name for name, case in CONDITIONS.items() if case.loading == "ballast"] == [f"DL{n}" for n in range(19, 25)]


def test_a_name_is_found_in_any_letter_case():
    case = find_condition("dl27")
    assert (case.name, case.hs_m, case.tp_s, case.wave_from_deg, case.wind_from_deg) == ("DL27", 3.1, 12.2, 30, 0)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"DL17.*DL11.*DL27"):
        find_condition("DL17")


@pytest.mark.parametrize(("field", "value"), [("hs_m", -1), ("tp_s", 0), ("wind_mps", math.nan), ("loading", "half")])
def test_an_impossible_condition_names_its_field(field, value):
    with pytest.raises(InputError, match=field):
        replace(CONDITIONS["DL14"], **{field: value})


def test_a_veer_takes_time():
    with pytest.raises(InputError, match="over_s"):
        Veer(start_s=10, over_s=0)


def test_listing_the_conditions_imports_no_numpy():
    script = "import sys, engine.simulation.conditions; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).returncode == 0
