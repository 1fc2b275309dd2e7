"""The cursor of a replay."""

from dataclasses import dataclass

SPEEDS = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 50.0, 100.0)
HURRIED_SPEED = 50.0


@dataclass
class Playback:
    end_s: float
    cursor_s: float = 0.0
    speed: float = 1.0
    paused: bool = False
    hurried: bool = False  # through a record's opening minutes, while there is no forecast to look at

    @property
    def ended(self) -> bool:
        return self.cursor_s >= self.end_s

    @property
    def running(self) -> bool:
        return not self.paused and not self.ended

    @property
    def shown_speed(self) -> float:
        return HURRIED_SPEED if self.hurried else self.speed

    def advance(self, elapsed_s: float, ready_s: float) -> None:
        """Move on, but not beyond what the engine has done."""
        if self.running:
            self.cursor_s = max(self.cursor_s, min(self.cursor_s + self.shown_speed * elapsed_s, ready_s, self.end_s))

    def seek(self, time_s: float) -> None:
        self.cursor_s, self.hurried = min(max(time_s, 0.0), self.end_s), False

    def set_speed(self, speed: float) -> None:
        self.speed, self.hurried = speed, False

    def step_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.shown_speed) + steps, 0), len(SPEEDS) - 1)])
