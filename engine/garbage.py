"""Keep the garbage collector's pauses short: it holds up every thread, alarms included."""

import gc
import sys

_modules = 0


def pass_over_libraries() -> None:
    """Call this often. What imports make lives for good, and going through it all takes up to 0.3 s.

    All else that is alive just after an import is passed over too. So whatever is large must be in no reference cycle
    once it has ended, or it will never be freed.
    """
    global _modules
    if len(sys.modules) != _modules:
        _modules = len(sys.modules)
        gc.freeze()


def collect_seldom() -> None:
    """For batch work. The usual 700 spends a tenth of a report's time on the libraries' objects."""
    gc.set_threshold(50_000)


def collect_due() -> None:
    """As the automatic collector would, but only on this thread."""
    pass_over_libraries()
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if due := [generation for generation, count in enumerate(counts) if count > thresholds[generation]]:
        gc.collect(due[-1])
