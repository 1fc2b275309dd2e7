"""Send packets where a site's feeds expect them: to its UDP ports and groups, and to clients of its TCP ports."""

import socket
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from ipaddress import IPv4Address

from engine.errors import InputError
from engine.feeds.transports import describe
from engine.readings import Packet
from engine.site.feeds import LOOPBACK, Feed

MAX_CLIENTS = 16
ANY = "0.0.0.0"


def _is_loopback(address: str) -> bool:
    try:
        return IPv4Address(address).is_loopback
    except ValueError:
        return False


def _route(to: str) -> tuple[str, str]:
    """The receiver's address, and this computer's on the way to it. Nothing is sent."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((to, 9))
            return probe.getpeername()[0], probe.getsockname()[0]
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot send to {to!r}: {describe(error)}") from error


class _Server:
    def __init__(self, address: tuple[str, int]) -> None:
        self._socket = socket.create_server(address)
        self._socket.setblocking(False)
        self._clients: list[socket.socket] = []

    def send(self, data: bytes) -> None:
        """A client that does not keep up is dropped, so that it delays nobody."""
        with suppress(OSError):
            while len(self._clients) < MAX_CLIENTS:
                client, _ = self._socket.accept()
                self._clients.append(client)
                client.setblocking(False)
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for client in list(self._clients):
            with suppress(OSError):
                if client.send(data) == len(data):
                    continue
            self._clients.remove(client)
            client.close()

    def close(self) -> None:
        for link in (*self._clients, self._socket):
            link.close()


class Transmitter(ExitStack):
    """Nothing leaves this computer unless `to` names another. Use it in a `with`."""

    def __init__(self, feeds: list[Feed], to: str | None = None) -> None:
        super().__init__()
        self.playing: dict[str, str] = {}  # by feed: where it goes
        self.notes: list[str] = []  # what cannot be played, or will not be heard
        self._is_local = to is None
        self._to, self._own = (LOOPBACK, LOOPBACK) if to is None else _route(to)
        self._senders: dict[str, Callable[[bytes], object]] = {}
        self._servers: dict[tuple[str, int], _Server] = {}
        taken: dict[tuple[bool, str, int], Feed] = {}
        for feed in feeds:
            if feed.transport in ("serial", "qualisys") or feed.port is None:
                self.notes.append(f"{feed.name}: cannot play a {feed.transport} feed")
                continue
            address = self._address(feed), feed.port
            place = f"{feed.transport} {address[0]}:{feed.port}"
            first = taken.setdefault((feed.transport == "tcp", *address), feed)
            if first.line != feed.line:
                self.notes.append(f"{feed.name}: cannot play it, as {first.name} is on {place}")
                continue
            try:
                self._senders[feed.name] = (self._serve if feed.transport == "tcp" else self._aim)(feed, address)
            except OSError as error:
                self.notes.append(f"{feed.name}: cannot play it on {place}: {describe(error)}")
                continue
            self.playing[feed.name] = place
            expected = feed.interface if feed.transport == "multicast" else feed.address
            if self._is_local and expected not in (address[0], LOOPBACK, ANY, "localhost"):
                self.notes.append(f"{feed.name}: the site expects it at {expected}, and will not hear it on loopback")

    def _address(self, feed: Feed) -> str:
        if feed.transport == "multicast" or (self._is_local and _is_loopback(feed.address)):
            return feed.address
        return self._own if feed.transport == "tcp" else self._to

    def _serve(self, feed: Feed, address: tuple[str, int]) -> Callable[[bytes], object]:
        if address not in self._servers:
            self._servers[address] = _Server(address)
            self.callback(self._servers[address].close)
        return self._servers[address].send

    def _aim(self, feed: Feed, address: tuple[str, int]) -> Callable[[bytes], object]:
        port = self.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        stays_here = _is_loopback(self._own)
        origin = feed.sender if feed.sender and stays_here and _is_loopback(feed.sender) else self._own
        port.bind((origin, 0))
        if feed.sender not in (None, origin):
            self.notes.append(f"{feed.name}: the site takes it only from {feed.sender}, and this comes from {origin}")
        if feed.transport == "multicast":
            port.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(self._own))
            port.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, 0 if stays_here else 1)
        return lambda data: port.sendto(data, address)

    def play(self, packets: Iterable[Packet]) -> int:
        """Send each at its `received_s`, and say how many went."""
        offset_s, count = time.time() - time.perf_counter(), 0
        for packet in packets:
            if send := self._senders.get(packet.feed):
                time.sleep(max(0.0, packet.received_s - offset_s - time.perf_counter()))
                try:
                    send(packet.data)
                except OSError as error:
                    raise InputError(f"cannot send to {self.playing[packet.feed]}: {describe(error)}") from error
                count += 1
        return count
