"""The small steps in which a game writes a turn: decide, choose a fighter, roll, apply, end.

A step is a frozen value that holds all that the turn has settled so far, and it leads to another step. It knows
the fighters only by their roles, and reads them only through a `View`. So the same step with the same readings
always leads the same way, and `tables` has to work that out only once.
"""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct

from probcalc import limits
from probcalc.probability.weights import Weights

T = TypeVar("T", bound=Hashable)
S = TypeVar("S", bound="Status", covariant=True)

# The participants of a turn. A `Choose` step fills each role but the first.
ACTOR, TARGET, ALLY = ROLES = range(3)
Participants = tuple[int | None, ...]  # by role


class Status(Hashable, Protocol):
    """All that a game tracks about one fighter, apart from its wounds. It includes what the fighter is."""

    @property
    def collapsed(self) -> bool:
        """Whether it falls, whatever its wounds."""

    @property
    def dying(self) -> bool:
        """Whether it dies if it now falls to wounds."""

    def describe(self) -> list[str]:
        """A few words on each thing that is out of the ordinary."""


class View(Protocol[S]):
    """What a step or a policy may read. The less it asks, the fewer rows its table needs."""

    def stands(self, role: int) -> bool:
        """False if nobody has the role, or they have fallen. The other readings are only for those who stand."""

    def see(self, role: int, aspect: Callable[[S], T]) -> T:
        """One aspect of a participant's status."""

    def wound_band(self, role: int) -> int:
        """See `Fighter.wound_bands`."""

    def round(self) -> int:
        """Every round from `FightSetup.steady_round` on reads as that one."""


class Chance(Protocol[T]):
    """A roll, both ways: computed, and played with real faces.

    Outcomes sort from the worst for the roller to the best. Two simulations that share their random numbers
    then have the same luck, even where their dice differ.
    """

    @property
    def outcomes(self) -> Weights[T]: ...

    def roll(self, random: Random) -> T: ...


class Certain(Generic[T]):
    """A roll that is not made."""

    def __init__(self, outcome: T) -> None:
        self.outcome, self.outcomes = outcome, Weights.certain(outcome)

    def roll(self, random: Random) -> T:
        return self.outcome


class Update(Struct, frozen=True):
    """A change of status, as a value."""

    def __call__(self, status: Any) -> Status:
        raise NotImplementedError


class Become(Update, frozen=True):
    status: Status

    def __call__(self, status: Status) -> Status:
        return self.status


class Change(Struct, frozen=True):
    """What happens to one participant. Wounds below zero heal. The fallen are never changed."""

    role: int
    wounds: int = 0
    update: Update | None = None


class Step(Struct, frozen=True):
    pass


class End(Step, frozen=True):
    """The turn is over. It also ends at once if the actor falls, or if the fight is decided."""


END = End()


class Apply(Step, frozen=True):
    """Make these changes, at most one for each role, and see who falls."""

    changes: tuple[Change, ...]
    then: Step = END


class Choose(Step, frozen=True):
    """Fill a role with an enemy, by the actor's `Targeting`, or with its first other ally."""

    role: int
    then: Step
    if_nobody: Step
    ally: bool = False


class Roll(Step, frozen=True):
    chance: Chance[Any]

    def after(self, outcome: Any) -> Step:
        raise NotImplementedError


class Forced(Step, frozen=True):
    """A rule that leaves no choice."""

    def follow(self, view: View[Any]) -> Step:
        raise NotImplementedError


class Decide(Step, frozen=True):
    """A choice that the rules leave to a participant, and so to a `Policy`."""

    kind: ClassVar[str]
    role: ClassVar[int] = ACTOR

    def options(self, view: View[Any]) -> Sequence[Hashable]:
        """All that the rules allow."""
        raise NotImplementedError

    def take(self, view: View[Any], option: Any) -> Step:
        raise NotImplementedError


# Picks one of a decision's options. Following the lists of a file is one policy.
Policy = Callable[[Decide, View[Any]], Hashable]


def following(step: Forced | Decide, view: View[Any], policy: Policy) -> Step:
    return step.follow(view) if isinstance(step, Forced) else step.take(view, policy(step, view))


class Snapshot(Generic[S]):
    """A `View` of these statuses and wound bands, by role."""

    def __init__(self, statuses: Sequence[S | None], wound_bands: Sequence[int], round: int = 1) -> None:
        self._statuses, self._wound_bands, self._round = statuses, wound_bands, round

    def stands(self, role: int) -> bool:
        return role < len(self._statuses) and self._statuses[role] is not None

    def see(self, role: int, aspect: Callable[[S], T]) -> T:
        status = self._statuses[role]
        assert status is not None
        return aspect(status)

    def wound_band(self, role: int) -> int:
        return self._wound_bands[role]

    def round(self) -> int:
        return self._round

    def settled(self, step: Step, policy: Policy) -> Step:
        """The first step from here on that is neither forced nor a decision."""
        for _ in range(limits.TURN_STEPS):
            if not isinstance(step, Forced | Decide):
                return step
            step = following(step, self, policy)
        raise limits.endless_turn()
