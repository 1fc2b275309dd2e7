"""Run the servers that a site asks for, and keep them running. Their libraries load on their own threads."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path

from engine.errors import InputError
from engine.outputs.values import Board, PlantValues
from engine.site.outputs import Modbus, OpcUa, Outputs

TICK_S = 0.1
RETRY_S = 2.0
CLOSING_S = 3.0

Serving = AbstractAsyncContextManager[object]


class PlantOutputs:
    """`folder` is the site file's: certificates are named from there."""

    def __init__(self, outputs: Outputs, folder: Path | None = None, board: Board | None = None) -> None:
        self._board = board or Board()
        self._keepers: list[_Keeper] = []
        if outputs.modbus:
            self._keepers.append(_Keeper("Modbus", outputs.modbus, partial(_modbus, outputs.modbus, self._board)))
        if outputs.opcua:
            self._keepers.append(_Keeper("OPC UA", outputs.opcua, partial(_opcua, outputs.opcua, self._board, folder)))

    def publish(self, values: PlantValues) -> None:
        """From one thread, at least once a second."""
        self._board.post(values)

    def faults(self) -> tuple[str, ...]:
        """One line for each server that could not start. It is tried again until it does."""
        return tuple(fault for keeper in self._keepers if (fault := keeper.fault))

    def close(self) -> None:
        """Waits a moment for the ports to be free. A server that is still loading ends by itself."""
        for keeper in self._keepers:
            keeper.stopping.set()
        deadline = time.monotonic() + CLOSING_S
        for keeper in self._keepers:
            keeper.join(max(0.0, deadline - time.monotonic()))


def _modbus(settings: Modbus, board: Board) -> Serving:
    from engine.outputs.modbus import serving

    return serving(settings, board)


def _opcua(settings: OpcUa, board: Board, folder: Path | None) -> Serving:
    from engine.outputs.opcua import serving

    return serving(settings, board, folder)


class _Keeper(threading.Thread):
    """One server. Each has a thread, so that one that is slow to load holds up no other."""

    def __init__(self, title: str, settings: Modbus | OpcUa, serving: Callable[[], Serving]) -> None:
        super().__init__(name="output", daemon=True)
        self._title, self._settings, self._serving = title, settings, serving
        self.fault = ""
        self.stopping = threading.Event()
        self.start()

    def run(self) -> None:
        import asyncio

        async def serve() -> None:
            asyncio.get_running_loop().set_exception_handler(lambda *_: None)  # a client's broken connection
            async with self._serving():
                self.fault = ""
                while not self.stopping.is_set():
                    await asyncio.sleep(TICK_S)

        for library in ("pymodbus", "pymodbus_internal", "asyncua"):
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        while not self.stopping.is_set():
            try:
                _check_port(self._settings.address, self._settings.port)
                asyncio.run(serve())
            except Exception as error:  # whatever it is, the watch goes on and shows it
                while isinstance(error, ExceptionGroup):
                    error = error.exceptions[0]
                self.fault = f"{self._title} output: {str(error) or type(error).__name__}"
                self.stopping.wait(RETRY_S)


def _check_port(address: str, port: int) -> None:
    """Before the slow start of a server, and with the reason, which pymodbus keeps to itself."""
    try:
        socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and os.name == "posix" else error.strerror
        raise InputError(f"cannot listen on {address} port {port}: {reason}") from error
