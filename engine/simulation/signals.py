"""The simulator's clock, random signals on it, and the way off it."""

from collections.abc import Callable

import numpy as np

from engine.samples import Array

STEP_S = 0.8
KERNEL_STEPS = 4096  # how far a coloured signal's memory reaches, both ways together
KERNEL_HZ = np.fft.rfftfreq(KERNEL_STEPS, STEP_S)
STENCIL = range(-3, 5)  # the steps that one interpolated value draws on

Spectrum = Callable[[Array], Array]


def white_noise(rng: np.random.Generator, steps: int, columns: int) -> Array:
    """Enough for `colour` to give `steps` rows. A longer draw begins with the same values."""
    return rng.standard_normal((steps + KERNEL_STEPS, columns))


def unit_gain(spectrum: Spectrum) -> Array:
    """The gain at `KERNEL_HZ` that gives white noise this spectrum's shape, and a variance of one."""
    power = spectrum(KERNEL_HZ)
    return np.sqrt(power / np.fft.irfft(power)[0])


def colour(noise: Array, gain: Array) -> Array:
    """Filter each column by a complex gain at `KERNEL_HZ`: (steps + KERNEL_STEPS, columns) → (steps, columns)."""
    size = 4 * KERNEL_STEPS
    kernel = np.fft.rfft(np.fft.fftshift(np.fft.irfft(gain)), size)[:, None]
    coloured = np.empty((len(noise) - KERNEL_STEPS, noise.shape[1]))
    for start in range(0, len(coloured), size - KERNEL_STEPS):  # overlap-save
        piece = noise[start : start + size]
        filtered = np.fft.irfft(np.fft.rfft(piece, size, axis=0) * kernel, axis=0)
        coloured[start : start + len(piece) - KERNEL_STEPS] = filtered[KERNEL_STEPS : len(piece)]
    return coloured


def resample(values: Array, at_steps: Array) -> Array:
    """Lagrange interpolation of (steps, columns) at fractional steps, which must leave room for `STENCIL`."""
    resampled = np.zeros((len(at_steps), values.shape[1]))
    rows_at_once = 8192
    for start in range(0, len(at_steps), rows_at_once):
        rows = slice(start, start + rows_at_once)
        whole = at_steps[rows].astype(int)
        part = at_steps[rows] - whole
        for node in STENCIL:
            weight = np.prod([(part - other) / (node - other) for other in STENCIL if other != node], axis=0)
            resampled[rows] += weight[:, None] * values[whole + node]
    return resampled
