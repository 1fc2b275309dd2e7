"""The next ten minutes, from the blocks so far. One offloading gives too few blocks to train a network."""

from dataclasses import dataclass

import numpy as np

from engine.analysis import BLOCK_S
from engine.analysis.outlook_blocks import Blocks, block_windows, conformal_scale, input_length
from engine.forecast.published.ar import ridge_weights
from engine.samples import Array

PERSISTENCE, TRAINED = "calibrated persistence", "ridge regression"
HISTORY = 1008  # blocks: a week
JUDGED = 144  # the newest out-of-sample errors, which size the band and choose the model
REFIT_EVERY, LEAST_TRAINING, LEAST_JUDGED = 6, 18, 19
SURE = 2.0  # standard errors by which the trained model must have won


@dataclass(frozen=True)
class ChannelOutlook:
    """Arrays hold the next block's mean, maximum and minimum."""

    model: str  # `PERSISTENCE` or `TRAINED`
    expected: Array  # NaN if the newest block is missing
    half_width: Array  # of the 95% band; NaN until 19 forecasts have come true, a little over three hours
    judged: int  # how many errors the band rests on


@dataclass(frozen=True)
class LiveOutlook:
    start_s: float  # of the block that is forecast
    channels: dict[str, ChannelOutlook]  # the gap's minimum is `channels["gap_m"].expected[2]`


def live_outlook(blocks: Blocks) -> LiveOutlook:
    """Keeps no state. A pair takes 0.1 to 0.3 s, so call it once a block, off the screen's thread."""
    recent = blocks.values[-HISTORY:]
    outlooks = {name: _channel_outlook(recent[:, column]) for column, name in enumerate(blocks.channels)}
    return LiveOutlook(len(blocks) * BLOCK_S, outlooks)


def _channel_outlook(values: Array) -> ChannelOutlook:
    held = np.concatenate([np.full((1, values.shape[1]), np.nan), values])  # persistence's forecast of each block
    trained = _walk_forward(values)
    gains = (np.square(held[:-1] - values) - np.square(trained[:-1] - values)).sum(axis=1)
    gains = gains[np.isfinite(gains)]
    wins = len(gains) >= LEAST_JUDGED and gains.mean() > SURE * gains.std() / len(gains) ** 0.5 + 1e-12
    model, forecasts = (TRAINED, trained) if wins and np.isfinite(trained[-1]).all() else (PERSISTENCE, held)
    errors = np.abs(forecasts[:-1] - values)
    errors = errors[np.isfinite(errors).all(axis=1)][-JUDGED:]
    mean, most, least = forecasts[-1]
    expected = np.array([mean, np.maximum(most, mean), np.minimum(least, mean)])
    return ChannelOutlook(model, expected, conformal_scale(errors), len(errors))


def _walk_forward(values: Array) -> Array:
    """A ridge's forecasts of the newest blocks and the next, each fitted on earlier blocks alone; NaN elsewhere."""
    forecasts = np.full((len(values) + 1, values.shape[1]), np.nan)
    first = max(LEAST_TRAINING, (len(values) - JUDGED) // REFIT_EVERY * REFIT_EVERY)
    for now in range(first, len(forecasts), REFIT_EVERY):
        targets, past = block_windows(values[: now + REFIT_EVERY - 1], input_length(values[:now, 0]))
        past, known = past.reshape(len(past), past.shape[1] * past.shape[2]), targets < now
        known[known] = np.isfinite(values[targets[known]]).all(axis=1)
        if known.sum() < LEAST_TRAINING // 2:
            continue
        future = values[targets[known]]
        centre, unit = past[known].mean(axis=0), past[known].std(axis=0) + 1e-9
        weights = ridge_weights((past[known] - centre) / unit, future - future.mean(axis=0))
        forecasts[targets[targets >= now]] = (past[targets >= now] - centre) / unit @ weights + future.mean(axis=0)
    return forecasts
