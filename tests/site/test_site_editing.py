import copy
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.site import load_site
from engine.site.changes import describe_changes
from engine.site.draft import Draft
from engine.site.editing import add_entry, remove, set_value, value_at
from engine.site.reader import parse_site, read_site_text

TEXT = read_site_text(None)
FORMAT_1 = read_site_text(Path(__file__).parent / "format-1.toml")


def paths(value, path=()):
    """Of every key and every entry."""
    is_entries = isinstance(value, list) and value and isinstance(value[0], dict)
    for part, inner in value.items() if isinstance(value, dict) else enumerate(value) if is_entries else ():
        yield (*path, part)
        yield from paths(inner, (*path, part))


def comments(text):
    return [line[line.index("#") :] for line in text.splitlines() if "#" in line]


def changes(text, old=TEXT):
    return describe_changes(parse_site(old, "old"), parse_site(text, "new"))


def test_setting_a_value_changes_only_its_characters():
    assert set_value(TEXT, ("alarms", "deadband_m"), 0.25) == TEXT.replace("deadband_m = 0.1 ", "deadband_m = 0.25 ")
    edited = set_value(TEXT, ("carriers", 0, "hawsers", "lines", 1, "carrier_x_m"), 120.0)
    assert edited == TEXT.replace("carrier_x_m = 125.0", "carrier_x_m = 120.0")


def test_comments_stay_with_what_they_speak_of():
    text = '[[feeds]]\nname = "a"  # first\nsensor = "s"  # why\n\n# About the gap\n[gap]\nlimit_m = 3.0\n'
    assert set_value(text, ("feeds", 0, "port"), 1) == text.replace("why\n", "why\nport = 1\n")
    assert remove(text, ("feeds", 0, "sensor")) == text.replace("sensor", "# sensor")
    added = add_entry(text, ("feeds",), {"name": "b"})
    assert added == text.replace("why\n", 'why\n\n[[feeds]]\nname = "b"\n')
    assert remove(added, ("feeds", 1)) == text
    assert remove(text, ("feeds", 0)).lstrip() == "# About the gap\n[gap]\nlimit_m = 3.0\n"


@pytest.mark.parametrize(
    "text",
    [
        "gap.limit_m = 3.0\nfeeds = [{name = 'a', line_ends = true}, {name = 'b'}]",
        "gap = {limit_m = 3.0}\n[[feeds]]\nname = 'a'\nline_ends = true  # yes\n[[feeds]]\nname = 'b'",
        "[gap.more]\n[[feeds]]\nname = 'a'\nline_ends = true\n[gap]\n\"limit_m\" = 3.0\n[[feeds]]\nname = 'b'\n",
    ],
)
def test_other_layouts_can_be_edited(text):
    text = set_value(set_value(text, ("gap", "limit_m"), 2.0), ("gap", "at_rest_m"), 4.0)
    text = remove(remove(add_entry(text, ("feeds",), {"name": "c"}), ("feeds", 1)), ("feeds", 0, "line_ends"))
    document = tomllib.loads(text)
    assert (document["gap"]["limit_m"], document["gap"]["at_rest_m"]) == (2.0, 4.0)
    assert document["feeds"] == [{"name": "a"}, {"name": "c"}]


@settings(max_examples=25)
@given(st.sampled_from([TEXT, FORMAT_1]), st.data())
def test_any_run_of_edits_means_what_it_says(text, data):
    values = st.floats(allow_nan=False) | st.text(max_size=6) | st.booleans()
    for _ in range(4):
        expected, before = tomllib.loads(text), comments(text)
        path = data.draw(st.sampled_from(list(paths(expected))))
        parent, old = value_at(expected, path[:-1]), value_at(expected, path)
        if isinstance(path[-1], int) and len(parent) > 1 and data.draw(st.booleans()):
            text, before = remove(text, path), []
            del parent[path[-1]]
        elif isinstance(path[-1], int):
            text = add_entry(text, path[:-1], old)
            parent.append(copy.deepcopy(old))
        elif isinstance(old, dict):
            old["new"] = data.draw(values)
            text = set_value(text, (*path, "new"), old["new"])
        elif not isinstance(old, list):
            parent[path[-1]] = data.draw(values)
            text = set_value(text, path, parent[path[-1]])
        assert tomllib.loads(text) == expected
        assert all(comment in text for comment in before)


def test_changes_are_described_by_key_and_name():
    assert changes(TEXT) == []
    assert changes(set_value(TEXT, ("gap", "limit_m"), 2.8)) == ["gap.limit_m: 3.0 → 2.8"]
    assert changes(remove(TEXT, ("fenders", "limit_pct"))) == ["fenders.limit_pct: 50.0 → not set"]
    assert changes(set_value(TEXT, ("advice", "gap_breach"), "Go\n")) == [r"advice.gap_breach: not set → 'Go\n'"]
    assert changes(set_value(TEXT, ("carriers", 0, "name"), "B")) == ["carriers[Carrier].name: 'Carrier' → 'B'"]
    lines = ("carriers", 0, "hawsers", "lines")
    assert changes(set_value(TEXT, (*lines, 2, "flng_x_m"), 31.0)) == [
        "carriers[Carrier].hawsers.lines[3].flng_x_m: 30.0 → 31.0"
    ]
    assert changes(remove(TEXT, (*lines, 0))) == [
        "carriers[Carrier].hawsers.lines[1]: removed {flng_x_m = 165.0, carrier_x_m = 140.0}"
    ]
    first = tomllib.loads(TEXT)["carriers"][0]
    two = add_entry(TEXT, ("carriers",), first | {"name": "B"})
    assert [line[:32] for line in changes(two)] == ["carriers[B]: added {name = 'B', "]
    swapped = add_entry(remove(two, ("carriers", 0)), ("carriers",), first)
    assert changes(swapped, two) == ["carriers: now in the order ['B', 'Carrier']"]


def test_a_draft_keeps_its_last_valid_site_and_blames_a_key():
    draft = Draft(TEXT, "site")
    draft.set(("gap", "limit_m"), 5.0)
    assert draft.faults == [(("gap", "limit_m"), "limit_m must be less than at_rest_m")]
    assert draft.site.gap.limit_m == 3.0
    assert (draft.undo(), draft.text, draft.faults, draft.can_undo) == (("gap", "limit_m"), TEXT, [], False)


def test_emptying_a_key_on_the_way_to_a_value_loses_nothing():
    draft = Draft(TEXT, "site")
    for path, values in {("arms", "disconnect"): (None, {}), ("alarms", "deadband_m"): (None, "-", 0.25)}.items():
        for value in values:
            draft.set(path, value)
    assert draft.text == TEXT.replace("deadband_m = 0.1 ", "deadband_m = 0.25 ")


def test_lines_out_of_service_stay_the_same_lines():
    draft, hawsers = Draft(TEXT, "site"), ("carriers", 0, "hawsers")
    draft.set((*hawsers, "out_of_service"), [1, 3, 5])
    draft.remove_entry((*hawsers, "lines", 2))
    assert draft.site.carrier.hawsers.out_of_service == [1, 4]


def test_a_feed_needs_its_sensor_on_every_carrier():
    second = tomllib.loads(TEXT)["carriers"][0] | {"name": "B", "sensors": []}
    with pytest.raises(InputError, match=r"feeds\[2\].sensor: 'B' has no sensor named 'main'"):
        parse_site(add_entry(TEXT, ("carriers",), second), "site")
    with pytest.raises(InputError, match=r"feeds\[1\].sensor: 'FLNG' has no sensor named 'mian'"):
        parse_site(set_value(TEXT, ("feeds", 0, "sensor"), "mian"), "site")


def test_two_feeds_that_cannot_be_told_apart_are_refused():
    with pytest.raises(InputError, match=r"feeds: .* share a port"):
        parse_site(set_value(TEXT, ("feeds", 1, "port"), load_site().feeds[0].port), "site")


def test_carriers_may_share_a_name_only_as_they_could_before_feeds():
    def doubled(text):
        return parse_site(add_entry(text, ("carriers",), tomllib.loads(text)["carriers"][0]), "site")

    assert doubled(FORMAT_1).carriers[-1] == load_site(Path(__file__).parent / "format-1.toml").carrier
    with pytest.raises(InputError, match=r"carriers\[2\].name: two are named 'Carrier'"):
        doubled(TEXT)
