"""Qualisys Track Manager's real-time stream, as one self-contained line for each frame."""

import asyncio
import time
from xml.etree import ElementTree

from qtm_rt import QRTCommandException, QRTConnection, QRTEvent, QRTPacket
from qtm_rt.protocol import QTMProtocol

from engine.feeds.line import POLL_S, Line, LinkFault
from engine.feeds.transports import connect, describe
from engine.site.feeds import QUALISYS_PORT
from engine.telegrams.qualisys import frame_line

HEADER_BYTES, LARGEST_PACKET = 8, 4 << 20
# After these the bodies may be others, or in another order
RENAMING_EVENTS = (QRTEvent.EventCameraSettingsChanged, QRTEvent.EventConnected, QRTEvent.EventRTfromFileStarted)


def read_qualisys(line: Line) -> None:
    asyncio.run(_Session(line).run())


class _Session(asyncio.Protocol):
    """Passes qtm-rt whole packets only: it would loop or buffer without end on a wrong size."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._wanted = [body for feed in line.feeds for body in feed.bodies.values()]
        self._orders: dict[int, list[str]] = {}  # the bodies' names, by how many a frame holds
        self._rest = b""
        self._heard_s = time.monotonic()
        self._fault = ""
        self._is_outdated = False

    async def run(self) -> None:
        line = self._line
        self._qtm = QTMProtocol(on_event=self._on_event)
        link = connect(line, line.settings.port or QUALISYS_PORT)
        transport, _ = await asyncio.get_running_loop().create_connection(lambda: self, sock=link)
        self._qtm.connection_made(transport)
        self._heard_s = time.monotonic()
        asking = asyncio.create_task(self._ask_for_frames())
        try:
            while not (line.stopping.is_set() or self._is_outdated):
                if asking.done():
                    asking.result()
                if self._fault:
                    raise LinkFault(self._fault)
                if time.monotonic() - self._heard_s > line.timeout_s:
                    raise LinkFault(f"no frame for {line.timeout_s:g} s; QTM must be previewing or capturing")
                await asyncio.sleep(POLL_S)
        finally:
            asking.cancel()
            transport.abort()

    async def _ask_for_frames(self) -> None:
        qtm = QRTConnection(self._qtm, timeout=None)
        try:
            await self._qtm.set_version(self._line.settings.qualisys_version)
            self._learn_names(await qtm.get_parameters(["6d"]))
            self._line.stream_opened()
            await qtm.stream_frames(components=["6dres"], on_packet=self._on_frame)
        except QRTCommandException as error:
            raise LinkFault(f"QTM answers {str(error).removeprefix('b')[:100]}") from error

    def _learn_names(self, settings: bytes) -> None:
        try:
            bodies = ElementTree.fromstring(settings).findall("*/Body")
        except ElementTree.ParseError as error:
            raise LinkFault("QTM's list of bodies cannot be read") from error
        names = [body.findtext("Name", "").strip() for body in bodies]
        enabled = [name for name, body in zip(names, bodies, strict=True) if body.findtext("Enabled") != "false"]
        for name in self._wanted:
            if names.count(name) != 1 or name not in enabled:
                raise LinkFault(f"QTM must have one body named {name!r}; it has {', '.join(enabled)[:200] or 'none'}")
        self._orders = {len(names): names, len(enabled): enabled}

    def _on_event(self, event: QRTEvent) -> None:
        self._is_outdated |= bool(self._orders) and event in RENAMING_EVENTS

    def _on_frame(self, packet: QRTPacket) -> None:
        _, found = packet.get_6d_residual() or (None, [])
        if len(found) not in self._orders:
            self._fault = "QTM's frames do not match its list of bodies"
        elif not self._is_outdated:
            self._heard_s = time.monotonic()
            bodies = {
                name: [*position, *rotation.matrix, *residual]
                for name, (position, rotation, residual) in zip(self._orders[len(found)], found, strict=True)
                if name in self._wanted
            }
            self._line.received(frame_line(packet.timestamp, bodies))

    def data_received(self, data: bytes) -> None:
        self._rest += data
        while len(self._rest) >= HEADER_BYTES and not self._fault:
            size = int.from_bytes(self._rest[:4], "little")
            if not HEADER_BYTES <= size <= LARGEST_PACKET:
                self._fault = f"this is not QTM's little-endian port, which is usually {QUALISYS_PORT}"
            elif size > len(self._rest):
                break
            else:
                packet, self._rest = self._rest[:size], self._rest[size:]
                try:
                    self._qtm.data_received(packet)
                except Exception as error:
                    self._fault = f"cannot read QTM's packet: {describe(error)}"

    def connection_lost(self, error: Exception | None) -> None:
        self._fault = self._fault or (describe(error) if error else "closed by the other end")
