import os
import socket
import sys

import pytest

HEADING = b"$HEHDT,0.20,T*1D\r\n"
GROUP = "239.192.0.4"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's loopback addresses and pseudo-terminals")


def send(data, port, origin="127.0.0.1", to="127.0.0.1"):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
        link.bind((origin, 0))
        link.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton("127.0.0.1"))
        link.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 0)
        link.sendto(data, (to, port))


def serve(port=0):
    server = socket.create_server(("127.0.0.1", port))
    server.settimeout(30)
    return server


@linux
def test_feeds_share_a_port_by_sender_and_others_are_counted(listen, until, free_port):
    port = free_port()
    heard = listen(*({"name": f"{n}", "transport": "udp", "port": port, "sender": f"127.0.0.{n}"} for n in (2, 3)))
    until(heard.is_up)
    for number in 4, 2, 4, 3, 3:
        send(HEADING, port, f"127.0.0.{number}")
    until(lambda: len(heard.packets) == 3)
    assert sorted((p.feed, p.sender.split(":")[0]) for p in heard.packets) == [
        ("2", "127.0.0.2"),
        *[("3", "127.0.0.3")] * 2,
    ]
    assert heard.links()["2"] == (True, "", 2)


def test_a_taken_port_is_a_fault_until_it_is_free(listen, until):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        heard = listen({"transport": "udp", "port": port})
        until(heard.fault)
        assert f"127.0.0.1:{port}" in heard.fault() and not heard.is_up()
    until(heard.is_up)
    send(HEADING, port)
    until(lambda: heard.telegrams["f"])
    heard.close()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as again:
        again.bind(("127.0.0.1", port))
    assert not heard.is_up()


@linux
def test_multicast_feeds_are_told_apart_by_source_and_group(listen, until, free_port):
    common = {"transport": "multicast", "port": free_port(), "address": GROUP}
    heard = listen(
        common | {"name": "one", "source": "HE0001"},
        common | {"name": "two", "source": "HE0002"},
        common | {"name": "elsewhere", "address": "239.192.0.3"},
    )
    until(heard.is_up)
    for tag in b"\\s:HE0001*45\\", b"\\s:HE0002*46\\", b"\\s:HE0002*46\\":
        send(b"UdPbC\0" + tag + HEADING, common["port"], to=GROUP)
    until(lambda: sum(map(len, heard.telegrams.values())) >= 3)
    assert {name: len(telegrams) for name, telegrams in heard.telegrams.items()} == {"one": 1, "two": 2, "elsewhere": 0}


def test_tcp_waits_for_its_server_and_joins_nothing_across_a_reconnect(listen, until, free_port):
    port = free_port(socket.SOCK_STREAM)
    heard = listen({"transport": "tcp", "port": port, "timeout_s": 60.0})
    until(heard.fault)
    with serve(port) as server:
        for data in HEADING + HEADING[:9], HEADING[9:] + HEADING:
            with server.accept()[0] as link:
                link.sendall(data)
        until(lambda: len(heard.telegrams["f"]) == 3)
    assert [telegram.fault for telegram in heard.telegrams["f"]] == ["", "malformed", ""]


def test_a_silent_tcp_link_is_given_up(listen, until, caplog):
    with serve() as server:
        listen({"transport": "tcp", "port": server.getsockname()[1], "timeout_s": 0.1})
        with server.accept()[0], server.accept()[0]:
            assert "silent for 0.1 s" in caplog.text


@linux
def test_a_serial_port_that_is_unplugged_and_comes_back(listen, until, tmp_path):
    device = tmp_path / "ttyUSB0"
    heard = listen({"transport": "serial", "device": str(device), "baud": 38400})
    for count, data in (1, HEADING + HEADING[:9]), (3, HEADING[9:] + HEADING):
        until(heard.fault)
        sensor, terminal = os.openpty()
        device.symlink_to(os.ttyname(terminal))
        until(heard.is_up)
        os.write(sensor, data)
        until(lambda count=count: len(heard.telegrams["f"]) == count)
        device.unlink()
        os.close(sensor)
        os.close(terminal)
    assert [telegram.fault for telegram in heard.telegrams["f"]] == ["", "malformed", ""]
