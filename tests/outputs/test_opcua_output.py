import asyncio
import math
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from asyncua import Client, ua
from asyncua.crypto.security_policies import SecurityPolicyBasic256Sha256
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, NoEncryption, PrivateFormat
from pydantic import ValidationError

from engine.errors import InputError
from engine.outputs.certificates import load_credentials
from engine.outputs.plant import PlantOutputs
from engine.site.outputs import OpcUa, Outputs

FILES = {"certificate": "server.pem", "private_key": "server-key.pem", "trusted_clients": "trusted"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    for name, days in {"server": 9, "plant": 9, "stranger": 9, "expired": -1, "nameless": 9}.items():
        key = rsa.generate_private_key(65537, 2048)
        subject = x509.Name.from_rfc4514_string(f"CN={name}")
        start, end = (datetime.now(UTC) + timedelta(day) for day in (-2, days))
        draft = x509.CertificateBuilder(subject, subject, key.public_key(), 1, start, end)
        if name != "nameless":
            draft = draft.add_extension(x509.SubjectAlternativeName([x509.UniformResourceIdentifier("urn:x")]), False)
        (folder / f"{name}.pem").write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM))
        (folder / f"{name}-key.pem").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    locked = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, BestAvailableEncryption(b"word"))
    (folder / "locked-key.pem").write_bytes(locked)
    (folder / "trusted").mkdir()
    plant = x509.load_pem_x509_certificate((folder / "plant.pem").read_bytes())
    (folder / "trusted" / "plant.der").write_bytes(plant.public_bytes(Encoding.DER))
    (folder / "trusted" / "notes.txt").write_text("Not a certificate")
    return folder


@pytest.fixture(scope="module")
def serve(still_board, free_port, until):
    def run(folder=None, **files):
        board, clock = still_board()
        settings = OpcUa(port=free_port(), **files)
        url = f"opc.tcp://127.0.0.1:{settings.port}/"

        def endpoints():
            try:
                return asyncio.run(Client(url, timeout=60).connect_and_get_server_endpoints())
            except OSError:
                assert not outputs.faults()

        with closing(PlantOutputs(Outputs(opcua=settings), folder, board)) as outputs:
            yield SimpleNamespace(
                client=lambda: Client(url, timeout=60), endpoints=until(endpoints), publish=outputs.publish, clock=clock
            )

    return run


@pytest.fixture(scope="module")
def plain(serve):
    yield from serve()


@pytest.fixture(scope="module")
def secured(serve, folder):
    yield from serve(folder, **FILES)


def node(client, name):
    return client.get_node(f"ns=2;s=Gapwatch.{name}")


async def shows(client, expected):
    """Each variable comes to have that value, or that bad status and no value."""
    for _ in range(1200):
        read = await client.read_attributes([node(client, name) for name in expected])
        found = [data.Value.Value if data.StatusCode.is_good() else data.StatusCode.name for data in read]
        if found == list(expected.values()):
            break
        await asyncio.sleep(0.05)
    assert dict(zip(expected, found, strict=True)) == expected
    assert all(data.StatusCode.is_good() or data.Value.Value is None for data in read)


def test_values_follow_the_engine_and_turn_bad_without_it(plain, values):
    stalled = dict.fromkeys(
        ["Gap", "Forecast.Chance32", "Phase", "Simulated", "Priority", "Alarms.gap_breach.Active"], "BadNoCommunication"
    ) | {"Running": False, "Valid": False}

    async def check():
        async with plain.client() as client:
            assert (await client.get_namespace_array())[2] == "urn:gapwatch:outputs"
            browsed = await client.nodes.objects.get_child(["2:Gapwatch", "2:Forecast", "2:LeastGap80"])
            assert await browsed.read_data_type_as_variant_type() == ua.VariantType.Double
            await shows(client, stalled | {"Heartbeat": 0})
            plain.publish(values(simulated=True))
            await shows(client, {"Heartbeat": 1, "Valid": True, "Gap": 3.75, "Forecast.LeastGap80": -0.5})
            await shows(client, {"Phase": "arms connected", "Simulated": True, "NotAligned": False, "Priority": 1})
            await shows(client, {"Alarms.gap_caution.Active": True, "Alarms.gap_breach.Active": False})
            await shows(client, {"Alarms.data_lost.Unacknowledged": True, "Forecast.Chance16": 0.125, "DataAge": 0.25})
            plain.publish(values(gap_m=math.nan, least_gap_m={}, chance={}))
            await shows(client, {"Running": True, "Valid": False, "Gap": "BadNoData", "Forecast.Chance16": "BadNoData"})
            await shows(client, {"Alarms.gap_breach.Active": "BadNoData", "Alarms.gap_breach.Watched": False})

            plain.publish(values())
            await shows(client, {"Gap": 3.75})
            subscription = await client.create_subscription(50, Subscriber())
            await subscription.subscribe_data_change(node(client, "Gap"))
            assert await asyncio.wait_for(told.get(), 60) == "Good"
            plain.clock.now += 2.1
            assert await asyncio.wait_for(told.get(), 60) == "BadNoCommunication"
            await shows(client, stalled | {"Heartbeat": 3})

    class Subscriber:
        def datachange_notification(self, node, value, data):
            told.put_nowait(data.monitored_item.Value.StatusCode.name)

    told = asyncio.Queue()
    asyncio.run(check())


def test_a_client_can_change_nothing(plain, capfd):
    async def check():
        async with plain.client() as client:
            for change in (
                node(client, "Gap").write_value(9.0),
                client.nodes.objects.add_folder(2, "Mine"),
                client.delete_nodes([node(client, "Gap")]),
                client.nodes.server.call_method("0:GetMonitoredItems", ua.Variant(1, ua.VariantType.UInt32)),
            ):
                with pytest.raises(ua.uaerrors.BadUserAccessDenied):
                    await change
            with pytest.raises(ua.uaerrors.BadServiceUnsupported):
                await client.uaclient.register_server(ua.RegisteredServer())
        admin = plain.client()
        admin.set_user("admin")
        with pytest.raises(ua.uaerrors.BadIdentityTokenRejected):
            await admin.connect()

    asyncio.run(check())
    assert not capfd.readouterr().err


def test_with_certificates_only_a_trusted_client_reads_and_only_encrypted(secured, folder, values):
    assert {endpoint.SecurityMode for endpoint in secured.endpoints} == {ua.MessageSecurityMode.SignAndEncrypt}
    assert {endpoint.Server.ApplicationUri for endpoint in secured.endpoints} == {"urn:x"}
    secured.publish(values())

    async def read_as(name, timeout=60):
        client = Client(secured.client().server_url.geturl(), timeout)
        files = (str(folder / file) for file in (f"{name}.pem", f"{name}-key.pem"))
        await client.set_security(SecurityPolicyBasic256Sha256, *files, server_certificate=str(folder / "server.pem"))
        async with client:
            await shows(client, {"Gap": 3.75})
            with pytest.raises(ua.uaerrors.BadUserAccessDenied):
                await node(client, "Gap").write_value(9.0)

    async def check():
        await read_as("plant")
        with pytest.raises((ConnectionError, TimeoutError, ua.UaError)):
            await read_as("stranger", timeout=5)
        (folder / "trusted" / "new.pem").write_bytes((folder / "stranger.pem").read_bytes())
        await read_as("stranger")

        unencrypted = secured.client()
        await unencrypted.connect_sessionless()
        await unencrypted.uaclient.create_session(ua.CreateSessionParameters(EndpointUrl="opc.tcp://127.0.0.1"))
        with pytest.raises(ua.uaerrors.BadUserAccessDenied):
            await unencrypted.uaclient.activate_session(ua.ActivateSessionParameters())
        with pytest.raises(ua.UaStatusCodeError):
            await node(unencrypted, "Gap").read_value()
        await unencrypted.disconnect_sessionless()

    asyncio.run(check())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"certificate": "gone.pem"}, "gone.pem: cannot read the file"),
        ({"certificate": "server-key.pem"}, "is not a certificate"),
        ({"certificate": "expired.pem", "private_key": "expired-key.pem"}, "is valid only from"),
        ({"certificate": "nameless.pem", "private_key": "nameless-key.pem"}, "has no URI"),
        ({"private_key": "plant-key.pem"}, "is not the key of server.pem"),
        ({"private_key": "locked-key.pem"}, "with no password"),
        ({"trusted_clients": "nowhere"}, "nowhere: is not a folder with"),
    ],
)
def test_a_bad_certificate_is_named(folder, files, cause):
    with pytest.raises(InputError, match=cause):
        load_credentials(OpcUa(**FILES | files), folder)


def test_a_bad_certificate_is_a_fault(free_port, until):
    with closing(PlantOutputs(Outputs(opcua=OpcUa(port=free_port(), **FILES)))) as outputs:
        assert until(outputs.faults) == (
            "OPC UA output: server.pem: give its whole path, since this site is in no folder",
        )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"opcua": {"address": "0.0.0.0"}}, "needs certificate"),
        ({"opcua": {"address": "::"}}, "needs certificate"),
        ({"opcua": {"address": "192.0.2.7"}}, "needs certificate"),
        ({"opcua": {"address": ""}}, "must be an IP address"),
        ({"opcua": {"certificate": "server.pem"}}, "together"),
        ({"opcua": {}, "modbus": {"port": 4840}}, "different ports"),
    ],
)
def test_unsafe_settings_are_refused(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        Outputs.model_validate(settings)


def test_certificates_allow_any_address_and_the_default_is_loopback():
    assert OpcUa(address="192.0.2.7", **FILES).address == "192.0.2.7"
    outputs = Outputs.model_validate({"modbus": {}, "opcua": {}})
    assert outputs.modbus.address == outputs.opcua.address == "127.0.0.1"
