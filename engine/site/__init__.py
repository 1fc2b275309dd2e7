"""The site file: its schema and its reader."""

from engine.site.reader import load_site
from engine.site.schema import Site

__all__ = ["Site", "load_site"]
