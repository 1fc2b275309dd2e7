from typing import get_args

import pytest

import resources
from engine.errors import InputError
from engine.site.feeds import Feed, Sentence, told_apart
from engine.site.reader import parse_site
from engine.telegrams.formats import FORMATS
from engine.telegrams.nmea import SENTENCES

UDP = 'transport = "udp"\nport = 9\n'
TEXT = UDP + 'format = "text"\n'


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ('transport = "tcp"', "port is missing"),
        ('transport = "serial"', "device is missing"),
        ('transport = "qualisys"', "flng_body or carrier_body is missing"),
        ('transport = "qualisys"\nflng_body = "A"\ncarrier_body = "A"', "must differ"),
        ('transport = "multicast"\nport = 9', "address must be the multicast group"),
        ('transport = "tcp"\nport = 9\nsender = "10.0.0.1"', "sender means nothing with transport tcp"),
        ('transport = "tcp"\nport = 9\naddress = ""', "address must be"),
        (UDP + 'address = "239.192.0.4"', "multicast"),
        (UDP + 'address = "bridge"', "address must be an IPv4"),
        (UDP + 'sender = "10.0.0.1:5"', "sender: must be an IPv4"),
        (UDP + "baud = 9600", "baud means nothing"),
        (UDP + 'columns = ["wave_m"]', "columns means nothing with format nmea"),
        (UDP + 'format = "tss1"', "vessel is missing"),
        (UDP + 'format = "mdl"\nvessel = "flng"', "target_m is missing"),
        (UDP + 'pashr_maker = "sbg"', "pashr_heave is missing"),
        (UDP + 'sentences = ["PASHR"]', "pashr_maker is missing"),
        (TEXT, "columns is missing"),
        (TEXT + 'columns = ["wave"]', "must end in its unit"),
        (TEXT + 'columns = ["swell_m"]', "'swell_m' is no column"),
        (TEXT + 'columns = ["wave_m", "-wave_cm"]', "wave is named twice"),
        (TEXT + 'columns = ["flng_x_m", "carrier_y_m"]', "x needs y"),
        (TEXT + 'columns = ["time_s", "skip"]', "none of them is a measurement"),
        (TEXT + 'columns = ["heave_m"]', "vessel is missing"),
    ],
)
def test_a_wrong_feed_names_its_key(keys, complaint):
    with pytest.raises(InputError, match=rf"feeds\[\d+\].*{complaint}"):
        parse_site(f'{resources.read_text("reference-site.toml")}\n[[feeds]]\nname = "new"\n{keys}\n', "site")


def test_feeds_on_one_port_must_be_told_apart():
    def pair(one, other):
        return [Feed(name=name, transport="udp", port=9, **keys) for name, keys in (("a", one), ("b", other))]

    told_apart(pair({"sender": "10.0.0.1"}, {"sender": "10.0.0.2"}))
    told_apart(pair({"source": "GP0001"}, {"source": "GP0002"}))
    told_apart(pair({"sentences": ["GGA"]}, {"sentences": ["MWV"]}))
    for feeds in pair({}, {}), pair({"sender": "10.0.0.1"}, {}), pair({"sender": "10.0.0.1"}, {"source": "GP0001"}):
        with pytest.raises(ValueError, match="'a' and 'b' share a port"):
            told_apart(feeds)


def test_the_site_can_name_every_format_and_sentence():
    assert set(get_args(Sentence)) == set(SENTENCES)
    assert {*get_args(Feed.model_fields["format"].annotation), "qualisys"} == set(FORMATS)
