"""The least-squares forecast: a joint ridge and the rollout, blended with three simpler models."""

import numpy as np

from engine.clearance.relative import heading
from engine.forecast.frames import BodyFrame
from engine.forecast.hybrid.blend import Blend, trusted_at_first
from engine.forecast.hybrid.ridge import OnlineRidge
from engine.forecast.hybrid.rollout import Rollout
from engine.forecast.protocol import STEPS
from engine.forecast.recent import RunningLevel
from engine.forecast.workers import Workers
from engine.samples import Array
from engine.state import Arrays, Stateful

MOTION_EDGES_S = np.r_[0.32 * np.arange(5), 1.6 * np.arange(1, 42)]  # five blocks of 0.32 s, then forty of 1.6 s
WAVE_EDGES_S = np.r_[0.32 * np.arange(5), 1.6 * np.arange(1, 95)]
LAG_DECAY_S = 20.0
QUICK_MEMORY_S = 1500.0  # of each channel's own ridge, which follows a changing sea


class LinearForecast(Stateful):
    """Works on changes from the present level, turned into the present heading's frame."""

    STATE = ("_joint", "_own", "_rollout", "_blend", "_mean")

    def __init__(self, frame: BodyFrame, with_wave: bool, workers: Workers) -> None:
        self._frame, self._planar = frame, frame.planar
        motion_prior = 1 / (1 + MOTION_EDGES_S[:-1] / LAG_DECAY_S)
        wave_prior = np.ones(len(WAVE_EDGES_S) - 1 if with_wave else 0)
        self._joint = OnlineRidge(np.r_[np.tile(motion_prior, frame.joint_inputs), wave_prior], workers)
        self._own = OnlineRidge(motion_prior, workers, QUICK_MEMORY_S)
        self._rollout = Rollout(frame, with_wave, workers)
        self._blend = Blend(_first_weights(frame.wandering))
        self._mean = RunningLevel(len(frame.linear))

    def predict(self, past: Array, before: Array, wave: Array, present: Array) -> tuple[Array, Arrays]:
        """From block means (rows, blocks, signals) and (rows, wave blocks): paths, and what `learn` needs later.

        `before` holds the five short blocks as they were 1.6 s ago.
        """
        level, wandering = past[:, 0], self._frame.wandering
        turned = self._turn(np.concatenate([present[:, None], before, past], axis=1) - level[:, None], level, -1)
        newest, before, changes = turned[:, 0], turned[:, 1:6], turned[:, 6:]
        anchor, blocks = np.where(wandering, 0.0, level), _whole_blocks(changes)
        detail = np.stack([changes[:, :5], before], axis=1)
        rolled, made = self._rollout.predict(
            blocks + anchor[:, None], detail + anchor[:, None, None], _whole_blocks(wave), newest + anchor
        )

        experts = np.zeros((len(past), STEPS, past.shape[2], 5))  # the first is persistence
        experts[..., 1:] = np.where(wandering, blocks.mean(axis=1), self._mean.value(past) - level)[:, None, :, None]
        if rolled is not None:
            experts[..., 4] = rolled - anchor[:, None]
        changes[:, 0] = anchor
        own = changes.transpose(0, 2, 1)
        joint = np.concatenate([own[:, : self._frame.joint_inputs].reshape(len(past), -1), wave], axis=1)[:, None]
        if self._joint.ready:
            experts[..., 2], experts[..., 3] = self._own.predict(own), self._joint.predict(joint)
        paths = level[:, None] + self._turn(self._blend.mix(experts), level, 1)
        return paths, made | {"level": level, "own": own, "joint": joint, "experts": experts}

    def learn(self, now_s: float, made: Arrays, truth: Array, due: Array) -> None:
        """`made` holds earlier predictions and their "time"; `due` marks which steps have newly come true."""
        changes = self._turn(truth - made["level"][:, None], made["level"], -1)
        self._blend.learn(made["experts"], changes, due)
        begun, done = due[:, 0], due[:, -1]
        self._rollout.learn(now_s, made["time"][begun], made["step_from"][begun], made["step_to"][begun])
        self._own.learn(now_s, made["time"][done], made["own"][done], changes[done])
        self._joint.learn(now_s, made["time"][done], made["joint"][done], changes[done])
        self._mean.add(truth[begun, 0])

    def _turn(self, changes: Array, level: Array, direction: int) -> Array:
        """Turn surge and sway, in place: −1 from fixed axes into the heading's, +1 back."""
        if self._planar:
            surge, sway, yaw = self._planar
            turned = (changes[..., surge] + 1j * changes[..., sway]) * heading(direction * level[:, None, yaw])
            changes[..., surge], changes[..., sway] = turned.real, turned.imag
        return changes


def _whole_blocks(means: Array) -> Array:
    """The five short blocks as one of 1.6 s."""
    return np.concatenate([means[:, :5].mean(axis=1, keepdims=True), means[:, 5:]], axis=1) if means.size else means


def _first_weights(wandering: Array) -> Array:
    """The rollout at first; further ahead the mean, or the present level of a signal that has no mean."""
    trusted = trusted_at_first(16.0)
    weights = np.zeros((STEPS, len(wandering), 5))
    weights[..., 4] = np.where(wandering, np.maximum(trusted, 0.7), trusted)
    weights[..., 0], weights[..., 1] = (1 - weights[..., 4]) * wandering, (1 - weights[..., 4]) * ~wandering
    return weights
