"""The linear forecast: one joint ridge, blended with three simpler models that need less data."""

import numpy as np

from engine.clearance.relative import heading
from engine.forecast.hybrid.blend import Blend
from engine.forecast.frames import BodyFrame
from engine.forecast.protocol import STEPS
from engine.forecast.hybrid.ridge import OnlineRidge
from engine.forecast.workers import Workers
from engine.samples import Array
from engine.state import Arrays, Stateful

MOTION_EDGES_S = np.r_[0.32 * np.arange(5), 1.6 * np.arange(1, 42)]  # five blocks of 0.32 s, then forty of 1.6 s
WAVE_EDGES_S = np.r_[0.32 * np.arange(5), 1.6 * np.arange(1, 95)]
MEAN_MEMORY = 2000  # forecasts
LAG_DECAY_S = 20.0


class LinearForecast(Stateful):
    """Works on changes from the present level, turned into the present heading's frame."""

    STATE = ("_joint", "_own", "_blend", "_mean", "_mean_count")

    def __init__(self, frame: BodyFrame, with_wave: bool, workers: Workers) -> None:
        self._frame, self._planar = frame, frame.planar
        signals = len(frame.linear)
        motion_prior = 1 / (1 + MOTION_EDGES_S[:-1] / LAG_DECAY_S)
        wave_prior = np.ones(len(WAVE_EDGES_S) - 1 if with_wave else 0)
        self._joint = OnlineRidge(np.r_[np.tile(motion_prior, frame.joint_inputs), wave_prior], workers)
        self._own = OnlineRidge(motion_prior, workers)
        self._blend = Blend(signals, experts=4)
        self._mean, self._mean_count = np.zeros(signals), 0

    def predict(self, past: Array, wave: Array) -> tuple[Array, Arrays]:
        """From block means (rows, blocks, signals) and (rows, wave blocks): paths, and what `learn` needs later."""
        level = past[:, 0]
        changes = self._turn(past - level[:, None], level, -1)
        long_mean = self._mean if self._mean_count else past.mean(axis=1)
        to_mean = np.where(self._frame.wandering, changes.mean(axis=1), long_mean - level)
        changes[:, 0] = np.where(self._frame.wandering, 0.0, level)
        own = changes.transpose(0, 2, 1)
        joint = np.concatenate([own[:, : self._frame.joint_inputs].reshape(len(past), -1), wave], axis=1)[:, None]

        experts = np.zeros((len(past), STEPS, past.shape[2], 4))  # the first is persistence
        experts[..., 1:] = to_mean[:, None, :, None]
        if self._joint.ready:
            experts[..., 2], experts[..., 3] = self._own.predict(own), self._joint.predict(joint)
        paths = level[:, None] + self._turn(self._blend.mix(experts), level, 1)
        return paths, {"level": level, "own": own, "joint": joint, "experts": experts}

    def learn(self, now_s: float, made: Arrays, truth: Array, due: Array) -> None:
        """`made` holds earlier predictions and their "time"; `due` marks which steps have newly come true."""
        changes = self._turn(truth - made["level"][:, None], made["level"], -1)
        self._blend.learn(made["experts"], changes, due)
        done = due[:, -1]
        self._own.learn(now_s, made["time"][done], made["own"][done], changes[done])
        self._joint.learn(now_s, made["time"][done], made["joint"][done], changes[done])
        if len(seen := truth[due[:, 0], 0]):
            self._mean_count = min(self._mean_count + len(seen), MEAN_MEMORY)
            self._mean = self._mean + (seen - self._mean).sum(axis=0) / self._mean_count

    def _turn(self, changes: Array, level: Array, direction: int) -> Array:
        """Turn surge and sway, in place: −1 from fixed axes into the heading's, +1 back."""
        if self._planar:
            surge, sway, yaw = self._planar
            turned = (changes[..., surge] + 1j * changes[..., sway]) * heading(direction * level[:, None, yaw])
            changes[..., surge], changes[..., sway] = turned.real, turned.imag
        return changes
