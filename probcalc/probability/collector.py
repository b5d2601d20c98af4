"""Pausing the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """For work that makes very many small objects and no cycles, which it would scan again and again."""
    if not gc.isenabled():  # Only who will restart it may stop it, or threads could leave it off.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
