"""A document as a PDF, on A4."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas

from engine.analysis.reports import style
from engine.analysis.reports.document import Block, Document, KeyFigures, Paragraph, Plot, Table
from engine.analysis.reports.pdf_figure import POINTS_PER_INCH, FigureFlowable, write_text
from engine.analysis.reports.pdf_fonts import BOLD, REGULAR, register_fonts, runs, width_of
from engine.analysis.reports.words import printable, unbroken

WIDTH = style.WIDTH_IN * POINTS_PER_INCH
SIDE, TOP, BOTTOM = (A4[0] - WIDTH) / 2, 52, 50
CELL_PT, CHECKSUM_PT, PADDING, TILES_ACROSS = 7.2, 6.0, 3.5, 3
LEAST_LEFT = 36  # points of a table, for the next page
KEPT_WHOLE_ROWS = 16  # a longer table may break across pages
INK, MUTED, RULE, PALE, BLUE = map(HexColor, (style.INK, style.MUTED, style.RULE, style.PALE, style.BLUE))


def _style(size: float, font: str = REGULAR, colour: Any = INK, **more: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=1.38 * size, textColor=colour, **more)


TITLE, SUBTITLE = _style(18, BOLD), _style(9, colour=MUTED, spaceAfter=2)
HEADING = _style(12, BOLD, BLUE, spaceBefore=14, spaceAfter=6)
BODY, SMALL = _style(9, spaceAfter=6), _style(7.5, colour=MUTED, spaceAfter=6)
CAPTION = _style(7.5, spaceBefore=3, spaceAfter=4)


def render_pdf(document: Document, figure_drawn: Callable[[], object] = lambda: None) -> bytes:
    register_fonts()
    story: list[platypus.Flowable] = [_text(document.title, TITLE), _text(document.subtitle, SUBTITLE)]
    for title, blocks in document.labelled():
        parts: list[platypus.Flowable] = [_Bookmark(title), _text(title.replace("  ", "\xa0\xa0"), HEADING)]
        for number, (label, block) in enumerate(blocks, 1):
            parts += _flowables(label, block, figure_drawn)
            if number == 1 < len(blocks) and isinstance(block, Paragraph):
                continue  # a section's opening words stay with what they introduce
            may_break = isinstance(block, Table) and len(block.rows) > KEPT_WHOLE_ROWS
            story += [platypus.CondPageBreak(170), *parts] if may_break else [platypus.KeepTogether(parts)]
            parts = []
    file = io.BytesIO()
    pages = platypus.BaseDocTemplate(
        file, pagesize=A4, title=printable(document.title), author="", subject="", creator="Gapwatch", lang="en"
    )
    frame = platypus.Frame(SIDE, BOTTOM, WIDTH, A4[1] - TOP - BOTTOM, 0, 0, 0, 0)
    pages.addPageTemplates(platypus.PageTemplate(frames=[frame], onPage=partial(_margins, document)))
    pages.build(story, canvasmaker=_CountingCanvas)
    return file.getvalue()


def _flowables(label: str, block: Block, figure_drawn: Callable[[], object]) -> list[platypus.Flowable]:
    match block:
        case Paragraph():
            return [_text(block.text, SMALL if block.small else BODY)]
        case KeyFigures():
            return [_tiles(block), platypus.Spacer(0, 8)]
        case Table():
            return [_text(block.caption, CAPTION, label), _table(block), platypus.Spacer(0, 10)]
        case Plot():
            caption = _text(block.caption, CAPTION, label)
            return [FigureFlowable(block.figure, figure_drawn), caption, platypus.Spacer(0, 7)]


def _text(text: str, look: ParagraphStyle, label: str = "") -> platypus.Paragraph:
    marked = "".join(
        f'<font name="{font}">{escape(piece)}</font>' for font, piece in runs(unbroken(text), look.fontName)
    )
    return platypus.Paragraph(f'<font name="{BOLD}">{label}.</font> {marked}' if label else marked, look)


def _tiles(block: KeyFigures) -> platypus.Table:
    looks = _style(7.5, colour=MUTED), _style(14, BOLD), _style(7, colour=MUTED)
    tiles: list[Any] = [list(map(_text, figure, looks)) for figure in block.figures]
    commands: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("GRID", (0, 0), (-1, -1), 4, HexColor("#ffffff"))]
    commands += [(f"{side}PADDING", (0, 0), (-1, -1), 9) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]
    places = (divmod(number, TILES_ACROSS)[::-1] for number in range(len(tiles)))
    commands += [("BACKGROUND", place, place, PALE) for place in places]
    tiles += [""] * (-len(tiles) % TILES_ACROSS)
    rows = [tiles[start : start + TILES_ACROSS] for start in range(0, len(tiles), TILES_ACROSS)]
    return platypus.Table(rows, WIDTH / TILES_ACROSS, style=commands)


def _table(block: Table) -> platypus.Table:
    widths, columns = _column_widths(block), range(len(block.header))

    def cell(text: str, column: int, font: str = REGULAR) -> Any:
        """A string is far quicker to set than a paragraph."""
        fits = width_of(text, font, _size(block, column)) <= widths[column] - 2 * PADDING - _indent(block, column)
        if fits and runs(text, font) == [(REGULAR, text)]:
            return text
        return _text(text, _style(CELL_PT, font, alignment=2 * (block.setting(column) == "r")))

    rows = [[cell(text, column, BOLD) for column, text in enumerate(block.header)]]
    rows += [list(map(cell, row, columns)) for row in block.rows]
    everywhere = (0, 0), (-1, -1)
    commands: list[Any] = [
        ("FONT", *everywhere, REGULAR, CELL_PT, 1.38 * CELL_PT),
        ("TEXTCOLOR", *everywhere, INK),
        ("VALIGN", *everywhere, "TOP"),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, PALE]),
        ("LINEBELOW", (0, 0), (-1, 0), 0.7, MUTED),
        ("LINEBELOW", (0, -1), (-1, -1), 0.5, RULE),
        *((f"{side}PADDING", *everywhere, PADDING) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", *everywhere, 1.6) for side in ("TOP", "BOTTOM")),
        *(("ALIGN", (column, 0), (column, -1), "RIGHT") for column in columns if block.setting(column) == "r"),
        *(("FONTSIZE", (column, 1), (column, -1), _size(block, column)) for column in columns),
    ]
    commands += [("LEFTPADDING", (column, 0), (column, -1), PADDING + _indent(block, column)) for column in columns]
    is_taller_than_a_page = any(len(text) > 1000 for row in block.rows for text in row)
    breaks: dict[str, Any] = {"splitInRow": 1} if is_taller_than_a_page else {}
    return _Table(rows, widths, style=commands, repeatRows=1, **breaks)


def _indent(block: Table, column: int) -> float:
    """Between figures and the words that follow them."""
    return 12.0 * (column > 0 and block.setting(column - 1) + block.setting(column) == "rl")


def _size(block: Table, column: int) -> float:
    return CHECKSUM_PT if block.setting(column) == "c" else CELL_PT


def _column_widths(block: Table) -> list[float]:
    """Headers wrap first, and then the widest columns."""

    def widest(texts: Iterable[str], font: str, size: float = CELL_PT) -> float:
        return 2 * PADDING + 0.1 + max((width_of(text, font, size) for text in set(texts)), default=0)

    columns = range(len(block.header))
    cells = [widest((row[column] for row in block.rows), REGULAR, _size(block, column)) for column in columns]
    indents = [_indent(block, column) for column in columns]
    whole = np.maximum(cells, [widest([title], BOLD) for title in block.header]) + indents
    least = np.maximum(cells, [widest(unbroken(title).split(" "), BOLD) for title in block.header]) + indents
    if whole.sum() <= WIDTH:
        return list(whole + (WIDTH - whole.sum()) / len(whole))
    if least.sum() <= WIDTH:
        return list(least + (whole - least) * (WIDTH - least.sum()) / (whole - least).sum())
    wraps = [block.setting(column) != "c" for column in columns]
    capped = (np.where(wraps, least.clip(max=cap), least) for cap in range(int(WIDTH), 0, -1))
    return list(next(widths for widths in capped if widths.sum() <= WIDTH))


def _margins(document: Document, canvas: Canvas, _: object) -> None:
    canvas.saveState()
    if document.simulated:
        canvas.setFillColor(HexColor(style.SIMULATED))
        left = SIDE + WIDTH - width_of(document.simulated, BOLD, 8)
        write_text(canvas, left, A4[1] - 34, document.simulated, BOLD, 8)
    canvas.setFillColor(MUTED)
    write_text(canvas, SIDE, 28, document.footer, REGULAR, 7)
    page, right = f"Page {canvas.getPageNumber()} of ", SIDE + WIDTH - 9
    write_text(canvas, right - width_of(page, REGULAR, 7), 28, page, REGULAR, 7)
    canvas.translate(right, 28)
    canvas.doForm("pages")
    canvas.restoreState()


class _Table(platypus.LongTable):
    def split(self, availWidth: float, availHeight: float) -> list[platypus.Flowable]:
        """Never leaves a last row or two alone on a page."""
        height = self.wrap(availWidth, 1e9)[1]
        return super().split(availWidth, min(availHeight, height - LEAST_LEFT) if height > 200 else availHeight)


class _CountingCanvas(Canvas):
    """Each page refers to the number of pages, which is written last."""

    def save(self) -> None:
        self.beginForm("pages")
        self.setFillColor(MUTED)
        write_text(self, 0, 0, str(self.getPageNumber() - 1), REGULAR, 7)
        self.endForm()
        super().save()


class _Bookmark(platypus.Flowable):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = printable(title)

    def draw(self) -> None:
        self.canv.bookmarkHorizontal(self._title, 0, 0)
        self.canv.addOutlineEntry(self._title, self._title)
