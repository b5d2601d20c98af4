"""The states of one fight, and the moves between them, for the solvers that follow every outcome.

A move is the tables collapsed: all of a turn's readings, its next roll, and the changes that follow. Most turns
are one move. If a turn needs more, the state between them says where the turn has got to.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from msgspec import Struct

from probcalc import limits
from probcalc.model import common, order, rerolling, tables
from probcalc.model.common import Whole
from probcalc.model.initiative import Start, starts
from probcalc.model.order import Candidates, TurnOrder
from probcalc.model.setup import FightSetup
from probcalc.model.steps import END, FLED, Apply, Choose, Participants, Roll, Status, Update
from probcalc.model.tables import Node, Reading, Source, Tables
from probcalc.probability.numbering import Numbering
from probcalc.probability.numbers.weights import Weights

FALLEN = 0  # the code of anyone who has fallen, as they are all alike
TURN_OVER = 0  # the number of the node that ends a turn

# The round (up to the steady one), the number of a `Moment`, and each fighter's code.
State = tuple[int, int, tuple[int, ...]]


class Codec:
    """Packs one fighter's status and wounds into a code: a small whole number, or an array of them.

    It numbers the fighter's statuses afresh, so that codes do not depend on what else the tables have served.
    """

    keeps_remains = False  # whether `left` depends on the status

    def __init__(self, limit: int, may_flee: bool = False) -> None:
        self.limit = limit
        self.statuses = Numbering(tables.DOWN)
        # Codes up to this one are out of the fight. Only one who may flee needs a code for having done so.
        self.fled = self.pack(self.statuses(tables.FLED), 0) if may_flee else FALLEN

    @property
    def size(self) -> int:
        """No code has reached this."""
        return len(self.statuses.values) * self.limit

    def pack(self, status: Whole, wounds: Whole) -> Whole:
        return status * self.limit + wounds

    def unpack(self, code: Whole) -> tuple[Whole, Whole]:
        status, wounds = divmod(code, self.limit)
        return status, wounds

    def wounds(self, code: Whole) -> Whole:
        return code % self.limit

    def collapsed(self, before: Status | None, update: Update | None) -> int:
        """The number that `left` is given for a status that puts the fighter out."""
        return 0

    def left(self, status: Whole, wounds: Whole, fate: Whole) -> Whole:
        """The code of one who has left the fight."""
        return self.fled * (fate == common.FLEES)


class Turn(NamedTuple):
    """Where a turn has got to, as a number in `StateSpace.nodes`, and who takes part."""

    node: int
    participants: Participants
    heads: tuple[int, ...] = ()  # see `order.heads`

    @property
    def members(self) -> tuple[int, ...]:
        """The fighters who have a role, each once."""
        return _members(self.participants)


def _members(participants: Participants) -> tuple[int, ...]:
    return tuple({who: None for who in participants if who is not None})


class _Turned(NamedTuple):
    """A node that no state holds: some go down or get up, and the turn goes on to another."""

    changes: tuple[tuple[int, bool], ...]  # roles, and whether each is to be down
    node: int


class Filled(Struct, frozen=True):
    """A node that no state holds: the actor takes the present slot, and its turn begins at another."""

    waiting: tuple[int, ...]  # see `TurnOrder.waiting`
    actor: int
    node: int


class Moment(NamedTuple):
    """All of a state but its round and its fighters' codes. `turn` is None unless one is under way."""

    order: TurnOrder
    turn: Turn | None = None


class Choices(NamedTuple):
    """The ways that a moment's turn can go on, one for each fighter that it may choose."""

    turns: tuple[Turn, ...]
    by_wounds: Candidates | None  # if their wounds settle the choice; otherwise each turn is as likely


# What a move does to one of the fighters who take part: the wounds added, its new status as its codec numbers it,
# whether it collapses, its prospect (see `common.fate`), and whether that is first blood.
Effect = tuple[int, int, bool, int, bool]
# Each member's effect, and the node that comes next.
Outcome = tuple[tuple[Effect, ...], int]


class Move:
    """Compared by identity, which makes it a cheap key for caches."""

    def __init__(self, members: tuple[int, ...], outcomes: Weights[Outcome]) -> None:
        self.members, self.outcomes = members, outcomes


class Fall(NamedTuple):
    """A fighter leaves the fight, by one of `common.FATES`."""

    who: int
    wounds: int
    fate: int


class StateSpace:
    """Every `State` of one fight, and the moves from it. Both are found only as they are asked for."""

    def __init__(self, setup: FightSetup, shared: Tables) -> None:
        self.setup, self.tables = setup, shared
        self.codecs = [Codec(fighter.limit, fighter.may_flee) for fighter in setup.fighters]
        self.moments: Numbering[Moment] = Numbering()
        self.nodes: Numbering[Any] = Numbering(END)  # of the tables, and any that a subclass adds
        self.rolls: set[Roll] = set()  # those that its moves have met
        self.choices, self.move, self.after = cache(self._choices), cache(self._move), cache(self._after)
        self.landing, self._collapsed, self._members = cache(self._land_one), cache(self._collapse), cache(_members)
        self._initiative = cache(partial(rerolling.roll_of, setup))

    def begin(self, start: Start) -> tuple[int, tuple[int, ...]]:
        """The first moment, and each fighter's code."""
        statuses = map(self.tables.number, start.statuses)
        codes = map(self.code, range(len(self.codecs)), statuses, (f.wounds for f in self.setup.fighters))
        return self.moments(Moment(order.first_order(self.setup, start.slots, start.position))), tuple(codes)

    def beginnings(self) -> Weights[tuple[int, tuple[int, ...]]]:
        return starts(self.setup).map(self.begin)

    def further_events(self, order: TurnOrder, codes: Sequence[int], wounds: Sequence[int]) -> Sequence[Hashable]:
        """What a subclass wants the exact method to count, as a fight ends."""
        return ()

    def code(self, who: int, status: int, wounds: int) -> int:
        """From a status by its number in the tables."""
        codec = self.codecs[who]
        if status <= tables.LAST_OUT:
            return int(codec.fled) if status == tables.FLED else FALLEN
        return int(codec.pack(codec.statuses(status), wounds))

    def status(self, who: int, code: int) -> Status | None:
        """None for one who has fallen."""
        codec = self.codecs[who]
        if code == codec.fled != FALLEN:
            return FLED
        return self.tables.statuses[codec.statuses.values[codec.unpack(code)[0]]]

    def first_node(self, turn_order: TurnOrder, present: int) -> Node:
        """Of the turn that is about to begin. One who is down has its turn too."""
        actor, band = turn_order.slot
        if band in rerolling.BANDS:
            return self.tables.node(self._initiative(turn_order.slot, turn_order.standing))
        return self.tables.node(
            self.setup.fighters[actor].turns[band] if (present | turn_order.down) >> actor & 1 else END
        )

    def _choices(self, moment: int, round: int) -> Choices:
        turn_order, turn = self.moments.values[moment]
        actor = turn_order.slot.who
        present = turn_order.present(self.setup.arrived(round))
        if turn is None:
            turn = Turn(self.nodes(self.first_node(turn_order, present)), order.alone(actor))
        heads = order.heads(self.setup, actor, present)
        turns: tuple[Turn, ...] = (turn._replace(heads=heads),)
        by_wounds = None
        for _ in range(limits.TURN_STEPS):
            if len(turns) > 1 or not isinstance(step := self.nodes.values[turns[0].node], Choose):
                return Choices(turns, by_wounds)
            before = turns[0].participants
            found = order.candidates(self.setup, step, before, present, turn_order.down)
            turns = tuple(
                Turn(
                    self.nodes(self.tables.node(step.if_nobody if who is None else step.then)),
                    order.with_role(before, step.role, who),
                    heads,
                )
                for who in found.chosen
            )
            by_wounds = found if len(found.scores) > 1 else None
        raise limits.endless_turn()

    def moves(self, round: int, moment: int, codes: Sequence[int]) -> Iterator[tuple[Turn, Move]]:
        """A state's next moves, all equally likely."""
        turns, by_wounds = self.choices(moment, round)
        codecs, fighters = self.codecs, self.setup.fighters
        if by_wounds:
            turns = (turns[by_wounds.least(lambda who: codecs[who].wounds(codes[who]))],)
        for turn in turns:
            members = self._members(turn.participants)
            statuses, wounds = zip(*[codecs[who].unpack(codes[who]) for who in members], strict=True)
            bands = [own[n] for who, n in zip(members, wounds, strict=True) if (own := fighters[who].wound_bands)]
            yield turn, self.move(turn, round, *statuses, *bands)

    def _move(self, turn: Turn, round: int, *known: int) -> Move:
        """`known` is each member's status by its codec, and then the wound band of each who has those."""
        given, fighters, members = iter(known), self.setup.fighters, self._members(turn.participants)
        statuses: dict[int | None, int] = {who: self.codecs[who].statuses.values[next(given)] for who in members}
        bands: dict[int | None, int] = {who: next(given) for who in members if fighters[who].wound_bands}
        node = self.nodes.values[turn.node]
        for _ in range(limits.TURN_STEPS):
            if not isinstance(node, Reading):
                return self._collapsed(node, turn.participants, tuple(statuses.values()))
            if node.source is Source.STATUS:
                value = statuses.get(turn.participants[node.role], tables.DOWN)
            elif node.source is Source.WOUNDS:
                value = bands.get(turn.participants[node.role], 0)
            else:
                value = self.setup.round_read(round) if node.source is Source.ROUND else turn.heads[node.role]
            node = self.tables.read(node, value)
        raise limits.endless_turn()

    def _collapse(self, node: Node, participants: Participants, statuses: tuple[int, ...]) -> Move:
        """`statuses` is by member."""
        shared, members, first_blood = self.tables, self._members(participants), self.setup.first_blood
        numberings = [self.codecs[who].statuses for who in members]
        unchanged = [(0, own(status), False, 0, False) for own, status in zip(numberings, statuses, strict=True)]
        places = {role: members.index(who) for role, who in enumerate(participants) if who is not None}

        def outcome(branch: Node) -> Outcome:
            if not isinstance(branch, Apply):
                return tuple(unchanged), self.nodes(branch)
            effects = unchanged.copy()
            for change in branch.changes:
                if (place := places.get(change.role)) is not None and statuses[place]:
                    status = shared.updated(change.update, statuses[place])
                    collapsed = status <= tables.LAST_OUT
                    codec, before = self.codecs[members[place]], shared.statuses[statuses[place]]
                    effects[place] = (
                        change.wounds,
                        codec.collapsed(before, change.update) if collapsed else codec.statuses(status),
                        collapsed,
                        shared.prospects[status],
                        first_blood and change.draws_blood,
                    )
            return tuple(effects), self.node_after(branch)

        if not isinstance(node, Roll):
            return Move(members, Weights.certain(outcome(node)))
        self.rolls.add(node)
        return Move(members, shared.branches(node).map(outcome))

    def node_after(self, apply: Apply) -> int:
        node = TURN_OVER if apply.then is END else self.nodes(self.tables.node(apply.then))
        if not self.setup.may_go_down:
            return node
        changes = tuple([(change.role, change.down) for change in apply.changes if change.down is not None])
        return self.nodes(_Turned(changes, node)) if changes else node

    def land(
        self, moment: int, codes: Sequence[int], turn: Turn, move: Move
    ) -> Iterator[tuple[int, int, tuple[int, ...], Sequence[Fall]]]:
        """Each outcome of a move from one state: its weight, the next moment, everyone's codes, and who fell."""
        landing, members, after = self.landing, move.members, list(codes)
        quiet = self.after(moment, 0, 0, None)
        for (effects, node), weight in move.outcomes.counts.items():
            falls: tuple[Fall, ...] = ()
            fell = bled = 0
            for who, effect in zip(members, effects, strict=False):
                after[who], fall, bleeds = landing(who, codes[who], effect)
                if fall:
                    falls += (fall,)
                    fell |= 1 << who
                bled |= bleeds
            if fell or bled or node != TURN_OVER:
                yield weight, self.after(moment, fell, bled, onward(turn, node)), tuple(after), falls
            else:
                yield weight, quiet, tuple(after), falls

    def _land_one(self, who: int, code: int, effect: Effect) -> tuple[int, Fall | None, int]:
        """A fighter's next code, its fall if it falls, and its bit if that was first blood."""
        codec = self.codecs[who]
        added, status, collapsed, prospect, bleeds = effect
        wounds, falls = common.wounded(codec.wounds(code), added, codec.limit, collapsed)
        if falls:
            fate = common.fate(wounds, codec.limit, prospect)
            return codec.left(status, wounds, fate), Fall(who, wounds, fate), bleeds << who
        return codec.pack(status, wounds), None, bleeds << who

    def _after(self, moment: int, fell: int, bled: int, turn: Turn | None) -> int:
        """The next moment. `turn` is what is left of the present one, if anything."""
        before, turned = self.moments.values[moment].order, 0
        node = None if turn is None else self.nodes.values[turn.node]
        if isinstance(node, rerolling.Ordered):
            return self.moments(Moment(before._replace(slots=node.slots, position=0, opens_round=False)))
        if isinstance(node, Filled):
            begun = Turn(node.node, order.alone(node.actor))
            return self.moments(Moment(before.filled_by(node.actor, node.waiting), begun))
        if turn is not None and isinstance(node, _Turned):
            turned, turn = before.turned(node.changes, turn.participants), onward(turn, node.node)
        over = turn is None or bool(fell >> before.slot.who & 1)
        following = before.after(self.setup, fell, bled, over, turned)
        return self.moments(Moment(following, None if over or following.ending else turn))


def onward(turn: Turn, node: int) -> Turn | None:
    """What is left of a turn that has come to this node."""
    return None if node == TURN_OVER else Turn(node, turn.participants)
