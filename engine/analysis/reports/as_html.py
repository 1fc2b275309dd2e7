"""A document as one HTML file, with no script and nothing to fetch."""

import base64
import io
import threading
from collections.abc import Callable

import jinja2
import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

import resources
from engine.analysis.reports.document import Document
from engine.analysis.reports.words import printable, unbroken

_SVG_SETTINGS = threading.Lock()  # matplotlib has them only as global ones


def render_html(document: Document, figure_drawn: Callable[[], object] = lambda: None) -> bytes:
    def picture(figure: Figure) -> str:
        address = "data:image/svg+xml;base64," + base64.b64encode(_svg(figure)).decode()
        figure_drawn()
        return Markup(address)

    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_printed
    )
    templates.filters |= {"picture": picture, "css_string": _css_string, "kind": lambda block: type(block).__name__}
    template = templates.from_string(resources.read_text("report.html"))
    style = Markup(resources.read_text("report.css"))
    return template.render(document=document, sections=list(document.labelled()), style=style).encode()


def _printed(value: object) -> object:
    return unbroken(printable(value)) if type(value) is str else value


def _css_string(text: str) -> Markup:
    return Markup('"' + "".join(c if c.isalnum() else f"\\{ord(c):06x}" for c in printable(text)) + '"')


def _svg(figure: Figure) -> bytes:
    """Its text stays text, so that the browser finds a font for any script."""
    file = io.BytesIO()
    with _SVG_SETTINGS, matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "gapwatch"}):
        figure.savefig(file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return file.getvalue()
