"""The odds of a pool, and its formula."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypedDict, Unpack

from probcalc import systems
from probcalc.dice.condition import parse_condition
from probcalc.errors import InputError, quoted
from probcalc.files.settings import Settings
from probcalc.probability.frozen import FrozenMap
from probcalc.questions.loading import Files, load
from probcalc.results import Formula, Odds
from probcalc.systems.interface import Check, Request


class PoolOptions(TypedDict, total=False):
    """The command line's flags for a pool, by the same names."""

    notation: str | None
    comet: str | None
    star: str | None
    characteristic: int | None
    stance: str | None
    training: int | None
    fortune: int | None
    misfortune: int | None
    difficulty: str | int | None
    opposed: int | None
    opposed_training: int | None
    need: int | None
    advantage: bool
    disadvantage: bool


def odds(
    pool: str | Mapping[str, int] | None = None,
    *,
    where: str | None = None,
    given: str | None = None,
    system: str | None = None,
    file: Files = None,
    set: Settings | None = None,
    **options: Unpack[PoolOptions],
) -> Odds:
    """The exact odds of one roll.

    >>> odds("3 blue, 1 purple").success
    Fraction(19, 32)
    """
    definitions = load(file, system, set)
    check = systems.system(definitions.system).check(definitions, Request(pool, **options))
    asked = chance_where(check, where, given)
    figures: dict[str, Any] = {name: check.figure(name) for name in check.figures}
    return Odds(
        system=definitions.system,
        assumptions=FrozenMap(check.assumptions),
        notes=check.notes,
        pool=FrozenMap(check.named),
        words=check.words,
        where=asked,
        condition=where,
        given=given,
        **figures,
    )


def chance_where(check: Check, where: str | None, given: str | None) -> Fraction | None:
    if where is None:
        if given is not None:
            raise InputError("--given conditions --where, but there is none", 'add one such as --where "boons>=2"')
        return None
    conditions = [parse_condition(where, check.counts)]
    if given is not None:
        conditions.append(parse_condition(given, check.counts, "--given"))
    numbers: dict[str, list[int]] = {}
    for condition in conditions:
        for name, values in condition.numbers.items():
            numbers.setdefault(name, []).extend(values)
    joint = check.joint({name: (min(values) - 1, max(values) + 1) for name, values in numbers.items()})
    truths = joint.map(lambda point: tuple(c.holds(dict(zip(numbers, point, strict=True))) for c in conditions))
    possible = truths.chance(lambda truth: all(truth[1:]))
    if not possible:
        raise InputError(f"--given {quoted(given)} cannot happen with this pool", "change it, or leave it out")
    return truths.chance(all) / possible


def formula(
    pool: str | Mapping[str, int] | None = None,
    *,
    system: str | None = None,
    file: Files = None,
    set: Settings | None = None,
    **options: Unpack[PoolOptions],
) -> Formula:
    """A pool's generating function. With one count written as `n`, also its chance of success in n.

    >>> formula("n blue").closed_form
    1 - (1/2)**n
    """
    definitions = load(file, system, set)
    return systems.system(definitions.system).formula(definitions, Request(pool, **options))
