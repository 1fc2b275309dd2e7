"""The models against scikit-learn, torch's own layers, and small cases worked by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.linear_model import Ridge

from engine.forecast.bnn_training import sample_layer
from engine.forecast.published import mac_net
from engine.forecast.published.lstm import GATES, HIDDEN
from engine.forecast.published.model import Examples, Task
from engine.forecast.published.operations import NUMPY
from engine.forecast.published.sl_nn import KNOTS
from engine.forecast.published.table import PUBLISHED
from engine.forecast.published.torch_operations import TorchOperations

NETWORKS = [name for name, kind in PUBLISHED.items() if kind.is_network]


def waves(channels=2, windows=400, seed=0):
    """Sines of random phase: each channel's future follows from its past."""
    random = np.random.default_rng(seed)
    phase = random.uniform(0, 7, (channels, windows, 1)) + np.linspace(0.3, 0.7, channels)[:, None, None] * range(100)
    series = np.sin(phase) + random.normal(0, 0.02, phase.shape)
    return Examples(series[..., :50, None], series[..., 50:])


def task(channels=2, windows=400, seed=0):
    return Task(waves(channels, windows), waves(channels, 40, 1), np.full(channels, 0.02), seed)


def untrained(name, lesson):
    return PUBLISHED[name](PUBLISHED[name].first_weights(lesson, np.random.default_rng(0)))


def tensors(weights):
    return {name: torch.tensor(values, dtype=torch.float32) for name, values in weights.items()}


def shorten(monkeypatch, name, **changes):
    monkeypatch.setattr(PUBLISHED[name], "recipe", replace(PUBLISHED[name].recipe, **changes))
    return PUBLISHED[name]


def test_ar_is_scikit_learns_ridge():
    lesson, fresh = task(), waves(seed=2)
    forecast = PUBLISHED["ar"](PUBLISHED["ar"].fit(lesson, print)).predict(fresh.past)
    for channel in range(2):
        ridge = Ridge(alpha=1, fit_intercept=False)
        ridge.fit(lesson.training.past[channel, ..., 0], lesson.training.future[channel])
        np.testing.assert_allclose(forecast[channel], ridge.predict(fresh.past[channel, ..., 0]), atol=1e-9)


def test_graph_attention_on_three_nodes_worked_by_hand():
    # Projected: 2, −2, 4. An edge's score is LeakyReLU(0.5 × receiver + 0.25 × sender).
    nodes, weights = mac_net.graph_attention(
        NUMPY, np.array([[[1.0], [-1.0], [2.0]]]), np.array([[2.0]]), np.array([[0.5], [0.25]])
    )
    powers = np.array([[0, math.exp(0.5), math.exp(2)], [math.exp(-0.1), 0, 1], [math.exp(2.5), math.exp(1.5), 0]])
    np.testing.assert_allclose(weights[0], powers / powers.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(nodes[0, :, 0], [2.90545, 3.04996, 0.92423], atol=1e-5)


def test_two_nodes_take_each_others_value_through_elu_and_a_lone_node_takes_none():
    pair, _ = mac_net.graph_attention(NUMPY, np.array([[[3.0], [-1.0]]]), np.eye(1), np.ones((2, 1)))
    np.testing.assert_allclose(pair[0, :, 0], [math.exp(-1) - 1, 3])
    assert mac_net.graph_attention(NUMPY, np.array([[[3.0]]]), np.eye(1), np.ones((2, 1)))[0] == 0


@pytest.mark.parametrize("channels", [1, 6, 12])
def test_channel_masks_are_disjoint_and_near_equal(channels):
    masks = mac_net.channel_masks(channels)
    assert (masks.sum(axis=0) == 1).all()
    assert np.ptp(masks.sum(axis=1)) <= 1


def test_mac_nets_encoder_is_torchs_transformer_layer():
    weights = {name: values[0] for name, values in untrained("mac-net", task()).weights.items()}
    own, window = tensors(weights), waves().past[:, :3, :, 0].transpose(1, 2, 0)
    layer = torch.nn.TransformerEncoderLayer(64, 4, 256, activation="gelu", batch_first=True).eval()
    with torch.no_grad():
        layer.self_attn.in_proj_weight.copy_(torch.cat([own[name].T for name in ("query", "key", "value")]))
        layer.self_attn.in_proj_bias.copy_(torch.cat([own[f"{name}.bias"][0] for name in ("query", "key", "value")]))
        for part, name in ((layer.self_attn.out_proj, "attended"), (layer.linear1, "widen"), (layer.linear2, "narrow")):
            part.weight.copy_(own[name].T)
            part.bias.copy_(own[f"{name}.bias"][0])
        embedded = window @ weights["embed"] + weights["embed.bias"] + mac_net.position_codes(50)
        expected = layer(torch.tensor(embedded, dtype=torch.float32))
    np.testing.assert_allclose(mac_net._encode(NUMPY, weights, window), expected, atol=1e-4)


def test_lstm_is_torchs_lstm():
    model, layer = untrained("lstm", task(1)), torch.nn.LSTM(5, HIDDEN, batch_first=True)
    own, inputs = tensors(model.weights), model.inputs(waves(1, 3).past)
    with torch.no_grad():
        gates = torch.cat([own[gate][0].T for gate in GATES])
        layer.weight_ih_l0.copy_(gates[:, :5])
        layer.weight_hh_l0.copy_(gates[:, 5:])
        layer.bias_ih_l0.copy_(torch.cat([own[f"{gate}.bias"][0, 0] for gate in GATES]))
        layer.bias_hh_l0.zero_()
        expected = layer(torch.tensor(inputs).reshape(3, 10, 5))[0][:, -1] @ own["head"] + own["head.bias"]
    np.testing.assert_allclose(model.forward(NUMPY, model.weights, inputs), expected, atol=1e-5)


def test_kl_divergence_worked_by_hand():
    # Four weights N(0.5, 0.25²) against N(0, 0.5²), and a bias N(1, 2²) against N(0, 1).
    mean, sigma = torch.tensor([[0.5]] * 4 + [[1.0]]), torch.tensor([[0.25]] * 4 + [[2.0]])
    outputs, divergence = sample_layer(
        mean, sigma.expm1().log(), torch.ones(20_000, 4), torch.Generator().manual_seed(0)
    )
    weight, bias = math.log(2) + (0.0625 + 0.25) / 0.5 - 0.5, math.log(0.5) + (4 + 1) / 2 - 0.5
    assert float(divergence) == pytest.approx(4 * weight + bias, rel=1e-5)
    assert (float(outputs.mean()), float(outputs.var())) == pytest.approx((3, 4.25), rel=0.03)


def test_bnn_band_holds_the_sensors_noise_and_the_weights_spread():
    model, past = untrained("bnn", task()), waves().past[:, :5]

    def deviation(rho):
        changed = {name: np.full_like(values, rho) for name, values in model.weights.items() if name.endswith("rho")}
        return type(model)(model.weights | changed).predict_band(past)[1]

    np.testing.assert_allclose(deviation(-30), 0.02, rtol=1e-3)
    assert deviation(-2).mean() > 0.1


@pytest.mark.parametrize("name", NETWORKS)
def test_numpy_forecasts_what_torch_trained(name):
    model = untrained(name, task(1 if name == "sl-nn" else 3))
    inputs = model.inputs(waves(1 if name == "sl-nn" else 3, 4).past).repeat(5 if name == "sl-nn" else 1, axis=0)
    in_torch = model.forward(TorchOperations(), tensors(model.weights), torch.tensor(inputs, dtype=torch.float32))
    np.testing.assert_allclose(model.forward(NUMPY, model.weights, inputs), in_torch, atol=1e-4)


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_learns_a_sine(name, monkeypatch):
    kind = shorten(monkeypatch, name, most_epochs=10, batch=20, learning_rate=3e-3 if name == "mac-net" else 0.01)
    fresh = waves(seed=2)
    error = kind(kind.fit(task(), lambda _: None)).predict(fresh.past) - fresh.future
    assert np.mean(error**2) < 0.3 * fresh.future.var()


def test_sl_nn_is_thirty_published_networks_and_its_path_passes_through_them():
    lesson = task(6)
    model = untrained("sl-nn", lesson)
    assert sum(values.size for values in model.weights.values()) == 30 * 5377
    model.weights |= PUBLISHED["ar"].fit(lesson, print)
    outputs = model.forward(NUMPY, model.weights, lesson.validation.past[..., 0].repeat(5, axis=0))
    np.testing.assert_allclose(model.predict(lesson.validation.past)[2, :, KNOTS], outputs[10:15, :, 0], atol=1e-12)


def test_a_member_stops_by_itself_keeps_its_best_epoch_and_the_seed_decides(monkeypatch):
    kind, lesson, epochs = shorten(monkeypatch, "ann", most_epochs=12, patience=2, cosine=False), task(), []
    lesson.validation.future[0] = 2 * lesson.validation.past[0, :, -1] - lesson.validation.future[0]  # learning hurts
    long = kind.fit(lesson, epochs.append)
    assert epochs[-1].epoch == 12
    assert (kind.fit(lesson, epochs.append)["output"] == long["output"]).all()
    assert (kind.fit(replace(lesson, seed=1), epochs.append)["output"] != long["output"]).any()
    brief = shorten(monkeypatch, "ann", most_epochs=1).fit(lesson, epochs.append)
    assert (brief["output"][0] == long["output"][0]).all()
    assert (brief["output"][1] != long["output"][1]).any()
