"""An attack or an ability once it is chosen: the move before it, and each of its targets."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from probcalc.games.wild_d6.fight.blow import Aim, Blow, FightFacts, in_reach
from probcalc.games.wild_d6.fight.ground import movement_check
from probcalc.games.wild_d6.fight.moving import Move
from probcalc.games.wild_d6.fight.status import UNSEATED, Status, TurnEnds
from probcalc.games.wild_d6.sheet.abilities import Ability
from probcalc.model.steps import (
    ACTOR,
    END,
    OTHER,
    Among,
    Apply,
    Change,
    ForEach,
    Step,
    View,
    release,
)

_TURN_ENDS = Apply((Change(ACTOR, update=TurnEnds()),))


class Turn(Struct, frozen=True):
    """How far a turn has got."""

    fight: FightFacts
    round: int
    band: str
    move: int  # as the turn began
    left: int  # of that
    taken: tuple[str, ...] = ()  # the actions that have not used it up: standing, mounting and minor actions
    minor: bool = False  # whether it has had its one minor action

    @property
    def end(self) -> Step:
        return _TURN_ENDS if self.fight.inflicts else END


def over_the_ground(turn: Turn, own: Status, move: Step, stuck: Step) -> Step:
    return movement_check(turn.fight.rules, own, turn.round, own.combatant.in_fight.move_need, move, stuck)


def moving(turn: Turn, own: Status, steps: int, then: Step, says: str = "{0} moves") -> Step:
    own = own.standing_up() if own.has(turn.round, "prone") else own
    return Move(turn.fight, turn.round, own, own.position + steps, then, says).first_step()


class Use(Struct, frozen=True):
    """An attack or an ability that the actor has chosen."""

    turn: Turn
    ability: Ability
    own: Status
    role: int
    squares: int  # that it can still move
    at_mount: bool
    goes_on: Callable[[Turn], Step]  # with the turn, if this is a minor action

    def after_moving(self, steps: int) -> Step:
        turn, own = self.turn, self.own
        there = (own.standing_up() if own.has(turn.round, "prone") else own).moved_to(own.position + steps)
        return moving(
            turn, own, steps, replace(self, turn=replace(turn, left=self.squares - abs(steps)), own=there).blow()
        )

    def blow(self) -> Step:
        turn, ability = self.turn, self.ability
        last = turn.end
        if ability.minor:
            only_one = turn.fight.rules.minor_actions == "one"
            last = self.goes_on(replace(turn, taken=(*turn.taken, ability.name), minor=only_one))
        further = last
        if ability.targets > 1:
            among = Among.ALLIES if ability.heals else Among.MELEE_TARGETS if ability.kind == "melee" else Among.TARGETS
            further = _Further(turn, ability, ability.targets - 1, among=among, then=last, skip=(self.role,)).start()
        blow = Blow(turn.fight, turn.round, ability, self.own, ACTOR, self.role, further, last, at_mount=self.at_mount)
        return Aim(blow)


class BacksAway(ForEach, frozen=True):
    use: Use

    def follow(self, view: View[Status]) -> Step:
        use, here, in_fight = self.use, self.use.own.position, self.use.own.combatant.in_fight
        if not view.see(OTHER, lambda enemy: abs(enemy.position - here) <= 1):
            return self.onward()
        assert in_fight.rear is not None
        there, most = view.see(use.role, lambda status: status.position), min(use.squares, abs(in_fight.rear - here))
        steps = next((n for n in range(most, 0, -1) if in_reach(use.ability, here + n * in_fight.backward, there)), 0)
        if not steps:
            return release(OTHER, self.then)
        return release(
            OTHER, over_the_ground(use.turn, use.own, use.after_moving(steps * in_fight.backward), self.then)
        )


class _Further(ForEach, frozen=True):
    """The targets of an ability after its first."""

    turn: Turn
    ability: Ability
    left: int

    def follow(self, view: View[Status]) -> Step:
        turn, ability, own = self.turn, self.ability, view.see(ACTOR, UNSEATED)
        reached = view.see(OTHER, lambda other: in_reach(ability, own.position, other.position))
        if not reached or (ability.heals and not view.wounds(OTHER, bool)):
            return self.onward()
        onward = replace(self, left=self.left - 1).onward() if self.left > 1 else self.then
        return Aim(
            Blow(turn.fight, turn.round, ability, None if ability.heals else own, ACTOR, OTHER, onward, self.then)
        )
