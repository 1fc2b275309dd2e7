"""Files that ship with the program: the reference site, the theme and the icon."""

from pathlib import Path


def path(name: str) -> Path:
    return Path(__file__).with_name(name)


def read_text(name: str) -> str:
    return path(name).read_text(encoding="utf-8")
