"""The steps of a move, with the opportunity attacks before it and the readied attacks after it."""

from msgspec import Struct

from probcalc.model.steps import ACTOR, OTHER, Among, Apply, Choose, Forced, Pick, Step, View
from probcalc.systems.wild_d6.blow import Aim, Blow, Terms, becomes, exposed, in_reach, whole
from probcalc.systems.wild_d6.status import Status


class Move(Struct, frozen=True):
    terms: Terms
    round: int
    own: Status  # before it
    to: int
    then: Step
    says: str = "{0} moves"

    def first_step(self) -> Step:
        return Apply((becomes(self.own),), _Leaves(self).look(Pick.FIRST))

    def reaction(self, view: View[Status], enemy: Status, then: Step, says: str) -> Step:
        attack = enemy.combatant.attack
        if not exposed(view, self.terms, attack):
            return then
        return Aim(Blow(self.terms, self.round, attack, enemy, OTHER, ACTOR, then, then, says))


class _Leaves(Forced, frozen=True):
    move: Move

    def look(self, pick: Pick) -> Step:
        move = self.move
        after = _Arrives(move).look(Pick.FIRST) if move.terms.readies else move.then
        arrives = Apply((becomes(move.own._replace(position=move.to)),), after, move.says)
        return Choose(OTHER, self, arrives, pick, Among.ENEMIES)

    def follow(self, view: View[Status]) -> Step:
        move, onward = self.move, self.look(Pick.NEXT)

        def strikes(enemy: Status) -> bool:
            left = abs(enemy.position - move.own.position) <= 1 < abs(enemy.position - move.to)
            return (
                left and enemy.combatant.attack.kind == "melee" and not enemy.reacted and not enemy.is_lost(move.round)
            )

        if not view.see(OTHER, strikes):
            return onward
        return move.reaction(
            view, view.see(OTHER, whole)._replace(reacted=True), onward, "takes the opportunity to use"
        )


class _Arrives(Forced, frozen=True):
    move: Move

    def look(self, pick: Pick) -> Step:
        return Choose(OTHER, self, self.move.then, pick, Among.ENEMIES)

    def follow(self, view: View[Status]) -> Step:
        move, onward = self.move, self.look(Pick.NEXT)

        def strikes(enemy: Status) -> bool:
            before, after = (
                in_reach(enemy.combatant.attack, enemy.position, at) for at in (move.own.position, move.to)
            )
            return enemy.readied and after and not before and not enemy.is_lost(move.round)

        if not view.see(OTHER, strikes):
            return onward
        return move.reaction(view, view.see(OTHER, whole)._replace(readied=False), onward, "uses its readied")
