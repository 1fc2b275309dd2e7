from pathlib import Path

import pytest

import resources
from engine.errors import InputError
from engine.site import load_site

TEXT = resources.read_text("reference-site.toml")


def test_the_reference_site_has_the_published_geometry(site):
    assert site.carrier_at_rest == pytest.approx((0, 65.5, 4.36 - 6.09))
    assert (site.carrier.keel_z_m, site.carrier.deck_z_m) == pytest.approx((-12.11, 16.69))


def test_a_site_file_of_format_1_opens():
    site = load_site(Path(__file__).parent / "format-1.toml")
    assert (site.name, site.gap.limit_m, site.carrier_at_rest[1]) == ("Small site", 2.0, -(25 + 3.3 + 21))


def test_windows_text_reads_the_same(tmp_path, site):
    path = tmp_path / "site.toml"
    path.write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_site(path) == site


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("limit_m = 3.0", "limt_m = 3.0", "gap.limt_m: unknown key; gap.limit_m: missing"),
        ("limit_m = 3.0", "limit_m = 5.0", "gap: limit_m must be less than at_rest_m"),
        ("limit_m = 3.0", "limit_m = nan", "gap.limit_m"),
        ("limit_m = 3.0", "limit_m = true", "gap.limit_m: should be a valid number"),
        ("limit_m = 3.0", "limit_m = 3,0", "not valid TOML.*line 29"),
        ("beam_m = 54.0", "beam_m = -54.0", r"carriers\[1\].beam_m: should be greater than 0"),
        ('side = "port"', 'side = "left"', r"carriers\[1\].side: should be 'port' or 'starboard'"),
        ("[-135.0, 135.0]", "[135.0, -135.0]", "flng.flat_side_x_m: each value must be greater"),
        ("format_version = 1", "format_version = 2", "needs a newer Gapwatch"),
        (TEXT, "", "empty"),
        (TEXT, "a = " + "[" * 5000, "nested too deeply|not valid TOML"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named_in_one_line(tmp_path, old, new, message):
    path = tmp_path / "site.toml"
    path.write_text(TEXT.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message) as error:
        load_site(path)
    assert "\n" not in str(error.value)


def test_a_number_too_long_to_read_gets_one_line(tmp_path):
    (path := tmp_path / "site.toml").write_text("scale = " + "1" * 5000)
    with pytest.raises(InputError, match="not valid TOML"):
        load_site(path)
