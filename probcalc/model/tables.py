"""A game's steps, compiled into tables as they are met. Every solver reads these, and none calls the rules.

A step that reads the state becomes a tree, with a `Reading` at each fork. It is found by running the step on the
answers so far, until the step asks for one more. Forced steps and decisions leave only their readings behind.
"""

from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any, TypeVar

from probcalc import limits
from probcalc.call import Call
from probcalc.model.steps import Apply, Choose, Decide, End, Forced, Policy, Roll, Status, Step, Update, following
from probcalc.probability.weights import Weights

T = TypeVar("T", bound=Hashable)

# The first two status numbers are for those who have fallen, or are about to for their status alone.
DOWN, DOWN_AND_DYING = range(2)


class Source(Enum):
    STATUS = "status"
    WOUND_BAND = "wound band"
    ROUND = "round"


class Reading:
    """A fork: `step`, having been given `answers`, reads one more thing."""

    def __init__(self, source: Source, role: int, aspect: Callable[[Any], Hashable] | None) -> None:
        self.source, self.role, self.aspect = source, role, aspect
        self.step: Step
        self.answers: tuple[Hashable, ...]
        self.by_answer: dict[Hashable, Node] = {}


# Where a turn can stand, once forced steps and decisions are taken.
Node = Reading | Choose | Roll | Apply | End


class _Unanswered(Exception):
    def __init__(self, reading: Reading) -> None:
        self.reading = reading


class _Replay:
    """A `View` that gives the answers that it has, and stops the step at the first that it lacks."""

    def __init__(self, answers: tuple[Hashable, ...]) -> None:
        self.answers = list(reversed(answers))

    def _answer(self, source: Source, role: int = 0, aspect: Callable[[Any], Hashable] | None = None) -> Any:
        if not self.answers:
            raise _Unanswered(Reading(source, role, aspect))
        return self.answers.pop()

    def stands(self, role: int) -> bool:
        return self.see(role, lambda status: status is not None)

    def see(self, role: int, aspect: Callable[[Any], T]) -> T:
        answer: T = self._answer(Source.STATUS, role, aspect)
        return answer

    def wound_band(self, role: int) -> int:
        return int(self._answer(Source.WOUND_BAND, role))

    def round(self) -> int:
        return int(self._answer(Source.ROUND))


class Tables:
    """They hold no fighter's number or name, so all fights with one policy can share them."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.statuses: list[Status | None] = [None, None]
        self.dying = bytearray([False, True])  # by status, in a form that an array can read as it grows
        self._numbers: dict[Status, int] = {}
        self._nodes: dict[Step, Node] = {}
        self._branches: dict[Roll, Weights[Node]] = {}
        self._updated: dict[tuple[Update, int], int] = {}

    @staticmethod
    def of(policy: Policy, call: Call) -> "Tables":
        return call.shared((Tables, policy), lambda: Tables(policy))

    def number(self, status: Status) -> int:
        number = self._numbers.get(status)
        if number is None:
            if status.collapsed:
                number = DOWN_AND_DYING if status.dying else DOWN
            else:
                number = len(self.statuses)
                self.statuses.append(status)
                self.dying.append(status.dying)
            self._numbers[status] = number
        return number

    def updated(self, update: Update | None, status: int) -> int:
        if update is None or status <= DOWN_AND_DYING:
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
        assert isinstance(step, Choose | Roll | Apply | End)
        return step

    def read(self, reading: Reading, value: int) -> Node:
        """Go on from a fork, given the status number, wound band or round. One value serves a run of readings."""
        source, role = reading.source, reading.role
        node: Node = reading
        for _ in range(limits.TURN_STEPS):
            if not (isinstance(node, Reading) and node.source is source and node.role == role):
                return node
            answer = node.aspect(self.statuses[value]) if node.aspect else value
            onward = node.by_answer.get(answer)
            if onward is None:
                onward = node.by_answer[answer] = self._compiled(node.step, (*node.answers, answer))
            node = onward
        raise limits.endless_turn()

    def branches(self, roll: Roll) -> Weights[Node]:
        """Where a roll leads, from its worst outcome to its best."""
        found = self._branches.get(roll)
        if found is None:
            outcomes = roll.chance.outcomes
            in_order = Weights(dict(sorted(outcomes.counts.items())), outcomes.total)
            found = self._branches[roll] = in_order.map(lambda outcome: self.node(roll.after(outcome)))
        return found
