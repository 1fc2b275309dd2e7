"""From an order to a report's bytes."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from engine.analysis.campaign.inputs import find_inputs
from engine.analysis.campaign.run import USUAL_MODELS, run_campaign
from engine.analysis.evaluation import BASELINE
from engine.analysis.reports.about import Source, file_source
from engine.analysis.reports.as_html import render_html
from engine.analysis.reports.as_pdf import render_pdf
from engine.analysis.reports.campaign.summary import campaign_document
from engine.analysis.reports.document import Document, Plot
from engine.analysis.reports.operation.course import PastWatch, run_through
from engine.analysis.reports.operation.findings import Findings
from engine.analysis.reports.operation.summary import operation_document
from engine.analysis.reports.order import Order
from engine.errors import InputError
from engine.forecast.models import HYBRID, is_model_file, make_forecaster, model_name, seen_until_s
from engine.forecast.progress import Progress, Report, part_of
from engine.forecast.published.table import PUBLISHED
from engine.forecast.workers import Workers
from engine.site import load_site
from engine.sources import companions, open_record
from engine.storage.recording import is_recording

ANALYSED = 0.8  # of the progress


class Made(NamedTuple):
    data: bytes
    notes: Sequence[str]
    failures: tuple[str, ...]  # of a campaign's files; the report names them too


def make_report(order: Order, workers: Workers, report: Report) -> Made:
    """Blocks, until `report` raises. It writes nothing."""
    document, failures = compose(order, workers, part_of(report, 0, ANALYSED))
    figures = sum(isinstance(block, Plot) for section in document.sections for block in section.blocks)
    drawing, drawn = part_of(report, ANALYSED, 1), count(1)
    render = render_pdf if order.is_pdf else render_html
    data = render(document, lambda: drawing(Progress("Drawing", next(drawn) / figures)))
    return Made(data, document.notes, failures)


def compose(order: Order, workers: Workers, report: Report) -> tuple[Document, tuple[str, ...]]:
    if order.is_campaign:
        return _campaign(order, report)
    if order.paths and is_recording(order.paths[0]):
        return _recording(order, report), ()
    return _record(order, workers, report), ()


def _campaign(order: Order, report: Report) -> tuple[Document, tuple[str, ...]]:
    inputs = find_inputs(order.paths, order.conditions, order.choices)
    _spare(order, inputs.paths)
    sources = _other_sources(order, inputs.paths, inputs.conditions_path)
    campaign = run_campaign(
        order.paths, order.site, order.models or USUAL_MODELS, conditions=order.conditions, scale=order.scale,
        choices=order.choices, seed=order.seed, scheduler=order.scheduler, jobs=order.jobs, report=report,
    )  # fmt: skip
    read = {record.name for record in campaign.records}
    unread = [_source_or_name(path, "could not be read") for path in inputs.paths if path.name not in read]
    report(Progress("Laying out", 1.0))
    return campaign_document(campaign, [*unread, *sources]), tuple(map(str, campaign.failures))


def _recording(order: Order, report: Report) -> Document:
    (path,) = order.paths
    _spare(order, order.paths)
    if (
        order.site
        or order.scale != 1
        or order.models not in ((), (HYBRID,))
        or (order.choices and order.choices.chosen())
    ):
        raise InputError(
            f"{path}: a recording is reported as it was watched, with its own site, scale and model; "
            "to run it under others, convert it first"
        )
    source = file_source(path, "recording")
    with PastWatch(path) as past:
        course = past.course()
        found = Findings.of(course, past.stretches(course), report)
    site_text = Source("The site", "as last recorded", hashlib.sha256(course.last.site_text.encode()).hexdigest())
    notes = ["the recording was not closed, so its checksum may have changed since."] * course.is_open
    return operation_document(found, [source, site_text], HYBRID, course.last.site.scale, notes)


def _record(order: Order, workers: Workers, report: Report) -> Document:
    model = next(iter(order.models), HYBRID)
    name = Path(model).name if is_model_file(model) else model_name(model)
    _spare(order, order.paths)
    report(Progress("Reading", 0.0))
    record = order.record or open_record(order.paths[0], order.site or load_site(), order.scale, order.choices)
    site = order.site or record.site or load_site()
    if order.paths:
        source = file_source(order.paths[0], "simulated record" if record.simulated else "record")
    else:
        digest = hashlib.sha256(record.samples.time.tobytes() + record.samples.values.tobytes()).hexdigest()
        source = Source(record.name, "its samples, as they were open", digest)
    sources, notes = [source, *_other_sources(order, order.paths)], record.notes()
    if seen_s := seen_until_s(model, record):
        notes.append(f"{name} was trained on a record of this name; up to {seen_s:.0f} s its forecasts are in sample")
    if name in PUBLISHED and name != BASELINE:
        notes.append(f"{name} learned from the record's first 70%, and could forecast and warn only in the rest")
    trained = 0.0 if name == HYBRID else 0.5
    forecaster = make_forecaster(model, site, record, workers, seed=order.seed, report=part_of(report, 0, trained))
    found = Findings.of(*run_through(record, site, forecaster), part_of(report, trained, 1))
    return operation_document(found, sources, name, record.scale, notes, order.choices)


def _other_sources(order: Order, records: Iterable[Path], conditions: Path | None = None) -> list[Source]:
    """Every file besides the records that bears on the figures."""
    roles = {conditions: "conditions", order.site_path: "site"}
    roles |= {Path(model): "saved model" for model in order.models if is_model_file(model)}
    for record in records:
        roles.update(companions(record, order.choices).items())
    _spare(order, filter(None, roles))
    return [_source_or_name(path, role) for path, role in roles.items() if path]


def _source_or_name(path: Path, role: str) -> Source:
    try:
        return file_source(path, role)
    except InputError:
        return Source(path.name, role)


def _spare(order: Order, inputs: Iterable[Path]) -> None:
    if any(path.resolve() == order.out.resolve() for path in inputs):
        raise InputError(f"{order.out}: the report would overwrite one of its own inputs")
