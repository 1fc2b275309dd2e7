"""What a live model knows when it starts: all that it knew before a restart, or else what its carrier taught it."""

import io
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.forecast.hybrid.forecaster import Hybrid
from engine.history import History
from engine.live.recorder import Recorder
from engine.pipeline import Forecasting
from engine.recorded import Recorded
from engine.site.operation import Setting
from engine.state import Arrays

log = logging.getLogger(__name__)

WHOLE = f"model {version('gapwatch')}"  # its whole state, which only the same release can take up
LEARNED = "learned"  # its fits, named as in a model file
LONGEST_RELEARNING_S, CHUNK_S = 6 * 3600.0, 120.0


def remember(forecasting: Forecasting, time_s: float, recorder: Recorder) -> None:
    assert isinstance(forecasting.forecaster, Hybrid)
    for name, arrays in {WHOLE: forecasting.state(), LEARNED: forecasting.forecaster.learned()}.items():
        with io.BytesIO() as file:
            np.savez(file, allow_pickle=False, **arrays)
            recorder.add_state(name, time_s, file.getvalue())


def _unpack(data: bytes) -> Arrays:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        return dict(arrays)


def recall(
    new: Callable[[], Forecasting], path: Path, history: History, until_s: float, wanted: Callable[[], bool]
) -> Forecasting | None:
    """From the saved state and the samples recorded since; if that state is of no use, from the samples alone."""
    with suppress(InputError), Recorded(path) as recorded:
        for saved in (*filter(None, [recorded.state(WHOLE)]), None):
            forecasting, since_s = new(), max(0.0, until_s - LONGEST_RELEARNING_S)
            if saved is not None:
                try:
                    forecasting.restore(_unpack(saved[1]))
                except Exception:
                    log.warning("The saved model could not be taken up", exc_info=True)
                    continue
                since_s = max(since_s, saved[0])
            for start_s in np.arange(since_s, until_s, CHUNK_S):
                if not wanted():
                    return None
                samples = recorded.samples(history.channels, start_s, min(start_s + CHUNK_S, until_s))
                samples = samples[np.array([history.setting(time).operation.alongside for time in samples.time], bool)]
                forecasting.advance(samples, np.zeros(len(samples), bool))
            if not forecasting.status.stopped:
                return forecasting
    return None


def warm_start(new: Callable[[], Forecasting], setting: Setting, earlier: Iterable[Path]) -> Forecasting:
    """From this carrier's last visit on the same side. What was simulated never teaches a real watch."""

    def whose(setting: Setting) -> tuple[object, ...]:
        return setting.operation.carrier, setting.site.carrier_at_rest, setting.simulated

    for path in earlier:
        try:
            with Recorded(path) as recorded:
                saved = recorded.state(LEARNED) if whose(recorded.setting) == whose(setting) else None
            if saved is not None:
                forecasting = new()
                assert isinstance(forecasting.forecaster, Hybrid)
                forecasting.forecaster.warm_start(_unpack(saved[1]))
                return forecasting
        except Exception:
            log.warning("Nothing could be learned from %s", path, exc_info=True)
    return new()
