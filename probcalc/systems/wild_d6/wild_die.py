"""The dice: an ordinary d6, and what each side of the Wild Die does.

Rolling faces, exact odds, formulas and fitting a log all go by `faces`.
"""

from functools import cache
from typing import NamedTuple

from probcalc.dice.pool import Die, Face

SIDES = 6
# In this order they break ties when a pool is rolled twice.
IMPLODED, PLAIN, EXPLODED = -1, 0, 1


class WildFace(NamedTuple):
    """One kind of first roll of the Wild Die."""

    name: str
    sides: int
    successes: int  # below 0, it cancels one of the other dice's, if they have any
    result: int = PLAIN
    again: bool = False  # further rolls are of a `d6` that explodes


class Result(NamedTuple):
    successes: int
    wild: int


@cache
def faces(success_on: int, cancels: bool) -> tuple[WildFace, ...]:
    """From its lowest side to its highest."""
    return (
        WildFace("1", 1, -cancels, IMPLODED),
        WildFace("another failure", success_on - 2, 0),
        WildFace("another success", SIDES - success_on, 1),
        WildFace(str(SIDES), 1, 1, EXPLODED, again=True),
    )


def result(face: WildFace, others: int) -> Result:
    """`others` is the successes of the other dice and of any further rolls."""
    return Result(max(0, others + face.successes), face.result)


@cache
def d6(success_on: int, explodes: bool = False) -> Die:
    """An ordinary die, or with `explodes` a further roll of the Wild Die, on which a 1 only fails."""
    own = faces(success_on, cancels=False)
    return Die("d6", tuple(Face((face.successes,), face.sides, face.again and explodes) for face in own))
