"""Share rows out among processes. Neighbouring rows stay together, so they share their caches."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Any

from probcalc.call import Call
from probcalc.errors import Cancelled, InputError, LimitError, ProbcalcError, missing_extra
from probcalc.probability.collector import uncollected
from probcalc.sweeps.changes import Changes, Varier
from probcalc.sweeps.figures import Wanted, Worked, work

# A row's name for messages, and its changes.
Task = tuple[str, Changes]

_BATCH = {"odds": 288, "attack": 24}  # rows that are worth sending to another process
_MOST_FIGHTS = 8  # in one batch, whose tables are all held until it ends
_CONNECT_SECONDS = 10


@contextmanager
def naming(row: str) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except ProbcalcError as error:
        raise error.within(row and f"with {row}") from None


def _batch(
    varier: Varier, wanted: Wanted, tasks: Sequence[Task], call: Call | None = None, done: int = 0, of: int = 0
) -> list[Worked]:
    """The rows share the caches of one call. In another process nobody is watching it."""
    found, call = [], call or Call()
    # Only pools: a fight leaves too much behind to wait for the end of the batch.
    with uncollected() if varier.question.kind == "odds" else nullcontext():
        for number, (row, changes) in enumerate(tasks, done):
            own = call.part(*_progress(number, of)) if of and varier.question.kind == "fight" else call
            with naming(row):
                found.append(work(varier(changes), wanted, own))
    return found


def _progress(done: int, rows: int) -> tuple[str, float]:
    return f"Row {done + 1:,} of {rows:,}", done / rows


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(
    varier: Varier, wanted: Wanted, tasks: Sequence[Task], jobs: int, executor: Executor | None, call: Call
) -> list[Worked]:
    if varier.question.kind == "fight":
        # Some fights take far longer than others, so each process should get several batches.
        size = _MOST_FIGHTS if jobs == 1 and not executor else min(_MOST_FIGHTS, -(-len(tasks) // (4 * max(jobs, 2))))
    else:
        size = max(_BATCH[varier.question.kind], len(tasks) // 100)
    batches = [tasks[start : start + size] for start in range(0, len(tasks), size)]
    found: list[Worked] = []
    with _workers(min(jobs, len(batches)), executor) as pool:
        futures = [pool.submit(_batch, varier, wanted, batch) for batch in batches] if pool else []
        try:
            for number, batch in enumerate(batches):
                call.report(*_progress(len(found), len(tasks)))
                while futures and not _finishes(futures[number]):
                    call.report(*_progress(len(found), len(tasks)))
                if futures:
                    found += futures[number].result()
                else:
                    found += _batch(varier, wanted, batch, call.part("", own_caches=True), len(found), len(tasks))
        except BrokenExecutor:
            raise LimitError("a worker was stopped, most likely for lack of memory", "use fewer --jobs") from None
        finally:
            for future in futures:
                future.cancel()
    return found


def _finishes(future: Any) -> bool:
    """Wait a moment, so that the progress bar can appear."""
    try:
        future.exception(timeout=0.5)
    except TimeoutError:
        return False
    return True


def _start_worker() -> None:
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _workers(jobs: int, executor: Executor | None) -> Iterator[Executor | None]:
    if executor is not None or jobs <= 1:
        yield executor
        return
    before = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:
        try:
            yield pool
        except BaseException:
            for child in set(multiprocessing.active_children()) - before:
                child.terminate()
            raise


@contextmanager
def chosen(jobs: int | None, executor: Executor | None, cluster: str | None) -> Iterator[Executor | None]:
    """The caller's executor, a Dask cluster's, or None for this machine."""
    given = [
        name for name, value in (("--jobs", jobs), ("executor", executor), ("--cluster", cluster)) if value is not None
    ]
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} each say where the rows run", "keep one")
    if jobs is not None and not 1 <= jobs <= 256:
        raise InputError(f"{jobs} is not a number of processes", "use 1 to 256", "--jobs")
    if cluster is None:
        yield executor
        return
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("cluster", "--cluster") from None
    try:
        if not cluster.strip():
            raise ValueError("the address is empty")
        client = Client(cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler ({error})", "check the address", f"--cluster {cluster}"
        ) from None
    with client:
        yield client.get_executor(pure=False)
