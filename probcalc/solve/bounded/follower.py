"""What every pass of the bounded method does: follow a fight round by round, and keep account of its mass."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from probcalc import limits
from probcalc.call import Call
from probcalc.model.common import FATES
from probcalc.model.setup import ENDINGS
from probcalc.model.stalemate import Stalemates
from probcalc.model.states import StateSpace
from probcalc.probability.arrays import Floats

Live = TypeVar("Live")  # the states that are still fighting between two rounds, with their masses

# As many states as take the same time: to work out a roll and all that it leads to, and to set up a move's arrays.
_ROLL_WORK, _ARRAYS_WORK = 4000, 3000


@dataclass
class Followed:
    """The mass that one pass followed to the end."""

    stands: list[Floats]  # by fighter and wounds
    falls: list[Floats]  # by fighter, wounds and fate
    hero_falls: float = 0.0
    ended: list[dict[str, float]] = field(default_factory=list)  # by round and ending
    begun: list[float] = field(default_factory=list)  # by round, and one more for what was left
    visited: int = 0  # states, with other work counted as so many of them
    overhead: int = 0  # that other work, which grows more slowly as the floor falls
    held: int = 0  # the most states at once
    roundings: int = 1  # on the way to any mass
    longest_sum: int = 0  # roundings in adding up masses afterwards
    sums: int = 0
    cut_short: bool = False  # by the budget, the limit on rounds, or a hopeless loss

    @staticmethod
    def nothing(limits: list[int]) -> "Followed":
        """For fighters who fall at these wounds."""
        return Followed(
            [np.zeros(limit + 1) for limit in limits], [np.zeros((limit + 1, len(FATES))) for limit in limits]
        )

    def summed(self, terms: int) -> None:
        self.longest_sum = max(self.longest_sum, terms)
        self.sums += 1

    @property
    def resolved(self) -> float:
        return sum(sum(round.values()) for round in self.ended)


class RoundByRound(Generic[Live]):
    start: Live
    # Given the floor, the mass dropped so far and the overhead, whether to cut a pass short.
    is_hopeless: Callable[[float, float, int], bool] | None = None

    def __init__(self, space: StateSpace, call: Call) -> None:
        self.space, self.setup, self.call, self.stalemates = space, space.setup, call, Stalemates(space)

    def run(self, floor: float, enough: float, budget: int, most_rounds: int = limits.ROUNDS) -> Followed:
        """Drop what is below `floor`, and stop once less than `enough` is still fighting."""
        self.followed = followed = Followed.nothing([fighter.limit for fighter in self.setup.fighters])
        self.floor, self.budget, self.states, self.arrays = floor, budget, 0, 0
        live: Live | None = self.start
        next_search = self.setup.steady_round + 1
        for round in range(1, most_rounds + 2):
            masses = [] if live is None else self._masses(live)
            followed.begun.append(sum(float(own.sum()) for own in masses))
            followed.summed(sum(own.size for own in masses))
            followed.cut_short = round > most_rounds or self._must_stop(masses)
            if live is None or followed.begun[-1] < enough or followed.cut_short:
                break
            del masses  # A round lets go of its states as it plays them.
            quiet = round >= next_search and not any(followed.ended[-1].values())
            followed.ended.append(dict.fromkeys(ENDINGS, 0.0))
            if quiet:
                next_search = round + 1 + round // 2  # A search that fails can be slow.
            live = None if quiet and self._ends_in_stalemate(live) else self._round(live, round)
        return followed

    def _must_stop(self, fighting: Iterable[Floats]) -> bool:
        """Given the masses of all the states that are still followed."""
        followed = self.followed
        if followed.visited > self.budget:
            return True
        if self.is_hopeless is None:
            return False
        dropped = 1 - followed.resolved - sum(float(own.sum()) for own in fighting)
        return self.is_hopeless(self.floor, dropped, followed.overhead)

    def _count(self, states: int, rolls: int, other_work: int) -> None:
        """Count one move of some states. What earlier passes worked out counts too, so that work can be foreseen."""
        self.states, self.arrays = self.states + states, self.arrays + 1
        self.followed.overhead = _ARRAYS_WORK * self.arrays + _ROLL_WORK * rolls + other_work
        self.followed.visited = self.states + self.followed.overhead

    def _masses(self, live: Live) -> list[Floats]:
        raise NotImplementedError

    def _ends_in_stalemate(self, live: Live) -> bool:
        """If none of these states can ever end, count them all as endless."""
        raise NotImplementedError

    def _round(self, live: Live, round: int) -> Live:
        raise NotImplementedError
