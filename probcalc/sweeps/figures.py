"""Work out one row of a sweep: only the figures that are wanted, by their names in the JSON."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from probcalc.errors import InputError, quoted, suggest
from probcalc.files.text import slug, whole_number
from probcalc.probability.distribution import Distribution
from probcalc.probability.numbers import Bounded, Estimate, Number
from probcalc.questions.fight import solve
from probcalc.questions.odds import chance_where
from probcalc.results import Answer, Fight
from probcalc.sweeps.question import Question

_FIGHT = ("heroes", "foes", "draw", "endless", "any_hero_falls", "rounds.mean")


class Worked(NamedTuple):
    figures: dict[str, Number | None]
    estimates: dict[str, Estimate]
    pool: Mapping[str, int] | None
    assumptions: Mapping[str, Any]
    notes: tuple[str, ...]


def is_chance(figure: str) -> bool:
    return not figure.endswith((".mean", ".variance"))


def usual(question: Question) -> tuple[str, ...]:
    """The figures of a sweep that names none, the headline first."""
    if question.kind == "fight":
        return _FIGHT
    if question.kind == "attack":
        answer = question.strike().answer()
        found = {f.name: getattr(answer, f.name) for f in fields(answer)}
    else:
        check = question.check()
        found = {"where": Fraction(0)} if question.arguments.get("where") is not None else {}
        found |= {name: check.figure(name) for name in check.figures}
    names = [
        name + ".mean" * isinstance(value, Distribution)
        for name, value in found.items()
        if isinstance(value, Fraction | Distribution)
    ]
    harm = [name for name in names if name in ("wounds.mean", "damage.mean")]
    return tuple(dict.fromkeys([names[0], *harm, *names]))


def work(question: Question, names: Sequence[str]) -> Worked:
    if question.kind == "odds":
        return _odds(question, names)
    answer: Answer
    if question.kind == "attack":
        answer = question.strike().answer()
    else:
        rows = any(name.startswith(("rounds.exactly", "rounds.at_least")) for name in names)
        answer = solve(question.matchup(), question.method(rows))
    figures = {name: _figure(name, lambda key: getattr(answer, key, None), question) for name in names}
    estimates = _estimates(answer, names) if isinstance(answer, Fight) and answer.estimate else {}
    return Worked(figures, estimates, getattr(answer, "pool", None), answer.assumptions, answer.notes)


def _odds(question: Question, names: Sequence[str]) -> Worked:
    check = question.check()
    figures: dict[str, Number | None] = {}
    where = chance_where(check, question.arguments.get("where"), question.arguments.get("given"))
    for name in names:
        count, number = _at_least(name)
        if number is not None and count in check.counts:
            figures[name] = check.at_least(count, number)  # much less work than a whole distribution
        elif name in check.figures and isinstance(chance := check.figure(name), Fraction):
            figures[name] = chance
        elif name == "where" and where is not None:
            figures[name] = where
        else:
            figures[name] = _figure(name, lambda key: check.figure(key) if key in check.figures else None, question)
    return Worked(figures, {}, check.named, check.assumptions, check.notes)


@lru_cache
def _at_least(figure: str) -> tuple[str, int | None]:
    count, _, least = figure.partition(".at_least.")
    return count, whole_number(least)


def _figure(name: str, top: Callable[[str], Any], question: Question) -> Number | None:
    head, *path = name.split(".")
    value = top(head)
    if head == "combatants" and value and len(path) > 1:
        value, path = getattr(value[_combatant(value, path[0], name)], path[1], None), path[2:]
    if isinstance(value, Distribution):
        if path in (["mean"], ["variance"]):
            return value.mean if path == ["mean"] else value.variance
        if len(path) == 2 and path[0] in ("exactly", "at_least") and (row := whole_number(path[1])) is not None:
            return _row(value, path[0], row)
    elif isinstance(value, Fraction | Bounded) and not path:
        return value
    known = [*usual(question), *["combatants.NAME.falls"] * (question.kind == "fight")]
    raise InputError(f"{quoted(name)} is not a figure of this {question.kind}", suggest(name, known))


def _combatant(combatants: Sequence[Any], key: str, figure: str) -> int:
    for number, combatant in enumerate(combatants):
        if key == str(number) or slug(key) == slug(combatant.name):
            return number
    raise InputError(f"nobody here is {quoted(key)}", suggest(key, [c.name for c in combatants]), quoted(figure))


def _row(distribution: Distribution, kind: str, row: int) -> Number:
    rows: Mapping[int, Number] = getattr(distribution, kind)
    if row in rows:
        return rows[row]
    below = row < min(rows)
    tail = distribution.low_tail if below else distribution.tail
    certain = below and kind == "at_least"
    if tail is None:
        return Fraction(certain)
    if kind == "at_least" and row == tail.start and not below:
        return tail.probability
    most = tail.probability.high if isinstance(tail.probability, Bounded) else float(tail.probability)
    return Bounded.between(1 - most, 1.0) if certain else Bounded.between(0.0, most)


def _estimates(fight: Fight, names: Sequence[str]) -> dict[str, Estimate]:
    guess = fight.estimate
    assert guess is not None
    found = {}
    for name in names:
        source, key = guess, name
        if name.startswith("combatants."):
            _, who, key = name.split(".", 2)
            source = guess.combatants[_combatant(fight.combatants, who, name)]  # type: ignore[assignment]
        value = getattr(source, {"rounds.mean": "mean_rounds", "wounds.mean": "mean_wounds"}.get(key, key), None)
        if isinstance(value, Estimate):
            found[name] = value
    return found
