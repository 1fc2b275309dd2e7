"""The servers that a site file may ask for."""

from ipaddress import ip_address
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from engine.site.base import Port, Section


def _is_address(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise ValueError("must be an IP address of this computer, such as 127.0.0.1") from None


Address = Annotated[
    str,
    AfterValidator(_is_address),
    Field(description="This computer's address on the plant's network. 127.0.0.1 serves this computer alone"),
]
FileName = Annotated[str, Field(min_length=1, max_length=1000)]


class Modbus(Section):
    address: Address = "127.0.0.1"
    port: Port = Field(default=5020, description="The usual 502 needs an administrator's rights on Linux")
    word_order: Literal["high_first", "low_first"] = Field(
        default="high_first",
        description="Of a float's two registers. It is right when registers 6 and 7 read 1234.567",
    )


class OpcUa(Section):
    address: Address = "127.0.0.1"
    port: Port = Field(default=4840, description="The TCP port that clients connect to")
    certificate: FileName | None = Field(
        default=None, description="The server's, PEM or DER, from the site file's folder"
    )
    private_key: FileName | None = Field(default=None, description="The certificate's key file, with no password")
    trusted_clients: FileName | None = Field(
        default=None, description="A folder with the certificate of each client let in"
    )

    @model_validator(mode="after")
    def _is_secure(self) -> Self:
        given = [name is not None for name in (self.certificate, self.private_key, self.trusted_clients)]
        if any(given) and not all(given):
            raise ValueError("certificate, private_key and trusted_clients must be given together")
        if not any(given) and not ip_address(self.address).is_loopback:
            raise ValueError("an address beyond this computer needs certificate, private_key and trusted_clients")
        return self


class Outputs(Section):
    modbus: Modbus | None = Field(default=None, title="Modbus TCP", description="A read-only server for the plant")
    opcua: OpcUa | None = Field(default=None, title="OPC UA", description="A read-only server for the plant")

    @model_validator(mode="after")
    def _ports_differ(self) -> Self:
        if self.modbus and self.opcua and self.modbus.port == self.opcua.port:
            raise ValueError("modbus and opcua must have different ports")
        return self
