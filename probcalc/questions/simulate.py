"""A log made by rolling real faces. No computed distribution decides any row."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Unpack

from probcalc import limits
from probcalc.combat.play import Player
from probcalc.errors import InputError, LimitError
from probcalc.probability import progress
from probcalc.questions.subject import Subject, SubjectOptions, subject

Row = Mapping[str, int | str]


def simulate(*, n: int = 10_000, seed: int | None = None, **options: Unpack[SubjectOptions]) -> Iterator[Row]:
    """Yield `n` rows of a pool, an attack or a fight. The same seed gives the same rows.

    >>> list(next(simulate(attack=("soldier", "orc"), seed=1)))
    ['hit', 'wounds', 'criticals']
    """
    if n < 1:
        raise InputError(f"{n} is not a number of trials", "use 1 or more", "-n")
    # Random ignores the sign of a number, but not of text.
    trial = _trial(subject(options), Random(seed if seed is None or seed >= 0 else str(seed)))

    def rows() -> Iterator[Row]:
        for done in range(n):
            if done % 1000 == 0:
                progress.report("Simulating", done / n)
            yield trial()

    return rows()


def _trial(chosen: Subject, random: Random) -> Callable[[], Row]:
    if chosen.matchup is not None:
        player = Player(chosen.matchup(), random)

        def fight() -> Row:
            played = player.play()
            if played.ending is None:
                raise LimitError(
                    f"a fight outlasted the limit of {limits.ROUNDS:,} rounds", "use probcalc fight --exact"
                )
            return {"winner": played.ending, "rounds": played.rounds}

        return fight
    if chosen.attack is None and chosen.request.pool is None:
        raise InputError("there is nothing to simulate", "give --pool POOL, --attack ATTACKER TARGET or --fight FILE")
    dice = chosen.strike() if chosen.attack else chosen.system.check(chosen.definitions, chosen.request)
    return lambda: dice.roll(random)
