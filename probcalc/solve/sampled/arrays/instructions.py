"""The tables as arrays, so that many fights can each take their next step at once.

Each node of the tables becomes an instruction: a whole number with an operation in its low bits, and above them a
row in that operation's arrays.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from probcalc.model.steps import GROUPS, ROLES, Among, Apply, Aspect, Choose, End, Pick, Roll, Update
from probcalc.model.tables import Node, Reading, Source, Tables
from probcalc.probability.arrays import Ints
from probcalc.probability.numbering import Numbering
from probcalc.solve.lookup import UNKNOWN, Lookup, grown, sorted_distinct
from probcalc.solve.sampled import luck


class Choice(NamedTuple):
    """All of a `Choose` that its operation stands for. With no `among`, each row has its own mask."""

    role: int
    pick: Pick
    among: Among | None
    skip: tuple[int, ...]


# The operations. A reading has one for each role or group, and choices are numbered as they are met.
READINGS = [(Source.STATUS, role) for role in ROLES] + [(Source.WOUNDS, role) for role in ROLES]
READINGS += [(Source.COUNT, group) for group in GROUPS] + [(Source.ROUND, 0)]
FIRST_CHOICE = len(READINGS)
OPERATION_BITS = 7
ROLL, APPLY, END = range(125, 1 << OPERATION_BITS)  # END is a whole instruction, as well as its operation
GOES_ON = 1 << len(ROLES)  # a bit beside those of the roles that are changed: the turn does not end there
_GUIDE_BITS = 10


class Instructions:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._instructions: dict[Node, int] = {}
        self._readings: dict[Source, list[Reading]] = {source: [] for source in Source}
        self._after_reading = {source: Lookup(self._reader(source)) for source in Source}
        self.choices: Numbering[Choice] = Numbering()
        self._chooses: list[Choose] = []
        self.masks, self._onward = np.zeros(0, np.int64), Lookup(self._after_choice)
        self._aspects: Numbering[Callable[[Any], Hashable] | None] = Numbering(None)
        self._answers: Numbering[tuple[Hashable, ...] | None] = Numbering(None, ())
        self._aspect_of, self._answer_of = np.zeros(0, np.int32), Lookup(self._answer)
        self._rolls: list[Roll] = []
        self._chance_of, self._after_roll = np.zeros(0, np.int32), Lookup(self._branch)
        # By chance: where its outcomes begin among the thresholds, whose high bits are the chance's number.
        self._chances: Numbering[Any] = Numbering()
        self._starts, self._thresholds, self._most_outcomes = np.zeros(1, np.int64), np.zeros(0, np.int64), 1
        self._guide = np.zeros(0, np.int32)  # by chance and a draw's first bits: its outcome, if that settles it
        self.updates: Numbering[Update | None] = Numbering(None)
        self._updated = Lookup(lambda update, status: tables.updated(self.updates.values[update], status))
        # Changes, and by their row: each role's update, wounds and first blood, and the next instruction if known.
        self._applies: list[Apply] = []
        self.update, self.added = np.zeros((len(ROLES), 0), np.int32), np.zeros((len(ROLES), 0), np.int16)
        self.bleeds, self._then = np.zeros((len(ROLES), 0), bool), np.zeros(0, np.int32)
        self.roles_changed = np.zeros(0, np.int8)  # a bit for each
        self.goes_down = np.zeros((len(ROLES), 0), np.int8)  # 1, or -1 if it gets up

    def instruction(self, node: Node) -> int:
        found = self._instructions.get(node)
        if found is None:
            if isinstance(node, Reading):
                code, row = READINGS.index((node.source, node.role)), len(self._readings[node.source])
                self._readings[node.source].append(node)
            elif isinstance(node, Choose):
                among = node.among if isinstance(node.among, Among) else None
                code = FIRST_CHOICE + self.choices(Choice(node.role, node.pick, among, node.skip))
                row = self._add_choice(node)
                assert code < ROLL
            elif isinstance(node, Roll):
                code, row = ROLL, self._add_roll(node)
            elif isinstance(node, Apply):
                code, row = APPLY, self._add_apply(node)
            else:
                return END
            found = self._instructions[node] = row << OPERATION_BITS | code
        return found

    def _add_choice(self, choice: Choose) -> int:
        row = len(self._chooses)
        self._chooses.append(choice)
        self.masks, self._aspect_of = grown(self.masks, row + 1), grown(self._aspect_of, row + 1)
        self.masks[row] = 0 if isinstance(choice.among, Among) else choice.among
        onward = self.tables.node(choice.then)
        reads = isinstance(onward, Reading) and onward.role == choice.role and isinstance(onward.aspect, Aspect)
        self._aspect_of[row] = self._aspects(onward.aspect if reads else None)  # type: ignore[union-attr]
        return row

    def _answer(self, aspect: int, status: int) -> int:
        """0 for nobody, 1 for somebody of whom nothing is asked, and otherwise the number of the answer."""
        read = self._aspects.values[aspect]
        return self._answers((read(self.tables.statuses[status]),)) if read and status else int(status > 0)

    def _after_choice(self, row: int, answer: int) -> int:
        choice = self._chooses[row]
        node = self.tables.node(choice.then if answer else choice.if_nobody)
        for given in self._answers.values[answer] or ():
            assert isinstance(node, Reading)
            node = self.tables.answered(node, given)
        return self.instruction(node)

    def onward(self, rows: Ints, statuses: Ints) -> Ints:
        """What follows these choices, given the status of each one chosen. An `Aspect` of that is read at once."""
        if rows.min() == rows.max() and not self._aspect_of[rows[0]] and statuses.min():
            return np.full(len(rows), self._onward(rows[:1], np.ones(1, np.int32), len(self._chooses), 2)[0])
        answers = np.minimum(statuses, 1)
        if len(self._aspects.values) > 1:
            aspects = self._aspect_of.take(rows, mode="clip")
            answers = self._answer_of(aspects, statuses, len(self._aspects.values), len(self.tables.statuses))
        return self._onward(rows, answers, len(self._chooses), len(self._answers.values))

    def _add_apply(self, apply: Apply) -> int:
        row = len(self._applies)
        self._applies.append(apply)
        self.update, self.added = grown(self.update, row + 1, 0), grown(self.added, row + 1, 0)
        self.bleeds, self.roles_changed = grown(self.bleeds, row + 1, 0), grown(self.roles_changed, row + 1, 0)
        self._then, self.goes_down = grown(self._then, row + 1), grown(self.goes_down, row + 1, 0)
        for change in apply.changes:
            self.update[change.role, row], self.added[change.role, row] = (
                self.updates(change.update),
                change.capped_wounds,
            )
            self.bleeds[change.role, row] = change.draws_blood
            self.roles_changed[row] |= 1 << change.role
            if change.down is not None:
                self.goes_down[change.role, row] = 1 if change.down else -1
        if isinstance(apply.then, End):
            self._then[row] = END
        else:
            self.roles_changed[row] |= GOES_ON
        return row

    def _add_roll(self, roll: Roll) -> int:
        row = len(self._rolls)
        self._rolls.append(roll)
        if roll.chance not in self._chances.numbers:
            self._add_chance(roll)
        self._chance_of = grown(self._chance_of, row + 1)
        self._chance_of[row] = self._chances(roll.chance)
        return row

    def _add_chance(self, roll: Roll) -> None:
        outcomes = self.tables.outcomes(roll)
        thresholds = np.array(luck.thresholds(outcomes.weights, outcomes.total))
        number = self._chances(roll.chance)
        start, end = self._starts[number], self._starts[number] + len(thresholds)
        self._starts, self._thresholds = grown(self._starts, number + 2), grown(self._thresholds, end)
        self._starts[number + 1], self._thresholds[start:end] = end, thresholds + (number << luck.BITS)
        self._most_outcomes = max(self._most_outcomes, len(thresholds))
        edges = np.arange((1 << _GUIDE_BITS) + 1, dtype=np.int64) << luck.BITS - _GUIDE_BITS
        first, last = (thresholds.searchsorted(draws, "right") for draws in (edges[:-1], edges[1:] - 1))
        self._guide = grown(self._guide, number + 1 << _GUIDE_BITS)
        self._guide[number << _GUIDE_BITS : number + 1 << _GUIDE_BITS] = np.where(first == last, first, UNKNOWN)

    def _branch(self, row: int, outcome: int) -> int:
        return self.instruction(self.tables.branch(self._rolls[row], outcome))

    def _reader(self, source: Source) -> Callable[[int, int], int]:
        readings, read, instruction = self._readings[source], self.tables.read, self.instruction
        return lambda row, value: instruction(read(readings[row], value))

    def read(self, source: Source, rows: Ints, values: Ints) -> Ints:
        width = len(self.tables.statuses) if source is Source.STATUS else int(values.max()) + 1
        return self._after_reading[source](rows, values, len(self._readings[source]), width)

    def then(self, rows: Ints) -> Ints:
        """The instructions that follow these changes."""
        found: Ints = self._then.take(rows, mode="clip")
        if found.min() != UNKNOWN:
            return found
        for row in sorted_distinct(rows[found == UNKNOWN]).tolist():
            instruction = self.instruction(self.tables.node(self._applies[row].then))
            self._then[row] = instruction
        return self._then.take(rows)

    def chances(self, rows: Ints) -> Ints:
        """The number of each roll's chance."""
        return self._chance_of.take(rows, mode="clip")

    def roll(self, rows: Ints, draws: Ints) -> Ints:
        """Inverse transform sampling, so that a higher draw is never a worse outcome."""
        marked = self.chances(rows).astype(np.int64)
        marked <<= luck.BITS
        marked += draws
        outcomes = self._guide.take(marked >> luck.BITS - _GUIDE_BITS, mode="clip")
        unsettled = np.flatnonzero(outcomes == UNKNOWN)
        thresholds, marked = self._thresholds[: self._starts[len(self._chances.values)]], marked[unsettled]
        outcomes[unsettled] = thresholds.searchsorted(marked, "right") - self._starts[marked >> luck.BITS]
        return self._after_roll(rows, outcomes, len(self._rolls), self._most_outcomes)

    def updated(self, updates: Ints, statuses: Ints) -> Ints:
        return self._updated(updates, statuses, len(self.updates.values), len(self.tables.statuses))

    def prospects(self, statuses: Ints) -> Ints:
        return np.frombuffer(self.tables.prospects, np.int8).take(statuses)
