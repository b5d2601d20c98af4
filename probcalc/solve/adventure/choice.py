"""Choose how to work an adventure out, by the same sizes that `solve.choice` goes by for one fight."""

from collections.abc import Callable
from typing import NamedTuple

from probcalc import limits
from probcalc.call import Call
from probcalc.errors import LimitError
from probcalc.probability.numbers import intervals
from probcalc.solve.adventure import following
from probcalc.solve.adventure.ledger import Ledger
from probcalc.solve.adventure.sampled import UNFINISHED, Block, adventures
from probcalc.solve.adventure.scales import ExactScale, ProvenScale, SampledScale, Scale
from probcalc.solve.adventure.scenes import Plot
from probcalc.solve.bounded.passes import passes, quick_passes
from probcalc.solve.choice import NO_QUICK_PROOF, PARTY_BUDGETS, TOO_MANY_TO_LIST
from probcalc.solve.figures import BOUNDED, ESTIMATED, EXACT
from probcalc.solve.method import ROUGH_TOLERANCE, TOLERANCE, Method
from probcalc.solve.sampled.fights import Fights
from probcalc.solve.sampled.sample import spread_of
from probcalc.solve.sampled.trials import allowance, wanted

_PILOT_TRIALS = 2000


class Solution(NamedTuple):
    method: str
    states: int
    ledger: Ledger
    scale: Scale
    error: float = 0.0  # of a proof
    notes: tuple[str, ...] = ()


class Solving:
    """`paired` is given each block of sampled adventures, to compare them with another question's."""

    def __init__(self, plot: Plot, method: Method, call: Call, paired: Callable[[Block], None] | None = None) -> None:
        self.plot, self.method, self.call, self.paired = plot, method, call, paired
        self.so_far: Solution | None = None
        self.spread = 1.0

    def solve(self) -> Solution:
        method = self.method
        if method.exact:
            try:
                return self._exactly(only_if_quick=False)
            except LimitError as error:
                raise LimitError(error.problem, "leave out --exact", error.place, "--exact cannot be met") from None
        if method.tolerance is not None:
            return self._to_tolerance(method.tolerance)
        pilot, work = self._sampled(range(-_PILOT_TRIALS, 0), self.call.part("Trying the adventure"), self._measure)
        self.so_far = pilot
        if not method.estimate and not pilot.notes:
            if self.spread < TOO_MANY_TO_LIST and (found := self._if_quick()):
                return found
            found = self._proven() if method.budget or self.spread < NO_QUICK_PROOF else None
            if found and found.error <= method.good_enough:
                return found
        return self._estimated(pilot, max(1.0, work / _PILOT_TRIALS))

    def _measure(self, fights: Fights) -> None:
        self.spread = max(self.spread, spread_of(fights))

    def _exactly(self, only_if_quick: bool) -> Solution:
        ledger, states = following.exactly(self.plot, self.call, only_if_quick)
        return Solution(EXACT, states, ledger, ExactScale())

    def _if_quick(self) -> Solution | None:
        try:
            return self._exactly(only_if_quick=True)
        except LimitError:
            return None

    def _proven(self) -> Solution | None:
        method, found = self.method, None
        follower, tolerance = following.Follower(self.plot, self.call.part("Proving")), method.tolerance or TOLERANCE
        if method.in_a_hurry:
            each = quick_passes(follower, *PARTY_BUDGETS, lambda: None)
        else:
            each = passes(follower, tolerance, tolerance, method.budget or limits.BUDGET, lambda: None)
        try:
            for figures in each:
                assert follower.last is not None
                ledger, followed = follower.last
                found = Solution(BOUNDED, followed.held, ledger, ProvenScale(followed), figures.error)
                if self.so_far is None or found.error < ROUGH_TOLERANCE * 10:
                    self.so_far = found
        except LimitError:  # It has too many ways to begin a fight.
            pass
        return found

    def _to_tolerance(self, tolerance: float) -> Solution:
        proof = self._proven()
        if found := (proof if proof and proof.error <= tolerance else self._if_quick()):
            return found
        reached = f"the error reached is {proof.error:.2g}" if proof else "the adventure is too large"
        budget = self.method.budget or limits.BUDGET
        cure = f"allow a larger one, or leave it out for an estimate, or give a --budget above {budget}"
        raise LimitError(reached, cure, context=f"--tolerance {tolerance:g} cannot be met")

    def _sampled(
        self, serials: range, call: Call, between_rounds: Callable[[Fights], None] | None = None
    ) -> tuple[Solution, int]:
        """With the turns that it took."""
        ledger, unfinished, work = Ledger(self.plot), 0, 0
        for block in adventures(self.plot, ledger, call, self.method.chosen_seed, serials, between_rounds):
            unfinished, work = unfinished + int((block.endings == UNFINISHED).sum()), work + block.work
            if self.paired and serials.start == 0:
                self.paired(block)
        note = (
            f"{unfinished:,} of {len(serials):,} simulated adventures had a fight that was still going after "
            f"{limits.ROUNDS:,} rounds. They could end any way, so they widen the intervals."
        )
        return Solution(
            ESTIMATED, 0, ledger, SampledScale(len(serials), unfinished), 0.0, (note,) * bool(unfinished)
        ), work

    def _estimated(self, pilot: Solution, work: float) -> Solution:
        counts = pilot.ledger.won, *pilot.ledger.lost, *(point.mass for point in pilot.ledger.entering)
        chances = None if self.paired else [intervals.share(int(count), _PILOT_TRIALS) for count in counts]
        allowed = allowance(self.method, wanted(self.method, chances), work, len(pilot.ledger.lost))
        found, _ = self._sampled(range(allowed.trials), self.call.part("Simulating"))
        return found._replace(notes=(*found.notes, *allowed.note("adventure")))
