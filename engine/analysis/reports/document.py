"""What a report is made of. All text in it is plain; each renderer escapes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from matplotlib.figure import Figure


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False  # a method, or a caveat


class KeyFigure(NamedTuple):
    name: str
    value: str
    remark: str = ""


@dataclass(frozen=True)
class KeyFigures:
    figures: Sequence[KeyFigure]


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    aligned: str  # for each column l (left), r (right) or c (a checksum); the last letter stands for the rest

    def setting(self, column: int) -> str:
        return self.aligned[min(column, len(self.aligned) - 1)]


@dataclass(frozen=True)
class Plot:
    caption: str
    figure: Figure


Block = Paragraph | KeyFigures | Table | Plot


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]  # the first is the summary
    simulated: str = ""  # the label for every page, if any of its data is
    footer: str = ""
    notes: Sequence[str] = ()  # on how its inputs were taken; a section holds them too

    def labelled(self) -> Iterator[tuple[str, list[tuple[str, Block]]]]:
        """Each section's numbered title, and its blocks with their labels, such as "Figure 3"."""
        counts: dict[type, Iterator[int]] = {Table: count(1), Plot: count(1)}

        def label(block: Block) -> str:
            if not isinstance(block, Table | Plot):
                return ""
            return f"{'Table' if isinstance(block, Table) else 'Figure'} {next(counts[type(block)])}"

        for number, section in enumerate(filter(lambda section: section.blocks, self.sections), 1):
            yield f"{number}  {section.title}", [(label(block), block) for block in section.blocks]
