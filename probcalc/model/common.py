"""The rules that all games share: wounds and falling, who can be targeted, and when a fight ends.

These functions use only arithmetic, so each serves one fight, in whole numbers, and many at once, in arrays.
"""

from typing import Any

from probcalc.model.setup import DRAW, FOES, HEROES, FightSetup

Whole = Any  # an int, or a numpy array of them

# What the numbers from `result` stand for.
RESULTS = (None, HEROES, FOES, DRAW)


def wounded(wounds: Whole, added: Whole, limit: Whole, collapsed: Whole) -> tuple[Whole, Whole]:
    """A fighter's wounds after some are added or healed, and whether it falls.

    >>> wounded(3, -5, 10, False), wounded(8, 5, 10, False), wounded(0, 1, 10, True)
    ((0, False), (10, True), (1, True))
    """
    wounds = wounds + added
    over = wounds - limit
    felled = over >= 0
    return wounds * (wounds > 0) - over * felled, felled | collapsed


def dies(wounds: Whole, limit: Whole, dying: Whole) -> Whole:
    """For one who has just fallen. Only wounds kill."""
    return (wounds == limit) & dying


def result(setup: FightSetup, standing: Whole, bled: Whole) -> Whole:
    """A place in `RESULTS`. Those still to arrive count as standing. `bled` is empty unless first blood ends it."""
    heroes_lost = (standing & setup.heroes == 0) | (bled & setup.heroes != 0)
    foes_lost = (standing & setup.foes == 0) | (bled & setup.foes != 0)
    return 2 * heroes_lost + foes_lost


def targets(setup: FightSetup, present: Whole, enemies: Whole, preferred: Whole) -> Whole:
    """The enemies to pick among: the preferred ones who can be reached, or else all who can."""
    reached = present & enemies
    for who, covered_by in setup.covers:
        reached = reached - (reached & 1 << who) * (present & covered_by != 0)
    liked = reached & preferred
    return liked + reached * (liked == 0)


def first(fighters: Whole) -> Whole:
    """The mask of the first of these alone."""
    return fighters & -fighters
