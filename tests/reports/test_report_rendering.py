import base64
import io
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from engine.analysis.reports import style, words
from engine.analysis.reports.as_html import render_html
from engine.analysis.reports.as_pdf import render_pdf
from engine.analysis.reports.document import Document, KeyFigure, KeyFigures, Paragraph, Plot, Section, Table
from engine.analysis.reports.operation import spans
from engine.analysis.reports.trace import Trace

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")  # as the reports do; pytest resets the filters

MARKUP = '</style><script src="x">&amp; <b> {{ 7*7 }}'
MONEY = r"$5 and $\frac"
NAMES = "Łódź Новатэк ± 2σ −3°"


def trace_of(time, values):
    trace = Trace(time[0], time[-1])
    trace.add(time, values)
    return trace


def document(text=MARKUP, rows=3, samples=50):
    figure, (axes,) = style.panels(1, 1, 1.0, True, keys={style.literal(MONEY): style.line_key()})
    values = np.random.default_rng(0).normal(size=samples)
    style.draw_trace(axes, trace_of(np.arange(samples) / 10, values))
    style.name_panel(axes, style.literal("现代 " + NAMES))
    table = Table(text, ("Heading one", text), [(f"row {n}", text) for n in range(rows)], "lr")
    blocks = [KeyFigures([KeyFigure(text, text, text)]), Paragraph(text), Plot(text, figure), table]
    return Document(text, NAMES, [Section("Empty", []), Section("Summary", blocks)], "SIMULATED DATA", text)


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.tags, self.texts, self.addresses = [], [], []
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def pages(data):
    return [page.extract_text() for page in PdfReader(io.BytesIO(data), strict=True).pages]


def test_html_is_one_file_in_which_users_text_stays_text():
    data = render_html(document())
    page = Page(data)
    assert "script" not in page.tags
    assert page.texts.count(MARKUP) == 12  # title, footer, a key figure's 3, a paragraph, 2 captions, a column's 4
    assert not re.search(rb"url\(|@import|https?:", data)
    (picture,) = (address for address in page.addresses if not address.startswith("#"))
    drawn = list(
        ElementTree.fromstring(base64.b64decode(picture.removeprefix("data:image/svg+xml;base64,"))).itertext()
    )
    assert {MONEY, "现代 " + NAMES, "SIMULATED"} <= set(drawn)
    assert "Empty" not in data.decode()


def test_pdf_pages_are_numbered_and_labelled_and_a_table_takes_its_header_along():
    texts = pages(render_pdf(document(rows=150)))
    assert len(texts) >= 3
    for number, text in enumerate(texts, 1):
        assert re.search(rf"Page {number} of\s+{len(texts)}\b", text)
        assert "SIMULATED DATA" in text
        assert "Heading one" in text
    assert re.findall(r"row (\d+)", "".join(texts)) == [str(n) for n in range(150)]
    assert all(text in texts[0] for text in (MARKUP, MONEY, NAMES, "现代"))


def test_a_note_longer_than_a_page_is_printed_whole():
    table = Table("Notes", ("When", "Text"), [("8:00", "word " * 4000), ("9:00", "x" * 900 + " ไ")], "l")
    text = "".join(pages(render_pdf(Document("Title", "", [Section("Log", [table])]))))
    assert (text.count("word"), text.count("xxxxxxxxxx") > 80, "[U+0E44]" in text) == (4000, True, True)


@settings(max_examples=15)
@given(st.text(st.characters(exclude_categories=()), max_size=30))
def test_any_text_can_be_written(text):
    blocks = [KeyFigures([KeyFigure(text, text)]), Paragraph(text), Table(text, [text], [[text]], "l")]
    written = Document(text, text, [Section(text, blocks)], text, text)
    assert len(pages(render_pdf(written))) == 1
    assert Page(render_html(written)).tags.count("td") == 1


def test_a_long_series_makes_a_small_file_on_any_thread_without_pyplot():
    had_pyplot = "matplotlib.pyplot" in sys.modules
    with ThreadPoolExecutor(2) as pool:
        sizes = pool.map(lambda render: len(render(document(samples=1_000_000))), (render_html, render_pdf))
    assert max(sizes) < 120_000
    assert ("matplotlib.pyplot" in sys.modules) == had_pyplot


@settings(max_examples=50)
@given(st.lists(st.floats(-1e3, 1e3) | st.just(np.nan), min_size=2, max_size=60), st.integers(1, 20))
def test_a_trace_keeps_every_extreme_however_it_is_fed(values, chunk):
    time, values = np.arange(len(values), dtype=float), np.array(values)
    trace = Trace(0, len(values), bins=7)
    for start in range(0, len(values), chunk):
        trace.add(time[start : start + chunk], values[start : start + chunk])
    known = values[np.isfinite(values)]
    assert trace.count == len(known)
    if len(known) > 1:
        _, low, high = trace.bins()
        assert (np.nanmin(low), np.nanmax(high)) == (known.min(), known.max())
        assert (trace.least, trace.most) == (
            (known.min(), np.nanargmin(values)),
            (known.max(), np.nanargmax(values)),
        )
        assert (trace.mean, trace.std) == pytest.approx((known.mean(), known.std()), abs=1e-6)


def test_a_trace_leaves_a_hole_open_but_joins_sparse_samples():
    time = np.r_[0:20, 30:50].astype(float)
    middles, low, _ = trace_of(time, np.ones(40)).bins()
    assert middles[np.isnan(low)] == pytest.approx([19], abs=0.2)


SPANS = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 6)).map(lambda span: (span[0], sum(span))), max_size=6)


@settings(max_examples=50)
@given(SPANS, SPANS)
def test_spans_agree_with_sets_of_seconds(first, second):
    def seconds(found):
        return {moment for start, end in found for moment in range(int(start), int(end))}

    a, b = spans.joined(first), spans.joined(second)
    assert spans.total(a) == len(seconds(first))
    assert seconds(spans.without(a, b)) == seconds(first) - seconds(second)
    assert seconds(spans.within(a, b)) == seconds(first) & seconds(second)


def test_rounding_never_hides_which_side_of_a_limit_a_share_is_on():
    shares = 0, 0.001, 0.999, 1, 1.001, np.nan
    assert list(map(words.percent, shares)) == ["0%", "< 1%", "> 99%", "100%", "100.1%", "—"]
