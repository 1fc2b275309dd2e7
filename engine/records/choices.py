"""How to take a file that is no clean table: what the import dialog, the flags and a saved TOML file all say."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from engine.errors import InputError
from engine.records.axes import axes_matrix
from engine.records.record import MAX_SCALE
from engine.records.units import UNITS, kind_of, unit_of
from engine.samples import DOFS, PAIR, WAVE
from engine.site.reader import faults_of, key_name

MOTIONS = {channel.rpartition("_")[0]: channel for channel in (*PAIR, *DOFS, WAVE)}  # flng_heave → flng_heave_m
REPLACES = {"zeroed": ("zero_file", "second_zero_file"), "start_s": ("end_s",), "end_s": ("start_s",)}  # when saved
ROTATION_ORDERS = ("zyx", "xyz", "zxy", "yxz", "yzx", "xzy")


class Unsettled(InputError):
    """The file can be read once the user has chosen. The message names the flag that settles it."""


def _check_unit(kind: str, text: str) -> str:
    if (unit := unit_of(text)) is None or unit.kind != kind:
        raise ValueError(f"{text!r} should be one of {', '.join(UNITS[kind])}")
    return unit.name


def _unit(kind: str) -> AfterValidator:
    return AfterValidator(lambda text: _check_unit(kind, text))


def _axes(text: str) -> str:
    axes_matrix(text := "-".join(re.findall(r"[^-,\s]+", text.lower())))
    return text


def _order(text: str) -> str:
    if text not in ROTATION_ORDERS:
        raise ValueError(f"should be one of {', '.join(ROTATION_ORDERS)}")
    return text


def _motions(channels: dict[str, "ChannelChoice"]) -> dict[str, "ChannelChoice"]:
    if unknown := [name for name in channels if name not in MOTIONS]:
        raise ValueError(f"{unknown[0]} is no motion; write one like heave, flng_roll, lngc_sway or wave")
    for name, choice in channels.items():
        if choice.unit is not None:
            _check_unit(kind_of(MOTIONS[name]), choice.unit)
    return channels


class _Choices(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ChannelChoice(_Choices):
    column: str | None = Field(default=None, description='The column that holds it; "" leaves the motion out')
    unit: str | None = Field(default=None, description="In place of the unit that the file states")
    flip: bool = Field(default=False, description="The column has the opposite sign to the file's axes")
    zero: float | None = Field(default=None, description="What the column reads at rest, in its own unit and sign")


class BodyChoice(_Choices):
    name: str | None = Field(default=None, description="What the file calls it")
    point_m: tuple[float, float, float] | None = Field(
        default=None, description="The tracked point: forward, to port and up from the centre of gravity, at full scale"
    )


class ImportChoices(_Choices):
    """What is None is not chosen: the file must say it, or it is not needed."""

    format_version: Literal[1] = 1
    site: str | None = Field(default=None, description="The name of the site that the record is of")
    scale: float | None = Field(default=None, ge=1, le=MAX_SCALE, description="64 for a 1:64 model; 1 for full scale")
    axes: Annotated[str, AfterValidator(_axes)] | None = Field(
        default=None, description="Where the file's x, y and z point"
    )
    heading_deg: float | None = Field(
        default=None, ge=-360, le=360, description="How far to port of that forward the bows point at rest"
    )
    rotation_order: Annotated[str, AfterValidator(_order)] | None = Field(
        default=None, description="zyx means Rz·Ry·Rx, in the file's axes"
    )
    length_unit: Annotated[str, _unit("length")] | None = Field(default=None, description="For motions that state none")
    angle_unit: Annotated[str, _unit("angle")] | None = Field(default=None, description="For angles that state none")
    time_unit: Annotated[str, _unit("time")] | None = Field(default=None, description="For a time that states none")
    time_column: str | None = Field(default=None, description="The column that holds the time")
    rate_hz: float | None = Field(default=None, ge=1e-6, le=1e7, description="Rows a second, if the file has no time")
    sheet: str | None = Field(default=None, description="The sheet of a workbook")
    start_s: float | None = Field(
        default=None, ge=0, description="Use it from here: the file's seconds from its first row"
    )
    end_s: float | None = Field(default=None, gt=0, description="Use it up to here")
    zero_file: Path | None = Field(default=None, description="A still-water record with the same columns")
    zeroed: bool = Field(default=False, description="The positions read zero at rest already")
    second_file: Path | None = Field(default=None, description="The other vessel's file")
    second_zero_file: Path | None = Field(default=None, description="The still-water record for that file")
    second_name: tuple[Annotated[str, Field(min_length=1)], str] | None = Field(
        default=None,
        description="The other vessel's file has the same name, with the first text replaced by the second",
    )
    second_delay_s: float | None = Field(default=None, description="Added to the second file's time")
    flng: BodyChoice = BodyChoice()
    carrier: BodyChoice = BodyChoice()
    body: BodyChoice = BodyChoice()  # of a record of one body
    channels: Annotated[dict[str, ChannelChoice], AfterValidator(_motions)] = {}
    standalone: bool = False  # these are all the choices: any saved beside the record are not looked for

    @model_validator(mode="after")
    def _has_a_part(self) -> Self:
        if self.end_s is not None and self.end_s <= (self.start_s or 0):
            raise ValueError("the part to use must end after it starts")
        return self

    def chosen(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    def over(self, base: "ImportChoices") -> "ImportChoices":
        """These, and those of `base` where these say nothing."""
        kept, top = base.chosen(), self.chosen()
        for key in (rival for key, rivals in REPLACES.items() if key in top for rival in rivals):
            kept.pop(key, None)
        for motion, choice in self.channels.items():
            if choice.column is not None and motion in base.channels:  # naming a column also says its sign
                kept["channels"][motion].pop("flip", None)
                if base.channels[motion].column not in (None, choice.column):  # its unit and zero are another's
                    del kept["channels"][motion]
        if self.flng.name or self.carrier.name:
            kept.pop("body", None)
        elif self.body.name:
            kept.pop("flng", None)
            kept.pop("carrier", None)
        return make_choices(_merged(kept, top))

    def channel(self, channel: str) -> ChannelChoice:
        """For a name such as flng_heave_m."""
        return self.channels.get(channel.rpartition("_")[0], ChannelChoice())

    def second_of(self, path: Path) -> Path | None:
        if self.second_file is None and self.second_name and self.second_name[0] in path.name:
            return path.parent / path.name.replace(*self.second_name)
        return self.second_file


def _merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    return base | {key: _merged(base.get(key, {}), new) if isinstance(new, dict) else new for key, new in top.items()}


def make_choices(values: dict[str, Any], names: dict[str, str] | None = None) -> ImportChoices:
    """A fault names its key, or what `names` calls that key."""
    try:
        return ImportChoices.model_validate(values)
    except ValidationError as error:
        path, message = faults_of(error)[0]
        key = (names or {}).get(str(path[0]), key_name(path)) if path else ""
        raise InputError(f"{key}: {message}" if key else message) from error
