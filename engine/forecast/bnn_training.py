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

Layer = tuple[Tensor, Tensor]  # μ and ρ


def sample_layer(mean: Tensor, rho: Tensor, inputs: Tensor, random: torch.Generator) -> tuple[Tensor, Tensor]:
    """The outputs, as if each row had its own draw of the weights, and the layer's KL divergence from its prior.

    Weights are w = μ + σε with σ = softplus(ρ): (inputs + 1, outputs), the bias last, or a batch of such layers. The
    prior is a zero-mean Gaussian, with variance 1 for the bias and 1 / inputs for the rest.
    """
    prior_sigma = torch.full((mean.shape[-2], 1), PRIOR_GAIN * (mean.shape[-2] - 1) ** -0.5)
    prior_sigma[-1] = 1.0
    multiply_add = torch.addmm if mean.ndim == 2 else torch.baddbmm
    variance = softplus(rho).square()
    centre = multiply_add(mean[..., -1:, :], inputs, mean[..., :-1, :])
    spread = multiply_add(variance[..., -1:, :], inputs.square(), variance[..., :-1, :]).sqrt()
    ratio = variance / prior_sigma.square()
    divergence = 0.5 * (ratio + (mean / prior_sigma).square() - 1 - ratio.log()).sum((-2, -1))
    return centre + spread * torch.randn(centre.shape, generator=random), divergence


class Adam:
    """Over torch's functional form: its own class imports the compiler, which takes longer than a small fit."""

    def __init__(self, weights: list[Tensor], beta2: float = 0.999, weight_decay: float = 0.0) -> None:
        """`weight_decay` is decoupled, as in AdamW."""
        self._weights, self._beta2, self._weight_decay = weights, beta2, weight_decay
        self._first, self._second = ([torch.zeros_like(tensor) for tensor in weights] for _ in range(2))
        self._counts = [torch.tensor(0.0) for _ in weights]

    def step(self, loss: Tensor, rate: float) -> None:
        # The fused kernel reads a gradient in its weight's layout.
        gradients = [gradient.contiguous() for gradient in torch.autograd.grad(loss, self._weights)]
        with torch.no_grad():
            adam(
                self._weights, gradients, self._first, self._second, [], self._counts, fused=True, lr=rate,
                beta1=0.9, beta2=self._beta2, eps=1e-8, amsgrad=False, maximize=False,
                weight_decay=self._weight_decay, decoupled_weight_decay=self._weight_decay > 0,
            )  # fmt: skip

    def narrow(self, weights: list[Tensor], kept: Tensor) -> None:
        """Go on with `weights`, which are the `kept` rows of the earlier ones."""
        self._weights = weights
        self._first, self._second = ([tensor[kept] for tensor in moments] for moments in (self._first, self._second))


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
    layers = [_trainable(start[f"mean{k}"], start[f"sigma{k}"]) for k in range(len(hidden) + 1)]

    optimiser = Adam([tensor for layer in layers for tensor in layer], beta2=0.99)
    for step in range(steps):
        rows = torch.randint(len(x), (BATCH,), generator=random)
        rate = LEARNING_RATE * min((step + 1) / 10, 1 - step / steps)
        optimiser.step(_loss(layers, x[rows], y[rows], evidence * len(x), random), rate)

    for k, (mean, rho) in enumerate(layers):
        posterior[f"mean{k}"], posterior[f"sigma{k}"] = mean.detach().numpy(), softplus(rho).detach().numpy()
    if not all(np.isfinite(values).all() for values in posterior.values()):
        raise ArithmeticError("the network's training diverged")
    return posterior


def _trainable(mean: Array, sigma: Array) -> Layer:
    rho = np.log(np.expm1(sigma))
    return torch.tensor(mean, dtype=torch.float32).requires_grad_(), torch.tensor(rho).float().requires_grad_()


def _first_posterior(sizes: tuple[int, ...]) -> Arrays:
    random = np.random.default_rng(0)
    posterior = {}
    for k, (inputs, outputs) in enumerate(pairwise(sizes)):
        size = (0.1 if k == len(sizes) - 2 else 0.7) * inputs**-0.5  # it starts out predicting almost nothing
        posterior[f"mean{k}"] = random.normal(0, size, (inputs + 1, outputs))
        posterior[f"sigma{k}"] = np.full((inputs + 1, outputs), 0.2 * inputs**-0.5)
    return posterior


def _loss(layers: list[Layer], x: Tensor, y: Tensor, examples: float, random: torch.Generator) -> Tensor:
    divergence = torch.zeros(())
    for k, layer in enumerate(layers):
        x, part = sample_layer(*layer, x.tanh() if k else x, random)
        divergence = divergence + part
    mean, log_noise = x.chunk(2, dim=1)
    log_noise = log_noise.clamp(*LOG_NOISE_RANGE)
    surprise = 0.5 * ((y - mean) * torch.exp(-log_noise)).square() + log_noise
    return surprise.sum(dim=1).mean() + divergence / examples
