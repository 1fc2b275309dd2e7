"""Import choices as a TOML file beside a record, or in its folder."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from engine.errors import InputError
from engine.records.choices import ImportChoices, make_choices
from engine.records.output import output_file

FORMAT_VERSION = 1
MAX_BYTES = 1_000_000
FOLDER_CHOICES = "import.toml"
FILE_KEYS = ("zero_file", "second_file", "second_zero_file")


def choices_path(record: Path, for_folder: bool = False) -> Path:
    return record.parent / (FOLDER_CHOICES if for_folder else f"{record.name}.{FOLDER_CHOICES}")


def find_choices(record: Path) -> Path | None:
    """Those saved for this file, or else for its folder."""
    return next(filter(Path.is_file, (choices_path(record), choices_path(record, for_folder=True))), None)


def for_whole_folder(choices: ImportChoices, record: Path) -> ImportChoices:
    """The second file is said by how its name differs from this record's, so that each record finds its own."""
    if (second := choices.second_file) is None:
        return choices
    ours, theirs = (re.findall(r"[\W_]*[^\W_]+", path.name) for path in (record, second))
    for end in (0, -1):
        while len(ours) > 1 and len(theirs) > 1 and ours[end] == theirs[end]:
            del ours[end], theirs[end]
    general = choices.model_copy(update={"second_file": None, "second_name": ("".join(ours), "".join(theirs))})
    if (
        "".join(ours) in (record.name, record.stem)
        or (general.second_of(record) or record).resolve() != second.resolve()
    ):
        raise InputError("For a whole folder, the two files' names must differ by one part, like 12_flng and 12_lngc")
    return general


def load_choices(path: Path) -> ImportChoices:
    """The files that they name are taken from the folder that they are in."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise InputError("import choices may hold at most 1 MB")
        values = tomllib.loads(text)
        if isinstance(version := values.get("format_version"), int) and version > FORMAT_VERSION:
            raise InputError(f"format_version {version} needs a newer Gapwatch; this one reads {FORMAT_VERSION}")
        files = {key: path.parent / values[key] for key in FILE_KEYS if isinstance(values.get(key), str)}
        return make_choices(values | files | {"standalone": True})
    except OSError as error:
        raise InputError(f"{path}: cannot read the import choices: {error.strerror}") from error
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML in UTF-8: {error}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def save_choices(choices: ImportChoices, path: Path) -> None:
    import tomlkit

    def fill(table: Any, model: BaseModel) -> Any:
        for key in model.model_dump(exclude_defaults=True, exclude={"standalone"}):
            value = getattr(model, key)
            if isinstance(value, dict):
                table[key] = {name: fill(tomlkit.table(), inner) for name, inner in value.items()}
            elif isinstance(value, BaseModel):
                table[key] = fill(tomlkit.table(), value)
            else:
                item = tomlkit.item(_from_folder(value, path.parent) if isinstance(value, Path) else value)
                table[key] = item.comment(type(model).model_fields[key].description or "")
        return table

    document = tomlkit.document()
    document.add(tomlkit.comment("How Gapwatch takes a record. Every key but format_version is optional."))
    document["format_version"] = FORMAT_VERSION
    with output_file(path) as file:
        file.write(tomlkit.dumps(fill(document, choices)))


def _from_folder(path: Path, folder: Path) -> str:
    """Relative where it can be, so that a campaign may be moved."""
    path, folder = path.resolve(), folder.resolve()
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
