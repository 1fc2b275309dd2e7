"""A sheet as a picture, and its numbers as CSV. Each file is written whole or not at all, and names its sources."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from console.theme import PALETTES, font
from console.views.plots.painting import SheetPainter
from console.views.plots.sheet import Sheet, Span
from engine.forecast.progress import Progress, Report
from engine.outputs.journal_table import as_text
from engine.records.output import output_bytes, output_file

PNG_DENSITY = 2
MARGIN = 14
PLOTTED = ("plot", "series", "x_title", "x", "y")


def write_picture(path: Path, sheet: Sheet, zoom: Span | None, size: QSize, title: str, caption: str) -> None:
    """SVG if its name says so, and else PNG. Dark on white, whatever the screen's palette."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    words = "\n".join(filter(None, (sheet.note, caption)))
    if path.suffix.lower() == ".svg":
        vectors = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        vectors.setOutputDevice(buffer)
        vectors.setSize(size)
        vectors.setViewBox(QRectF(0, 0, size.width(), size.height()))
        vectors.setTitle(title)
        vectors.setDescription(caption)
        _draw(vectors, sheet, zoom, size, title, words)
    else:
        image = QImage(size * PNG_DENSITY, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_DENSITY)
        _draw(image, sheet, zoom, size, title, words)
        QImageWriter(buffer, b"png").write(image)
    with output_bytes(path) as file:
        file.write(buffer.data().data())


def _draw(device: QPaintDevice, sheet: Sheet, zoom: Span | None, size: QSize, title: str, words: str) -> None:
    whole, colours = QRectF(0, 0, size.width(), size.height()), PALETTES["day"]
    area, flags = (
        whole.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN),
        Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap,
    )
    with QPainter(device) as painter:
        painter.fillRect(whole, QColor("white"))
        painter.setFont(font(11))
        painter.setPen(QColor(colours.muted))
        footer = painter.boundingRect(area, flags, words).height() + 8
        painter.drawText(area, flags, words)
        drawing = SheetPainter(painter, colours, PNG_DENSITY)
        drawing.write(QRectF(area.left(), area.top(), area.width(), 16), title, "text", bold=True)
        drawing.draw(sheet, area.adjusted(0, 22, 0, -footer), zoom)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], caption: str) -> None:
    source = as_text(caption)
    with output_file(path) as file:
        file.write("\ufeff")  # or Excel would not read it as UTF-8
        table = csv.writer(file)
        table.writerow([*map(as_text, header), "source"])
        table.writerows([*map(_cell, row), source] for row in rows)


def plotted_rows(sheet: Sheet, zoom: Span | None, report: Report) -> Iterator[tuple[object, ...]]:
    """Under the headings `PLOTTED`: every point in the zoomed stretch, not only those that the pixels show."""
    for number, plot in enumerate(sheet.plots):
        if plot.cells is not None:
            for (row, column), value in np.ndenumerate(plot.cells.to_numpy(float)):
                heading = plot.cells.columns[column].replace("\n", " ")
                yield plot.y.label, plot.cells.index[row], plot.x.label, heading, float(value)
        low, high = zoom or (plot.x.span if sheet.link and plot.x.span else (-math.inf, math.inf))
        for series in plot.series:
            rows = np.flatnonzero((series.x >= low) & (series.x <= high))
            for part in np.split(rows, range(10_000, len(rows), 10_000)):
                report(Progress("Writing the numbers", number / len(sheet.plots)))
                along, values = (series.x[part] * plot.x.factor).tolist(), (series.y[part] * plot.y.factor).tolist()
                for x, y in zip(along, values, strict=True):
                    yield plot.y.label, series.name, plot.x.label, plot.x.names[round(x)] if plot.x.names else x, y


def _cell(value: object) -> str:
    if isinstance(value, str):
        return as_text(value)
    return ("" if math.isnan(value) else f"{value:.9g}") if isinstance(value, float) else str(value)
