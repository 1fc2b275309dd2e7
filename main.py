"""Gapwatch's entry point."""

import io
import os
import sys
from multiprocessing import freeze_support


class Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def main() -> None:
    for stream in ("stdout", "stderr"):  # a windowed program has none, and libraries write to them
        if getattr(sys, stream) is None:
            setattr(sys, stream, Nowhere())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the engine uses one; starting more only slows each import
    freeze_support()
    from console.cli import run  # not at the top: the training process imports this module too

    run()


if __name__ == "__main__":
    main()
