"""One operation after another: which to carry on with, and when a change needs a new recording."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from engine.catalogue import Phase
from engine.errors import InputError
from engine.forecast.workers import Workers
from engine.live.visit import Visit
from engine.live.workstation import Archive
from engine.outputs.values import HORIZONS_S, PlantValues
from engine.readings import Packet
from engine.recorded import Recorded
from engine.samples import GAP
from engine.site import Site
from engine.site.changes import describe_changes
from engine.site.operation import Operation, Setting
from engine.snapshot import Snapshot

STALE_S = 6 * 3600.0  # after a longer break, the operation is to be confirmed and aligned again


class Visits:
    """For the session's thread."""

    current: Visit

    def __init__(
        self,
        suggested: Setting,
        archive: Archive,
        workers: Workers,
        clock: Callable[[], float],
        tell: Callable[[str], object],
    ) -> None:
        self._suggested, self._archive, self._workers = suggested, archive, workers
        self._clock, self._tell = clock, tell

    def open(self, carrier_named: bool, phase: Phase | None) -> None:
        suggested = self._suggested
        resumed = False
        for path in self._archive.newest_first()[:1]:
            try:
                with Recorded(path) as past:
                    if not carrier_named or past.setting.operation.carrier == suggested.operation.carrier:
                        self._resume(past)
                        resumed = True
            except InputError as error:
                self._tell(f"The last operation could not be resumed, so a new one has begun. {error}")
        if resumed:
            self.change_site(self._clock(), suggested.whole_site, suggested.site_text)
        else:
            self._begin(self._clock(), suggested)
        if phase is not None:
            self.amend(self._clock(), {"phase": phase})

    def _resume(self, past: Recorded) -> None:
        setting, clock_s = past.setting, self._clock()
        break_s = (setting.time_s(clock_s) - past.end_s()) / setting.site.scale**0.5
        if break_s < 0:  # the computer's clock has been put back, and time in a recording only runs on
            assert setting.epoch_s is not None
            setting = replace(setting, epoch_s=setting.epoch_s + break_s - 1)
        if break_s > STALE_S:
            setting = replace(setting, operation=setting.operation.but(confirmed=False, alignment=None))
        self.current = Visit(setting, past.path, self._workers, self._clock, self._archive.newest_first, past)
        last = past.setting.utc(past.end_s())
        self.current.remark(self._clock(), f"The watch resumed; it had been off since {last:%Y-%m-%d %H:%M:%S} UTC")

    def begin(self, clock_s: float, operation: Operation) -> None:
        self._replace(clock_s, replace(self.current.setting, operation=operation), "The operation ended")

    def _replace(self, clock_s: float, setting: Setting, why: str) -> None:
        ended = self.current
        ended.remark(clock_s, why)
        self._begin(clock_s, setting)
        ended.close()

    def _begin(self, clock_s: float, setting: Setting) -> None:
        operation, setting = setting.operation, replace(setting, epoch_s=clock_s)
        path = self._archive.new_path(operation.carrier, clock_s)
        self.current = Visit(setting, path, self._workers, self._clock, self._archive.newest_first)
        began = f"The operation began: {operation.carrier} to {operation.side}, {operation.phase}"
        self.current.remark(clock_s, began, *operation.changes_from(Operation.suggested(setting.site)))

    def amend(self, clock_s: float, changes: Mapping[str, object]) -> None:
        before = self.current.setting
        operation = before.operation.but(**changes)
        self._change(clock_s, replace(before, operation=operation), operation.changes_from(before.operation))

    def change_site(self, clock_s: float, site: Site, text: str) -> None:
        before = self.current.setting
        setting = replace(before, whole_site=site, site_text=text)
        if all(carrier.name != before.operation.carrier for carrier in site.carriers):
            setting = replace(setting, operation=Operation.suggested(site))
        elif not before.operation.confirmed:  # its side is still the file's
            side = Operation.suggested(site, before.operation.carrier).side
            setting = replace(setting, operation=before.operation.but(side=side))
        if _mountings(setting) != _mountings(before):
            setting = replace(setting, operation=setting.operation.but(alignment=None))
        changes = [f"Site: {change}" for change in describe_changes(before.whole_site, site)]
        self._change(clock_s, setting, changes + setting.operation.changes_from(before.operation))

    def _change(self, clock_s: float, setting: Setting, changes: list[str]) -> None:
        if setting == self.current.setting:
            return
        self.current.remark(clock_s, *changes)
        if self.current.can_take(setting):
            self.current.change(setting, clock_s)
        else:
            self._move_on(clock_s, setting, "The vessels or their channels have changed")

    def _move_on(self, clock_s: float, setting: Setting, why: str) -> None:
        why += ", so the watch goes on in a new recording"
        self._replace(clock_s, replace(setting, operation=setting.operation.but(alignment=None)), why)
        self._tell(why)

    def step(self, packets: list[Packet], clock_s: float, output_faults: Sequence[str]) -> None:
        if not self.current.step(packets, clock_s, output_faults):
            simulated = not self.current.setting.simulated
            why = f"The sensors' traffic is now {'simulated' if simulated else 'real'}"
            self._move_on(clock_s, replace(self.current.setting, simulated=simulated), why)

    def plant_values(self) -> PlantValues:
        visit = self.current
        setting, now_s = visit.setting, visit.history.end_s
        snapshot, alarms = Snapshot(setting.site, visit.history, now_s, 10.0), visit.history.journal.state(now_s)
        risks = {horizon_s: risk for horizon_s in HORIZONS_S if (risk := snapshot.risk(horizon_s))}
        return PlantValues(
            gap_m=snapshot.present(GAP),
            least_gap_m={horizon_s: risk.least_m for horizon_s, risk in risks.items()},
            chance={horizon_s: risk.chance for horizon_s, risk in risks.items()},
            age_s=visit.age_s,
            active=alarms.active,
            unacknowledged=alarms.unacknowledged,
            phase=setting.operation.phase,
            simulated=setting.simulated,
            without_limit=visit.without_limit,
            aligned=setting.operation.alignment is not None,
        )

    def close(self) -> None:
        if hasattr(self, "current"):
            self.current.remark(self._clock(), "The watch was stopped")
            self.current.close()


def _mountings(setting: Setting) -> tuple[object, ...]:
    """What an alignment was made with."""
    sensors = *setting.site.flng.sensors, *setting.site.carrier.sensors
    return setting.operation.side, [(sensor.at_m, sensor.antenna_m, sensor.mounting_deg) for sensor in sensors]
