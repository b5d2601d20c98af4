"""How many cores there are to work on."""

import os
import sys


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spare_cores() -> int:
    """A sweep's worker has one, as there is a worker for each."""
    multiprocessing = sys.modules.get("multiprocessing")  # It is slow to load, and a worker has it already.
    return 1 if multiprocessing and multiprocessing.parent_process() else cores()
