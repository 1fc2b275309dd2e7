"""The schema's keys as a form needs them, so that a new key gets its field with no further work."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any

from engine.site.base import KeyPath
from engine.site.schema import Site


class Kind(Enum):
    TEXT = auto()
    NUMBER = auto()
    SWITCH = auto()
    CHOICE = auto()
    CHOICES = auto()
    NUMBERS = auto()
    TEXTS = auto()
    TABLE = auto()
    ENTRIES = auto()  # a list of tables
    OTHER = auto()  # typed as TOML


@dataclass(frozen=True)
class Key:
    name: str
    kind: Kind
    title: str  # empty unless the schema has one
    description: str
    required: bool
    default: Any
    whole: bool  # of numbers
    count: int | None  # of a list that always has so many
    choices: tuple[Any, ...]
    keys: tuple["Key", ...]  # of a table, or of each entry

    @property
    def has_named_entries(self) -> bool:
        return self.kind is Kind.ENTRIES and any(key.name == "name" for key in self.keys)


def key_at(path: KeyPath) -> Key:
    """An entry's key is its list's."""
    key = _site_key()
    for part in path:
        if isinstance(part, str):
            key = {inner.name: inner for inner in key.keys}[part]
    return key


@cache
def _site_key() -> Key:
    schema = Site.model_json_schema()
    return _key("site", schema, True, schema["$defs"])


def _key(name: str, schema: dict[str, Any], required: bool, models: dict[str, Any]) -> Key:
    shape = _shape(schema, models)
    item = _shape(shape.get("items", {}), models)
    table = item if "properties" in item else shape
    title = schema.get("title", "")
    return Key(
        name=name,
        kind=_kind(shape, item),
        title="" if title == name.title().replace("_", " ") else title,
        description=schema.get("description", ""),
        required=required,
        default=schema.get("default"),
        whole="integer" in (shape.get("type"), item.get("type")),
        count=shape.get("minItems") if shape.get("minItems") == shape.get("maxItems") else None,
        choices=tuple(shape.get("enum") or item.get("enum", ())),
        keys=tuple(
            _key(inner, part, inner in table.get("required", ()), models)
            for inner, part in table.get("properties", {}).items()
            if not (inner in table.get("required", ()) and "const" in part)
        ),
    )


def _shape(schema: dict[str, Any], models: dict[str, Any]) -> dict[str, Any]:
    """Without its "or nothing", and with a model's name looked up."""
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    shape = options[0] if len(options) == 1 else schema
    return models[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape


def _kind(shape: dict[str, Any], item: dict[str, Any]) -> Kind:
    if "enum" in shape:
        return Kind.CHOICE
    if "enum" in item:
        return Kind.CHOICES
    if "properties" in shape:
        return Kind.TABLE
    if "properties" in item:
        return Kind.ENTRIES
    kinds = {"string": Kind.TEXT, "number": Kind.NUMBER, "integer": Kind.NUMBER, "boolean": Kind.SWITCH}
    lists = {"string": Kind.TEXTS, "number": Kind.NUMBERS, "integer": Kind.NUMBERS}
    return kinds.get(shape.get("type", "")) or lists.get(item.get("type", ""), Kind.OTHER)
