"""Keep a pool busy with the jobs that are not in the store yet."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.analysis.campaign.calls import Call, Done, Fault, Pool
from engine.analysis.campaign.store import Store
from engine.forecast.progress import Progress, Report


@dataclass(frozen=True)
class Job:
    record: str
    label: str
    call: Call
    inputs: tuple[str, ...] = ()  # keys; the list of what they hold is the call's first argument, read as it starts
    outputs: tuple[str, ...] = ()  # keys for the list that the call gives. With none, it is never kept


class Schedule:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.resumed = 0
        self.notes: list[str] = []

    def run(self, jobs: Sequence[Job], pool: Pool, report: Report) -> Iterator[tuple[Job, Done | Fault]]:
        """Each job as it ends. One whose worker dies is tried once more."""
        waiting, retried = deque(range(len(jobs))), set[int]()
        running: dict[int, Progress] = {}

        def tell(ticket: int, progress: Progress) -> None:
            done = len(jobs) - len(waiting) - sum(1 - each.fraction for each in running.values())
            report(replace(progress, stage=f"{jobs[ticket].label}: {progress.stage}", fraction=done / len(jobs)))

        while waiting or running:
            while waiting and pool.has_room:
                job = jobs[ticket := waiting.popleft()]
                if job.outputs and all(self._store.find(key) is not None for key in job.outputs):
                    self.resumed += 1
                    tell(ticket, Progress("Done before", 1))
                    yield job, Done(None)
                    continue
                inputs = ([self._store.get(key) for key in job.inputs],) if job.inputs else ()
                pool.submit(ticket, replace(job.call, arguments=(*inputs, *job.call.arguments)))
                running[ticket] = Progress("Working", 0)
            for ticket, news in pool.poll() if running else ():
                if isinstance(news, Progress):
                    running[ticket] = Progress(news.stage, news.fraction)
                    if news.epoch is not None and ticket == min(running):
                        tell(ticket, news)
                    continue
                del running[ticket]
                if isinstance(news, Fault) and news.died and ticket not in retried:
                    self.notes.append(f"{jobs[ticket].label} was started again: {news.cause}")
                    retried.add(ticket)
                    waiting.append(ticket)
                else:
                    yield jobs[ticket], self._keep(jobs[ticket], news)
                    tell(ticket, Progress("Done", 1))
            if running:
                tell(min(running), running[min(running)])

    def _keep(self, job: Job, outcome: Done | Fault) -> Done | Fault:
        if isinstance(outcome, Fault) or not job.outputs:
            return outcome
        for key, packed in zip(job.outputs, outcome.value, strict=True):
            self._store.put(key, packed)
        return Done(None)
