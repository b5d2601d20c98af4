"""Each against each, and how even that leaves the field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import permutations
from typing import ClassVar

from probcalc import limits
from probcalc.arguments import checked
from probcalc.call import Call
from probcalc.errors import InputError, Place, quoted
from probcalc.files.settings import Settings
from probcalc.games import sides
from probcalc.games.sides import Names
from probcalc.games.system import no_fights
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.numbers import intervals
from probcalc.probability.numbers.kinds import CONFIDENCE, Bounded, Estimate, Estimated, Number, as_chance, ends
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import Files, SystemName, idle_settings, load
from probcalc.questions.question import Question, clauses
from probcalc.results.fights import Fight
from probcalc.results.series import Matchups
from probcalc.solve.choice import Needs
from probcalc.solve.figures import BOUNDED, ESTIMATED, EXACT
from probcalc.solve.method import Method

_OF_ONE_FIGHT = ("heroes", "foes", "round", "order", "turn", "state")  # keys of `[fight]`


@dataclass(frozen=True)
class MatchupsQuestion(Question):
    """Each name is a combatant, a party, or a side such as "2 orc" or "soldier+archer"."""

    kind: ClassVar[str] = "matchups"
    names: Names = ()
    until: str | None = None
    method: Method = field(default_factory=Method)

    def entrants(self) -> list[str]:
        if "fight" not in self.definitions.schema.tables:
            raise no_fights(self.definitions.system)
        given = re.split("[,;]", self.names) if isinstance(self.names, str) else self.names
        names, seen = [name.strip() for name in given if name.strip()], []
        limits.enforce(len(names), limits.MATCHED, "names in matchups", "name fewer")
        if len(names) < 2:
            raise InputError("matchups need two names or more", "list them, as in duellist,brute,archer")
        for name in names:
            if (side := sides.listed(self.definitions, name, Place("names"))) in seen:
                raise InputError(f"{quoted(name)} is named twice", "name each once")
            seen.append(side)
        return names

    def fights(self) -> dict[tuple[str, str], FightQuestion]:
        """By the heroes and the foes. Each begins fresh, on the ground that `[fight]` gives."""
        names, definitions = self.entrants(), self.definitions.copy()
        if layer := definitions.tables.get("fight"):
            ground = {key: value for key, value in layer.data.items() if key not in _OF_ONE_FIGHT}
            definitions.tables["fight"] = replace(layer, data=ground)
        return {
            pair: FightQuestion(definitions, *pair, False, self.until, self.method) for pair in permutations(names, 2)
        }

    def subject(self, call: Call) -> str:
        for question in self.fights().values():
            question.prepare(call)
        return f"{', '.join(self.entrants())}, each against each"

    def solve(self, call: Call) -> Matchups:
        questions, fights = self.fights(), dict[tuple[str, str], Fight]()
        for pair, question in questions.items():
            part = call.part(" against ".join(pair), len(fights) / len(questions))
            fights[pair] = question.solve(Needs(list_rounds=False, counted=True), part)
        methods, names = {fight.method for fight in fights.values()}, self.entrants()
        risk = (1 - CONFIDENCE) / (4 * max(1, sum(fight.estimate is not None for fight in fights.values())))
        as_heroes, as_foes = (
            {pair: _interval(own, side, risk) for pair, own in fights.items()} for side in ("heroes", "foes")
        )
        grid = {(a, b): (as_heroes[a, b] + as_foes[b, a]) / 2 for a, b in fights}
        means = {a: sum((grid[a, b] for b in names if b != a), Fraction(0)) / (len(names) - 1) for a in names}
        rough = {name for pair, fight in fights.items() if fight.estimate for name in pair}

        def rows(cells: Mapping[tuple[str, str], Number], both_ways: bool) -> Mapping[str, Mapping[str, Number]]:
            def cell(a: str, b: str) -> Number:
                return _labelled(cells[a, b], bool(fights[a, b].estimate or (both_ways and fights[b, a].estimate)))

            return FrozenMap((a, FrozenMap((b, cell(a, b)) for b in names if b != a)) for a in names)

        assumptions = {name: value for fight in fights.values() for name, value in fight.assumptions.items()}
        return Matchups(
            system=self.definitions.system,
            assumptions=FrozenMap(assumptions),
            _clauses=clauses(self.definitions, assumptions),
            _irrelevant=frozenset.intersection(*(fight._irrelevant for fight in fights.values())),
            notes=tuple(dict.fromkeys(note for fight in fights.values() for note in fight.notes)),
            method=next(method for method in (ESTIMATED, BOUNDED, EXACT) if method in methods),
            names=tuple(names),
            spread=_labelled(_spread(list(means.values())), bool(rough)),
            means=FrozenMap((name, _labelled(mean, name in rough)) for name, mean in means.items()),
            grid=rows(grid, both_ways=True),
            as_heroes=rows(as_heroes, both_ways=False),
        )

    def answer(self, call: Call) -> Matchups:
        found, definitions = self.solve(call), self.definitions
        entries = (member.entry for question in self.fights().values() for member in question.members())
        return replace(found, notes=(*definitions.notes, *idle_settings(definitions, entries), *found.notes))


def _interval(fight: Fight, side: str, risk: float) -> Number:
    """An estimate is widened until those of all the fights hold together, and is then handled as if it were proven."""
    chance: Number = getattr(fight, side)
    if fight.estimate is None or not isinstance(chance, Estimated):
        return chance
    trials = fight.estimate.trials
    unfinished = round(fight.estimate.unfinished.value * trials)
    wins = round(getattr(fight.estimate, side).value * trials - unfinished / 2)
    low, high = intervals.lower_limit(wins, trials, risk), intervals.upper_limit(wins + unfinished, trials, risk)
    return Bounded(chance.value, max(chance.value - low, high - chance.value))


def _labelled(number: Number, is_estimate: bool) -> Number:
    return Estimated.within(Estimate(float(number), *ends(number)), 0.0, 1.0) if is_estimate else as_chance(number)


def _spread(means: Sequence[Number]) -> Number:
    """It is off by no more than twice the largest error, whichever are truly the best and the worst."""
    if all(isinstance(mean, Fraction) for mean in means):
        return max(means) - min(means)
    error = max(mean.error for mean in means if isinstance(mean, Bounded))
    return Bounded(max(map(float, means)) - min(map(float, means)), 2 * error + 2.0**-50)


@checked
def matchups(
    names: Names,
    *,
    exact: bool = False,
    tolerance: float | None = None,
    budget: int | None = None,
    estimate: bool = False,
    precision: float | None = None,
    seed: int | None = None,
    until: str | None = None,
    system: SystemName = None,
    file: Files = None,
    set: Settings | None = None,
    encoding: str | None = None,
    call: Call | None = None,
) -> Matchups:
    """Each of these against each other, with either side as the heroes.

    >>> field = matchups("duellist,brute", system="wild-d6")
    >>> field.grid["duellist"]["brute"] + field.grid["brute"]["duellist"]
    Fraction(1, 1)
    """
    method = Method(exact=exact, tolerance=tolerance, budget=budget, estimate=estimate, precision=precision, seed=seed)
    definitions = load(file, system, set, encoding, sheets_only=True)
    return MatchupsQuestion(definitions, names, until, method).answer(call or Call())
