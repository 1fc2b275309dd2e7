"""The servers that a site file may ask for."""

from engine.site.base import Port, Section


class Modbus(Section):
    address: str = "127.0.0.1"
    port: Port = 5020


class OpcUa(Section):
    address: str = "127.0.0.1"
    port: Port = 4840


class Outputs(Section):
    modbus: Modbus | None = None
    opcua: OpcUa | None = None
