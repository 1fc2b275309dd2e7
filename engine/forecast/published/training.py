"""The one training loop of the published networks. Only the training process imports this, and with it torch."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engine.forecast.bnn_training import Adam
from engine.forecast.progress import Progress, Report
from engine.forecast.published.model import Examples, Task
from engine.forecast.published.network import FIXED, Network
from engine.forecast.published.torch_operations import TorchOperations
from engine.state import Arrays

EPOCH_WINDOWS = 6000  # a longer record gives each epoch a fresh draw of this many, so that the time is bounded
VALIDATION_WINDOWS = 2000
VALIDATION_BATCH = 256
STAGE = "Training"


@dataclass(frozen=True)
class Lessons:
    """Examples as a network takes them."""

    inputs: Tensor  # (groups, windows, ...)
    targets: Tensor  # (members, windows, ...)

    @classmethod
    def of(cls, network: Network, examples: Examples) -> "Lessons":
        arrays = network.inputs(examples.past), network.targets(examples)
        return cls(*(torch.from_numpy(np.ascontiguousarray(array, np.float32)) for array in arrays))

    def __len__(self) -> int:
        return self.inputs.shape[1]

    def batch(self, members: Tensor, windows: Tensor) -> tuple[Tensor, Tensor]:
        groups = members // (len(self.targets) // len(self.inputs))
        inputs, targets = self.inputs.index_select(1, windows), self.targets.index_select(1, windows)
        return inputs.index_select(0, groups), targets.index_select(0, members)


class Trainer:
    """Holds the members that are still learning."""

    def __init__(self, network: Network, seed: int) -> None:
        self._network, self._random = network, torch.Generator().manual_seed(seed)
        self._operations = TorchOperations(self._random)
        self.weights = {
            name: torch.tensor(values, dtype=torch.float32, requires_grad=not name.startswith(FIXED))
            for name, values in network.weights.items()
        }
        self.members = torch.arange(len(next(iter(self.weights.values()))))
        self._adam = Adam(self._trained(), weight_decay=network.recipe.weight_decay)

    def _trained(self) -> list[Tensor]:
        return [values for values in self.weights.values() if values.requires_grad]

    def batches(self, lessons: Lessons) -> tuple[Tensor, ...]:
        order = torch.randperm(len(lessons), generator=self._random)[:EPOCH_WINDOWS]
        return torch.split(order, self._network.recipe.batch)

    def step(self, lessons: Lessons, windows: Tensor, rate: float) -> Tensor:
        """Learn from one batch; each member's mean squared error on it."""
        loss, error = self._network.losses(self._operations, self.weights, *lessons.batch(self.members, windows))
        self._adam.step(loss.sum(), rate)
        return error.detach()

    @torch.no_grad()
    def validate(self, lessons: Lessons) -> Tensor:
        total = torch.zeros(len(self.members))
        for windows in torch.split(torch.arange(len(lessons)), VALIDATION_BATCH):
            _, error = self._network.losses(TorchOperations(), self.weights, *lessons.batch(self.members, windows))
            total += len(windows) * error
        return total / len(lessons)

    def keep(self, going: Tensor) -> None:
        self.members = self.members[going]
        self.weights = {
            name: values.detach()[going].requires_grad_(values.requires_grad) for name, values in self.weights.items()
        }
        self._adam.narrow(self._trained(), going)


def train(network: Network, task: Task, report: Report) -> Arrays:
    """Each member's weights from its best epoch. Reported losses are means over members; a stopped one's stand."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Adam's moments of a dead unit decay into denormals, which are slow
    try:
        return _train(network, task, report)
    finally:
        torch.set_flush_denormal(False)


def _train(network: Network, task: Task, report: Report) -> Arrays:
    recipe, trainer = network.recipe, Trainer(network, task.seed)
    training = Lessons.of(network, task.training)
    validation = Lessons.of(network, task.validation[:: math.ceil(len(task.validation) / VALIDATION_WINDOWS)])
    best = {name: values.detach().clone() for name, values in trainer.weights.items()}
    least, waited = torch.full((len(trainer.members),), torch.inf), torch.zeros(len(trainer.members))
    losses = torch.zeros(2, len(trainer.members))  # training and validation

    for epoch in range(recipe.most_epochs):
        batches, members, errors = trainer.batches(training), trainer.members, []
        for number, windows in enumerate(batches):
            done = (epoch + number / len(batches)) / recipe.most_epochs
            report(Progress(STAGE, done))
            rate = recipe.learning_rate * ((1 + math.cos(math.pi * done)) / 2 if recipe.cosine else 1)
            errors.append(trainer.step(training, windows, rate))
        loss = trainer.validate(validation)
        losses[:, members] = torch.stack([torch.stack(errors).mean(0), loss])
        if not losses.isfinite().all():
            raise ArithmeticError("the network's training diverged")
        report(Progress(STAGE, (epoch + 1) / recipe.most_epochs, epoch + 1, *losses.mean(1).tolist()))

        better = loss < least[members]
        waited[members] = torch.where(loss < least[members] - recipe.least_gain, 0, waited[members] + 1)
        least[members[better]] = loss[better]
        for name, values in trainer.weights.items():
            best[name][members[better]] = values.detach()[better]
        going = waited[members] < recipe.patience
        if not going.any():
            break
        if not going.all():
            trainer.keep(going)
    return {name: values.numpy() for name, values in best.items()}
