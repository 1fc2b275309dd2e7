"""The PDF's type: DejaVu Sans, embedded, and the reader's own fonts for Chinese, Japanese and Korean."""

from functools import cache
from itertools import groupby
from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from engine.analysis.reports.words import printable

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
_EAST_ASIAN = {"HeiseiKakuGo-W5": "shift_jis", "STSong-Light": "gbk", "HYGothic-Medium": "cp949"}  # and what each holds


@cache
def register_fonts() -> frozenset[int]:
    """Returns the characters that both weights have."""
    fonts = [TTFont(name, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")) for name in (REGULAR, BOLD)]
    for font in (*fonts, *map(UnicodeCIDFont, _EAST_ASIAN)):
        pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(REGULAR, REGULAR, BOLD, REGULAR, BOLD)
    return frozenset(fonts[0].face.charToGlyph) & frozenset(fonts[1].face.charToGlyph)


def runs(text: str, font: str = REGULAR) -> list[tuple[str, str]]:
    """The text in pieces, each with a font that has it. A character that none has is written as its number."""
    pieces = []
    for has_glyphs, characters in groupby(printable(text), lambda character: ord(character) in register_fonts()):
        piece = "".join(characters)
        if has_glyphs:
            pieces.append((font, piece))
        else:  # a name in one font if it can be
            pieces += [(whole, piece)] if (whole := _holder(piece)) else [_lone(each, font) for each in piece]
    return pieces


def width_of(text: str, font: str, size: float) -> float:
    return sum(pdfmetrics.stringWidth(piece, name, size) for name, piece in runs(text, font))


def _holder(text: str) -> str | None:
    return next((name for name, code in _EAST_ASIAN.items() if text.encode(code, "ignore").decode(code) == text), None)


def _lone(character: str, font: str) -> tuple[str, str]:
    holder = _holder(character)
    return (holder, character) if holder else (font, f"[U+{ord(character):04X}]")
