"""What every system offers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from probcalc.errors import InputError, quoted
from probcalc.files.definitions import Definitions, Schema
from probcalc.probability.distribution import Distribution
from probcalc.probability.series import Clamp, Point
from probcalc.probability.weights import Weights
from probcalc.results import Attack, Formula

if TYPE_CHECKING:
    from probcalc.combat.game import Game
    from probcalc.systems.sides import Member


@dataclass(frozen=True)
class Request:
    """The ways to ask for a pool. Each system takes some of them."""

    pool: Any = None  # text
    notation: str | None = None
    comet: str | None = None
    star: str | None = None
    characteristic: int | None = None
    stance: str | None = None
    training: int | None = None
    fortune: int | None = None
    misfortune: int | None = None
    difficulty: str | int | None = None
    opposed: int | None = None
    opposed_training: int | None = None
    need: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    # Counts that replace the pool's own, by die's name.
    dice: tuple[tuple[str, int], ...] = ()

    def __post_init__(self) -> None:
        given: object = self.pool
        if isinstance(given, Mapping):  # as an answer gives it
            object.__setattr__(self, "pool", ", ".join(f"{number} {die}" for die, number in given.items()))
        elif not isinstance(given, str | None):
            raise InputError(
                f"{quoted(given)} is not a pool", 'give text such as "3 blue", or a mapping of dice to counts'
            )

    def flags(self, *but: str) -> list[str]:
        """The flags that were given, apart from these."""
        but += ("pool", "dice")
        given = [name for name, value in vars(self).items() if value is not None and value is not False]
        return ["--" + name.replace("_", "-") for name in given if name not in but]

    def allow(self, system: str, *names: str) -> None:
        if others := self.flags(*names):
            raise InputError(f"{others[0]} has no meaning in {system}", "leave it out, or change --system")


class Check(Protocol):
    """A pool, ready to roll."""

    @property
    def named(self) -> Mapping[str, int]: ...

    @property
    def words(self) -> str: ...

    @property
    def assumptions(self) -> Mapping[str, Any]: ...

    @property
    def notes(self) -> tuple[str, ...]: ...

    @property
    def counts(self) -> Sequence[str]:
        """What `--where` can ask about."""

    @property
    def figures(self) -> Sequence[str]:
        """The fields of `Odds` that this system fills."""

    def figure(self, name: str) -> Fraction | Distribution: ...

    def at_least(self, count: str, value: int) -> Fraction: ...

    def joint(self, clamps: Mapping[str, Clamp]) -> Weights[Point]:
        """The joint distribution of the named counts. One that can explode needs a clamp on that side.

        Where symbols cancel, `gross successes` and the like name the counts before they do.
        """

    def roll(self, random: Random) -> Mapping[str, int]:
        """One row of a log, from real faces."""


class Strike(Protocol):
    """One attack, ready to roll."""

    def answer(self) -> Attack: ...

    def joint(self, most: int) -> Weights[Point]:
        """The joint distribution of a log's columns, with any that has no largest value capped at `most`."""

    def roll(self, random: Random) -> Mapping[str, int]: ...


class Staged(NamedTuple):
    game: "Game"
    assumptions: Mapping[str, Any]
    notes: tuple[str, ...]


class Slip(NamedTuple):
    """Another way to read the rules, as settings that play it."""

    rule: str
    description: str
    settings: Mapping[str, Any]


class Rival(NamedTuple):
    """A pool with one slip in it. The same slip has the same description in every pool."""

    die: str | None
    rule: str | None
    description: str
    check: Check


class Refit(NamedTuple):
    """A pool in which one kind of die has faces of unknown chance.

    `law` takes those chances, and gives the joint distribution as an array over the clamped counts.
    """

    die: str
    faces: Mapping[str, float]  # what they should be
    law: Callable[[Any], Any]


class Suspects(Protocol):
    """What another program might do differently."""

    def rivals(self, definitions: Definitions, check: Any) -> Iterator[Rival]: ...

    def refits(self, check: Any, clamps: Mapping[str, tuple[int, int]], wide: bool) -> Iterator[Refit]:
        """With `wide`, also allow faces that the die should not have."""

    def slips(self, definitions: Definitions, names: Sequence[str], fight: bool) -> Iterator[Slip]:
        """For these combatants: an attacker and its target, or everyone in a fight."""


class System(Protocol):
    name: str
    schema: Schema
    pool_columns: tuple[str, ...]  # of a log
    attack_columns: tuple[str, ...]
    scales: tuple[tuple[str, ...], ...]  # words that come in an order, so that a range can span them

    def check(self, definitions: Definitions, request: Request) -> Check: ...

    def formula(self, definitions: Definitions, request: Request) -> Formula: ...

    def strike(self, definitions: Definitions, attacker: str, target: str, action: str | None) -> Strike: ...

    def stage(self, definitions: Definitions, members: Sequence["Member"], deaths: bool) -> Staged: ...

    def die_named(self, definitions: Definitions, word: str) -> str | None:
        """The die that a word stands for, if any."""

    def suspects(self) -> Suspects: ...

    def summary(self, definitions: Definitions, name: str) -> str:
        """A combatant in one line, once it is known to be sound."""
