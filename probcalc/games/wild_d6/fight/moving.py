"""The steps of a move, with the opportunity attacks before it and the readied attacks after it."""

from msgspec import Struct

from probcalc.games.wild_d6.fight.blow import Aim, Blow, FightFacts, becomes, exposed, in_reach
from probcalc.games.wild_d6.fight.status import UNSEATED, Status
from probcalc.model.steps import ACTOR, OTHER, Among, Apply, ForEach, Step, View


class Move(Struct, frozen=True):
    fight: FightFacts
    round: int
    own: Status  # before it
    to: int
    then: Step
    says: str = "{0} moves"

    def first_step(self) -> Step:
        after = _Arrives(self, among=Among.ENEMIES, then=self.then).start() if self.fight.readies else self.then
        arrives = Apply((becomes(self.own.moved_to(self.to)),), after, self.says)
        return Apply((becomes(self.own),), _Leaves(self, among=Among.ENEMIES, then=arrives).start())

    def reaction(self, view: View[Status], enemy: Status, then: Step, says: str) -> Step:
        attack = enemy.combatant.attack
        if not exposed(view, self.fight, attack):
            return then
        return Aim(Blow(self.fight, self.round, attack, enemy, OTHER, ACTOR, then, then, says))


class _Leaves(ForEach, frozen=True):
    move: Move

    def follow(self, view: View[Status]) -> Step:
        move, onward = self.move, self.onward()

        def strikes(enemy: Status) -> bool:
            left = abs(enemy.position - move.own.position) <= 1 < abs(enemy.position - move.to)
            return (
                left and enemy.combatant.attack.kind == "melee" and not enemy.reacted and not enemy.is_lost(move.round)
            )

        if not view.see(OTHER, strikes):
            return onward
        return move.reaction(
            view, view.see(OTHER, UNSEATED)._replace(reacted=True), onward, "takes the opportunity to use"
        )


class _Arrives(ForEach, frozen=True):
    move: Move

    def follow(self, view: View[Status]) -> Step:
        move, onward = self.move, self.onward()

        def strikes(enemy: Status) -> bool:
            before, after = (
                in_reach(enemy.combatant.attack, enemy.position, at) for at in (move.own.position, move.to)
            )
            return enemy.readied and after and not before and not enemy.is_lost(move.round)

        if not view.see(OTHER, strikes):
            return onward
        return move.reaction(view, view.see(OTHER, UNSEATED)._replace(readied=False), onward, "uses its readied")
