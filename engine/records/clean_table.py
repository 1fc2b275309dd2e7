"""Write a clean table."""

from typing import IO

import numpy as np

from engine.samples import Samples


def write_clean_table(file: IO[str], samples: Samples) -> None:
    file.write(",".join(("time_s", *samples.channels)) + "\n")
    row = "%.6f" + ",%.6f" * len(samples.channels) + "\n"
    for start in range(0, len(samples), 10_000):
        part = samples[start : start + 10_000]
        file.write((row * len(part) % tuple(np.c_[part.time, part.values].ravel().tolist())).replace("nan", ""))
