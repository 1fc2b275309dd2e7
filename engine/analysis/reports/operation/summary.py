"""An operation's report as a whole, and the summary that opens it."""

import math
from collections.abc import Iterator, Sequence

from engine.alarms.deeds import Action
from engine.alarms.gauges import ARMS, Gauge
from engine.analysis.reports import words
from engine.analysis.reports.about import Source, about_section, choices_in_words, footer, overlap_warning, remark
from engine.analysis.reports.document import Document, KeyFigure, KeyFigures, Paragraph, Section
from engine.analysis.reports.operation import alarms, loads, motions, quality, spans
from engine.analysis.reports.operation.findings import Findings
from engine.analysis.reports.operation.risings import WARNED_BY
from engine.catalogue import ALARMS, ALONGSIDE, WITH_CARRIER, Priority
from engine.forecast.protocol import HORIZONS_S
from engine.records.choices import ImportChoices
from engine.samples import has_two_vessels

QUOTED_S = 16.0  # the horizon that the summary quotes


def operation_document(
    found: Findings,
    sources: Sequence[Source],
    model: str,
    scale: float,
    notes: Sequence[str] = (),
    choices: ImportChoices | None = None,
) -> Document:
    course, last = found.course, found.course.last
    site, lasted = last.site, words.duration(course.end_s - course.start_s)
    settings = {"Model": model, **choices_in_words(choices)}
    if course.recorded_by:
        title = f"Operation report: {last.operation.carrier}"
        when = f"{found.at(course.start_s).removesuffix(' UTC')} to {found.at(course.end_s)}"
        subtitle = f"{site.name} · carrier to {last.operation.side} · {when} · {lasted}"
        settings["Recorded by"] = f"Gapwatch {course.recorded_by}"
    else:
        title, subtitle = f"Operation report: {sources[0].name}", f"{site.name} · {words.scale_of(scale)} · {lasted}"
    limits = site.alarms
    settings["Forecast alarms"] = (
        f"caution at a {limits.caution_chance:.0%} chance within 32 s, warning at {limits.action_chance:.0%} within "
        f"16 s; an alarm clears after {limits.off_delay_s:g} s"
    )
    text = [*_caveats(found), *_story(found), quality.data_loss(found)]
    sections = [
        Section("Summary", [KeyFigures(list(_key_figures(found))), *map(Paragraph, text), *map(remark, notes)]),
        motions.timeline_section(found),
        motions.gap_section(found),
        loads.loads_section(found),
        alarms.alarms_section(found),
        quality.forecasts_section(found, model),
        quality.losses_section(found),
        motions.motions_section(found),
        alarms.log_section(found),
        about_section(sources, site, scale, settings, (), pair=found.tally.is_pair),
    ]
    return Document(title, subtitle, sections, "SIMULATED DATA" * course.simulated, footer(title), notes)


def _caveats(found: Findings) -> Iterator[str]:
    course = found.course
    if course.simulated:
        yield "The data is simulated: nothing here was measured at sea or in a basin."
    if course.is_open:
        yield (
            f"The recording was still being written, or had been cut off. This report ends at {found.at(course.end_s)}."
        )
    if has_two_vessels(course.channels) and not found.tally.is_pair:
        yield (
            "The gap and the loads are unknown, so the engine raises “Motion data lost” throughout. They need all six "
            "motions of both vessels, and an imported file's site, scale, axes and zero to be settled."
        )


def _key_figures(found: Findings) -> Iterator[KeyFigure]:
    tally, course, passings = found.tally, found.course, found.passings
    if has_two_vessels(course.channels):
        least, past_s = tally.gap.least, spans.total(tally.known["past limit"])
        limit = f"Limit {words.fixed(course.setting(least.time_s).site.gap.limit_m, unit='m')}"
        remark = limit + f"; past it for {words.duration(past_s)}" * bool(past_s)
        yield KeyFigure("Least gap", words.fixed(least.value, 2, "m", words.UNKNOWN), remark)
        worst = _worst_loads(found)
        peak = max(worst, key=lambda peak: peak.use, default=None)
        use = f"{words.percent(peak.use)} of limit" if peak else words.UNKNOWN
        yield KeyFigure("Highest load or travel (estimate)", use, peak.name if peak else "")
    if tally.gap.count or passings:
        warned = f"{sum(rising.lead_s >= 8 for rising in passings)} with a warning 8 s or more ahead"
        yield KeyFigure("Alarms for a limit passed", f"{len(passings):,}", warned * bool(passings))
    counts = {each: sum(ALARMS[rising.alarm].priority is each for rising in found.risings) for each in Priority}
    kinds = ", ".join(words.counted(count, each.name.lower()) for each, count in reversed(counts.items()) if count)
    yield KeyFigure("Alarms of any priority", f"{len(found.risings):,}", kinds)

    accuracy, cell = found.accuracy, (HORIZONS_S.index(QUOTED_S), quality.main_channel(found))
    channel = accuracy.channels[cell[1]]
    ours, theirs = (
        words.significant(errors[cell], words.unit_of(channel)) if accuracy.scored[cell] else words.UNKNOWN
        for errors in (accuracy.rmse, accuracy.persistence_rmse)
    )
    remark = f"Persistence {theirs}; {words.percent(accuracy.coverage[cell])} in the band"
    name = f"{words.capital(words.name_of(channel))} forecast's error at {QUOTED_S:g} s"
    yield KeyFigure(name, ours, remark * bool(accuracy.scored[cell]))

    with_carrier = spans.joined([(a, b) for a, b, phase in course.phases() if phase in WITH_CARRIER])
    unseen_s = spans.total(found.lost) + spans.total(spans.within(course.off, with_carrier))
    whole_s = spans.total(with_carrier) if tally.known["all"].size or unseen_s else 0.0
    seen = words.percent(1 - unseen_s / whole_s, 1) if whole_s else words.UNKNOWN
    yield KeyFigure("Time with whole data", seen, f"{words.duration(unseen_s)} not seen" * bool(unseen_s))


def _worst_loads(found: Findings) -> list[loads.Peak]:
    """Of the fenders, the hawsers and the arms, where they are known and have a limit."""
    known = [peak for peak in loads.peaks(found) if not math.isnan(peak.use)]
    kinds = ([peak for peak in known if peak.gauge in gauges] for gauges in ((Gauge.FENDERS,), (Gauge.HAWSERS,), ARMS))
    return [max(kind, key=lambda peak: peak.use) for kind in kinds if kind]


def _story(found: Findings) -> Iterator[str]:
    course, tally = found.course, found.tally
    if tally.gap.count:
        yield " ".join([motions.least_gap(found), *_unaligned(found)])
        if not course.recorded_by and (warning := overlap_warning(tally.gap.least.value)):
            yield warning
    elif tally.is_pair:
        had_carrier = any(setting.operation.phase in WITH_CARRIER for _, setting in course.settings)
        yield "The gap was never known" + ("." if had_carrier else ": no carrier was there.")
    else:
        yield from _lone_motions(found)
    if worst := _worst_loads(found):
        uses = words.listed([f"{words.percent(peak.use)} for {_in_a_sentence(peak)}" for peak in worst])
        yield f"Against their limits, the estimated peaks were {uses}. {loads.height_unknown(found)}".strip()
    sentences = []
    for name in WARNED_BY:
        if leads := [rising.lead_s for rising in found.passings if rising.alarm == name]:
            warned = [lead_s for lead_s in leads if lead_s > 0]
            lead = f"{'a median ' * (len(warned) > 1)}{words.duration(words.median(warned))} ahead"
            which = "" if len(leads) == 1 else " each time" if warned == leads else f" for {len(warned)} of them"
            warning = f"a warning came{which}, {lead}" if warned else "no warning came first"
            sentences.append(f"“{ALARMS[name].title}” rose {words.times(len(leads))}; {warning}.")
    if not found.risings:
        sentences.append("No alarm rose.")
    elif not sentences and tally.gap.count:
        sentences.append("None of the alarms was for a limit passed.")
    if text := " ".join([*sentences, *_answers(found)]):
        yield text


def _lone_motions(found: Findings) -> Iterator[str]:
    series, limited = found.tally.series, {limit.channel for limit in found.course.last.site.motion_limits}
    sizes = [
        f"{words.significant(2 * series[name].std, words.unit_of(name))} in {words.name_of(name)}"
        for name in found.tally.motions
        if series[name].count > 1
    ]
    unlimited = " The site sets no limit on these motions, so none could raise an alarm."
    if sizes:
        yield f"Significant amplitudes (2σ): {words.listed(sizes)}." + unlimited * limited.isdisjoint(
            found.tally.motions
        )


def _in_a_sentence(peak: loads.Peak) -> str:
    return f"the arms ({peak.name.removeprefix('Manifold, ')})" if peak.gauge in ARMS else peak.name.lower()


def _unaligned(found: Findings) -> Iterator[str]:
    course = found.course
    never = spans.joined([(a, b) for a, b, setting in course.periods() if setting.operation.alignment is None])
    alongside = course.watched(ALONGSIDE)
    if course.recorded_by and (unaligned_s := spans.total(spans.within(alongside, never))) > 1:
        when = "Throughout" if unaligned_s > spans.total(alongside) - 1 else f"For {words.duration(unaligned_s)}"
        yield f"{when}, the gap had not been aligned with a tape, and may have been off by the sensors' offsets."


def _answers(found: Findings) -> Iterator[str]:
    announced = [rising for rising in found.risings if not math.isnan(rising.announced_s)]
    if found.course.recorded_by and announced:
        waits = [rising.response_s for rising in announced if rising.answer is Action.ACKNOWLEDGE]
        wait = f", after a median {words.duration(words.median(waits))}" * bool(waits)
        shelved, missed = (sum(rising.answer is answer for rising in announced) for answer in (Action.SHELVE, None))
        rest = f", shelved {shelved}" * bool(shelved) + f", and left {missed} unanswered" * bool(missed)
        yield f"Of {words.counted(len(announced), 'alarm')} shown, the operator acknowledged {len(waits)}{wait}{rest}."
