"""A saved model: safetensors arrays, with a JSON card in the header. Nothing in it is ever run or unpickled."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from engine.errors import InputError
from engine.records.record import Record
from engine.samples import CARRIER, motion_channels
from engine.site import Site
from engine.state import Arrays

FORMAT_VERSION = 1
CARD_KEY = "gapwatch"
MAX_BYTES = 500_000_000
RATE_TOLERANCE = 0.05


class ModelCard(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format_version: Literal[1] = 1
    model: str
    channels: tuple[str, ...]  # the motions that it forecasts
    rate_hz: Annotated[float, Field(gt=0)]  # at full scale
    site: str
    carrier: str
    side: str
    record: str  # the name of the file that it was trained on
    scale: float
    simulated: bool
    seed: int
    scores: list[dict[str, str | float | None]]  # on that record's last 30%

    def check_fits(self, path: Path, site: Site, record: Record) -> None:
        """A record with no carrier in it may come from any site."""
        channels, rate_hz = motion_channels(record.samples.channels), 1 / record.period_s()
        faults = []
        if channels != self.channels:
            faults.append(f"the channels {', '.join(self.channels)}, but the record has {', '.join(channels)}")
        if abs(rate_hz / self.rate_hz - 1) > RATE_TOLERANCE:
            faults.append(f"a sample rate of {self.rate_hz:.3g} Hz, but the record's is {rate_hz:.3g} Hz")
        if set(channels) & set(CARRIER):
            for what, then, now in (
                ("site", self.site, site.name),
                ("carrier", self.carrier, site.carrier.name),
                ("carrier's side", self.side, site.carrier.side),
            ):
                faults += [f"the {what} {then!r}, not {now!r}"] * (then != now)
        if faults:
            raise InputError(f"{path}: the model was trained for {faults[0]}")


def encode_model(card: ModelCard, arrays: Arrays) -> bytes:
    arrays = {name: np.array(values, order="C") for name, values in arrays.items()}
    fields = card.model_dump(mode="json")
    return save(arrays, {CARD_KEY: json.dumps(fields | {"checksum": _checksum(fields, arrays)})})


def load_model(path: Path) -> tuple[ModelCard, Arrays]:
    try:
        fields, arrays = _read(path)
        version = fields.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(f"format_version {version} needs a newer Gapwatch; this one reads {FORMAT_VERSION}")
        if fields.pop("checksum", None) != _checksum(fields, arrays):
            raise InputError("the model file is damaged: its checksum does not match")
        return ModelCard.model_validate(fields), arrays
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path}: the model's card is invalid: {fault['loc'][0]}: {fault['msg']}") from error


def _read(path: Path) -> tuple[dict[str, Any], Arrays]:
    try:
        if not path.is_file():
            raise InputError("there is no such model file")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"a model file may hold at most {MAX_BYTES // 10**6} MB")
        with safe_open(path, "numpy") as file:
            card = (file.metadata() or {}).get(CARD_KEY)
            if card is None:
                raise InputError("a safetensors file, but not a Gapwatch model")
            fields, names = json.loads(card), file.keys()
            return {**fields}, {name: file.get_tensor(name) for name in names}
    except OSError as error:
        raise InputError(f"cannot read the model file: {error.strerror or error}") from error
    except (SafetensorError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"not a model file, or a damaged one: {error}") from error


def _checksum(fields: dict[str, Any], arrays: Arrays) -> str:
    """SHA-256 of the card, and of each array's name, type, shape and bytes."""
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode())
    for name, values in sorted(arrays.items()):
        digest.update(f"{name} {values.dtype.str} {values.shape}".encode())
        digest.update(values.tobytes())
    return digest.hexdigest()
