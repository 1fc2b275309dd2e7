"""A campaign's report as a whole, and the summary that opens it."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.analysis.campaign.outcome import Campaign
from engine.analysis.campaign.transfer import HORIZON_S, Transfer
from engine.analysis.reports import words
from engine.analysis.reports.about import Source, about_section, choices_in_words, footer, overlap_warning
from engine.analysis.reports.campaign import amplitudes, models, motions, pair, selection
from engine.analysis.reports.document import Document, KeyFigure, KeyFigures, Paragraph, Section, Table
from engine.forecast.models import HYBRID
from engine.samples import GAP


def campaign_document(campaign: Campaign, sources: Sequence[Source]) -> Document:
    records, title = campaign.records, f"Campaign report: {campaign.name}"
    scales = words.listed([words.scale_of(scale) for scale in dict.fromkeys(record.scale for record in records)])
    subtitle = f"{campaign.site.name} · {scales} · {words.counted(len(records), 'test')}"
    settings = {
        "Models": f"{', '.join(campaign.models)}; seed {campaign.seed}",
        **choices_in_words(campaign.choices),
        **_exceptions(campaign),
    }
    inputs = [Source(each.name, "simulated test" if each.simulated else "test", each.sha256) for each in records]
    failures = [
        (each.record, each.job.removesuffix(each.record).removesuffix(" on "), words.shortened(each.reason, 600))
        for each in campaign.failures
    ]
    failed = Table(
        "Left out: a file that could not be read, wholly; a model that failed, on that file.",
        ("File", "Job", "Cause"),
        failures,
        "l",
    )
    notes = [*campaign.notes, *campaign.record_notes]
    sections = [
        Section("Summary", [KeyFigures(list(_key_figures(campaign))), *map(Paragraph, filter(None, _story(campaign)))]),
        Section("What failed", [failed] * bool(failures)),
        amplitudes.conditions_section(campaign),
        amplitudes.amplitudes_section(campaign),
        motions.histories_section(campaign),
        motions.spectra_section(campaign),
        motions.distributions_section(campaign),
        pair.relative_section(campaign),
        pair.extremes_section(campaign),
        models.models_section(campaign),
        models.transfer_section(campaign),
        amplitudes.statistics_section(campaign),
        about_section(
            [*inputs, *sources],
            campaign.site,
            campaign.scale,
            settings,
            notes,
            bool(pair.with_gap(campaign)),
        ),
    ]
    simulated = "SIMULATED DATA" if amplitudes.all_simulated(campaign) else "INCLUDES SIMULATED DATA"
    return Document(title, subtitle, sections, simulated * campaign.simulated, footer(title), notes)


def _exceptions(campaign: Campaign) -> dict[str, str]:
    return {
        f"For {record.label}": f"{record.site.name}, {words.scale_of(record.scale)}"
        for record in campaign.records
        if (record.site, record.scale) != (campaign.site, campaign.scale)
    }


def _usual_loss(transfer: Transfer) -> float:
    ratios = transfer.ratio.to_numpy(float)[~np.eye(len(transfer.ratio), dtype=bool)]
    return words.median(ratios)


def _key_figures(campaign: Campaign) -> Iterator[KeyFigure]:
    count, given = len(campaign.records), len(campaign.conditions)
    hours = words.duration(sum(record.duration_s for record in campaign.records))
    yield KeyFigure("Tests analysed", f"{count}" + f" of {given}" * (count < given), f"{hours} at full scale")
    if tests := pair.with_gap(campaign):
        record, gap = min(tests, key=lambda test: test[1].least_m)
        limit = f"in {record.label}; the limit is {words.fixed(gap.limit_m, unit='m')}"
        yield KeyFigure("Least gap", words.fixed(gap.least_m, unit="m"), limit)
        passed = sum(gap.least_m < gap.limit_m for _, gap in tests)
        yield KeyFigure("Tests past the gap's limit", f"{passed} of {len(tests)}", "Of those in which it is known")
    elif pair.without_gap(campaign):
        yield KeyFigure("Least gap", words.UNKNOWN)
    for what, model, ratio in _best_models(campaign):
        name = f"Forecast error of the {what} at {HORIZON_S:g} s"
        yield KeyFigure(name, f"{words.fixed(ratio)} ×", f"Of persistence's, with {model}")
    if transfer := campaign.transfer:
        remark = f"Median for {transfer.model}; {transfer.motions}"
        yield KeyFigure("Error if trained in another test", f"{words.fixed(_usual_loss(transfer))} ×", remark)


def _best_models(campaign: Campaign) -> Iterator[tuple[str, str, float]]:
    if not campaign.scores.empty:
        scores = models.own_scores(campaign)
        for what, part in (("motions", scores[scores["channel"] != GAP]), ("gap", scores[scores["channel"] == GAP])):
            if (ratios := models.over_persistence(part)).size:
                yield what, str(ratios[HORIZON_S].idxmin()), float(ratios[HORIZON_S].min())


def _story(campaign: Campaign) -> Iterator[str]:
    if campaign.simulated:
        which = "The data is" if amplitudes.all_simulated(campaign) else "The tests so marked under Conditions are"
        yield f"{which} simulated, not measured at sea or in a basin."
    if failed := list(dict.fromkeys(failure.record for failure in campaign.failures)):
        yield f"The work on {words.shortened(words.listed(failed), 200)} failed, wholly or in part; see section 2."
    yield _largest_motions(campaign)
    if tests := pair.with_gap(campaign):
        record, gap = min(tests, key=lambda test: test[1].least_m)
        passed = words.shortened(words.listed([each.label for each, gap in tests if gap.least_m < gap.limit_m]), 200)
        where = f"{words.fixed(gap.least_m, unit='m')}, at the {gap.least_where} in {record.label}"
        yield f"The least gap was {where}. It passed its limit in {passed or 'no test'}."
        yield overlap_warning(gap.least_m)
    yield pair.without_gap(campaign)
    sentences = [
        f"For the {what}, {model} had an error {words.fixed(ratio)} times that of persistence"
        + ", which is no better" * (ratio >= 1)
        + "."
        for what, model, ratio in _best_models(campaign)
    ]
    if sentences:
        opening = f"Forecasts {HORIZON_S:g} s ahead are set against persistence, which takes nothing to change."
        untried = HYBRID not in campaign.models and len(sentences) > 1
        yield " ".join([opening, *sentences, *["The model that the watch uses, hybrid, was not run."] * untried])
    if transfers := [each for each in campaign.transfers if each.model == campaign.transfers[0].model]:
        losses = "; and ".join(
            f"{words.fixed(_usual_loss(each))} times its error in {each.motions}" for each in transfers
        )
        yield f"Trained in one test and used in another, {transfers[0].model} had a median {losses}."


def _largest_motions(campaign: Campaign) -> str:
    body, parts = selection.bodies(campaign)[0], []
    for dof in body.dofs(campaign.records):
        sizes = np.nan_to_num([body.amplitudes(record, [dof])[0] for record in campaign.records], nan=-1)
        if sizes.max() >= 0:
            where = f" ({words.shortened(campaign.records[sizes.argmax()].label, 28)})" * (len(campaign.records) > 1)
            parts.append(f"{words.significant(sizes.max(), words.unit_of(dof))} in {words.name_of(dof)}{where}")
    return f"The {body.name}'s largest significant amplitudes were {words.listed(parts)}." * bool(parts)
