"""The sections on how good the forecasts were, and on what was not seen."""

import numpy as np

from engine.analysis.reports import style, words
from engine.analysis.reports.document import Block, Paragraph, Plot, Section, Table
from engine.analysis.reports.operation import spans
from engine.analysis.reports.operation.findings import MOST_ROWS, Findings
from engine.catalogue import ALONGSIDE, WITH_CARRIER
from engine.forecast.protocol import HORIZONS_S
from engine.samples import CARRIER, FLNG, GAP, Array


def main_channel(found: Findings) -> int:
    """The gap; for one body, heave if it has one."""
    channels = found.accuracy.channels
    return next((channels.index(name) for name in (GAP, "heave_m") if name in channels), 0)


def forecasts_section(found: Findings, model: str) -> Section:
    accuracy, course = found.accuracy, found.course
    faults = list(dict.fromkeys(status.fault for status in course.statuses if status.fault))[:5]
    blocks: list[Block] = [Paragraph(f"The model, or a part of it, failed: {fault}") for fault in faults]
    if not accuracy.scored.any():
        why = "None has come true yet." if accuracy.made else "None was made: the first needs 200 s of unbroken data."
        return Section("Forecasts", [*blocks, Paragraph(f"The forecasts' quality is unknown. {why}")])
    alongside = course.watched(ALONGSIDE)
    share = spans.total(spans.within(alongside, accuracy.available)) / max(spans.total(alongside), 1)
    opening = (
        f"The model {model} made {words.counted(accuracy.made, 'forecast')}, and had one ready for "
        f"{words.percent(share)} of the time{' alongside' * bool(course.recorded_by)}. Each is scored against what was "
        "then measured, beside persistence, which takes every channel to stay as it is."
    )
    main = main_channel(found)
    name, unit = words.name_of(accuracy.channels[main]), words.unit_of(accuracy.channels[main])
    errors = accuracy.rmse[:, main], accuracy.persistence_rmse[:, main]
    figures = zip(HORIZONS_S, *errors, accuracy.coverage[:, main], accuracy.scored[:, main], strict=True)
    rows = [
        (f"{horizon_s:g} s", *(words.fixed(each, 3) for each in (ours, theirs)), words.percent(inside, 1), f"{count:,}")
        for horizon_s, ours, theirs, inside, count in figures
    ]
    header = "Horizon", f"RMS error, {unit}", f"Persistence's, {unit}", "Inside the 95% band", "Forecasts scored"
    blocks += [
        Paragraph(opening),
        _error_plot(found, model, main),
        Table(f"Forecasts of the {name}.", header, rows, "lr"),
    ]
    return Section("Forecasts", blocks + [_every_channel(found)] * (len(accuracy.channels) > 1))


def _error_plot(found: Findings, model: str, column: int) -> Plot:
    accuracy, looks = found.accuracy, (style.series_look(0), style.BASELINE_LOOK)
    keys = {style.literal(model): style.line_key(**looks[0]), "persistence": style.line_key(**looks[1])}
    figure, (left, right) = style.panels(2, 2, 1.4, found.course.simulated, x_label="Horizon, s", keys=keys)
    for errors, look in zip((accuracy.rmse, accuracy.persistence_rmse), looks, strict=True):
        left.plot(HORIZONS_S, errors[:, column], linewidth=1, **look)
    right.plot(HORIZONS_S, 100 * accuracy.coverage[:, column], linewidth=1, clip_on=False, **looks[0])
    right.axhline(95, color=style.MUTED, linewidth=0.7, linestyle=":")
    channel = accuracy.channels[column]
    left.set(ylabel=f"RMS error, {words.unit_of(channel)}", ylim=(0, None))
    right.set(ylabel="Inside the 95% band, %", ylim=(min(80, right.get_ylim()[0]), 100))
    for axes in (left, right):
        style.horizon_axis(axes)
    return Plot(f"Forecasts of the {words.name_of(channel)}: their error, and how often their band held.", figure)


def _every_channel(found: Findings) -> Table:
    accuracy = found.accuracy
    ratio = accuracy.rmse / np.where(accuracy.persistence_rmse > 1e-9, accuracy.persistence_rmse, np.nan)
    rows = [
        (words.capital(words.name_of(name)), *map(words.fixed, ratios), *map(words.percent, inside))
        for name, ratios, inside in zip(accuracy.channels, ratio.T, accuracy.coverage.T, strict=True)
    ]
    header = "Channel", *(f"{what} {horizon_s:g}\xa0s" for what in ("Error", "Band") for horizon_s in HORIZONS_S)
    caption = (
        "Every channel, by horizon: the RMS error over persistence's (under 1 is better than persistence), and the "
        "share inside the 95% band."
    )
    return Table(caption, header, rows, "lr")


def data_loss(found: Findings) -> str:
    watched_s, lost, off = spans.total(found.course.watched(WITH_CARRIER)), found.lost, found.course.off
    sentences = []
    if len(lost):
        share = words.percent(spans.total(lost) / watched_s, 1)
        sentences.append(
            f"Motion data was lost {words.times(len(lost))}, for {words.duration(spans.total(lost))} in all ({share} "
            f"of the time{' with a carrier' * bool(found.course.recorded_by)})."
        )
    if len(off):
        sentences.append(f"The watch was off {words.times(len(off))}, for {words.duration(spans.total(off))} in all.")
    if not sentences:
        return "No motion data was lost." if found.tally.known["all"].size else "No motion data was recorded."
    return " ".join([*sentences, "What happened then is unknown, and no figure here covers it."])


def losses_section(found: Findings) -> Section:
    timeout_s = found.course.last.site.alarms.data_timeout_s
    blocks: list[Block] = [Paragraph(data_loss(found))]
    every = [(span, True) for span in found.lost] + [(span, False) for span in found.course.off]
    longest = sorted(every, key=lambda each: each[0][0] - each[0][1])[:MOST_ROWS]
    rows = [
        (*map(found.moment, span), words.duration(span[1] - span[0]), _missing(found, span) if ran else "Watch off")
        for span, ran in sorted(longest, key=lambda each: each[0][0])
    ]
    caption = f"Times with a motion missing, stale or invalid for over {timeout_s:g} s, or with the watch off."
    header = f"From, {found.clock}", f"To, {found.clock}", "Lasted", "What was missing"
    table = Table(caption + words.only_some(len(rows), len(every), "the longest"), header, rows, "llrl")
    return Section("Data loss", blocks + [table] * bool(rows))


def _missing(found: Findings, span: Array) -> str:
    tally, half_s = found.tally, (span[1] - span[0]) / 2
    missing = [name for name in tally.motions if spans.total(spans.without(span[None], tally.known[name])) > half_s]
    if len(missing) == len(tally.motions):
        return "Every motion"
    vessels = {"every FLNG motion": FLNG, "every carrier motion": CARRIER}
    whole = {title: names for title, names in vessels.items() if set(names) <= set(missing)}
    singles = [words.name_of(name) for name in missing if not any(name in names for names in whole.values())]
    return words.capital(", ".join([*whole, *singles]) or "several motions in turn")
