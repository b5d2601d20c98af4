"""Every status that a fight could come to, with every reading and update that could meet it.

The fighters are followed one by one, and not in all their combinations. So a turn may find any other fighter with any
of its statuses and any wounds, in any round. That takes in all that can happen, and some that cannot.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from probcalc.model import order
from probcalc.model.initiative import starts
from probcalc.model.setup import FightSetup, mask, within
from probcalc.model.steps import ACTOR, Among, Apply, Choose, End, Participants, Pick, Roll, Update
from probcalc.model.tables import DOWN, LAST_OUT, Node, Reading, Source, Tables

_Point = tuple[Node, Participants]  # in a turn
_Statuses = Mapping[int, set[int]]  # by participant

_BRANCH_WORK, _CHANCE_WORK = 2, 30  # Working out a roll takes as long as following so many points.
_CARRYING = 0.2  # Taking a status to a point costs as much time and memory as this share of a question.


class TooLarge(Exception):
    pass


class Reach:
    """`most_points` limits the rules that are worked out, and `most_questions` the readings and updates of statuses."""

    def __init__(self, setup: FightSetup, shared: Tables, most_points: int, most_questions: int) -> None:
        self.setup, self.tables = setup, shared
        self._points_left, self._questions_left = most_points, float(most_questions)
        # By status. A reading gives None where the game's code fails, as it may on what cannot happen.
        self.readings: dict[int, dict[Reading, Node | None]] = defaultdict(dict)
        self.updates: dict[int, dict[Update, int]] = defaultdict(dict)
        # By fighter: the statuses that it can have while it has no role, and the points at which it is given one.
        self._idle: list[set[int]] = [set() for _ in setup.fighters]
        self._entries: list[list[_Point]] = [[] for _ in setup.fighters]
        # By point: the statuses that can come to it, those of them that are still to go on, and where they can go.
        self._met: dict[_Point, dict[int, set[int]]] = {}
        self._waiting: dict[_Point, dict[int, set[int]]] = {}
        self._onward: dict[_Point, dict[_Point, None]] = {}
        self._chances: set[int] = set()

    def _begin(self) -> None:
        for start in starts(self.setup).counts:
            for who, status in enumerate(start.statuses):
                self._rest(who, {self.tables.number(status)})
        for who, fighter in enumerate(self.setup.fighters):
            for step in fighter.turns.values():
                self._enter((self.tables.node(step), order.alone(who)), who)

    def stages(self) -> Iterator[Callable[[], None]]:
        """The work, in parts that are to be done in turn. Any may raise `TooLarge`."""
        yield self._begin
        while self._waiting:
            yield self._go_on

    def _go_on(self) -> None:
        for point in list(self._waiting):
            self._visit(point, self._waiting.pop(point))

    def _spend(self, points: int = 0, questions: float = 0) -> None:
        self._points_left -= points
        self._questions_left -= questions
        if min(self._points_left, self._questions_left) < 0:
            raise TooLarge

    def _enter(self, point: _Point, who: int) -> None:
        if not isinstance(point[0], End):
            self._entries[who].append(point)
            self._send(point, {who: self._idle[who]})

    def _rest(self, who: int, statuses: set[int]) -> None:
        if new := {status for status in statuses - self._idle[who] if status > LAST_OUT}:
            self._idle[who] |= new
            for point in self._entries[who]:
                self._send(point, {who: new})

    def _send(self, point: _Point, statuses: _Statuses) -> None:
        node, participants = point
        for who, own in statuses.items():
            if isinstance(node, End) or who not in participants:
                self._rest(who, own)
                continue
            if point not in self._met:
                self._met[point] = defaultdict(set)
                self._spend(points=1)
            if new := own - self._met[point][who]:
                self._spend(questions=len(new) * _CARRYING)
                self._met[point][who] |= new
                self._waiting.setdefault(point, defaultdict(set))[who] |= new

    def _visit(self, point: _Point, new: _Statuses) -> None:
        node, participants = point
        if isinstance(node, Apply):
            self._send((self.tables.node(node.then), participants), self._changed(node, participants, new))
        elif isinstance(node, Reading) and node.source is Source.STATUS and participants[node.role] is not None:
            self._read(node, participants, new)
        else:
            if point not in self._onward:
                self._onward[point] = dict.fromkeys(self._ways_on(node, participants))
            for later in self._onward[point]:
                self._send(later, new)

    def _changed(self, apply: Apply, participants: Participants, before: _Statuses) -> _Statuses:
        after = dict(before)
        for change in apply.changes:
            if (who := participants[change.role]) in after:
                found = {self._updated(change.update, status) for status in after[who]}
                after[who] = {own if own > LAST_OUT else DOWN for own in found}
                if change.wounds > 0:
                    after[who].add(DOWN)
        for who in after:
            if who == participants[ACTOR]:
                after[who] = after[who] - {DOWN}
            else:  # The turn ends here if its actor falls.
                self._rest(who, after[who])
        return after

    def _updated(self, update: Update | None, status: int) -> int:
        if update is None or status == DOWN:
            return status
        known = self.updates[status]
        if update not in known:
            self._spend(questions=1)
            known[update] = self.tables.updated(update, status)
        return known[update]

    def _read(self, reading: Reading, participants: Participants, new: _Statuses) -> None:
        """The one who is read goes where its status leads. The others go wherever any of its statuses does."""
        point, who = (reading, participants), participants[reading.role]
        assert who is not None
        onward, by_answer = self._onward.setdefault(point, {}), defaultdict[Node | None, set[int]](set)
        if others := {other: own for other, own in new.items() if other != who}:
            for later in onward:
                self._send(later, others)
        for status in new.get(who, ()):
            known = self.readings[status]
            if reading not in known:
                self._spend(questions=1)
                known[reading] = self._answered(reading, status)
            by_answer[known[reading]].add(status)
        for node, statuses in by_answer.items():
            if node is None:
                continue
            if (later := (node, participants)) not in onward:
                onward[later] = None
                self._send(later, {other: own for other, own in self._met[point].items() if other != who})
            self._send(later, {who: statuses})

    def _answered(self, reading: Reading, value: int) -> Node | None:
        try:
            return self.tables.read(reading, value)
        except Exception:  # If this can really happen, the solver will meet the same fault.
            return None

    def _ways_on(self, node: Node, participants: Participants) -> Iterator[_Point]:
        if isinstance(node, Choose):
            yield self.tables.node(node.if_nobody), order.with_role(participants, node.role, None)
            for who in self._candidates(node, participants):
                yield (later := (self.tables.node(node.then), order.with_role(participants, node.role, who)))
                if who not in participants:
                    self._enter(later, who)
        elif isinstance(node, Reading):
            found = (self._answered(node, value) for value in self._values(node, participants))
            yield from ((later, participants) for later in found if later is not None)
        else:
            assert isinstance(node, Roll)
            outcomes = self.tables.outcomes(node)
            self._spend(_BRANCH_WORK * len(outcomes.values) + _CHANCE_WORK * (id(outcomes) not in self._chances))
            self._chances.add(id(outcomes))
            yield from ((later, participants) for later in self.tables.branches(node).counts)

    def _candidates(self, step: Choose, participants: Participants) -> Iterable[int]:
        actor, last, among = participants[ACTOR], participants[step.role], step.among
        assert actor is not None
        if isinstance(among, Among):
            among = self.setup.side(actor) if among in (Among.ALLIES, Among.DOWN) else self.setup.enemies(actor)
        among &= ~mask({who for role in step.skip if (who := participants[role]) is not None})
        return [who for who in within(among) if step.pick is not Pick.NEXT or last is None or who > last]

    def _values(self, reading: Reading, participants: Participants) -> Iterable[int]:
        setup, actor = self.setup, participants[ACTOR]
        assert actor is not None
        if reading.source is Source.ROUND:
            return map(setup.round_read, range(1, setup.steady_round + 1))
        if reading.source is Source.COUNT:
            return range(setup.groups(actor)[reading.role].bit_count() + 1)
        who = participants[reading.role]
        return [0] if who is None else sorted({0, *setup.fighters[who].wound_bands})
