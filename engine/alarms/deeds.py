"""What an operator does. With the alarms' changes, these make up the journal."""

from dataclasses import dataclass
from enum import StrEnum


class Action(StrEnum):
    """The values are stored in recordings, and never change."""

    ACKNOWLEDGE = "acknowledge"
    SILENCE = "silence"
    SHELVE = "shelve"
    UNSHELVE = "unshelve"
    NOTE = "note"
    SETTING = "setting"  # the watch started or stopped, or its phase, operation or site was changed
    TAKE_OVER = "take over"  # after a seek: what has come and gone is not the viewer's to acknowledge


@dataclass(frozen=True)
class Deed:
    time: float
    action: Action
    situation: str = ""  # what it is about; an acknowledgement with none covers all
    text: str = ""  # the note, the reason for shelving, or what was changed
    for_s: float = 0.0  # how long it is shelved
