"""A learned one-step model, rolled forward with the fender and hawser loads that each step's pose implies.

It has far fewer weights than the direct ridge, so it learns sooner; and it knows that the carrier will bounce.
"""

import numpy as np

from engine.forecast.frames import BodyFrame
from engine.forecast.hybrid.refitting import Refitting
from engine.forecast.hybrid.sums import add_to_sums
from engine.forecast.protocol import STEP_S, STEPS
from engine.forecast.workers import Workers
from engine.samples import Array
from engine.state import Arrays, Stateful

MOTION_LAGS, LOAD_LAGS, WAVE_LAGS = 39, 20, 92  # blocks of 1.6 s
PENALTY = 3.0
LOAD_PRIOR, WAVE_PRIOR, ENERGY_PRIOR = 0.5, 0.3, 0.08
REACH = 8.0  # standard deviations; a young model can be unstable


class Rollout(Stateful):
    """Its state is a window of block means, newest first: (rows, lags, motions + wave + loads).

    A wandering signal enters as its change from block to block. Each step gives the next block, and every signal's
    value at that block's end.
    """

    STATE = ("_model",)

    def __init__(self, frame: BodyFrame, with_wave: bool, workers: Workers) -> None:
        self._frame, self._model = frame, Refitting(refit, workers, delay_s=90)
        self._fed_back = frame.joint_inputs + with_wave + len(frame.wave_driven)
        kinds = (  # columns; their lags; their weights' expected size; whether that falls with age
            (frame.joint_inputs, MOTION_LAGS, 1.0, True),
            (with_wave, WAVE_LAGS, WAVE_PRIOR, False),  # a wave matters most when it has had time to arrive
            (len(frame.wave_driven), LOAD_LAGS, ENERGY_PRIOR, True),
            (frame.load_count, LOAD_LAGS, LOAD_PRIOR, True),
        )
        lags, size, self._fades = np.array([kind for count, *kind in kinds for _ in range(count)]).T
        self._prior = size * (np.arange(lags.max())[:, None] < lags)  # (lags, columns); zero where a lag is not used

    def predict(self, blocks: Array, detail: Array, wave: Array, present: Array) -> tuple[Array | None, Arrays]:
        """From block means (rows, blocks, signals) and (rows, blocks), and the newest samples (rows, signals).

        `detail` (rows, 2, 5, signals) cuts the newest two blocks in five: it sharpens the first step.
        Returns the paths, if it has a model yet, and the example that each row makes: its newest block from the rest.
        """
        frame, wandering = self._frame, self._frame.wandering
        lags, columns = self._prior.shape
        window = np.zeros((len(blocks), lags + 1, columns))
        recent = blocks[:, : MOTION_LAGS + 1] - wandering * blocks[:, 1 : MOTION_LAGS + 2]
        window[:, : MOTION_LAGS + 1, : frame.joint_inputs] = recent[..., : frame.joint_inputs]
        if wave.size:
            window[..., frame.joint_inputs] = wave[:, : lags + 1]
        # Drift forces go with the square of the waves, and the motions that follow the waves stand in for them.
        energy = np.square(np.diff(blocks[:, : LOAD_LAGS + 2, frame.wave_driven], axis=1))
        window[:, : LOAD_LAGS + 1, self._fed_back - energy.shape[2] : self._fed_back] = energy
        loads = frame.loads(recent[:, : LOAD_LAGS + 1].reshape(-1, blocks.shape[2]))
        window[:, : LOAD_LAGS + 1, self._fed_back :] = loads.reshape(len(blocks), LOAD_LAGS + 1, frame.load_count)
        detail = (detail - blocks[:, :2, None])[:, :, :-1, : frame.joint_inputs].reshape(len(blocks), 2, -1)
        example = {
            "step_from": np.hstack([window[:, 1:][:, self._prior > 0], detail[:, 1]]),
            "step_to": np.hstack([window[:, 0, : self._fed_back], present - wandering * blocks[:, 1]]),
        }
        return (self._roll(window[:, :-1], detail[:, 0], blocks[:, 0]) if self._model.fit else None), example

    def _roll(self, window: Array, detail: Array, newest: Array) -> Array:
        frame, fed_back, (rows, lags, columns) = self._frame, self._fed_back, window.shape
        fit = self._model.fit
        states = np.concatenate([np.empty((rows, STEPS, columns)), window], axis=1)
        flat, weights, offset = states.reshape(rows, -1), fit["weights"], fit["offset"][None]
        made = [np.hstack([window[:, self._prior > 0], detail]) @ fit["first_weights"] + fit["first_offset"]]
        for at in range(STEPS - 1, 0, -1):
            states[:, at, :fed_back], states[:, at, fed_back:] = made[-1][:, :fed_back], frame.loads(made[-1])
            made.append(flat[:, at * columns : (at + lags) * columns] @ weights + offset)
        steps = np.concatenate(made, axis=1).reshape(rows, STEPS, -1).clip(*fit["reach"])
        paths, inputs = steps[..., fed_back:], frame.joint_inputs
        block_before = newest[:, None, :inputs] + np.cumsum(steps[..., :inputs], axis=1) - steps[..., :inputs]
        paths[..., :inputs] += frame.wandering[:inputs] * block_before
        return paths

    def learn(self, now_s: float, origins: Array, features: Array, targets: Array) -> None:
        half_life_s = 5 + self._model.examples / 250  # older lags are let in as the examples grow
        prior = self._prior / (1 + self._fades * STEP_S * np.arange(len(self._prior))[:, None] / half_life_s)
        self._model.learn(now_s, {"origins": origins, "x": features, "y": targets}, prior)


def refit(old: Arrays, examples: Arrays, prior: Array) -> Arrays:
    fit = add_to_sums(old, examples["x"][None], examples["y"][None], examples["origins"])
    xx, xy, used = fit["xx"][0], fit["xy"][0], prior > 0

    # A column's scale is its usual change in one step: a level that drifts far must not hide what moves it.
    newest, before = np.arange(prior.shape[1]), np.arange(prior.shape[1], 2 * prior.shape[1])
    change = np.sqrt((xx[newest, newest] + xx[before, before] - 2 * xx[newest, before]).clip(min=0) / fit["count"])
    scale = (prior * np.where(change > 1e-6, 1 / np.maximum(change, 1e-6), 0.0))[used]
    lagged = len(scale)
    scale = np.r_[scale, np.tile(scale[: (len(xx) - lagged) // 4], 4)]  # the detail's, as its motion's newest block's
    system, products = xx * scale * scale[:, None] + PENALTY * np.eye(len(scale)), xy * scale[:, None]

    def solve(features: int) -> tuple[Array, Array]:
        weights = scale[:features, None] * np.linalg.solve(system[:features, :features], products[:features])
        return weights, fit["y_mean"][0, 0] - fit["x_mean"][0, 0, :features] @ weights

    fit["first_weights"], fit["first_offset"] = solve(len(scale))
    fit["weights"] = np.zeros((prior.size, xy.shape[1]))
    fit["weights"][used.ravel()], fit["offset"] = solve(lagged)
    fit["reach"] = fit["y_mean"][0] + REACH * np.array([[-1], [1]]) * np.sqrt(fit["yy"] / fit["count"])
    return fit
