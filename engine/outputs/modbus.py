"""The read-only Modbus TCP server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pymodbus.constants import ExcCodes
from pymodbus.pdu import ModbusPdu, PDUexception
from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

from engine.outputs.registers import COUNT, registers
from engine.outputs.values import Board
from engine.site.outputs import Modbus

READ_FUNCTIONS = (3, 4)  # holding and input registers, which are the same here
ANY_UNIT = 0
MAX_CLIENTS = 32
MAX_SILENCE_S = 300.0  # so that clients that vanish do not use up the places


class _Refusal(PDUexception):
    """Stands in for a request, and is its own answer."""

    async def build_response(self, *_: object, **__: object) -> ModbusPdu:
        return self


def _only_reads(sending: bool, pdu: ModbusPdu) -> ModbusPdu:
    """Diagnostics are refused with the writes: one of them would silence the server."""
    if sending or pdu.function_code in READ_FUNCTIONS:
        return pdu
    return _Refusal(pdu.dev_id, pdu.function_code, ExcCodes.ILLEGAL_FUNCTION, transaction_id=pdu.transaction_id)


@asynccontextmanager
async def serving(settings: Modbus, board: Board) -> AsyncIterator[None]:
    async def fill(function: int, start: int, address: int, count: int, words: list[int], written: object) -> None:
        """At each request, so that one answer is of one moment, and a stall shows at once."""
        words[:COUNT] = registers(board.read(), settings.word_order == "low_first")

    block = SimData(0, count=COUNT, values=0, datatype=DataType.REGISTERS, readonly=True)
    server = ModbusTcpServer(
        SimDevice(ANY_UNIT, [block], action=fill),
        address=(settings.address, settings.port),
        trace_pdu=_only_reads,
        max_connections=MAX_CLIENTS,
        max_silence=MAX_SILENCE_S,
    )
    await server.serve_forever(background=True)
    try:
        yield
    finally:
        await server.shutdown()
