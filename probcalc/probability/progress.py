"""Long work says how far it is; whoever started it decides whether anyone sees that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(task: str, done: float | None = None) -> None:
    """`done` runs from 0 to 1, or is None where the end is unknown."""
    if watcher := _watcher.get():
        watcher(task, done)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def prefixed(task: str, done: float | None = None) -> Iterator[None]:
    """Show what goes on inside as a detail of one larger task."""
    outer = _watcher.get()
    with watching(
        outer and (lambda detail, part: outer(f"{task}: {detail}" if detail else task, part if done is None else done))
    ):
        yield


def silence() -> None:
    """For a forked worker, which inherits its parent's watcher."""
    _watcher.set(None)
