"""The `probcalc` program."""

import gc


def run() -> None:
    # At its usual threshold, the collector spends a seventh of a short command on scanning what the imports made.
    # With this one a short command ends first. The second number keeps older garbage from waiting longer for it.
    gc.set_threshold(300_000, 1)
    from probcalc.cli import main

    main()


if __name__ == "__main__":
    run()
