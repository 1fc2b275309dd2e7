"""Who may connect to the OPC UA server, and what they may ask. asyncua's defaults allow more on both counts."""

# mypy: allow-untyped-calls

from typing import Any

from asyncua import ua
from asyncua.common.utils import ServiceError
from asyncua.crypto import uacrypto
from asyncua.crypto.permission_rules import USER_TYPES, SimpleRoleRuleset, User, UserRole
from asyncua.crypto.security_policies import SecurityPolicyFactory, SecurityPolicyNone
from asyncua.server.internal_server import InternalServer
from asyncua.server.server import Server
from asyncua.server.user_managers import UserManager
from asyncua.ua.object_ids import ObjectIds
from asyncua.ua.status_codes import StatusCodes

from engine.outputs.certificates import Credentials

MAX_CLIENTS = 32
MAX_MESSAGE_BYTES = 1_000_000
ENCRYPTED = [
    ua.SecurityPolicyType.Basic256Sha256_SignAndEncrypt,
    ua.SecurityPolicyType.Aes128Sha256RsaOaep_SignAndEncrypt,
    ua.SecurityPolicyType.Aes256Sha256RsaPss_SignAndEncrypt,
]
_CHANGING = (ObjectIds.WriteRequest_Encoding_DefaultBinary, ObjectIds.CallRequest_Encoding_DefaultBinary)
READING = frozenset(ua.NodeId(ua.Int32(request)) for request in USER_TYPES if request not in _CHANGING)


class _Rules(SimpleRoleRuleset):
    def __init__(self, allowed: frozenset[ua.NodeId]) -> None:
        self._allowed = allowed

    def check_validity(self, user: User, action_type_id: ua.NodeId, body: object) -> bool:
        return user.role is UserRole.User and action_type_id in self._allowed


class _Readers(UserManager):
    """Nobody is an administrator. With certificates, a session needs a channel that one has opened."""

    def __init__(self, needs_certificate: bool) -> None:
        self._needs_certificate = needs_certificate

    def get_user(
        self, iserver: InternalServer, username: str | None = None, password: str | None = None, certificate: Any = None
    ) -> User | None:
        return User(UserRole.User) if certificate or not self._needs_certificate else None


class _NoRegistry(InternalServer):
    """asyncua would list any server that asks, with no session."""

    def register_server(self, *_: object, **__: object) -> None:
        raise ServiceError(StatusCodes.BadServiceUnsupported)


class _TrustedChannels(SecurityPolicyFactory):
    def __init__(self, offered: SecurityPolicyFactory, credentials: Credentials) -> None:
        super().__init__(offered.cls, offered.mode, credentials.certificate, credentials.key, _Rules(READING))
        self._credentials = credentials

    def create(self, peer_certificate: Any) -> Any:
        if uacrypto.x509_from_der(peer_certificate) not in self._credentials.trusted():
            raise ua.uaerrors.BadUserAccessDenied
        return super().create(peer_certificate)


class ReadOnlyServer(Server):
    def __init__(self, credentials: Credentials | None) -> None:
        super().__init__(_NoRegistry(user_manager=_Readers(credentials is not None)))
        self._credentials = credentials
        self.allow_remote_admin(False)
        self.set_identity_tokens([ua.AnonymousIdentityToken])
        self.set_security_policy(ENCRYPTED if credentials else [ua.SecurityPolicyType.NoSecurity], _Rules(READING))
        self.iserver.max_connections = MAX_CLIENTS
        self.limits.max_message_size = MAX_MESSAGE_BYTES
        if credentials:
            self.iserver.certificate, self.iserver.private_key = credentials.certificate, credentials.key

    async def _setup_server_nodes(self) -> None:
        await super()._setup_server_nodes()
        if self._credentials:
            # An open channel is always there, for listing the endpoints. Left to asyncua, it would have no rules.
            listing = SecurityPolicyFactory(
                SecurityPolicyNone, ua.MessageSecurityMode.None_, permission_ruleset=_Rules(frozenset())
            )
            self._policies = [*(_TrustedChannels(offered, self._credentials) for offered in self._policies), listing]
