"""The sections on the forecast models, and on their transfer between conditions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from engine.analysis.campaign.outcome import Analysed, Campaign
from engine.analysis.campaign.transfer import HORIZON_S, LEAST_RMSE
from engine.analysis.evaluation import BASELINE
from engine.analysis.reports import style, words
from engine.analysis.reports.campaign import selection
from engine.analysis.reports.campaign.motions import by_column
from engine.analysis.reports.document import Block, Paragraph, Plot, Section, Table
from engine.analysis.reports.figures import SKILL_SHADES, transfer_matrix
from engine.forecast.protocol import HORIZONS_S
from engine.samples import DOFS, GAP, PAIR

MOST_TRANSFERS, MOST_ROWS = 6, 600
DRAWN_S = 400.0  # of forecasts
PROTOCOL = (
    "Each model learns from a test's first 70%, and is scored on the rest, all at the same moments; hybrid goes on "
    "learning as it forecasts. Skill is Nash–Sutcliffe's: 1 is perfect, and 0 no better than the mean. Persistence "
    "takes every channel to stay as it is; on slow drift that alone scores near 1."
)


def own_scores(campaign: Campaign) -> pd.DataFrame:
    """With one name for the FLNG's motions, whether it was alone or not."""
    scores = campaign.own_scores
    if selection.bodies(campaign)[0].name == "FLNG":
        scores = scores.assign(channel=scores["channel"].replace({dof: f"flng_{dof}" for dof in DOFS}))
    return scores


def over_persistence(scores: pd.DataFrame) -> pd.DataFrame:
    """RMSE over persistence's, as a geometric mean over tests and channels: a row a model, a column a horizon."""
    errors = scores.pivot_table("rmse", ["horizon_s", "record", "channel"], "model")
    errors = errors[errors[BASELINE] > LEAST_RMSE].clip(lower=LEAST_RMSE) if BASELINE in errors else errors[:0]
    logs = errors.apply(np.log)
    return (
        logs.drop(columns=BASELINE, errors="ignore")
        .sub(logs.get(BASELINE, 0), axis=0)
        .groupby(level=0)
        .mean()
        .apply(np.exp)
        .T
    )


def _channels(scores: pd.DataFrame) -> list[str]:
    return [name for name in (*DOFS, *PAIR, GAP) if name in set(scores["channel"])]


def models_section(campaign: Campaign) -> Section:
    if campaign.scores.empty:
        return Section("Forecast models", [Paragraph("No model could be scored on any test.")])
    scores = own_scores(campaign)
    models, channels = [name for name in campaign.models if name in set(scores["model"])], _channels(scores)
    index = pd.MultiIndex.from_product([models, channels, HORIZONS_S])
    medians = scores.groupby(["model", "channel", "horizon_s"])[["rmse", "mae", "skill", "coverage"]].median()
    medians, simulated = medians.reindex(index), bool(scores["simulated"].any())
    of_what = " Each is the median over the tests that have the channel." * (scores["record"].nunique() > 1)
    blocks: list[Block] = [
        Paragraph(PROTOCOL),
        *_ratios(scores),
        _errors(medians, models, channels, simulated, of_what),
        _skills(medians, models, channels, simulated, of_what),
        *_forecasts(campaign, scores),
        _by_test(campaign, scores, models),
        _by_channel(medians, models, channels, of_what),
    ]
    return Section("Forecast models", blocks)


def _ratios(scores: pd.DataFrame) -> Iterator[Table]:
    is_gap = scores["channel"] == GAP
    rows = [
        (str(model), what, *map(words.fixed, ratios))
        for what, part in (("Motions", scores[~is_gap]), ("Gap", scores[is_gap]))
        for model, ratios in over_persistence(part).iterrows()
    ]
    caption = "RMS error over persistence's, as a geometric mean over tests and channels. Under 1 is better than it."
    if rows:
        yield Table(caption, ("Model", "Of the", *(f"{horizon_s:g} s" for horizon_s in HORIZONS_S)), rows, "llr")


def _errors(medians: pd.DataFrame, models: list[str], channels: list[str], simulated: bool, of_what: str) -> Plot:
    looks = [style.BASELINE_LOOK if name == BASELINE else style.series_look(n) for n, name in enumerate(models)]
    keys = {style.literal(name): style.line_key(**look) for name, look in zip(models, looks, strict=True)}
    figure, panels = style.panels(
        len(channels), 3, 0.72, simulated, x_label="Horizon, s", keys=keys, margins_in=(0.56, 0.22, 0.22), shared_x=True
    )
    errors = medians["rmse"].to_numpy().reshape(len(models), len(channels), -1)
    for number, (axes, channel) in enumerate(zip(panels, channels, strict=True)):
        for model, look in enumerate(looks):
            axes.plot(HORIZONS_S, errors[model, number], linewidth=0.9, **look)
        style.name_panel(axes, words.capital(words.name_of(channel)))
        style.horizon_axis(axes)
        axes.set(ylabel=f"RMSE, {words.unit_of(channel)}", ylim=(0, None))
    return Plot(f"RMS error against horizon.{of_what}", figure)


def _skills(medians: pd.DataFrame, models: list[str], channels: list[str], simulated: bool, of_what: str) -> Plot:
    names, keys = [words.capital(words.name_of(channel)) for channel in channels], SKILL_SHADES.keys()
    margins, panel_in = (style.room_for(names) + 0.05, 0.22, 0.22), 0.145 * len(channels) + 0.05
    panel_in = min(panel_in, 7.5 / -(-len(models) // 2) - 0.3)
    figure, panels = style.panels(
        len(models), 2, panel_in, simulated, x_label="Horizon, s", keys=keys, margins_in=margins, shared_x=True
    )
    skills = medians["skill"].to_numpy().reshape(len(models), len(channels), -1)
    for axes, model, skill in zip(panels, models, skills, strict=True):
        SKILL_SHADES.draw(axes, skill, names, [f"{horizon_s:g}" for horizon_s in HORIZONS_S])
        style.name_panel(axes, style.literal(model))
    return Plot(f"Skill by channel, model and horizon.{of_what}", figure)


def _forecasts(campaign: Campaign, scores: pd.DataFrame) -> Iterator[Plot]:
    """Of each featured test's best model."""
    for record in selection.featured(campaign):
        ratios = over_persistence(scores[scores["record"] == record.name])
        model = str(ratios[HORIZON_S].idxmin()) if ratios.size else BASELINE
        if model in record.forecasts and len(record.forecasts[model].time) > 1:
            yield _forecast(record, model, " It has the least error there." * (len(ratios) > 1))


def _forecast(record: Analysed, model: str, remark: str) -> Plot:
    channels = record.forecasts[model].channels
    channels = tuple(name for name in channels if name not in PAIR[6:]) or channels
    keys = {"Measured": style.line_key(color=style.INK), style.literal(model): style.line_key(color=style.SERIES[1])}
    keys["95% band"], columns = style.area_key(style.SERIES[1], alpha=0.25), 1 + (len(channels) > 3)
    figure, panels = style.panels(
        len(channels), columns, 0.54, record.simulated, x_label="Time, s", keys=keys, margins_in=(0.47, 0.22, 0.19),
        shared_x=True,
    )  # fmt: skip
    for axes, channel in zip([*by_column(panels[:6], columns), *panels[6:]], channels, strict=True):
        rows = record.forecast(model, channel, HORIZON_S).to_numpy()
        rows = rows[: max(2, np.searchsorted(rows[:, 0], rows[0, 0] + DRAWN_S))]
        holes = np.flatnonzero(np.diff(rows[:, 0]) > 5) + 1
        time, measured, forecast, band = np.insert(rows, holes, np.nan, axis=0).T
        axes.fill_between(time, forecast - band, forecast + band, color=style.SERIES[1], alpha=0.25, linewidth=0)
        axes.plot(time, measured, color=style.INK, linewidth=0.6)
        axes.plot(time, forecast, color=style.SERIES[1], linewidth=0.6)
        axes.set_xlim(time[0], time[-1])
        style.name_panel(axes, words.title_of(channel))
    return Plot(f"{record.label}: what {model} forecast {HORIZON_S:g} s before, over the measurement.{remark}", figure)


def _by_test(campaign: Campaign, scores: pd.DataFrame, models: list[str]) -> Table:
    channels = [name for name in _channels(scores) if name not in PAIR[6:]] or _channels(scores)
    skill = scores[scores["horizon_s"] == HORIZON_S].set_index(["record", "model", "channel"])["skill"].to_dict()
    rows = [
        (record.label, model, *(words.fixed(skill.get((record.name, model, name), np.nan), 3) for name in channels))
        for record in campaign.records
        for model in models
    ]
    titles = [words.capital(words.name_of(name)) for name in channels]
    caption = f"Skill at {HORIZON_S:g} s in each test." + words.only_some(MOST_ROWS, len(rows), "the first")
    return Table(caption, ("Test", "Model", *titles), rows[:MOST_ROWS], "llr")


def _by_channel(medians: pd.DataFrame, models: list[str], channels: list[str], of_what: str) -> Table:
    values = medians.to_numpy().reshape(len(models), len(channels), len(HORIZONS_S), -1)
    rows = []
    for column, channel in enumerate(channels):
        for model, (rmse, mae, _, coverage) in zip(models, values[:, column].swapaxes(1, 2), strict=True):
            at = HORIZONS_S.index(HORIZON_S)
            errors = map(words.significant, (*rmse, mae[at]))
            rows.append((words.title_of(channel), model, *errors, words.percent(coverage[at])))
    horizons = (f"RMSE {horizon_s:g}\xa0s" for horizon_s in HORIZONS_S)
    header = "Channel", "Model", *horizons, f"MAE {HORIZON_S:g}\xa0s", f"In band {HORIZON_S:g}\xa0s"
    return Table(f"RMS and mean absolute errors, and the share inside the 95% band.{of_what}", header, rows, "llr")


def transfer_section(campaign: Campaign) -> Section:
    shown = campaign.transfers[:MOST_TRANSFERS]
    blocks: list[Block] = [Plot(each.caption, transfer_matrix(campaign, each)) for each in shown]
    if len(shown) < len(campaign.transfers):
        blocks.append(Paragraph(f"These are the first {len(shown)} of {len(campaign.transfers)} matrices.", small=True))
    return Section("Transfer between conditions", blocks)
