"""Files that ship with the program: the reference site, the theme and the icon."""

from importlib.resources import files


def read_text(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
