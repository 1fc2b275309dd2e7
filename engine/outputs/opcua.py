"""The read-only OPC UA server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from asyncua import ua
from asyncua.common.node import Node
from asyncua.server.server import Server
from asyncua.ua.attribute_ids import AttributeIds
from asyncua.ua.object_ids import ObjectIds
from asyncua.ua.status_codes import StatusCodes

from engine.outputs.certificates import load_credentials
from engine.outputs.nodes import NAMESPACE, Variable, variables
from engine.outputs.opcua_access import ReadOnlyServer
from engine.outputs.values import Board
from engine.site.outputs import OpcUa

PRODUCT = "Gapwatch"
UPDATE_S = 0.1


@asynccontextmanager
async def serving(settings: OpcUa, board: Board, folder: Path | None) -> AsyncIterator[None]:
    credentials = load_credentials(settings, folder)
    server = ReadOnlyServer(credentials)
    await server.init()
    server.set_server_name(PRODUCT)
    server.product_uri, server.application_type = "urn:gapwatch", ua.ApplicationType.Server
    await server.set_application_uri(credentials.uri if credentials else "urn:gapwatch:server")
    await server.set_build_info(server.product_uri, PRODUCT, PRODUCT, version("gapwatch"), "", datetime.now(UTC))
    host = f"[{settings.address}]" if ":" in settings.address else settings.address
    server.set_endpoint(f"opc.tcp://{host}:{settings.port}/")
    tree = _Tree(server, await server.register_namespace(NAMESPACE))
    await tree.update(variables(board.read()))

    async def follow() -> None:
        while True:
            await tree.update(variables(board.read()))
            await asyncio.sleep(UPDATE_S)

    async with server, asyncio.TaskGroup() as tasks:  # if following fails, the server stops: it serves nothing stale
        following = tasks.create_task(follow())
        yield
        following.cancel()


class _Tree:
    """The nodes, each made when it is first named."""

    def __init__(self, server: Server, namespace: int) -> None:
        self._server, self._namespace = server, namespace
        self._folders: dict[str, Node] = {"": server.nodes.objects}
        self._written: dict[str, Variable] = {}

    async def update(self, wanted: dict[str, Variable]) -> None:
        now = ua.DateTime.now(UTC)
        for name, variable in wanted.items():
            if self._written.get(name) == variable:
                continue
            path = f"{PRODUCT}.{name}"
            if name not in self._written:
                await self._add(path, variable)
            value = ua.DataValue(
                ua.Variant() if variable.value is None else ua.Variant(variable.value, ua.VariantType[variable.kind]),
                ua.StatusCode(getattr(StatusCodes, variable.status)),
                SourceTimestamp=now,
                ServerTimestamp=now,
            )
            await self._server.write_attribute_value(self._id(path), value)
            self._written[name] = variable

    async def _add(self, path: str, variable: Variable) -> None:
        parent, name = await self._place(path)
        kind = ua.NodeId(getattr(ObjectIds, variable.kind))
        node = await parent.add_variable(self._id(path), name, ua.Variant(), datatype=kind)
        await node.write_attribute(
            AttributeIds.Description, ua.DataValue(ua.Variant(ua.LocalizedText(variable.description)))
        )

    async def _place(self, path: str) -> tuple[Node, ua.QualifiedName]:
        folder, _, name = path.rpartition(".")
        if folder not in self._folders:
            parent, folder_name = await self._place(folder)
            self._folders[folder] = await parent.add_folder(self._id(folder), folder_name)
        return self._folders[folder], ua.QualifiedName(name, self._namespace)

    def _id(self, path: str) -> ua.NodeId:
        return ua.NodeId(ua.String(path), ua.Int16(self._namespace))
