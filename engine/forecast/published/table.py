"""The published models, by name. A new one is a module and a line here."""

from engine.forecast.published.ann import PlainNetwork
from engine.forecast.published.ar import Autoregression
from engine.forecast.published.bnn import BayesianModel
from engine.forecast.published.lstm import LongShortTermMemory
from engine.forecast.published.mac_net import MacNet
from engine.forecast.published.model import Model
from engine.forecast.published.persistence import Persistence
from engine.forecast.published.sl_nn import SingleOutputNetworks

PUBLISHED: dict[str, type[Model]] = {
    "ar": Autoregression,
    "sl-nn": SingleOutputNetworks,
    "mac-net": MacNet,
    "bnn": BayesianModel,
    "lstm": LongShortTermMemory,
    "ann": PlainNetwork,
    "persistence": Persistence,
}
