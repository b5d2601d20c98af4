"""Work out the rows, in batches. Neighbouring rows stay together, so they share their caches."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, nullcontext

from probcalc.call import Call
from probcalc.errors import Cancelled, ProbcalcError
from probcalc.probability.collector import uncollected
from probcalc.sweeps.changes import Changes, Varier
from probcalc.sweeps.figures import Wanted, Worked, work
from probcalc.sweeps.workers import Workers, started

# A row's name for messages, and its changes.
Task = tuple[str, Changes]

_BATCH = {"odds": 288, "attack": 24}  # rows that are worth sending to another process
_MOST_FIGHTS = 8  # in one batch, whose tables are all held until it ends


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


def run(varier: Varier, wanted: Wanted, tasks: Sequence[Task], workers: Workers, call: Call) -> list[Worked]:
    if varier.question.kind != "fight":
        size = max(_BATCH[varier.question.kind], len(tasks) // 100)
    elif workers.jobs == 1 and not workers.executor:
        size = _MOST_FIGHTS
    else:
        # Some fights take far longer than others, so each process should get several batches.
        size = min(_MOST_FIGHTS, -(-len(tasks) // (4 * max(workers.jobs, 2))))
    batches = [tasks[start : start + size] for start in range(0, len(tasks), size)]
    found: list[Worked] = []
    with started(workers, len(batches)) as pool:
        futures: list[Future[list[Worked]]] = (
            [pool.submit(_batch, varier, wanted, own) for own in batches] if pool else []
        )
        try:
            for number, batch in enumerate(batches):
                call.report(*_progress(len(found), len(tasks)))
                if not futures:
                    found += _batch(varier, wanted, batch, call.part("", own_caches=True), len(found), len(tasks))
                    continue
                while not wait([futures[number]], timeout=0.5).done:
                    workers.check()
                    call.report(*_progress(len(found), len(tasks)))
                found += futures[number].result()
        finally:
            for future in futures:
                future.cancel()
    return found
