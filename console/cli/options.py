"""Arguments that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from engine.errors import InputError

if TYPE_CHECKING:
    from engine.records.choices import ImportChoices

# By name only: importing it loads numpy, which must wait until the command runs
Choices: TypeAlias = "ImportChoices | None"


def _check_accuracy(accuracy: float) -> float:
    if not 1e-4 <= accuracy <= 1000:
        raise InputError(f"--accuracy must be from 0.0001 to 1000, not {accuracy:g}")
    return accuracy


RecordPath = Annotated[
    Path,
    typer.Argument(metavar="RECORD", help="A table, a basin or simulator file, a log of telegrams or a recording."),
]
SitePath = Annotated[
    Path | None, typer.Option("--site", metavar="FILE", help="The site. [default: the reference site]")
]
_SCALE = typer.Option("--scale", metavar="N", help="The record is a 1:N model test.")
Scale = Annotated[float, _SCALE]
OutPath = Annotated[Path, typer.Option("--out", metavar="FILE", help="The table to write; gzipped if it ends in .gz.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same networks.")]
Accuracy = Annotated[
    float,
    typer.Option(callback=_check_accuracy, metavar="SIGMA", help="The sensor's, one σ in metres or degrees; for bnn."),
]
ResultsPath = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Also write the scores: JSON if it ends in .json, else CSV."),
]


def refuse_overlap(**paths: Path | None) -> None:
    """No output may overwrite an input, or another output."""
    seen: dict[Path, str] = {}
    for role, path in paths.items():
        if path is not None and (path.is_file() or not path.exists()):
            try:
                first = seen.setdefault(path.resolve(), role)
            except RuntimeError:
                raise InputError(f"{path}: is a link that leads back to itself") from None
            if first != role:
                raise InputError(f"{path}: named both as the {first} and as the {role} file")


# The key in `ImportChoices`, or a name for `_choices`: flag, type, metavar, help
IMPORT_FLAGS: dict[str, tuple[str, Any, str | None, str]] = {
    "saved": ("--import", Path, "FILE", "Saved import choices. [default: any saved beside the record]"),
    "reference": ("--reference-site", bool, None, "The imported record is of the reference site."),
    "axes": ("--axes", str, "X-Y-Z", "Where the file's axes point: forward-port-up, forward-starboard-down, ..."),
    "heading_deg": ("--heading", float, "DEGREES", "At rest the bows point this far to port of that forward."),
    "rotation_order": ("--rotation-order", str, "ORDER", "Of the file's angles. [default: zyx, which is Rz Ry Rx]"),
    "length_unit": ("--length-unit", str, "UNIT", "For motions that state none: m, cm, mm, ft or in."),
    "angle_unit": ("--angle-unit", str, "UNIT", "For angles that state none: deg or rad."),
    "time_unit": ("--time-unit", str, "UNIT", "For a time that states none: s, ms, us, ns, min, h or day."),
    "time_column": ("--time-column", str, "NAME", "The column that holds the time."),
    "rate_hz": ("--sample-rate", float, "HZ", "Rows a second, for a file with no time."),
    "zero": ("--zero", str, "FILE", "A still-water record; or none, if the positions read zero at rest."),
    "second_file": ("--second", Path, "FILE", "The other vessel's file."),
    "second_zero_file": ("--second-zero", Path, "FILE", "The still-water record for that file."),
    "flng": ("--flng-body", str, "NAME", "What the file calls the FLNG."),
    "carrier": ("--carrier-body", str, "NAME", "What the file calls the carrier."),
    "body": ("--body", str, "NAME", "Take this one body alone."),
    "channels": ("--channel", list[str], "MOTION=COLUMN", "Such as heave=Z1, or lngc_roll=-R2 to flip it. Repeatable."),
    "sheet": ("--sheet", str, "NAME", "The sheet of a workbook."),
    "part": ("--part", str, "FROM:TO", "The part to use, in the file's seconds from its first row."),
}  # fmt: skip
OUTPUTS = ("out", "alarms", "series", "figure", "log")  # the commands' options that name a file to write


def with_import_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the import flags. It takes `choices: Choices = None`, which is made from them."""
    signature = inspect.signature(command)
    parameters = [
        parameter.replace(annotation=Annotated[float | None, _SCALE], default=None) if name == "scale" else parameter
        for name, parameter in signature.parameters.items()
        if name != "choices"
    ]
    for key, (flag, kind, metavar, text) in IMPORT_FLAGS.items():
        annotation = Annotated[kind | None, typer.Option(flag, metavar=metavar, help=text)]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(f"import_{key}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )

    @wraps(command)
    def run(*positional: Any, **arguments: Any) -> None:
        flags = {key: arguments.pop(f"import_{key}", None) for key in IMPORT_FLAGS}
        flags["scale"] = arguments.pop("scale", None)
        scale = {} if flags["scale"] is None else {"scale": flags["scale"]}
        given = {key: value for key, value in flags.items() if value is not None}
        choices = _choices(given, arguments.get("site_path"))
        _spare_companions(arguments, choices, flags["saved"])
        command(*positional, **arguments, **scale, choices=choices)

    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _spare_companions(arguments: dict[str, Any], choices: "ImportChoices", saved: Path | None) -> None:
    """No output may overwrite the import choices, or a file that they name."""
    if outputs := [arguments[name] for name in OUTPUTS if arguments.get(name)]:
        from engine.sources import companions

        records = arguments.get("paths") or [arguments["record_path"]]
        helpers = [saved, *(helper for record in records for helper in companions(record, choices))]
        for output in outputs:
            if any(helper and helper.resolve() == output.resolve() for helper in helpers):
                raise InputError(f"{output}: is read with the record, and cannot be its output")


def _choices(flags: dict[str, Any], site_path: Path | None) -> "ImportChoices":
    from engine.records.choices import make_choices
    from engine.records.record import check_scale
    from engine.records.saved_choices import load_choices
    from engine.site import load_site

    check_scale(flags.get("scale", 1))
    saved, is_reference = flags.pop("saved", None), flags.pop("reference", False)
    if is_reference and site_path:
        raise InputError("--reference-site does not go with --site")
    if is_reference or site_path:
        flags["site"] = load_site(site_path).name
    if zero := flags.pop("zero", None):
        flags |= {"zeroed": True} if zero == "none" else {"zero_file": zero}
    if part := flags.pop("part", None):
        if ":" not in part:
            raise InputError("--part: write it like 60:1800, 60: or :1800")
        flags |= {key: text for key, text in zip(("start_s", "end_s"), part.split(":", 1), strict=True) if text}
    flags |= {key: {"name": flags[key]} for key in ("flng", "carrier", "body") if key in flags}
    flags["channels"] = dict(map(_channel, flags.get("channels", ())))
    names = {key: flag for key, (flag, *_) in IMPORT_FLAGS.items()} | {"start_s": "--part", "end_s": "--part"}
    choices = make_choices(flags, names)
    return choices.over(load_choices(saved)) if saved else choices


def _channel(text: str) -> tuple[str, dict[str, Any]]:
    motion, equals, name = text.partition("=")
    if not equals:
        raise InputError(f"--channel: write it like heave=Z1, not {text}")
    motion = motion.strip().lower().removesuffix("_m").removesuffix("_deg")
    return motion, {"column": name.removeprefix("-"), "flip": name.startswith("-")}
