"""The odds of a fight."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from probcalc.arguments import checked
from probcalc.call import Call
from probcalc.errors import InputError, quoted
from probcalc.files.definitions import Source, sources
from probcalc.files.reading import PathName
from probcalc.files.settings import Settings
from probcalc.games.sides import Names, targets
from probcalc.model.setup import TARGET_RULES
from probcalc.model.states import StateSpace
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.numbers.kinds import Estimate
from probcalc.questions.fight_answer import fight_answer, stopped
from probcalc.questions.loading import Files, SystemName, idle_settings, load
from probcalc.questions.matchup import Matchup
from probcalc.results.fights import Fight
from probcalc.solve.choice import Needs, Solving
from probcalc.solve.method import Method

if TYPE_CHECKING:
    from probcalc.questions.best import BestPlay


@dataclass(frozen=True)
class FightQuestion(Matchup):
    """A matchup, and the ways to answer it: by the heroes' lists, or with best play."""

    def _best_play(self, call: Call) -> "BestPlay":
        from probcalc.questions.best import BestPlay

        return self._once(call, "best play", lambda: BestPlay(self, call))

    def space(self, call: Call) -> StateSpace:
        return self._best_play(call).space if self.decisions() else super().space(call)

    def space_to_list(self, call: Call) -> StateSpace:
        """A plan that was only found has none."""
        if self.decisions():
            self._best_play(call).check_solved()
        return self.space(call)

    def solve(self, needs: Needs, call: Call) -> Fight:
        """If it is stopped, it leaves the best answer so far in `call.best`."""
        if self.decisions():
            from probcalc.questions.best import BestPlay

            # The rows of a sweep share their caches, but each has its own progress.
            return (self._best_play(call) if needs.explains else BestPlay(self, call)).answer(needs)
        if needs.proof_only and self.deaths is None:
            return self.for_who_wins().solve(needs, call)
        prepared = self.prepare(call)
        solving = Solving(prepared.setup, self.method, needs, call)

        def so_far() -> Fight | None:
            solution = solving.when_stopped()
            return solution and stopped(self, fight_answer(self, prepared, solution))

        with call.if_stopped(so_far):
            return fight_answer(self, prepared, solving.solve())

    def answer(self, call: Call) -> Fight:
        call.best = None
        found = self.solve(Needs(explains=True), call)
        idle = idle_settings(self.definitions, (member.entry for member in self.members()))
        call.best = found = replace(found, notes=(*self.definitions.notes, *idle, *found.notes))
        return replace(found, other_targets=self._other_targets(call))

    def _other_targets(self, call: Call) -> FrozenMap[str, Estimate] | None:
        """Tactics can matter more than anything on a sheet, so a party's answer says what others would give."""
        if len(self.members()) == 2 or self.decisions():
            return None
        from probcalc.solve.sampled.fights import Variant
        from probcalc.solve.sampled.sample import glance

        prepared, members = self.prepare(call), self.members()
        own, others = prepared.setup, {}
        for rule in TARGET_RULES:
            targeting = targets(self.definitions, members, rule, prepared.own_targets).targeting
            if targeting != own.targeting:
                others[rule] = Variant(targeting)
        part, seed = call.part("Trying other targets"), self.method.chosen_seed
        chances = glance(own, list(others.values()), part, seed) if others else None
        return FrozenMap(zip(others, chances, strict=True)) if chances else None


@checked
def fight(
    heroes: Names | Source | None = None,
    foes: Names | None = None,
    *,
    exact: bool = False,
    tolerance: float | None = None,
    budget: int | None = None,
    estimate: bool = False,
    precision: float | None = None,
    seed: int | None = None,
    deaths: bool | None = None,
    by_round: bool = False,
    sensitivity: bool = False,
    export: PathName | Sequence[PathName] = (),
    until: str | None = None,
    play: str | None = None,
    decide: str | Sequence[str] | None = None,
    system: SystemName = None,
    file: Files = None,
    set: Settings | None = None,
    encoding: str | None = None,
    call: Call | None = None,
) -> Fight:
    """A whole fight, from a file or from two sides: `fight("party.toml")`, `fight("soldier", "2 orc")`.

    The answer always has `by_round`. The argument of that name puts it in the answer's JSON too.
    `sensitivity` adds the heroes' chance under each other reading of the rules that are guesses.
    `export` writes files as `Fight.export` does, without working the fight out again for them.

    >>> answer = fight("duellist", "brute", system="wild-d6", set={"rules.complication": "drop"})
    >>> answer.method, round(float(answer.heroes), 4)
    ('exact', 0.3679)
    """
    method = Method(exact=exact, tolerance=tolerance, budget=budget, estimate=estimate, precision=precision, seed=seed)
    named, foes, files = sides_or_file(heroes, foes, file)
    definitions = load(files, system, set, encoding)
    question = FightQuestion(definitions, named, foes, deaths, until, method, play=play, decide=decide)
    call = call or Call()
    for path in [export] if isinstance(export, str | os.PathLike) else export:
        from probcalc.files.chains import write_chain

        # Listing the chain has the lower limit, so a refusal comes before the work on the answer.
        write_chain(question.space_to_list, call, path)
    answer = replace(question.answer(call), _lists_rounds=by_round)
    if sensitivity:
        from probcalc.questions.sensitivity import with_readings

        return with_readings(question, answer, call)
    return answer


def sides_or_file(
    first: Names | Source | None, foes: Names | None, file: Files
) -> tuple[Names | None, Names | None, Files]:
    """The heroes, the foes and the files. One argument is a file, and two are the sides."""
    if foes is not None:
        if not isinstance(first, str | list | tuple):
            raise InputError("there are foes but no heroes", 'name both sides, such as soldier "2 orc"')
        return first, foes, file
    if first is None:
        return None, None, file
    if isinstance(first, str) and not os.path.lexists(first) and "." not in first and os.sep not in first:
        raise InputError(f"{quoted(first)} is no file, and a fight needs two sides", "give a file, or HEROES and FOES")
    return None, None, [*sources(first), *sources(file)]
