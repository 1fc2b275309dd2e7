"""Bayes by backpropagation, in torch: minimise KL(posterior ‖ prior) minus the expected log-likelihood."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus
from torch.optim.adam import adam

from engine.forecast.bnn import LOG_NOISE_RANGE, standardise
from engine.samples import Array
from engine.state import Arrays

BATCH = 256
LEARNING_RATE = 0.01
PRIOR_GAIN = 1.0


class GaussianLayer:
    """Weights w = μ + σε with σ = softplus(ρ), and a zero-mean Gaussian prior. The last row is the bias."""

    def __init__(self, mean: Array, sigma: Array) -> None:
        self.mean = torch.tensor(mean, dtype=torch.float32, requires_grad=True)
        self.rho = torch.tensor(np.log(np.expm1(sigma)), dtype=torch.float32, requires_grad=True)
        self.prior_sigma = torch.full((len(mean), 1), PRIOR_GAIN * (len(mean) - 1) ** -0.5)
        self.prior_sigma[-1] = 1.0

    def sample(self, inputs: Tensor, random: torch.Generator) -> tuple[Tensor, Tensor]:
        """The outputs, as if each row had its own draw of the weights, and the layer's KL divergence."""
        variance = softplus(self.rho).square()
        centre = torch.addmm(self.mean[-1], inputs, self.mean[:-1])
        spread = torch.addmm(variance[-1], inputs.square(), variance[:-1]).sqrt()
        ratio = variance / self.prior_sigma.square()
        divergence = 0.5 * (ratio + (self.mean / self.prior_sigma).square() - 1 - ratio.log()).sum()
        return centre + spread * torch.randn(centre.shape, generator=random), divergence


def train(inputs: Array, targets: Array, start: Arrays, hidden: tuple[int, ...], steps: int, evidence: float) -> Arrays:
    """Fit (rows, inputs) → (rows, outputs), going on from the posterior `start` if there is one.

    `evidence` is how many independent examples a row is worth. The same arguments give the same posterior.
    """
    torch.set_num_threads(1)
    random = torch.Generator().manual_seed(len(inputs))
    posterior = {
        "layers": np.array(len(hidden) + 1),
        "x_mean": inputs.mean(axis=0, dtype=float),
        "x_scale": np.maximum(inputs.std(axis=0, dtype=float), 1e-4),
        "y_scale": np.maximum(np.sqrt(np.square(targets).mean(axis=0, dtype=float)), 1e-6),
    }
    x = torch.tensor(standardise(inputs, posterior["x_mean"], posterior["x_scale"]), dtype=torch.float32)
    y = torch.tensor(targets / posterior["y_scale"], dtype=torch.float32)
    start = start or _first_posterior((x.shape[1], *hidden, 2 * y.shape[1]))
    layers = [GaussianLayer(start[f"mean{k}"], start[f"sigma{k}"]) for k in range(len(hidden) + 1)]

    # The functional form of Adam: the class imports torch's compiler, which takes longer than a fit.
    weights = [tensor for layer in layers for tensor in (layer.mean, layer.rho)]
    first, second = ([torch.zeros_like(tensor) for tensor in weights] for _ in range(2))
    counts = [torch.tensor(0.0) for _ in weights]
    for step in range(steps):
        rows = torch.randint(len(x), (BATCH,), generator=random)
        gradients = torch.autograd.grad(_loss(layers, x[rows], y[rows], evidence * len(x), random), weights)
        rate = LEARNING_RATE * min((step + 1) / 10, 1 - step / steps)
        with torch.no_grad():
            adam(
                weights, list(gradients), first, second, [], counts, fused=True,
                lr=rate, beta1=0.9, beta2=0.99, eps=1e-8, weight_decay=0.0, amsgrad=False, maximize=False,
            )  # fmt: skip

    for k, layer in enumerate(layers):
        posterior[f"mean{k}"], posterior[f"sigma{k}"] = (
            layer.mean.detach().numpy(),
            softplus(layer.rho).detach().numpy(),
        )
    if not all(np.isfinite(values).all() for values in posterior.values()):
        raise ArithmeticError("the network's training diverged")
    return posterior


def _first_posterior(sizes: tuple[int, ...]) -> Arrays:
    random = np.random.default_rng(0)
    posterior = {}
    for k, (inputs, outputs) in enumerate(pairwise(sizes)):
        size = (0.1 if k == len(sizes) - 2 else 0.7) * inputs**-0.5  # it starts out predicting almost nothing
        posterior[f"mean{k}"] = random.normal(0, size, (inputs + 1, outputs))
        posterior[f"sigma{k}"] = np.full((inputs + 1, outputs), 0.2 * inputs**-0.5)
    return posterior


def _loss(layers: list[GaussianLayer], x: Tensor, y: Tensor, examples: float, random: torch.Generator) -> Tensor:
    divergence = torch.zeros(())
    for k, layer in enumerate(layers):
        x, part = layer.sample(x.tanh() if k else x, random)
        divergence = divergence + part
    mean, log_noise = x.chunk(2, dim=1)
    log_noise = log_noise.clamp(*LOG_NOISE_RANGE)
    surprise = 0.5 * ((y - mean) * torch.exp(-log_noise)).square() + log_noise
    return surprise.sum(dim=1).mean() + divergence / examples
