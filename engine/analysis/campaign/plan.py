"""Which jobs a campaign's records and models call for, and the scores that those leave in the store."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from engine.analysis.campaign import jobs
from engine.analysis.campaign.calls import Call
from engine.analysis.campaign.outcome import Analysed
from engine.analysis.campaign.schedule import Job
from engine.analysis.campaign.store import Store, code_version, key_of, unpack
from engine.analysis.campaign.survey import EXCERPT_S
from engine.analysis.campaign.transfer import shared_motions
from engine.analysis.evaluation import BASELINE, LABELS, labelled
from engine.analysis.scoring import common_origins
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

    def _sources(self, record: Analysed) -> Iterator[tuple[Analysed, jobs.Part, jobs.Part]]:
        """The others that share motions with it; then the part of each, and of it, that both have."""
        for other in self.records.values():
            theirs, ours = shared_motions(other.motions, record.motions), shared_motions(record.motions, other.motions)
            if other is not record and ours:
                yield other, None if theirs == other.motions else theirs, None if ours == record.motions else ours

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
                parts = [part for _, _, part in self._sources(record)] if cross and model in self.learners else []
                for part in dict.fromkeys([None, *parts]):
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
        excerpts = {Path(model).name: trial.until(origins[0] + EXCERPT_S) for model, trial in trials.items()}
        self.records[record.name] = replace(record, forecasts=excerpts)

    def crossing(self) -> list[Job]:
        planned = []
        for model in self.learners:
            for name, origins in self._origins.items():
                record, size = self.records[name], 1 if model == HYBRID else SOURCES_AT_ONCE
                by_part: dict[jobs.Part, list[tuple[str, str]]] = {}
                for source, theirs, ours in self._sources(record):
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
        tables = []
        for name, record in self.records.items():
            for model in self._models:
                for source, simulated, table in self._scores_of(record, model):
                    labels = name, record.simulated or simulated, source, Path(model).name
                    table = table if record.settled else table[table["channel"] != GAP]
                    tables.append(labelled(table, *labels))
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=list(COLUMNS))

    def _scores_of(self, record: Analysed, model: str) -> Iterator[tuple[str, bool, pd.DataFrame]]:
        """With what each was trained on, and whether that is simulated."""
        if (own := self._own.get((record.name, model))) is not None:
            card = self._cards.get(model)
            yield (card.record, card.simulated, own) if card else (record.name, record.simulated, own)
        for source in self.records.values():
            if (key := self._crossed.get((record.name, model, source.name))) in self.made:
                yield source.name, source.simulated, pd.DataFrame(unpack(self._store.get(key))[1])
