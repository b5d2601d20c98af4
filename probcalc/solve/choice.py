"""Choose how to work a fight out: exactly if that is quick, with a proof if one is in reach, or else by estimate.

Every choice here goes by size and never by the clock, so a question always gets the same answer.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from probcalc import limits
from probcalc.call import Call
from probcalc.errors import LimitError, for_files
from probcalc.model.setup import ENDINGS, HEROES, FightSetup
from probcalc.model.states import StateSpace
from probcalc.model.tables import Folded, Tables
from probcalc.solve.exact.solve import solve_exactly, solve_if_quick
from probcalc.solve.figures import ESTIMATED, SAYS_LITTLE, Figures, combined, with_estimated_deaths, without_estimates
from probcalc.solve.method import PRECISION, ROUGH_TOLERANCE, TOLERANCE, Method

if TYPE_CHECKING:
    from probcalc.solve.sampled.fights import Fights
    from probcalc.solve.sampled.sample import Pilot
    from probcalc.solve.sampled.tally import Tally

# These three are values of `Pilot.spread`, a rough count of the states that a fight is likely to be in at once.
TOO_MANY_TO_LIST = 2000  # past this, the exact method is not quick
NO_QUICK_PROOF = 15_000  # past this, no fight but a duel is proven in a few seconds
_NO_PROOF = 250_000  # past this, the whole budget proves nothing useful
# The states that a default answer may visit in a pass: for `TOLERANCE`, and for `ROUGH_TOLERANCE`.
PARTY_BUDGETS, _DUEL_BUDGETS = (14_000_000, 8_000_000), (5_000_000, 30_000_000)
_FEW = 4  # fighters; with no more, folding may bring a proof within reach
_DEATHS_BUDGET = 7_000_000  # A duel that takes more is proven without its deaths, which are estimated.
_DEATHS_TRIALS = 50_000
_SMALL_BUDGET = 2_000_000  # states; so few are worth visiting for whatever they prove
_EARLY_SHARE = 8  # one part in this of an estimate's fights is shown before the rest are played
_USEFUL = 0.02  # the widest error that is worth proving for an asker who cannot use an estimate


class Needs(NamedTuple):
    """What the asker will do with the answer."""

    list_rounds: bool = True
    proof_only: bool = False  # it can use any bound, and no estimate
    # Given each block of sampled fights, to compare them with another question's. Both then need as many trials.
    paired: "Callable[[Fights], None] | None" = None
    counted: bool = False  # an estimate must be a plain count over its trials
    explains: bool = False  # whether a plan is to be put into rules
    # Given each better answer on the way, a rough estimate first. Watching never changes the last.
    watcher: "Callable[[Solution], None] | None" = None


class Solution(NamedTuple):
    figures: Figures
    tally: "Tally | None" = None  # of the sampled fights, if any figure comes from them
    notes: tuple[str, ...] = ()


class Solving:
    def __init__(self, setup: FightSetup, method: Method, needs: Needs, call: Call) -> None:
        self.setup, self.method, self.needs, self.call = setup, method, needs, call
        self.space = StateSpace(setup, Tables.of(setup.policy, call))
        self.seed = method.chosen_seed
        self.tolerance, self.budget = method.tolerance or TOLERANCE, method.budget or limits.BUDGET
        self.tally: Tally | None = None
        self.proof: Figures | None = None
        self.early: Figures | None = None  # exact, but with no rows of rounds
        self.notes: list[str] = []
        self.is_duel = len(setup.fighters) == 2

    def so_far(self) -> Solution | None:
        """The best that is known now."""
        if self.tally is None:
            return None if self.proof is None else Solution(self.proof)
        figures = combined(self.proof, self.tally.figures) if self.proof else self.tally.figures
        return Solution(figures, self.tally if figures.method == ESTIMATED else None, tuple(self.notes))

    def when_stopped(self) -> Solution | None:
        """The same, unless that says too little to be worth showing. The notes on a whole answer do not apply."""
        solution = Solution(self.early) if self.early else self.so_far()
        return solution._replace(notes=()) if solution and solution.figures.says_who_wins else None

    def _improved(self) -> None:
        if self.needs.watcher and (solution := self.so_far()):
            self.needs.watcher(solution)

    def solve(self) -> Solution:
        if self.method.exact:
            self._fold()
            return Solution(self._exactly())
        if self.needs.watcher:
            self.needs.watcher(Solution(self.pilot.tally.figures, self.pilot.tally))
        if not self.method.estimate:
            found = self._if_small()
            if not found and (len(self.setup.fighters) <= _FEW or self._proof_is_in_reach()) and self._fold():
                found = self._if_small()
            if found:
                return Solution(found)
            if (self.is_duel and self.method.tolerance) or self._proof_is_in_reach():
                self._prove()
                if self.proof and self.proof.error <= self.method.good_enough:
                    return Solution(self.proof)
            if self.method.tolerance is not None:
                return self._instead_of_tolerance()
            if self.needs.proof_only:
                return Solution(self.proof or without_estimates(self.pilot.tally.figures))
            if self.proof and self.method.in_a_hurry and not self._outlasts_the_limit:
                cure = f" To try for one, give --tolerance {ROUGH_TOLERANCE:g}."
                self.notes.append(for_files("A proof would be slow.", cure))
            elif self.proof:
                cure = f" To try for one, {self._cure()}."
                self.notes.append(for_files(f"A proof to {TOLERANCE:g} was out of reach.", cure))
        self._estimate()
        solution = self.so_far()
        assert solution is not None
        return solution

    def _if_small(self) -> Figures | None:
        # A duel is seldom too large for a proof, and is spared the pilot where it can be.
        may_be_small = self.method.tolerance is None and (self.is_duel or self.pilot.spread < TOO_MANY_TO_LIST)
        return self._quick if may_be_small else None

    def _fold(self) -> bool:
        """Go on with the same fight in fewer statuses, if many of them are alike."""
        from probcalc.model.folding import folded

        setup = folded(self.setup, self.call, in_a_hurry=self.method.in_a_hurry and not self.method.exact)
        if setup:
            self.call = self.call.part("", own_caches=True)  # No other fight could use these tables.
            self.setup, self.space = setup, StateSpace(setup, Tables.of(setup.policy, self.call))
            for name in ("pilot", "_quick"):
                vars(self).pop(name, None)
        return setup is not None

    def _exactly(self) -> Figures:
        try:
            return solve_exactly(self.space, self.call, list_rounds=self.needs.list_rounds, early=self._solved_early)
        except LimitError as error:
            smaller = self.setup.to_make_smaller
            cure = f"leave out --exact, or {smaller}" if smaller else f"{error.cure}, or leave out --exact"
            raise LimitError(error.problem, cure, error.place, "--exact cannot be met") from None

    def _solved_early(self, figures: Figures) -> None:
        self.early = figures

    @cached_property
    def _quick(self) -> Figures | None:
        return solve_if_quick(self.space, self.call, self.needs.list_rounds, self._solved_early)

    @cached_property
    def pilot(self) -> "Pilot":
        from probcalc.solve.sampled.sample import Pilot

        pilot = Pilot(self.setup, self.call.part("Trying the fight"), self.seed)
        self.tally = self.tally or pilot.tally
        return pilot

    def _proof_is_in_reach(self) -> bool:
        if self.pilot.outlasts_the_limit:
            return False
        if self.method.in_a_hurry and not self.needs.proof_only:
            return self.is_duel or self.pilot.spread < NO_QUICK_PROOF
        if self.budget <= _SMALL_BUDGET or self.tolerance > TOLERANCE:
            return True
        most = _NO_PROOF * (10 if self.needs.proof_only else 1)
        return self.pilot.spread < most * max(1, self.budget / limits.BUDGET)

    def _prove(self) -> None:
        try:
            for proof in self._passes(self.call.part(f"{self._headline()}Proving")):
                self.proof = proof
        except LimitError:  # The fight has too many ways to begin.
            self.proof = None

    def _passes(self, call: Call) -> Iterator[Figures]:
        from probcalc.solve.bounded import duel
        from probcalc.solve.bounded.frontier import Frontier
        from probcalc.solve.bounded.passes import DUEL_GROWTH, is_hopeless, passes, quick_passes

        def if_long() -> Figures | None:
            return self._quick

        follower = duel.Duel(self.space, call) if duel.suits(self.setup) else Frontier(self.space, call)
        if not self.method.in_a_hurry or (self.needs.proof_only and not self.is_duel):
            worth = max(_USEFUL * self.needs.proof_only, self.tolerance)
            yield from passes(follower, self.tolerance, worth, self.budget, if_long)
            return
        follower.is_hopeless = is_hopeless
        if isinstance(follower, Frontier):
            yield from quick_passes(follower, *(_DUEL_BUDGETS if self.is_duel else PARTY_BUDGETS), if_long)
        # Forgetting death makes statuses that folding has not compared.
        elif isinstance(self.setup.policy, Folded) or not any(fighter.mortal for fighter in self.setup.fighters):
            yield from quick_passes(follower, *_DUEL_BUDGETS, if_long, DUEL_GROWTH)
        else:
            yield from quick_passes(follower, _DUEL_BUDGETS[0], _DEATHS_BUDGET, if_long, DUEL_GROWTH)
            if self.proof and self.proof.error > ROUGH_TOLERANCE:
                undying = duel.Duel(self.space, call, counts_deaths=False)
                undying.is_hopeless = is_hopeless
                for proof in quick_passes(undying, *_DUEL_BUDGETS, if_long, DUEL_GROWTH):
                    if proof.error < min(self.proof.error, PRECISION):
                        yield with_estimated_deaths(proof, self._deaths)

    @cached_property
    def _deaths(self) -> Figures:
        from probcalc.solve.sampled.sample import played, tallied

        call = self.call.part("Simulating deaths")
        return tallied(self.setup, played(self.setup, call, self.seed, range(_DEATHS_TRIALS))).figures

    def _instead_of_tolerance(self) -> Solution:
        if self._quick:
            return Solution(self._quick)
        reached = f"the error reached is {self.proof.error:.2g}" if self.proof else "the fight is too large or too long"
        cure = f"allow a larger one, or leave it out for an estimate, or {self._cure()}"
        raise LimitError(reached, cure, context=f"--tolerance {self.tolerance:g} cannot be met")

    @property
    def _outlasts_the_limit(self) -> bool:
        return self.pilot.outlasts_the_limit or bool(self.proof and len(self.proof.rounds.exactly) >= limits.ROUNDS)

    def _cure(self) -> str:
        if self._outlasts_the_limit:
            return f"use --exact, as the fight can outlast the limit of {limits.ROUNDS:,} rounds"
        return f"give a --budget above {self.budget}"

    def _headline(self) -> str:
        if self.tally is None or self.needs.watcher:  # A watcher is given the estimate itself.
            return ""
        heroes = self.tally.ending(HEROES)
        if heroes.high - heroes.low > SAYS_LITTLE:
            return ""
        return f"Heroes win ~{heroes.value:.1%} ({heroes.low:.1%} to {heroes.high:.1%}). "

    def _estimate(self) -> None:
        from probcalc.solve.sampled.control.planning import further_trials, planned
        from probcalc.solve.sampled.fights import Fights
        from probcalc.solve.sampled.sample import played
        from probcalc.solve.sampled.tally import Tally
        from probcalc.solve.sampled.trials import allowance, wanted

        if self.needs.paired or self.needs.counted:
            chances = None if self.needs.paired else map(self.pilot.tally.ending, ENDINGS)
            allowed, wager = allowance(self.method, wanted(self.method, chances), self.pilot.work), None
        else:
            allowed, wager = planned(self.method, self.pilot)
        trials, tally = allowed.trials, Tally(self.setup, wager)
        call = self.call.part(f"{self._headline()}Simulating")
        # A watcher gets a first part early, if that is surer than the pilot.
        early = trials // _EARLY_SHARE
        first = early if self.needs.watcher and early > self.pilot.tally.trials else None
        begun = wager.control.begun if wager else Fights
        for fights in played(self.setup, call, self.seed, range(trials), first_block=first, begun=begun):
            # A copy, so that an interrupt never finds a block half counted.
            self.tally = tally = tally.plus(fights)
            if self.needs.paired:
                self.needs.paired(fights)
            self._improved()
        while trials == allowed.wanted and (serials := further_trials(self.method, tally)):
            for fights in played(self.setup, call.part("", done=1.0), self.seed, serials, begun=begun):
                self.tally = tally = tally.wagering_on(fights)
        if unfinished := tally.count(None):
            note = (
                f"{unfinished:,} of {trials:,} simulated fights were still going after {limits.ROUNDS:,} rounds. "
                "They could end any way, so they widen the intervals, and the mean of rounds is too low."
            )
            self.notes.append(for_files(note, " --exact has no limit on rounds."))
        else:
            self.notes += allowed.note("fight")
