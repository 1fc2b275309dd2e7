"""How the models did on one record's last 30%, and what MAC-Net attends to."""

import pandas as pd

from console.views.analysis.motion_views import columns_for, down_the_columns
from console.views.analysis.selection import Selection, title_of
from console.views.plots.sheet import FAINT, TIME, Axis, Colour, Plot, Series, Sheet, Style
from engine.forecast.protocol import HORIZONS_S
from engine.samples import GAP

NOT_RUN = (
    "Choose the models, and press Run. A published model learns from the record's first 70%, and hybrid as it goes; "
    "all are scored on the last 30%. The networks take minutes."
)
NOT_FORECAST = "Only the vessels' own motions and the gap are scored. Choose other channels."
COUPLING_NOTE = (
    "The mean attention that each row's channel gives each column's, in the first graph layer, over the validation "
    "part. A row sums to 1. It shows what the network uses, and is no physical coupling coefficient."
)


def errors(chosen: Selection) -> Sheet:
    if (scores := chosen.records[0].studied.scores(chosen.models)) is None:
        return Sheet(note=NOT_RUN)
    names, plots = [name for name in chosen.channels if name in set(scores["channel"])], []
    horizon = Axis("Horizon", *chosen.units.time, ticks=HORIZONS_S, from_zero=True)
    for name in names:
        by_model = scores[scores["channel"] == name].groupby("model", sort=False)
        lines = [
            Series(str(model), _colour(chosen, str(model)), of["horizon_s"].to_numpy(), of["rmse"].to_numpy(), "marked")
            for model, of in by_model
        ]
        plots.append(Plot(horizon, Axis(f"{title_of(name)} RMSE", *chosen.unit(name), from_zero=True), lines))
    keys = _keys(chosen, "marked")
    return (
        Sheet(plots, columns_for(plots), keys=keys, note=_scored(chosen, scores)) if plots else Sheet(note=NOT_FORECAST)
    )


def skill(chosen: Selection) -> Sheet:
    if (scores := chosen.records[0].studied.scores(chosen.models)) is None:
        return Sheet(note=NOT_RUN)
    names, plots = sorted(scores["channel"].unique(), key=lambda name: name != GAP), []
    for model, of in scores.groupby("model", sort=False):
        cells = of.pivot(index="channel", columns="horizon_s", values="skill").loc[names].rename(index=title_of)
        cells.columns = pd.Index([f"{horizon * chosen.units.time.factor:.3g} s" for horizon in HORIZONS_S])
        plots.append(Plot(Axis("Horizon"), Axis(str(model), "skill", span=(0, 1)), cells=cells))
    note = f"Nash–Sutcliffe skill: 1 is perfect, and 0 no better than the mean. {_scored(chosen, scores)}"
    return Sheet(plots, len(plots), note=note)


def forecasts(chosen: Selection) -> Sheet:
    studied, horizon_s = chosen.records[0].studied, HORIZONS_S[int(chosen.options["horizon"])]
    trials = {model: studied.trials[model] for model in chosen.models if model in studied.trials}
    if not trials:
        return Sheet(note=NOT_RUN)
    names = [name for name in chosen.channels if all(name in trial.channels for trial in trials.values())]
    span = min(trial.time[0] for trial in trials.values()), studied.record.samples.time[-1]
    plots, time = [], Axis("Time", *chosen.units.time, span=span)
    for name in down_the_columns(names):
        lines = [Series.in_time(m, _colour(chosen, m), studied.forecast(m, name, horizon_s)) for m in trials]
        measured = Series.in_time("measured", FAINT, studied.envelopes[name])
        plots.append(Plot(time, chosen.axis(name), [measured, *lines]))
    if not plots:
        return Sheet(note=NOT_FORECAST)
    note = f"Each forecast is drawn at the time that it was for, {horizon_s * time.factor:.3g} s after it was made."
    return Sheet(plots, 1 + (len(names) > 6), TIME, [("measured", FAINT, "line"), *_keys(chosen, "line")], note=note)


def coupling(chosen: Selection) -> Sheet:
    if (found := chosen.records[0].studied.coupling) is None:
        return Sheet(note="Open a saved mac-net model, or train one on this record, which takes some minutes.")
    weights, source = found
    cells = weights.rename(index=title_of, columns=lambda name: title_of(name).replace(" ", "\n"))
    for place in range(len(cells)):
        cells.iloc[place, place] = None  # a channel has no edge to itself
    shade = Axis(f"MAC-Net's coupling weights: {source}", span=(0, float(weights.to_numpy().max())))
    return Sheet([Plot(Axis("From"), shade, cells=cells)], note=COUPLING_NOTE)


def _colour(chosen: Selection, model: str) -> Colour:
    return chosen.models.index(model)


def _keys(chosen: Selection, style: Style) -> list[tuple[str, Colour, Style]]:
    trials = chosen.records[0].studied.trials
    return [(model, _colour(chosen, model), style) for model in chosen.models if model in trials]


def _scored(chosen: Selection, scores: pd.DataFrame) -> str:
    waiting = [model for model in chosen.models if model not in chosen.records[0].studied.trials]
    note = f"From the same {scores['forecasts'].iloc[0]:,} forecasts in the record's last 30%."
    return note + f" Not yet run: {', '.join(waiting)}." * bool(waiting)
