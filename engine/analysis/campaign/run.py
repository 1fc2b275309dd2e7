"""Analyse a whole campaign."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from engine.analysis.campaign.calls import Call, Done, Pool
from engine.analysis.campaign.cluster_pool import ClusterPool
from engine.analysis.campaign.conditions import TEST
from engine.analysis.campaign.inputs import find_inputs
from engine.analysis.campaign.local_pool import LocalPool
from engine.analysis.campaign.outcome import Analysed, Campaign, Failure
from engine.analysis.campaign.plan import Plan
from engine.analysis.campaign.schedule import Job, Schedule
from engine.analysis.campaign.store import Store, cache_folder
from engine.analysis.campaign.survey import survey
from engine.analysis.campaign.transfer import transfers
from engine.analysis.evaluation import with_baseline
from engine.errors import InputError
from engine.forecast.progress import Report, part_of
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.records.choices import ImportChoices
from engine.records.record import check_scale
from engine.site import Site

USUAL_MODELS = ("ar",)
MOST_CROSSED = 60  # records; the transfers grow with its square
ONE_FILE_ALONE = (
    "an import option applies to every file; for one alone, put its key in NAME.import.toml, or convert that file first"
)
READ, LEARNED = 0.2, 0.6  # of the progress


def run_campaign(
    folder_or_paths: Path | Sequence[Path],
    site: Site | None,
    models: Sequence[str] = USUAL_MODELS,
    *,
    conditions: Path | None = None,
    scale: float = 1.0,
    choices: ImportChoices | None = None,
    cross: bool = True,
    seed: int = 0,
    accuracy: float = SENSOR_ACCURACY,
    scheduler: str | None = None,
    jobs: int | None = None,
    strict: bool = False,
    report: Report | None = None,
) -> Campaign:
    """Blocks, until `report` raises. With no `site`, a record's is its own or else the reference site.

    A job that fails is listed in `failures`. It is an `InputError` if no record can be read, or if this is `strict`.
    """
    check_scale(scale)
    models, inputs = with_baseline(models), find_inputs(folder_or_paths, conditions, choices)
    labels, notes, failures = dict(inputs.conditions[TEST]), inputs.notes, list[Failure]()
    if cross and len(labels) > MOST_CROSSED:
        cross = False
        notes.append(f"there is no transfer matrix for more than {MOST_CROSSED} records")

    def fail(failure: Failure) -> None:
        if strict:
            raise InputError(str(failure))
        if failure not in failures:
            failures.append(failure)

    def results(planned: list[Job], pool: Pool, start: float, end: float) -> Iterator[tuple[Analysed, str]]:
        for job, outcome in schedule.run(planned, pool, part_of(report, start, end)):
            if not isinstance(outcome, Done):
                fail(Failure(job.record, job.label, outcome.cause))
                continue
            plan.made.update(job.outputs)
            yield outcome.value

    with ExitStack() as stack:
        store = _open_store(stack, notes)
        plan, schedule = Plan(models, store, seed, accuracy), Schedule(store)
        here = stack.enter_context(closing(LocalPool(jobs)))
        pool = stack.enter_context(closing(ClusterPool(scheduler, jobs, notes))) if scheduler else here

        reading = [
            Job(path.name, f"Reading {path.name}", Call(survey, (path, labels[path.name], site, scale, choices, store)))
            for path in inputs.paths
        ]
        for record, key in sorted(results(reading, here, 0, READ), key=lambda read: [*labels].index(read[0].name)):
            plan.add(record, key)
        if not plan.records:
            none = f"none of the {len(labels)} records could be read; the first: " * (len(labels) > 1)
            raise InputError(none + str(min(failures, key=lambda failure: [*labels].index(failure.record))))
        if any(" --" in failure.cause for failure in failures):
            notes.append(ONE_FILE_ALONE)
        list(results(plan.learning(cross), pool, READ, LEARNED if cross else 1))
        for record in list(plan.records.values()):
            try:
                plan.score_own(record)
            except InputError as error:
                fail(Failure(record.name, f"Scoring {record.name}", str(error)))
        if cross:
            list(results(plan.crossing(), pool, LEARNED, 1))
        scores, records = plan.scores(), tuple(plan.records.values())

    read = {record.name: record.label for record in records}
    first = (folder_or_paths if isinstance(folder_or_paths, Path) else folder_or_paths[0]).resolve()
    return Campaign(
        name=(first if first.is_dir() else first.parent).name,
        version=version("gapwatch"),
        site=records[0].site,
        scale=records[0].scale,
        seed=seed,
        accuracy=accuracy,
        choices=choices,
        models=tuple(Path(model).name for model in models),
        conditions=inputs.conditions,
        conditions_path=inputs.conditions_path,
        records=records,
        scores=scores,
        transfers=tuple(each for model in plan.learners if len(scores) for each in transfers(scores, model, read)),
        failures=tuple(sorted(failures, key=lambda failure: ([*labels].index(failure.record), failure.job))),
        notes=(*notes, *schedule.notes),
        resumed=schedule.resumed,
    )


def _open_store(stack: ExitStack, notes: list[str]) -> Store:
    store = Store(cache_folder())
    try:
        store.folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=store.folder).close()
    except OSError as error:
        notes.append(f"this run cannot be resumed: {store.folder}: {error.strerror}")
        return Store(Path(stack.enter_context(TemporaryDirectory())))
    store.prune()
    return store
