"""The things that a system makes: a pool, an attack, a fight, suspects and plans."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Protocol, TypeVar

from msgspec import Meta

from probcalc import limits
from probcalc.dice.condition import Condition
from probcalc.errors import InputError, Place, quoted
from probcalc.files.definitions import Definitions
from probcalc.files.schema import tidy
from probcalc.games.flags import flag_name
from probcalc.probability.distributions.distribution import Distribution
from probcalc.probability.numbers.weights import Weights
from probcalc.probability.series.generating import GeneratingFunction
from probcalc.probability.series.products import Clamp, Point
from probcalc.results.answer import Setting
from probcalc.results.rolls import Attack

if TYPE_CHECKING:
    from probcalc.games.options import PoolOptions
    from probcalc.model.plan_rules import Rule
    from probcalc.model.setup import FightSetup
    from probcalc.probability.arrays import Floats
    from probcalc.probability.series.lattice import Lattice

C = TypeVar("C", bound="Check", contravariant=True)

OPPOSING = "vs."  # before the name of a die or a count, it means that of the opposing pool


class NoCount(InputError):
    """A pool has `n` for a count, which only a formula can take."""


def no_count(term: str) -> NoCount:
    return NoCount(f"{quoted(term)} has no count", "give a number, or ask probcalc formula for the odds in n")


def success_title(need: Setting) -> str:
    return "Success" + f" ({need} or more)" * (need != 1)


@dataclass(frozen=True)
class Request:
    """A pool as it was asked for: in text, by options, or both."""

    pool: str | None
    options: "PoolOptions"
    dice: tuple[tuple[str, int], ...] = ()  # counts that replace the pool's own, by die's name

    @staticmethod
    def of(pool: object, options: "PoolOptions") -> "Request":
        """`pool` is text, or a mapping of dice to counts as an answer gives it."""
        if isinstance(pool, Mapping):
            sides: list[list[str]] = [[], []]
            for die, number in pool.items():
                sides[str(die).startswith(OPPOSING)].append(f"{number} {str(die).removeprefix(OPPOSING)}")
            pool = " vs ".join(", ".join(side) for side in sides if side)
        if not isinstance(pool, str | None):
            cure = 'give text such as "3 blue", or a mapping of dice to counts'
            raise InputError(f"{quoted(pool)} is not a pool", cure)
        return Request(pool, options)

    def flags(self, *kinds: type) -> list[str]:
        """The flags that were given, apart from those of these kinds of options."""
        given = (name for name, value in self.options.items() if value is not None and value is not False)
        return [flag_name(name) for name in given if not any(name in kind.__annotations__ for kind in kinds)]

    def allow(self, system: str, options: type) -> None:
        if others := self.flags(options):
            raise InputError(f"{others[0]} has no meaning in {system}", "leave it out, or change --system")

    def number(self, option: str, least: int, most: int) -> int | None:
        """An option that is a whole number, if it was given."""
        if (value := self.options.get(option)) is None:
            return None
        return int(tidy(value, Annotated[int, Meta(ge=least, le=most)], Place(flag_name(option))))

    @property
    def edges(self) -> tuple[bool, bool]:
        """Whether it has advantage, and whether it has disadvantage."""
        found = bool(self.options.get("advantage")), bool(self.options.get("disadvantage"))
        if all(found):
            raise InputError("--advantage and --disadvantage cancel each other", "give one, or neither")
        return found

    @property
    def need(self) -> int | None:
        return self.number("need", -limits.VALUES, limits.VALUES)


class Side(NamedTuple):
    """One side of a real die."""

    label: str  # its number, or its symbols in words
    symbols: Mapping[str, int]
    further: bool = False  # whether it can make another roll


class Kind(NamedTuple):
    """Some like dice of a pool."""

    name: str
    number: int
    sides: tuple[Side, ...]


class DieLabel(NamedTuple):
    """What players call a die."""

    name: str
    colour: str | None = None
    letter: str | None = None


class Check(Protocol):
    """A pool, ready to roll."""

    @property
    def named(self) -> Mapping[str, int]: ...

    @property
    def words(self) -> str: ...

    @property
    def assumptions(self) -> Mapping[str, Setting]: ...

    @property
    def notes(self) -> tuple[str, ...]: ...

    @property
    def counts(self) -> Sequence[str]:
        """What `--where` can ask about. The first is the main one, which pools compare and gather."""

    @property
    def passes(self) -> Condition: ...

    @property
    def function(self) -> GeneratingFunction:
        """Of the main count."""

    @property
    def figures(self) -> Sequence[str]:
        """The fields of `Odds` that it fills, and any counts that have no field."""

    @property
    def titles(self) -> Mapping[str, str]:
        """Of the figures that are worth showing, in their order. The first is the headline."""

    def figure(self, name: str) -> Fraction | Distribution:
        """One of `figures`, or else the distribution of one of `counts`."""

    def at_least(self, count: str, value: int) -> Fraction: ...

    def joint(self, clamps: Mapping[str, Clamp]) -> Weights[Point]:
        """The joint distribution of the named counts. One that can explode needs a clamp on that side.

        Where symbols cancel, `gross successes` and the like name the counts before they do.
        A name can also be a sum of counts, which `signed` takes apart.
        """

    def roll(self, random: Random) -> Mapping[str, int]:
        """One row of a log, from real faces."""

    def counted(self, random: Random) -> Mapping[str, int]:
        """Each of `counts` on one roll of real faces. Unlike a log, it spends symbols as the odds do."""

    @property
    def kinds(self) -> Sequence[Kind]:
        """Its dice, if one roll of each settles it."""

    def scored(self, shown: Sequence[Sequence[int]]) -> Mapping[str, int] | None:
        """The row for the sides that came up, further rolls included; None if no roll shows those.

        For each of `kinds` they are places in its `sides`, in the order rolled.
        """


class Unrounded(Check, Protocol):
    """A pool whose main count can have a fraction, which its rows leave out."""

    @property
    def unrounded(self) -> "Lattice": ...

    def unrounded_roll(self, random: Random) -> Fraction | int: ...


def has_fraction(check: Check) -> bool:
    """Whether it is `Unrounded`, and needs to be."""
    return bool(getattr(check, "has_fraction", False))


class Strike(Protocol):
    """One attack, ready to roll."""

    def answer(self) -> Attack: ...

    def joint(self, most: int) -> Weights[Point]:
        """The joint distribution of a log's columns, with any that has no largest value capped at `most`."""

    def roll(self, random: Random) -> Mapping[str, int]: ...


class PreparedFight(NamedTuple):
    setup: "FightSetup"
    assumptions: Mapping[str, Setting]
    notes: tuple[str, ...]
    own_targets: tuple[str | None, ...]  # by fighter: the `target` on its sheet


class SuspectRule(NamedTuple):
    """Another way to read the rules, as settings that play it.

    What no setting can say about an attack, `logged` does: it turns each row into the one that such a program logs.
    """

    rule: str
    description: str
    settings: Mapping[str, object]
    logged: Callable[[Mapping[str, int]], Mapping[str, int]] | None = None


class SuspectPool(NamedTuple):
    """A pool with one mistake in it. The same mistake has the same description in every pool."""

    die: str | None
    rule: str | None
    description: str
    check: Check


class Refit(NamedTuple):
    """A pool in which one kind of die has faces of unknown chance.

    `odds` takes those chances, and gives the joint distribution as an array over the clamped counts.
    """

    die: str
    faces: Mapping[str, float]  # what they should be
    odds: Callable[["Floats"], "Floats"]


class Suspects(Protocol[C]):
    """What another program might do differently."""

    def pools_suspected(self, definitions: Definitions, check: C) -> Iterator[SuspectPool]: ...

    def refits(self, check: C, clamps: Mapping[str, tuple[int, int]], wide: bool) -> Iterator[Refit]:
        """With `wide`, also allow faces that the die should not have."""

    def rules_suspected(self, definitions: Definitions, names: Sequence[str], fight: bool) -> Iterator[SuspectRule]:
        """For these combatants: an attacker and its target, or everyone in a fight."""


class Written(NamedTuple):
    """Some rules of a plan, as keys of a combatant and in words."""

    keys: Mapping[str, Any]
    words: Sequence[str]


class Plans(Protocol):
    """How a game's files say a plan. Targets are said alike in both."""

    def tactics(self, definitions: Definitions, entry: str, kind: str) -> Sequence[str]:
        """All that a rule could say for this combatant, on one kind of decision."""

    def written(self, definitions: Definitions, entry: str, kind: str, rules: Sequence["Rule"]) -> Written:
        """The first rule whose condition holds is the one that counts."""
