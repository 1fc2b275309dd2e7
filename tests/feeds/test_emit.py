import re
import socket
import sys
import time

import pytest
import typer

import resources
from console.cli.emit import emit
from engine.errors import InputError
from engine.feeds.transmitter import Transmitter
from engine.readings import Packet
from engine.site import load_site
from engine.site.feeds import Feed


@pytest.fixture
def run(tmp_path, swell, save_table, capsys):
    """Give it the feeds as TOML; it returns the site, and what runs the command and gives its messages."""
    app = typer.Typer()
    app.command()(emit)
    record = save_table(swell.samples, tmp_path / "swell.csv")

    def prepare(**feeds):
        text = re.sub(r"(?ms)^\[\[feeds\]\].*?(?=^\[|\Z)", "", resources.read_text("reference-site.toml"))
        for name, keys in feeds.items():
            text += f'\n[[feeds]]\nname = "{name}"\nvessel = "flng"\n' + keys.replace("; ", "\n") + "\n"
        path = tmp_path / "site.toml"
        path.write_text(text, "utf-8")

        def command(*options):
            app([str(record), "--site", str(path), *map(str, options)], standalone_mode=False)
            return capsys.readouterr().err

        return load_site(path), command

    return prepare


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's loopback addresses")
def test_it_plays_in_real_time_to_udp_and_multicast(run, listen, until, free_port):
    shared = f'transport = "udp"; port = {free_port()}'
    site, command = run(
        one=f'{shared}; sender = "127.0.0.2"; format = "kmb"',
        two=f'{shared}; sender = "127.0.0.3"; format = "em3000"',
        group=f'transport = "multicast"; address = "239.192.0.4"; port = {free_port()}; source = "GP0001"',
        wire='transport = "serial"; device = "COM3"',
    )
    heard = listen(*site.feeds[:3])
    until(heard.is_up)
    messages = command("--start", 5, "--duration", 0.5, "--rate", 20)
    assert "wire: cannot play a serial feed" in messages and "Played 33 packets" in messages
    until(lambda: [len(telegrams) for telegrams in heard.telegrams.values()] == [11, 11, 44])
    assert all(t.simulated and not t.fault for telegrams in heard.telegrams.values() for t in telegrams)
    arrivals = [packet.received_s for packet in heard.packets if packet.feed == "one"]
    assert all(at > t.utc_s - 0.01 for at, t in zip(arrivals, heard.telegrams["one"], strict=True))


def test_a_tcp_client_may_come_late(listen, until, free_port):
    feed = Feed(name="f", transport="tcp", port=free_port(socket.SOCK_STREAM))
    packet = Packet("f", "", time.time(), b"$HEHDT,0.20,T*1D\r\n")
    with Transmitter([feed]) as transmitter:
        transmitter.play([packet])
        heard = listen(feed)
        until(lambda: transmitter.play([packet]) and heard.telegrams["f"])
    until(heard.fault)


def test_a_ship_s_addresses_are_played_on_loopback_and_two_ships_never_on_one_port(free_port):
    port = free_port(socket.SOCK_STREAM)
    feeds = [Feed(name=f"ship {n}", transport="tcp", address=f"192.0.2.{n}", port=port) for n in (1, 2)]
    feeds.append(Feed(name="tied", transport="udp", address="0.0.0.0", port=port, sender="192.0.2.3"))
    with Transmitter(feeds) as transmitter:
        assert transmitter.playing == {"ship 1": f"tcp 127.0.0.1:{port}", "tied": f"udp 127.0.0.1:{port}"}
        expects, second, tied = transmitter.notes
    assert "expects it at 192.0.2.1" in expects and "ship 2: cannot play" in second and "only from 192.0.2.3" in tied


def test_the_log_has_a_name_a_stamp_and_a_telegram_on_each_line(run, tmp_path):
    _, command = run(a='transport = "serial"; device = "COM3"', b='transport = "udp"; port = 9; format = "em3000"')
    command("--log", tmp_path / "sea.log", "--duration", 10)
    lines = (tmp_path / "sea.log").read_text().splitlines()
    stamp = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z"
    assert len(lines) == 101 * 7
    assert all(re.fullmatch(rf"[ab] {stamp} (\$.*\*[0-9A-F]{{2}}|90 90( [0-9a-f]{{2}}){{8}})", line) for line in lines)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--rate", "nan"], "--rate"),
        (["--jitter", -1], "--jitter"),
        (["--start", 20], "--start"),
        (["--duration", 0], "--duration"),
        (["--log", "never.log", "--to", "127.0.0.1"], "--log"),
        ([], "cannot play a serial feed"),
    ],
)
def test_mistakes(run, options, complaint):
    with pytest.raises(InputError, match=complaint):
        run(a='transport = "serial"; device = "COM3"')[1](*options)
