import pickle
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from engine.errors import InputError
from engine.forecast.models import make_forecaster
from engine.records.record import Record
from engine.samples import PAIR, Samples
from engine.storage.model_file import encode_model, load_model

# `ar`, trained on `swell()` when format 1 was made. Never write it again: every later release must open it.
FORMAT_1 = Path(__file__).with_name("ar-format-1.safetensors")


def swell(rate_hz=2.5, channel="heave_m"):
    time = np.arange(int(900 * rate_hz)) / rate_hz
    return Record("swell.csv", Samples((channel,), time, np.sin(time / 2)[:, None]), simulated=True)


def rewritten(folder, arrays=None, **changes):
    card, saved = load_model(FORMAT_1)
    (folder / "model").write_bytes(encode_model(card.model_copy(update=changes), saved if arrays is None else arrays))
    return str(folder / "model")


def test_a_format_1_file_still_opens_and_forecasts_from_the_start(site, fit_workers):
    card, record = load_model(FORMAT_1)[0], swell()
    assert (card.model, card.channels, card.simulated, len(card.scores)) == ("ar", ("heave_m",), True, 5)
    forecaster = make_forecaster(str(FORMAT_1), site, record, fit_workers)
    made, _ = forecaster.observe(record.samples, np.zeros(len(record.samples), bool))
    assert made["time"][0] < 240
    np.testing.assert_allclose(made["mean"][:, 19, 0], np.sin((made["time"] + 32) / 2), atol=0.02)


def test_a_format_1_hybrid_still_starts_warm(site, fit_workers, tmp_path):
    path, record = FORMAT_1.with_name("hybrid-format-1.safetensors"), swell()
    card, arrays = load_model(path)
    forecaster = make_forecaster(str(path), site, record, fit_workers)
    assert forecaster.learned().keys() == arrays.keys()
    made, statuses = forecaster.observe(record.samples[:600], np.zeros(600, bool))
    assert statuses[0][1].network == "trial"
    np.testing.assert_allclose(made["mean"][:, 4, 0], np.sin((made["time"] + 8) / 2), atol=0.3)

    arrays["motion.rollout.weights"] = arrays["motion.rollout.weights"][1:]
    (tmp_path / "other").write_bytes(encode_model(card, arrays))
    with pytest.raises(InputError, match="not those of this Gapwatch's hybrid"):
        make_forecaster(str(tmp_path / "other"), site, record, fit_workers)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: data[:-100], "damaged"),
        (lambda data: b"", "not a model file"),
        (lambda data: pickle.dumps({"weights": 1}), "not a model file"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (lambda data: data.replace(b"heave_m", b"surge_m"), "checksum"),
        (lambda data: data.replace(b'format_version\\": 1', b'format_version\\": 2'), "needs a newer Gapwatch"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(tmp_path, damage, reason):
    (tmp_path / "model").write_bytes(damage(FORMAT_1.read_bytes()))
    with pytest.raises(InputError, match=reason):
        load_model(tmp_path / "model")


def test_a_missing_file_and_another_programs_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such model file"):
        load_model(tmp_path / "model")
    save_file({"weights": np.ones(3)}, tmp_path / "model")
    with pytest.raises(InputError, match="not a Gapwatch model"):
        load_model(tmp_path / "model")


@pytest.mark.parametrize(
    ("record", "changes", "reason"),
    [
        (swell(channel="roll_deg"), {}, "channels heave_m, but the record has roll_deg"),
        (swell(rate_hz=5), {}, "rate of 2.5 Hz, but the record's is 5 Hz"),
        (swell(), {"model": "oracle"}, "does not have"),
        (swell(), {"model": "mac-net"}, "arrays are not those"),
        (swell(), {"rate_hz": 0.0}, "card is invalid: rate_hz"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(site, fit_workers, tmp_path, record, changes, reason):
    with pytest.raises(InputError, match=reason):
        make_forecaster(rewritten(tmp_path, **changes), site, record, fit_workers)


@pytest.mark.parametrize("changes", [{"carrier": "Another"}, {"site": "Another"}, {"side": "starboard"}])
def test_a_pairs_model_belongs_to_its_site_and_carrier(site, sea, fit_workers, tmp_path, changes):
    path = rewritten(tmp_path, channels=PAIR, rate_hz=6.25, **changes)
    with pytest.raises(InputError, match=f"trained for the .*'{next(iter(changes.values()))}', not"):
        make_forecaster(path, site, Record("sea", sea), fit_workers)
