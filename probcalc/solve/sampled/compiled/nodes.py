"""The tables as the kernel asks for them: each node a number, and a record of whole numbers laid out as in round.h."""

from array import array
from bisect import bisect_right
from collections.abc import Hashable

from probcalc.errors import GameError
from probcalc.model.setup import mask
from probcalc.model.steps import ROLES, Among, Apply, Aspect, Choose, End, Pick, Roll, Update
from probcalc.model.tables import LAST_OUT, Node, Outcomes, Reading, Source, Tables
from probcalc.probability.numbering import Numbering
from probcalc.solve.sampled import luck

_READ_ASPECT, _CHOOSE, _ROLL, _APPLY, _END = range(len(Source), len(Source) + 5)  # Other readings go by their source.
_AMONG = (Among.ALLIES, Among.DOWN, Among.ENEMIES, Among.TARGETS, Among.MELEE_TARGETS)
_PICKS = (Pick.TARGETING, Pick.FIRST, Pick.NEXT, Pick.MOST_WOUNDED)
_GOES_DOWN = {None: 0, True: 1, False: -1}
_GUIDE = range(0, 1 << luck.BITS, 1 << luck.BITS - 8)
_PROSPECT_BITS = 2


class Nodes:
    """The kernel calls `described`, `after`, `updated` and `seen`: once for each thing, and one thread at a time."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._nodes: list[Node | Outcomes] = []
        self._numbers: dict[int, int] = {}  # by identity, as the tables have only one of each
        self.updates: Numbering[Update | None] = Numbering(None)
        self._chances: Numbering[int] = Numbering()  # by the identity of their outcomes
        self._aspects: Numbering[Aspect] = Numbering()
        self._answers: Numbering[tuple[int, Hashable]] = Numbering()  # with its aspect, as unlike types can be equal

    def instruction(self, node: Node | Outcomes) -> int:
        number = self._numbers.setdefault(id(node), len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(node)
        return number

    def described(self, number: int) -> bytes:
        node = self._nodes[number]
        if isinstance(node, Outcomes):
            thresholds = luck.thresholds(node.weights, node.total)
            guide = array("i", [bisect_right(thresholds, draw) for draw in _GUIDE])
            return b"".join([array("q", [0, _END]), guide, array("q", thresholds)])
        return array("q", self._record(node)).tobytes()

    def _record(self, node: Node) -> list[int]:
        """How many exits it has, its operation, and then its details."""
        if isinstance(node, Apply):
            if len(node.changes) > len(ROLES):
                raise GameError("it has more changes than there are roles", "give at most one for each", "Apply")
            record = [not isinstance(node.then, End), _APPLY, len(node.changes)]
            for own in node.changes:
                update = self.updates(own.update)
                record += own.role, update, own.capped_wounds, own.draws_blood, _GOES_DOWN[own.down]
            return record
        if isinstance(node, Reading):
            if isinstance(node.aspect, Aspect):
                return [0, _READ_ASPECT, node.role, self._aspects(node.aspect)]
            return [0, node.source, node.role]
        if isinstance(node, Roll):
            outcomes = self.tables.outcomes(node)
            return [len(outcomes.values), _ROLL, self.instruction(outcomes), self._chances(id(outcomes))]
        if isinstance(node, Choose):
            among = (_AMONG.index(node.among), 0) if isinstance(node.among, Among) else (len(_AMONG), node.among)
            return [2, _CHOOSE, node.role, _PICKS.index(node.pick), *among, mask(set(node.skip))]
        return [0, _END]

    def after(self, number: int, value: int) -> int:
        """`value` is what was read, the place of a roll's outcome, or whether anyone was chosen."""
        node, tables = self._nodes[number], self.tables
        if isinstance(node, Reading):
            if isinstance(node.aspect, Aspect):
                return self.instruction(tables.answered(node, self._answers.values[value][1]))
            return self.instruction(tables.read(node, value))
        if isinstance(node, Roll):
            return self.instruction(tables.branch(node, value))
        assert isinstance(node, Choose | Apply)
        return self.instruction(tables.node(node.if_nobody if isinstance(node, Choose) and not value else node.then))

    def updated(self, update: int, status: int) -> int:
        """The new status, with its prospect in the low bits."""
        tables = self.tables
        if (change := self.updates.values[update]) is not None and status > LAST_OUT:
            status = tables.number(change(tables.statuses[status]))
        return status << _PROSPECT_BITS | tables.prospects[status]

    def seen(self, aspect: int, status: int) -> int:
        """The number of an aspect's answer. All the steps that read that aspect share it."""
        return self._answers((aspect, self._aspects.values[aspect](self.tables.statuses[status])))
