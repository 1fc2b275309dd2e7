"""Change a site file's text by key path, and leave its comments and layout as they were."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, Table, Whitespace

from engine.errors import InputError
from engine.site.base import KeyPath
from engine.site.reader import key_name

_MARK = "gapwatch-removed-this"
_EMPTIED_TABLE = rf"(?m)^\n*[ \t]*\[.*\n(?:[ \t]*(?:#.*)?\n)*[ \t]*{_MARK} = 0\n"  # from its header to the mark
_ONE_LINE_TABLES = ("lines", "pre_alarm", "stop_transfer", "disconnect")  # as the reference site writes them


def value_at(document: Any, path: KeyPath) -> Any:
    """None if it is not there."""
    for part in path:
        try:
            document = document[part]
        except (LookupError, TypeError):
            return None
    return document


def set_value(text: str, path: KeyPath, value: object) -> str:
    """Tables on the way to it are made as needed."""
    plain = tomllib.loads(text)
    while len(path) > 1 and value_at(plain, path[:-1]) is None:
        path, value = path[:-1], {path[-1]: value}
    is_new = value_at(plain, path) is None
    value_at(plain, path[:-1])[path[-1]] = value
    with _editing(text, path, plain) as edit:
        parent = value_at(edit.document, path[:-1])
        item = _item(value, _is_inline(edit.document, path[:-1]) or path[-1] in _ONE_LINE_TABLES)
        if is_new and isinstance(parent, Table) and (isinstance(item, Table | AoT) or _end(parent) is parent):
            with _before_closing_comments(parent):
                parent[str(path[-1])] = item
        else:
            parent[path[-1]] = item
    return edit.text


def add_entry(text: str, path: KeyPath, entry: dict[str, Any]) -> str:
    """At the end of a list of tables."""
    plain = tomllib.loads(text)
    if not value_at(plain, path):
        return set_value(text, path, [entry])
    value_at(plain, path).append(entry)
    with _editing(text, path, plain) as edit:
        entries = value_at(edit.document, path)
        if isinstance(entries, AoT):
            table = _item(entry, inline=False)
            with _before_closing_comments(entries):
                entries.append(table)
            table.trivia.indent = "\n" + table.trivia.indent.lstrip("\n")
        else:
            entries.append(_item(entry, inline=True))
    return edit.text


def remove(text: str, path: KeyPath) -> str:
    """A key, a table or an entry. A key with a comment is commented out, and comments after a table stay."""
    plain = tomllib.loads(text)
    if value_at(plain, path) is None:
        return text
    del value_at(plain, path[:-1])[path[-1]]
    with _editing(text, path, plain) as edit:
        parent, item = value_at(edit.document, path[:-1]), value_at(edit.document, path)
        if isinstance(item, bool):  # tomlkit hands these out bare
            item = parent.item(path[-1]) if hasattr(parent, "item") else None
        if isinstance(item, Table) and not item.is_super_table():
            closing = "".join(part.as_string() for _, part in _take_closing(item))
            for key in list(item):
                del item[key]
            item[_MARK] = 0
            edit.patch = _EMPTIED_TABLE + (r"\n*" if closing else ""), closing
        elif isinstance(item, Item) and item.trivia.comment and not _is_inline(edit.document, path[:-1]):
            line = f"{path[-1]} = {item.as_string()}{item.trivia.comment_ws}{item.trivia.comment}"
            parent[path[-1]] = _MARK
            edit.patch = rf'(?m)^.*"{_MARK}".*$', "# " + line.replace("\n", "\n# ")
        else:
            del parent[path[-1]]
    return edit.text


class _Edit:
    def __init__(self, text: str) -> None:
        self.text = text
        self.document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
        self.patch: tuple[str, str] | None = None  # a pattern in the written text, and what takes its place


@contextmanager
def _editing(text: str, path: KeyPath, expected: dict[str, Any]) -> Iterator[_Edit]:
    """The result is read back with another parser, so that an unusual layout can never change a second value."""
    refusal = InputError(f"{key_name(path)}: the file's layout keeps this from being changed here; use a text editor")
    try:
        edit = _Edit(text)
        yield edit
        edit.text = edit.document.as_string()
        if patch := edit.patch:
            edit.text = re.sub(patch[0], lambda _: patch[1], edit.text, count=1)
        if _pruned(tomllib.loads(edit.text)) != _pruned(expected):
            raise refusal
    except (TOMLKitError, ValueError) as error:
        raise refusal from error


def _pruned(value: Any) -> Any:
    """Without empty tables and lists, which come and go with their last entry."""
    if isinstance(value, dict):
        return {key: kept for key, inner in value.items() if (kept := _pruned(inner)) not in ({}, [])}
    return [_pruned(inner) for inner in value] if isinstance(value, list) else value


def _is_inline(document: Any, path: KeyPath) -> bool:
    return isinstance(value_at(document, path), InlineTable | Array)


def _item(value: Any, inline: bool) -> Any:
    if isinstance(value, dict):
        is_bare = bool(value) and all(isinstance(inner, dict) for inner in value.values())
        table = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=is_bare)
        for key, inner in value.items():
            table[key] = _item(inner, inline or key in _ONE_LINE_TABLES)
        return table
    if isinstance(value, list) and value and isinstance(value[0], dict):
        entries = tomlkit.array().multiline(True) if inline else tomlkit.aot()
        for entry in value:
            entries.append(_item(entry, inline))
        return entries
    return tomlkit.item(value)


def _end(item: Table | AoT) -> Table:
    """The table that is written last."""
    if isinstance(item, AoT):
        return _end(item[-1])
    keyed = [inner for key, inner in item.value.body if key is not None]
    return _end(keyed[-1]) if keyed and isinstance(keyed[-1], Table | AoT) and keyed[-1] else item


def _take_closing(item: Table | AoT) -> list[Any]:
    """The comments and empty lines at a table's end. They mostly speak of what follows it."""
    body = _end(item).value.body
    closing: list[Any] = []
    while body and isinstance(body[-1][1], Comment | Whitespace):
        closing.insert(0, body.pop())
    return closing


@contextmanager
def _before_closing_comments(item: Table | AoT) -> Iterator[None]:
    closing = _take_closing(item)
    yield
    _end(item).value.body.extend(closing)
