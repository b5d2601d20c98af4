"""The odds of a fight, by whichever method suits its size."""

import os
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Literal

from probcalc import limits, systems
from probcalc.combat.encounter import Encounter
from probcalc.combat.exact import solve_exactly
from probcalc.combat.figures import Figures
from probcalc.combat.game import FOES, HEROES
from probcalc.errors import InputError, LimitError, Place, quoted
from probcalc.files.definitions import Definitions, Source, documents
from probcalc.files.schema import tidy
from probcalc.files.settings import Settings
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.numbers import Bounded
from probcalc.questions.loading import Files, load
from probcalc.results import Combatant, Fight
from probcalc.systems import sides
from probcalc.systems.interface import Staged
from probcalc.systems.sides import Names

TOLERANCE = 1e-5
_FINEST = 1e-12  # rounding alone comes near this


@dataclass(frozen=True)
class Matchup:
    """Who fights, and until when. Calling it makes the encounter afresh."""

    definitions: Definitions
    heroes: tuple[str, ...]
    foes: tuple[str, ...]
    deaths: bool = False
    first_blood: bool = False

    def stage(self) -> Staged:
        members = sides.members(self.definitions, self.heroes, self.foes)
        return systems.system(self.definitions.system).stage(self.definitions, members, self.deaths)

    def __call__(self) -> Encounter:
        return Encounter(self.stage().game, self.first_blood)


@dataclass(frozen=True)
class Method:
    exact: bool = False
    tolerance: float | None = None
    budget: int | None = None
    list_rounds: bool = True

    def __post_init__(self) -> None:
        if self.exact and (self.tolerance is not None or self.budget is not None):
            other = "--budget" if self.tolerance is None else "--tolerance"
            raise InputError(f"--exact and {other} ask for different methods", "keep one")
        if self.tolerance is not None and not 0 < self.tolerance < 1:
            raise InputError(f"{self.tolerance} is not between 0 and 1", "use one such as 1e-6", "--tolerance")
        if self.tolerance is not None and self.tolerance < _FINEST:
            raise LimitError(f"{self.tolerance} is past the limit of {_FINEST}", "use --exact", "--tolerance")
        if self.budget is not None and self.budget < 1:
            raise InputError(f"{self.budget} is not a number of states", "use one such as 500000000", "--budget")


def fight(
    heroes: Names | Source | None = None,
    foes: Names | None = None,
    *,
    exact: bool = False,
    tolerance: float | None = None,
    budget: int | None = None,
    deaths: bool = False,
    until: str | None = None,
    system: str | None = None,
    file: Files = None,
    set: Settings | None = None,
) -> Fight:
    """A whole fight, from a file or from two sides: `fight("party.toml")`, `fight("soldier", "2 orc")`.

    >>> answer = fight("duellist", "brute", system="wild-d6")
    >>> answer.method, round(float(answer.heroes), 4)
    ('exact', 0.3679)
    """
    method = Method(exact, tolerance, budget)
    named, files = sides_or_file(heroes, foes, file)
    return solve(matchup(load(files, system, set), named, deaths, until), method)


def sides_or_file(
    first: Names | Source | None, foes: Names | None, file: Files
) -> tuple[tuple[Names, Names] | None, Files]:
    """One argument is a file, and two are the sides."""
    if foes is not None:
        if not isinstance(first, str | list | tuple):
            raise InputError("there are foes but no heroes", 'name both sides, such as soldier "2 orc"')
        return (first, foes), file
    if first is None:
        return None, file
    if isinstance(first, str) and not os.path.lexists(first) and "." not in first and os.sep not in first:
        raise InputError(f"{quoted(first)} is no file, and a fight needs two sides", "give a file, or HEROES and FOES")
    return None, [*documents(first), *documents(file)]


def matchup(
    definitions: Definitions,
    named: tuple[Names | None, Names | None] | None,
    deaths: bool = False,
    until: str | None = None,
) -> Matchup:
    table = definitions.table("fight", definitions.schema.tables["fight"])
    heroes, foes = (
        sides.listed(definitions, getattr(table, side), definitions.place("fight") / side)
        if names is None
        else sides.listed(definitions, names, Place(side))
        for side, names in zip((HEROES, FOES), named or (None, None), strict=True)
    )
    first_blood = tidy(until or "end", Literal["first-blood", "end"], Place("--until")) != "end"
    return Matchup(definitions, tuple(heroes), tuple(foes), deaths, first_blood)


def solve(matchup: Matchup, method: Method, estimate: bool = True) -> Fight:
    staged = matchup.stage()
    encounter = Encounter(staged.game, matchup.first_blood)
    figures = _figures(encounter, method)
    notes, guess, rounds = list(staged.notes), None, figures.rounds
    if (error := _error(figures)) > (method.tolerance or TOLERANCE):
        advice = _advice(staged, matchup, figures, method)
        if method.tolerance is not None:
            raise LimitError(
                f"--tolerance {method.tolerance:g} cannot be met: the error reached is {error:.2g}. {advice}"
            )
        notes.append(f"The budget of states ran out before the bound reached {TOLERANCE:g}. {advice}")
        if estimate:
            from probcalc.questions.estimate import estimated

            guess = estimated(encounter, matchup.deaths)
            if guess.mean_rounds and guess.variance_of_rounds is not None:
                # The few paths that were followed are the short ones, so the simulation knows better.
                mean, variance = Bounded(guess.mean_rounds.value, None), Bounded(guess.variance_of_rounds, None)
                rounds = replace(rounds, mean=mean, variance=variance)
    return Fight(
        system=matchup.definitions.system,
        assumptions=FrozenMap({**staged.assumptions, **({"until": "first-blood"} if matchup.first_blood else {})}),
        notes=tuple(notes),
        method=figures.method,
        states=figures.states,
        heroes=figures.endings["heroes"],
        foes=figures.endings["foes"],
        draw=figures.endings["draw"],
        endless=figures.endings["endless"],
        any_hero_falls=figures.any_hero_falls,
        rounds=rounds,
        by_round=FrozenMap((round, FrozenMap(odds)) for round, odds in figures.by_round.items()),
        combatants=tuple(
            Combatant(
                name=fighter.name,
                side=fighter.side,
                falls=cost.falls,
                dies=cost.dies if fighter.mortal else Fraction(0) if matchup.deaths else None,
                wounds=cost.wounds,
                limit=fighter.limit,
            )
            for fighter, cost in zip(encounter.fighters, figures.costs, strict=True)
        ),
        estimate=guess,
        _encounter=matchup,
    )


def _figures(encounter: Encounter, method: Method) -> Figures:
    if method.exact:
        try:
            return solve_exactly(encounter, list_rounds=method.list_rounds)
        except LimitError as error:
            raise LimitError(f"--exact cannot be met: {error}, or use --tolerance 1e-9 in its place") from None
    quickly = cache(lambda: _quickly(encounter, method))
    if method.tolerance is None and (quick := quickly()):
        return quick
    from probcalc.combat.bounded import solve_bounded

    tolerance = method.tolerance or TOLERANCE
    bounded = solve_bounded(encounter, tolerance, method.budget or limits.BUDGET, quickly)
    return bounded if _error(bounded) <= tolerance else quickly() or bounded


def _quickly(encounter: Encounter, method: Method) -> Figures | None:
    try:
        return solve_exactly(encounter, only_if_quick=True, list_rounds=method.list_rounds)
    except LimitError:
        return None


def _error(figures: Figures) -> float:
    return max(n.error or 0.0 if isinstance(n, Bounded) else 0.0 for n in figures.endings.values())


def _advice(staged: Staged, matchup: Matchup, figures: Figures, method: Method) -> str:
    if len(figures.rounds.exactly) >= limits.ROUNDS:
        return f"The fight can outlast the limit of {limits.ROUNDS:,} rounds; try --exact."
    assumed = staged.assumptions
    cures = [
        cure
        for cure, applies in (
            ("--set fight.initiative=heroes", assumed["initiative"] == "roll"),
            ("--set rules.target=first", any(f.target in ("spread", "random") for f in staged.game.fighters)),
            ("--set rules.fatigue=false", assumed.get("fatigue") is True),
            ("--set rules.delay=ignore", assumed.get("delay", "ignore") != "ignore"),
            ("--set rules.complication=none", assumed.get("complication", "none") != "none"),
            ("no --deaths", matchup.deaths),
            ("a larger --tolerance", method.tolerance is not None),
        )
        if applies
    ]
    budget = f"a --budget above {method.budget or limits.BUDGET}"
    return f"To tighten it, try {', '.join([*cures, 'fewer combatants'])}, or {budget}."
