"""UDP, multicast, TCP and serial. Each reads one connection, until it fails or the line is stopping."""

import os
import selectors
import socket
import sys
import time
from contextlib import suppress

import serial

from engine.feeds.line import POLL_S, Line, LinkFault

LARGEST_READ = 65536
RECEIVE_BUFFERS = (8 << 20, 1 << 20)  # Linux grants what it can; other systems refuse too much
REJOIN_S = 30.0  # a group's membership is lost without a word when its interface is replaced
LINUX_IP_MULTICAST_ALL = 49


def read_udp(line: Line) -> None:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as port:
        if sys.platform == "win32":
            port.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        port.bind((line.settings.address, line.settings.port))
        _read_datagrams(port, line, float("inf"))


def read_multicast(line: Line) -> None:
    """The port is shared with other programs, as each member gets its own copy."""
    group, interface = line.settings.address, line.settings.interface
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as port:
        port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform == "linux":  # or the group would also arrive from interfaces on which others joined it
            port.setsockopt(socket.IPPROTO_IP, LINUX_IP_MULTICAST_ALL, 0)
        port.bind((interface if sys.platform == "win32" else group, line.settings.port))
        try:
            membership = socket.inet_aton(group) + socket.inet_aton(interface)
            port.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
        except OSError as error:
            raise LinkFault(f"cannot join the group on interface {interface}: {error.strerror}") from error
        _read_datagrams(port, line, REJOIN_S)


def _read_datagrams(port: socket.socket, line: Line, longest_silence_s: float) -> None:
    for size in RECEIVE_BUFFERS:
        with suppress(OSError):
            port.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, size)
            break
    port.setblocking(False)
    line.opened()
    while _wait(port, selectors.EVENT_READ, line, longest_silence_s):
        with suppress(BlockingIOError):
            while not line.stopping.is_set():
                data, (host, number) = port.recvfrom(LARGEST_READ)
                if data:
                    line.received(data, host, number)


def _wait(link: socket.socket, event: int, line: Line, longest_s: float) -> bool:
    """False if the time ran out, or the line is stopping."""
    deadline = time.monotonic() + longest_s
    with _Selector() as selector:
        selector.register(link, event)
        while not line.stopping.is_set():
            if selector.select(POLL_S):
                return True
            if time.monotonic() > deadline:
                break
    return False


# These need no system call to set up, and each such call may wait for the interpreter's lock
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


def connect(line: Line, port: int) -> socket.socket:
    """A non-blocking connection to the first of the address's answers that takes one."""
    fault = "no answer"
    for family, kind, _, _, address in socket.getaddrinfo(line.settings.address, port, type=socket.SOCK_STREAM):
        link = socket.socket(family, kind)
        try:
            link.setblocking(False)
            with suppress(BlockingIOError):
                link.connect(address)
            if _wait(link, selectors.EVENT_WRITE, line, line.timeout_s):
                if code := link.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                    raise OSError(code, os.strerror(code))
                if link.getsockname() != link.getpeername():  # retrying a free local port can connect it to itself
                    return link
        except OSError as error:
            fault = describe(error)
        link.close()
    raise LinkFault(fault)


def read_tcp(line: Line) -> None:
    with connect(line, line.settings.port or 0) as link:
        line.stream_opened()
        while _wait(link, selectors.EVENT_READ, line, line.timeout_s):
            if not (data := link.recv(LARGEST_READ)):
                raise LinkFault("closed by the other end")
            line.received(data)
        raise LinkFault(f"silent for {line.timeout_s:g} s")


def read_serial(line: Line) -> None:
    feed = line.settings
    bits, parity, stops = int(feed.framing[0]), feed.framing[1], int(feed.framing[2])
    with serial.Serial(feed.device, feed.baud, bits, parity, stops, timeout=POLL_S, exclusive=True) as port:
        line.stream_opened()
        while not line.stopping.is_set():
            if data := port.read(1):
                line.received(data + port.read(min(port.in_waiting, LARGEST_READ)))


def describe(error: Exception) -> str:
    if isinstance(error, ConnectionRefusedError):  # for which Windows' C library has no words
        return "connection refused"
    return (error.strerror if isinstance(error, OSError) else None) or str(error) or type(error).__name__
