"""The limits of fenders, hawsers, arms and single motions as the operator reads them."""

from engine.snapshot import Snapshot


def headline(alarm_name: str, snapshot: Snapshot) -> str | None:
    """What, where and when, for a standing alarm. None if its title must do."""
    return None
