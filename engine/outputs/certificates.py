"""The OPC UA server's certificate and key, and the clients that it trusts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_der_private_key, load_pem_private_key

from engine.errors import InputError
from engine.site.outputs import OpcUa

MAX_BYTES = 100_000
LEAST_KEY_BITS = 2048

T = TypeVar("T")


@dataclass(frozen=True)
class Credentials:
    certificate: x509.Certificate
    key: RSAPrivateKey
    uri: str  # clients check that the server calls itself what its certificate does
    trusted_folder: Path

    def trusted(self) -> list[x509.Certificate]:
        """Read afresh, so that a client is let in or shut out with no restart."""
        found = []
        with suppress(OSError):
            for path in filter(Path.is_file, self.trusted_folder.iterdir()):
                with suppress(InputError):
                    found.append(_certificate(path))
        return found


def load_credentials(settings: OpcUa, folder: Path | None) -> Credentials | None:
    if not (settings.certificate and settings.private_key and settings.trusted_clients):
        return None
    path, key_path = _located(settings.certificate, folder), _located(settings.private_key, folder)
    certificate = _certificate(path)
    key = _read(
        key_path,
        "a private key with no password",
        partial(load_pem_private_key, password=None),
        partial(load_der_private_key, password=None),
    )
    if not isinstance(key, RSAPrivateKey) or key.key_size < LEAST_KEY_BITS:
        raise InputError(f"{key_path}: must be an RSA key of at least {LEAST_KEY_BITS} bits")
    if key.public_key() != certificate.public_key():
        raise InputError(f"{key_path}: is not the key of {path.name}")
    credentials = Credentials(certificate, key, _uri(certificate, path), _located(settings.trusted_clients, folder))
    if not credentials.trusted():
        raise InputError(f"{credentials.trusted_folder}: is not a folder with a client's valid certificate in it")
    return credentials


def _located(name: str, folder: Path | None) -> Path:
    if folder is None and not Path(name).is_absolute():
        raise InputError(f"{name}: give its whole path, since this site is in no folder")
    return (folder or Path()) / name


def _certificate(path: Path) -> x509.Certificate:
    certificate = _read(path, "a certificate", x509.load_pem_x509_certificate, x509.load_der_x509_certificate)
    start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
    if not start <= datetime.now(UTC) <= end:
        raise InputError(f"{path}: is valid only from {start:%Y-%m-%d} to {end:%Y-%m-%d}")
    return certificate


def _uri(certificate: x509.Certificate, path: Path) -> str:
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        return names.get_values_for_type(x509.UniformResourceIdentifier)[0]
    except (x509.ExtensionNotFound, IndexError):
        raise InputError(f"{path}: has no URI among its subject's alternative names, which OPC UA needs") from None


def _read(path: Path, what: str, from_pem: Callable[[bytes], T], from_der: Callable[[bytes], T]) -> T:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES)
        return from_pem(content) if b"-----BEGIN" in content else from_der(content)
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from error
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        raise InputError(f"{path}: is not {what}, in PEM or DER form") from error
