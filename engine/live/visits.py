"""One operation after another: which to carry on with, and when a change needs a new recording."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from engine.catalogue import Phase
from engine.errors import InputError
from engine.live.visit import Station, Visit
from engine.outputs.values import HORIZONS_S, PlantValues
from engine.readings import Packet
from engine.recorded import ENDED, MOVED_ON, STOPPED, Recorded
from engine.samples import GAP
from engine.site import Site
from engine.site.changes import describe_changes
from engine.site.operation import Operation, Setting, find_carrier
from engine.snapshot import Snapshot

STALE_S = 6 * 3600.0  # after a longer break, the operation is to be confirmed and aligned again


class Visits:
    """For the session's thread."""

    current: Visit

    def __init__(self, suggested: Setting, station: Station, tell: Callable[[str], object]) -> None:
        self._suggested, self._station, self._tell = suggested, station, tell
        self._archive, self._clock = station.archive, station.clock
        self._ending: list[tuple[Visit, threading.Thread]] = []  # not yet wholly written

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
        self.current = Visit(setting, self._station, past)
        if self.current.is_real:
            self._station.precedence.expect_real(self._clock())
        last = past.setting.utc(past.end_s())
        self.current.remark(self._clock(), f"The watch resumed; it had been off since {last:%Y-%m-%d %H:%M:%S} UTC")

    def begin(self, clock_s: float, operation: Operation) -> None:
        find_carrier(self.current.setting.whole_site, operation.carrier)  # the site may have changed meanwhile
        self._replace(clock_s, replace(self.current.setting, operation=operation), ENDED)

    def _replace(self, clock_s: float, setting: Setting, why: str) -> None:
        ended = self.current
        ended.remark(clock_s, why)
        self._begin(clock_s, setting)
        self._ending.append((ended, threading.Thread(target=ended.end, name="ending", daemon=True)))
        self._ending[-1][1].start()

    def _begin(self, clock_s: float, setting: Setting) -> None:
        operation, setting = setting.operation, replace(setting, epoch_s=clock_s)
        self.current = Visit(setting, self._station)
        began = f"The operation began: {operation.carrier} to {operation.side}, {operation.phase}"
        self.current.remark(clock_s, began, *operation.changes_from(Operation.suggested(setting.site)))

    def amend(self, clock_s: float, changes: Mapping[str, object]) -> None:
        before = self.current.setting
        operation = before.operation.but(**changes)
        self._change(clock_s, replace(before, operation=operation), operation.changes_from(before.operation))

    def change_site(self, clock_s: float, site: Site, text: str) -> None:
        before = self.current.setting
        setting = replace(before, whole_site=site, site_text=text)
        name = _now_called(before.operation.carrier, before.whole_site, site)
        if name is None:
            setting = replace(setting, operation=Operation.suggested(site).but(phase=before.operation.phase))
            self._move_on(clock_s, setting, f"{before.operation.carrier} is no longer in the site")
            return
        side = before.operation.side if before.operation.confirmed else Operation.suggested(site, name).side
        setting = replace(setting, operation=before.operation.but(carrier=name, side=side))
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
        why += f", so the watch {MOVED_ON}"
        ended = self.current
        self._replace(clock_s, replace(setting, operation=setting.operation.but(alignment=None)), why)
        if setting.simulated or not ended.setting.simulated:
            self.current.take_over(ended)
        self._tell(why)

    def step(self, packets: list[Packet], clock_s: float, output_faults: Sequence[str]) -> None:
        self._ending = [(visit, thread) for visit, thread in self._ending if not visit.recorder.is_finished]
        earlier_fault = next((fault for visit, _ in self._ending if (fault := visit.recorder.fault)), "")
        if not self.current.step(packets, clock_s, output_faults, earlier_fault):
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
            has_range=visit.sensors.report is not None and visit.sensors.report.range_error_m is not None,
        )

    def close(self) -> None:
        if hasattr(self, "current"):
            self.current.remark(self._clock(), STOPPED)
            self.current.end()
            self.current.recorder.close()
        for visit, thread in self._ending:
            thread.join()
            visit.recorder.close()


def _now_called(carrier: str, before: Site, site: Site) -> str | None:
    """A new name in its place in the list is the same carrier, renamed."""
    old, new = ([each.name for each in which.carriers] for which in (before, site))
    if carrier in new:
        return carrier
    renamed = new[old.index(carrier)] if len(old) == len(new) else None
    return None if renamed in old else renamed


def _mountings(setting: Setting) -> tuple[object, ...]:
    """What an alignment was made with."""
    sensors = *setting.site.flng.sensors, *setting.site.carrier.sensors
    return setting.operation.side, [(sensor.at_m, sensor.antenna_m, sensor.mounting_deg) for sensor in sensors]
