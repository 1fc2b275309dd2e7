import pytest

from engine.analysis.reports.document import KeyFigures, Paragraph, Plot, Table
from engine.analysis.reports.order import Order
from engine.analysis.reports.writing import compose
from engine.forecast.workers import Workers


class Reading:
    """A document, looked up as its reader would."""

    def __init__(self, document):
        self.document = document
        self.blocks = [block for section in document.sections for block in section.blocks]
        self.titles = [section.title for section in document.sections if section.blocks]
        self.text = " ".join(block.text for block in self.blocks if isinstance(block, Paragraph))
        (tiles,) = (block for block in self.blocks if isinstance(block, KeyFigures))
        self.key = {figure.name: figure for figure in tiles.figures}

    def table(self, caption):
        table = next(block for block in self.blocks if isinstance(block, Table) and caption in block.caption)
        return [dict(zip(table.header, row, strict=True)) for row in table.rows]

    def figure(self, caption):
        return next(block.figure for block in self.blocks if isinstance(block, Plot) and caption in block.caption)

    @staticmethod
    def number(cell):
        return float(cell.split()[0].rstrip("%°").replace("−", "-").replace(",", ""))


@pytest.fixture(scope="session")
def read_report(tmp_path_factory):
    def read(*paths, **more):
        with Workers() as workers:
            order = Order(tmp_path_factory.getbasetemp() / "unwritten.html", paths, **more)
            return Reading(compose(order, workers, lambda _: None)[0])

    return read
