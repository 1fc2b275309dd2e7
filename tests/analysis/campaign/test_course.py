from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.campaign.course import Course
from engine.analysis.scoring import run_trial
from engine.errors import InputError
from engine.forecast.published.ar import Autoregression
from engine.forecast.published.fitting import Trained, train_on
from engine.forecast.published.forecaster import PublishedForecaster
from engine.records.record import Record
from engine.samples import FLNG, PAIR, wrap_degrees


def quiet(_):
    pass


class Shaped(Autoregression):
    def predict_band(self, past):
        mean = self.predict(past)
        return mean, 1 + np.abs(mean)


def damaged(samples):
    """A short hole, a long one, a jump, a wild sample, and a heading about 180°."""
    values, at = samples.values.copy(), lambda share: int(share * len(samples))
    values[at(0.75) : at(0.75) + 3, 1] = values[at(0.62) : at(0.63), 2] = np.nan
    values[at(0.85) :, 0] += 40
    values[at(0.72), 3] = 500
    values[:, 5] = wrap_degrees(values[:, 5] - values[:, 5].mean() + 180)
    return replace(samples, values=values)


@pytest.mark.parametrize(
    ("channels", "step", "change"),
    [(PAIR, 2, None), (FLNG, 1, damaged), (FLNG[:2], 5, None)],
    ids=["pair", "damaged", "two"],
)
def test_a_course_gives_the_pipelines_forecasts_and_bands(site, sea, fit_workers, channels, step, change):
    samples = sea.select(channels)[::step]
    trained = train_on("ar", site, Record("source", samples[: 6000 // step]), fit_workers)
    trained = Trained(Shaped(trained.model.weights), trained.scaling) if change else trained
    record = Record("target", change(samples) if change else samples)
    plain = run_trial(PublishedForecaster(trained, site, record, test_only=True), site, record, fit_workers, quiet)
    bulk = Course(site, record, quiet).trial(trained, quiet)
    assert bulk.channels == plain.channels
    for name in ("time", "truth", "error", "half_width"):
        np.testing.assert_allclose(getattr(bulk, name), getattr(plain, name), rtol=1e-6, atol=1e-9)


def test_a_record_with_no_forecast_is_refused(site, sea):
    with pytest.raises(InputError, match="too short"):
        Course(site, Record("short", sea[:300]), quiet)
