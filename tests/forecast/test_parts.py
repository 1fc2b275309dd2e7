import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import Ridge

from engine.forecast.bnn import BayesianNetwork, fit_network
from engine.forecast.frames import _mean_magnitude
from engine.forecast.hybrid import ridge
from engine.forecast.hybrid.blend import _least_error_weights
from engine.forecast.protocol import STEPS
from engine.forecast.track import Track


def test_ridge_from_running_sums_matches_scikit_learn():
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 8)) * np.arange(1, 9) + 1e6  # an offset that would ruin uncentred sums
    y = (x - 1e6) @ random.normal(size=(8, STEPS)) + random.normal(size=(300, STEPS))
    fit = {}
    for rows in np.split(np.arange(300), [40, 170]):
        examples = {"origins": np.zeros(len(rows)), "x": x[rows, None], "y": y[rows, None]}
        fit = ridge.refit(fit, examples, np.ones(8), now_s=1.0)
    penalty = ridge._best_penalties(fit["errors"])[0]
    reference = Ridge(alpha=penalty).fit(x / x.std(axis=0), y)
    predicted = (x - fit["x_mean"][0]) @ fit["weights"][0] + fit["y_mean"][0]
    np.testing.assert_allclose(predicted, reference.predict(x / x.std(axis=0)), atol=1e-6)


def test_each_output_takes_its_own_penalty():
    random, fit = np.random.default_rng(0), {}
    for round_ in range(6):
        x = random.normal(size=(40, 1, 30))
        y = np.stack([x.sum(axis=2).repeat(STEPS, 1), random.normal(size=(40, STEPS))], axis=-1)  # exact; noise
        fit = ridge.refit(fit, {"origins": np.full(40, round_), "x": x, "y": y.reshape(40, 1, -1)}, np.ones(30), round_)
    exact, noise = ridge._best_penalties(fit["errors"]).reshape(STEPS, 2).T
    assert exact.max() < 0.1 < 100 < noise.min()


def test_blend_weights_match_a_constrained_optimiser():
    errors = np.random.default_rng(1).normal(size=(500, 4)) @ [[1, 0, 2, 1], [0, 1.5, 0, 1], [0, 0, 1, 0], [0, 0, 0, 2]]
    products = errors.T @ errors / 500
    simplex = {"bounds": [(0, 1)] * 4, "constraints": {"type": "eq", "fun": lambda w: w.sum() - 1}}
    best = minimize(lambda w: w @ products @ w, np.full(4, 0.25), tol=1e-12, **simplex).x
    assert _least_error_weights(products) == pytest.approx(best, abs=1e-4)


def test_the_track_reads_between_samples():
    time, track = 0.5 * np.arange(200), Track(2)
    for rows in np.split(np.arange(200), [1, 77]):
        track.extend(time[rows], np.c_[np.sin(0.7 * time), time][rows])
    moments = np.array([10.1, 33.33, 80.0])
    assert track.at(moments)[:, 0] == pytest.approx(np.sin(0.7 * moments), abs=2e-3)
    means = track.block_means(np.array([50.0]), np.array([0, 1.0, 3.0]), np.array([1]))
    assert means.ravel() == pytest.approx([np.mean([49.5, 50]), np.mean([47.5, 48, 48.5, 49])])
    least = track.least_until(np.array([10.0]), np.array([2.0, 8.0]), 0)
    assert least[0] == pytest.approx([np.sin(0.7 * time[20:25]).min(), np.sin(0.7 * time[20:37]).min()])


def test_the_expected_magnitude_matches_sampling():
    draws = np.random.default_rng(0).normal(0.3, 0.5, 400_000)
    assert _mean_magnitude(np.array(0.3), np.array(0.5)) == pytest.approx(np.abs(draws).mean(), rel=0.005)


def test_the_network_learns_a_hinge_and_where_it_is_noisy(fit_workers):
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, (4000, 2))
    y = np.maximum(x[:, :1], 0) + np.where(x[:, 1:] > 0, 0.4, 0.1) * random.normal(size=(4000, 1))
    posterior = fit_workers.in_process(fit_network, x, y, {}, (32,), 1500, 1.0).result()
    mean, deviation = BayesianNetwork(posterior).predict(np.array([[-1, -1], [1.5, -1], [1.5, 1.0]]))
    assert mean.ravel() == pytest.approx([0, 1.5, 1.5], abs=0.15)
    assert deviation.ravel() == pytest.approx([0.1, 0.1, 0.4], abs=0.08)
