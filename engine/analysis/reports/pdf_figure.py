"""A matplotlib figure drawn on a PDF page as lines and text, so that it stays sharp and can be searched."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Transform
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Flowable

from engine.analysis.reports.pdf_fonts import BOLD, REGULAR, runs, width_of

POINTS_PER_INCH = 72
FILL_NON_ZERO = 1  # matplotlib's rule
ASCENT, DESCENT = 0.76, 0.21  # DejaVu Sans's, as shares of its size
_CAPS, _JOINS = ("butt", "round", "projecting"), ("miter", "round", "bevel")


def write_text(canvas: Canvas, x: float, y: float, text: str, font: str, size: float) -> None:
    line = canvas.beginText(x, y)
    for name, piece in runs(text, font):
        line.setFont(name, size)
        line.textOut(piece)
    canvas.drawText(line)


class FigureFlowable(Flowable):
    def __init__(self, figure: Figure, drawn: Callable[[], object]) -> None:
        super().__init__()
        self._figure, self._drawn = figure, drawn
        self.width, self.height = figure.get_size_inches() * POINTS_PER_INCH

    def draw(self) -> None:
        dpi, self._figure.dpi = self._figure.dpi, POINTS_PER_INCH
        try:
            self._figure.draw(_Renderer(self.canv, self.width, self.height))
        finally:
            self._figure.dpi = dpi
        self._drawn()


class _Renderer(RendererBase):
    """Paths and plain text, clipped to rectangles: the figures use no images, hatching or mathematics."""

    def __init__(self, canvas: Canvas, width: float, height: float) -> None:
        super().__init__()
        self._canvas, self._size = canvas, (width, height)

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._size

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return width_of(s, _font(prop), size), (ASCENT + DESCENT) * size, DESCENT * size

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        *_: Any,
        **__: Any,
    ) -> None:
        canvas = self._canvas
        canvas.saveState()
        canvas.setFillColorRGB(*gc.get_rgb())
        canvas.translate(x, y)
        canvas.rotate(angle)
        write_text(canvas, 0, 0, s, _font(prop), prop.get_size_in_points())
        canvas.restoreState()

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        canvas, outline = (
            self._canvas,
            self._outline(path, transform, simplify=rgbFace is None and path.should_simplify),
        )
        if outline is None:
            return
        canvas.saveState()
        if (box := gc.get_clip_rectangle()) is not None:
            frame = canvas.beginPath()
            frame.rect(*box.bounds)
            canvas.clipPath(frame, stroke=0)
        if rgbFace is not None:
            canvas.setFillColorRGB(*rgbFace)
        if stroked := gc.get_linewidth() > 0 and gc.get_rgb()[3] > 0:
            offset, dashes = gc.get_dashes()
            canvas.setStrokeColorRGB(*gc.get_rgb())
            canvas.setLineWidth(gc.get_linewidth())
            canvas.setLineCap(_CAPS.index(gc.get_capstyle()))
            canvas.setLineJoin(_JOINS.index(gc.get_joinstyle()))
            canvas.setDash(np.array([] if dashes is None else dashes).tolist(), offset or 0)
        canvas.drawPath(outline, int(stroked), int(rgbFace is not None), FILL_NON_ZERO)
        canvas.restoreState()

    def _outline(self, path: Path, transform: Transform, simplify: bool) -> PDFPathObject | None:
        outline, is_empty = self._canvas.beginPath(), True
        for points, code in path.iter_segments(transform, simplify=simplify):
            values, is_empty = points.round(2).tolist(), False
            if code == Path.CLOSEPOLY:
                outline.close()
            elif code == Path.CURVE4:
                outline.curveTo(*values)
            elif code == Path.MOVETO:
                outline.moveTo(*values)
            else:
                outline.lineTo(*values[-2:])
        return None if is_empty else outline


def _font(prop: FontProperties) -> str:
    return BOLD if prop.get_weight() == "bold" else REGULAR
