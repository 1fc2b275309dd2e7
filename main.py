"""Gapwatch's entry point."""

from multiprocessing import freeze_support


def main() -> None:
    freeze_support()
    from console.cli import run  # not at the top: the training process imports this module too

    run()


if __name__ == "__main__":
    main()
