"""Reproduce the two published studies on simulated data.

    python benchmarks/studies.py [skill] [transfer] [side-by-side] [lorenz] [noise]

With no name it runs them all.
"""

import argparse
import inspect
import time

import flng_study
import platform_study

from engine.forecast.workers import Workers

STUDIES = {
    "skill": flng_study.skill_table,
    "transfer": flng_study.transfer,
    "side-by-side": flng_study.side_by_side,
    "lorenz": platform_study.lorenz,
    "noise": platform_study.noise,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("studies", nargs="*", help=", ".join(STUDIES))
    names = parser.parse_args().studies or list(STUDIES)
    if unknown := set(names) - set(STUDIES):
        parser.error(f"no study is named {', '.join(unknown)}")
    print("All records here are SIMULATED.")
    with Workers() as workers:
        for name in names:
            started = time.perf_counter()
            table = STUDIES[name](workers).to_string(float_format="{:.3f}".format, na_rep="-")
            print(f"\n{inspect.getdoc(STUDIES[name])}\n{table}\n({time.perf_counter() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
