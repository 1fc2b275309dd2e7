"""Which jobs a campaign's records and models call for, and the scores that those leave in the store."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from engine.analysis.campaign import jobs
from engine.analysis.campaign.calls import Call
from engine.analysis.campaign.outcome import Analysed
from engine.analysis.campaign.schedule import Job
from engine.analysis.campaign.store import Store, code_version, key_of, unpack
from engine.analysis.campaign.survey import EXCERPT_S
from engine.analysis.campaign.transfer import common_name, shared_motions
from engine.analysis.evaluation import BASELINE, LABELS, labelled
from engine.analysis.scoring import Trial, common_origins
from engine.forecast.models import HYBRID, is_model_file
from engine.samples import GAP, Array
from engine.storage.model_file import load_model

SOURCES_AT_ONCE = 16  # a published model's transfers to one record share their groundwork
COLUMNS = (*LABELS, "channel", "horizon_s", "rmse", "mae", "skill", "coverage", "forecasts")


class Plan:
    def __init__(self, models: list[str], store: Store, seed: int, accuracy: float) -> None:
        self._models, self._store, self._settings = models, store, (seed, accuracy)
        self._cards = {model: load_model(Path(model))[0] for model in models if is_model_file(model)}
        self._files: dict[str, str] = {}  # the keys of their content
        for model in self._cards:
            content = Path(model).read_bytes()
            self._files[model] = key_of(content)
            store.put(self._files[model], content)
        self.records: dict[str, Analysed] = {}
        self.learners = [model for model in models if model not in (*self._cards, BASELINE)]
        self.made: set[str] = set()  # the keys of the outputs that are there
        self._samples: dict[str, str] = {}
        self._origins: dict[str, Array] = {}
        self._own: dict[tuple[str, str], pd.DataFrame] = {}
        self._crossed: dict[tuple[str, str, str], str] = {}  # by record, model and source: the key of the scores

    def add(self, record: Analysed, samples_key: str) -> None:
        self.records[record.name], self._samples[record.name] = record, samples_key

    def _key(self, role: str, record: Analysed, model: str, part: jobs.Part = None, *more: bytes | str) -> str:
        about = self._samples[record.name], record.site.model_dump_json(), self._files.get(model, model), str(part)
        return key_of(code_version(), role, *about, *self._settings, *more)

    def _others(self, record: Analysed) -> list[Analysed]:
        """Those that share motions with it."""
        others = (other for other in self.records.values() if other is not record)
        return [other for other in others if shared_motions(record.motions, other.motions)]

    def learning(self, cross: bool) -> list[Job]:
        """Saved models come first, as one may not fit; then the others as they were given, widest records first."""
        planned = []
        for model in sorted(self._models, key=lambda model: model not in self._cards):
            for record in sorted(self.records.values(), key=lambda record: -len(record.motions) * record.duration_s):
                label, samples = f"{Path(model).name} on {record.name}", self._samples[record.name]
                trial = self._key("trial", record, model)
                if model in self._cards:
                    call = Call(jobs.try_saved, (record.site, model))
                    planned.append(Job(record.name, label, call, (samples, self._files[model]), (trial,)))
                    continue
                others = self._others(record) if cross and model in self.learners else []
                for part in dict.fromkeys([None, *(_parts(record, other)[0] for other in others)]):
                    call = Call(jobs.learn_and_try, (record.site, model, part, *self._settings))
                    outputs = (self._key("learned", record, model, part), trial)[: 1 if part else 2]
                    planned.append(Job(record.name, label, call, (samples,), outputs))
        return planned

    def score_own(self, record: Analysed) -> None:
        keys = {model: self._key("trial", record, model) for model in self._models}
        trials = {model: jobs.unpack_trial(self._store.get(key)) for model, key in keys.items() if key in self.made}
        if not trials:
            return
        origins = self._origins[record.name] = common_origins(record.name, (trial.time for trial in trials.values()))
        self._own |= {(record.name, model): trial.scores(origins) for model, trial in trials.items()}
        excerpts = {Path(model).name: _excerpt(trial, origins[0]) for model, trial in trials.items()}
        self.records[record.name] = replace(record, forecasts=excerpts)

    def crossing(self) -> list[Job]:
        planned = []
        for model in self.learners:
            for name, origins in self._origins.items():
                record, size = self.records[name], 1 if model == HYBRID else SOURCES_AT_ONCE
                by_part: dict[jobs.Part, list[tuple[str, str]]] = {}
                for source in self._others(record):
                    theirs, ours = _parts(source, record)
                    if (learned := self._key("learned", source, model, theirs)) in self.made:
                        key = self._key("scores", record, model, ours, learned, origins.tobytes())
                        self._crossed[name, model, source.name] = key
                        by_part.setdefault(ours, []).append((learned, key))
                for part, sources in by_part.items():
                    call = Call(jobs.try_others, (record.site, model, part, origins))
                    for start in range(0, len(sources), size):
                        inputs, outputs = zip(*sources[start : start + size], strict=True)
                        label = f"{model} from other records on {name}"
                        planned.append(Job(name, label, call, (self._samples[name], *inputs), outputs))
        return planned

    def scores(self) -> pd.DataFrame:
        tables, records = [], self.records.values()
        for record, source, model in product(records, records, self._models):
            if (table := self._scores_of(record, model, source)) is not None:
                card = self._cards.get(model)
                trained_on, simulated = (card.record, card.simulated) if card else (source.name, source.simulated)
                table = table if record.settled else table[table["channel"] != GAP]
                tables.append(labelled(table, record.name, record.simulated or simulated, trained_on, Path(model).name))
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=list(COLUMNS))

    def _scores_of(self, record: Analysed, model: str, source: Analysed) -> pd.DataFrame | None:
        if source is record:
            return self._own.get((record.name, model))
        key = self._crossed.get((record.name, model, source.name), "")
        return pd.DataFrame(unpack(self._store.get(key))[1]) if key in self.made else None


def _excerpt(trial: Trial, start_s: float) -> Trial:
    rows = trial.time <= start_s + EXCERPT_S
    return Trial(trial.channels, *(array[rows] for array in (trial.time, trial.truth, trial.error, trial.half_width)))


def _parts(source: Analysed, target: Analysed) -> tuple[jobs.Part, jobs.Part]:
    """The motions that both have, in the source's order: by its names, and by the target's."""
    taught = shared_motions(source.motions, target.motions)
    names = {common_name(name): name for name in target.motions}
    tested = tuple(names[common_name(name)] for name in taught)
    return None if taught == source.motions else taught, None if tested == target.motions else tested
