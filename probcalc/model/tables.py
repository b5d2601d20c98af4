"""A game's steps, compiled into tables as they are met. Every solver reads these, and none calls the rules.

A step that reads the state becomes a tree, with a `Reading` at each fork. It is found by running the step on the
answers so far, until the step asks for one more. Forced steps and decisions leave only their readings behind.
"""

from collections.abc import Callable, Hashable, Mapping
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from probcalc import limits
from probcalc.call import Call
from probcalc.errors import GameError
from probcalc.model import common, steps
from probcalc.model.steps import (
    Apply,
    Aspect,
    Chance,
    Choose,
    Decide,
    End,
    Forced,
    Offer,
    Policy,
    Roll,
    Status,
    Step,
    Update,
    View,
    following,
)
from probcalc.probability.numbers.weights import Weights

T = TypeVar("T", bound=Hashable)

# The first status numbers are for those who are out of the fight, or are about to be for their status alone.
DOWN, DOWN_AND_DYING, FLED = range(3)
LAST_OUT = FLED
_STEPS = range(limits.TURN_STEPS)


class Source(IntEnum):
    STATUS, WOUNDS, ROUND, COUNT = range(4)


class Reading:
    """A fork: `step`, having been given `answers`, reads one more thing. The `role` of a count is its group."""

    def __init__(self, source: Source, role: int, aspect: Callable[[Any], Hashable]) -> None:
        self.source, self.role, self.aspect = source, role, aspect
        self.step: Step
        self.answers: tuple[Hashable, ...]
        self.by_answer: dict[Hashable, Node] = {}


# Where a turn can stand, once forced steps and decisions are taken.
Node = Reading | Choose | Offer | Roll | Apply | End


class Outcomes(NamedTuple):
    """Those of a chance, from the worst for the roller to the best."""

    values: list[Any]
    weights: list[int]
    total: int


class _Unanswered(BaseException):
    """It passes through a game's own code, which must not catch it."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading


class _Stands(Aspect, frozen=True):
    def __call__(self, status: Status | None) -> bool:
        return status is not None


_STANDS = _Stands()


class _Replay:
    """A `View` that gives the answers that it has, and stops the step at the first that it lacks."""

    def __init__(self, answers: tuple[Hashable, ...]) -> None:
        self.answers = list(reversed(answers))

    def _answer(self, source: Source, role: int, aspect: Callable[[Any], T]) -> T:
        if not self.answers:
            raise _Unanswered(Reading(source, role, aspect))
        answer: Any = self.answers.pop()
        return answer  # type: ignore[no-any-return]

    def stands(self, role: int) -> bool:
        return self.see(role, _STANDS)

    def see(self, role: int, aspect: Callable[[Any], T]) -> T:
        return self._answer(Source.STATUS, role, aspect)

    def wounds(self, role: int, aspect: Callable[[int], T]) -> T:
        return self._answer(Source.WOUNDS, role, aspect)

    def round(self, aspect: Callable[[int], T]) -> T:
        return self._answer(Source.ROUND, 0, aspect)

    def count(self, group: int, aspect: Callable[[int], T]) -> T:
        return self._answer(Source.COUNT, group, aspect)


class Folded:
    """A policy whose tables take each of these statuses for another, which nothing in the fight can tell it from."""

    def __init__(self, policy: Policy, stand_ins: Mapping[Status, Status]) -> None:
        self.policy, self.stand_ins = policy, stand_ins

    def __call__(self, decision: Decide, view: View[Any]) -> Hashable:
        return self.policy(decision, view)


class Tables:
    """The compiled steps. They hold no fighter's number or name, so all fights with one policy can share them."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._stand_ins = policy.stand_ins if isinstance(policy, Folded) else {}
        self.statuses: list[Status | None] = [None, None, None]
        # By status, in a form that an array can read as it grows. See `common.fate`.
        self.prospects = bytearray(common.FATES)
        self._numbers: dict[Status, int] = {steps.FLED: FLED}
        self._nodes: dict[Step, Node] = {}
        self._outcomes: dict[Chance[Any], Outcomes] = {}
        self._branches: dict[Roll, Weights[Node]] = {}
        self._updated: dict[tuple[Update, int], int] = {}

    @staticmethod
    def of(policy: Policy, call: Call) -> "Tables":
        return call.shared((Tables, policy), lambda: Tables(policy))

    def number(self, status: Status) -> int:
        number = self._numbers.get(status)
        if number is None:
            if self._stand_ins and status in self._stand_ins:
                number = self.number(self._stand_ins[status])
            elif status.collapsed:
                number = DOWN_AND_DYING if status.dying else DOWN
            else:
                number = len(self.statuses)
                self.statuses.append(status)
                self.prospects.append(common.DIES if status.dying else common.FALLS)
            self._numbers[status] = number
        return number

    def updated(self, update: Update | None, status: int) -> int:
        if update is None or status <= LAST_OUT:
            return status
        found = self._updated.get((update, status))
        if found is None:
            found = self._updated[update, status] = self.number(update(self.statuses[status]))
        return found

    def node(self, step: Step) -> Node:
        """Where a step first reads or does something."""
        node = self._nodes.get(step)
        if node is None:
            node = self._nodes[step] = self._compiled(step, ())
        return node

    def _compiled(self, step: Step, answers: tuple[Hashable, ...]) -> Node:
        if isinstance(step, Forced | Decide):
            try:
                return self.node(following(step, _Replay(answers), self.policy))
            except _Unanswered as stop:
                stop.reading.step, stop.reading.answers = step, answers
                return stop.reading
        assert isinstance(step, Choose | Offer | Roll | Apply | End)
        return step

    def answered(self, reading: Reading, answer: Hashable) -> Node:
        node = reading.by_answer.get(answer)
        if node is None:
            node = self._compiled(reading.step, (*reading.answers, answer))
            if type(node) is Reading and node.role == reading.role and node.aspect is _STANDS is reading.aspect:
                node = self.answered(node, answer)  # One step often asks this just after another.
            reading.by_answer[answer] = node
        return node

    def read(self, reading: Reading, value: int) -> Node:
        """Go on from a fork, given the status number, wounds, round or count. One value serves a run of readings."""
        source, role = reading.source, reading.role
        seen = self.statuses[value] if source is Source.STATUS else value
        for _ in _STEPS:
            answer = reading.aspect(seen)
            node = reading.by_answer.get(answer)
            if node is None:
                node = self.answered(reading, answer)
            if type(node) is not Reading or node.role != role or node.source is not source:
                return node
            reading = node
        raise limits.endless_turn()

    def outcomes(self, roll: Roll) -> Outcomes:
        found = self._outcomes.get(roll.chance)
        if found is None:
            counts, total = (weights := roll.chance.outcomes).counts, weights.total
            if sum(counts.values()) != total:
                problem = f"its chances add up to {Fraction(sum(counts.values()), total)}, and not to 1"
                raise GameError(problem, "mend its weights", type(roll).__name__)
            in_order = sorted(counts)
            found = self._outcomes[roll.chance] = Outcomes(in_order, [counts[own] for own in in_order], total)
        return found

    def branch(self, roll: Roll, place: int) -> Node:
        """Where one of a roll's `outcomes` leads. A simulator never draws most of them, so it asks only for those."""
        return self.node(roll.after(self.outcomes(roll).values[place]))

    def branches(self, roll: Roll) -> Weights[Node]:
        """Where a roll leads, from its worst outcome to its best."""
        found = self._branches.get(roll)
        if found is None:
            values, weights, total = self.outcomes(roll)
            in_order = Weights(dict(zip(values, weights, strict=True)), total)
            found = self._branches[roll] = in_order.map(lambda outcome: self.node(roll.after(outcome)))
        return found
