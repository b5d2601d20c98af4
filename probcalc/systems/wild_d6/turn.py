"""A turn as steps: whether it is lost, the action, and the attack with its complication."""

from collections.abc import Hashable, Sequence
from typing import ClassVar, NamedTuple

from probcalc.model.steps import (
    ACTOR,
    ALLY,
    END,
    TARGET,
    Apply,
    Become,
    Change,
    Choose,
    Decide,
    Forced,
    Roll,
    Step,
    Update,
    View,
)
from probcalc.systems.wild_d6.attack import Outcome, attack
from probcalc.systems.wild_d6.combatant import Action, Status
from probcalc.systems.wild_d6.schema import Rules

TOP, BOTTOM = "top", "bottom"
ATTACK = Action("attack")


class Terms(NamedTuple):
    """What every turn of a fight goes by."""

    rules: Rules
    timed: bool  # whether anything in it depends on the round


def _whole(status: Status) -> Status:
    return status


def _becomes(own: Status, wounds: int = 0) -> Change:
    return Change(ACTOR, wounds, Become(own))


class Begin(Forced, frozen=True):
    terms: Terms
    band: str

    def follow(self, view: View[Status]) -> Step:
        own, rules = view.see(ACTOR, _whole), self.terms.rules
        round = view.round() if self.terms.timed else 1
        if own.waiting:
            return Aim(rules, own._replace(waiting=False), round)
        if self.band and self.band != (TOP if own.top or own.moved else BOTTOM):
            # After an early turn at the top, `moved` stays set until its usual slot has gone by.
            return Apply((_becomes(own._replace(moved=False)),))
        lost = own.dropped or (own.surprised and round == 1) or own.has(round, "stunned")
        unaware = own.surprised and round == 1 and rules.unaware
        own = own._replace(surprised=unaware, dropped=False, tripped=False, defending=False)
        return Apply((_becomes(own),)) if lost else ChooseAction(rules, own, round, self.band)


class ChooseAction(Decide, frozen=True):
    kind: ClassVar[str] = "action"
    rules: Rules
    own: Status
    round: int
    band: str

    def options(self, view: View[Status]) -> Sequence[Action]:
        """What anyone can do, and whatever its opening has for this round."""
        anyone = [ATTACK, Action("defend"), Action("help"), Action("pass")]
        return list(dict.fromkeys([*anyone, self.own.combatant.opens(self.round) or ATTACK]))

    def take(self, view: View[Status], action: Action) -> Step:
        own = self.own
        match action.name:
            case "attack" | "stand":
                return Aim(self.rules, own._replace(stood=own.stood or action.name == "stand"), self.round)
            case "help":
                helps = Apply((_becomes(own), Change(ALLY, update=Helped())))
                return Choose(ALLY, helps, if_nobody=Apply((_becomes(own),)), ally=True)
            case "hold":
                own = own._replace(waiting=True, moved=False) if self.band == TOP else own._replace(moved=True)
            case "defend":
                own = own._replace(defending=True)
        return Apply((_becomes(own, -action.heals),))


class Aim(Forced, frozen=True):
    rules: Rules
    own: Status
    round: int

    def follow(self, view: View[Status]) -> Step:
        if not view.stands(TARGET):
            return Apply((_becomes(self.own),))
        chance = attack(self.rules, self.own, view.see(TARGET, _whole), self.round)
        return Attack(chance, self.rules.complication, self.own)


class Attack(Roll, frozen=True):
    complication: str
    own: Status

    def after(self, outcome: Outcome) -> Step:
        mishap = self.complication if outcome.complication else "none"
        own = self.own._replace(helped=False, dropped=mishap == "drop", tripped=mishap == "prone")
        changes = _becomes(own), Change(TARGET, outcome.damage)
        if mishap == "hit-ally" and outcome.stray:
            return Apply(changes, Choose(ALLY, Apply((Change(ALLY, outcome.stray),)), if_nobody=END, ally=True))
        return Apply(changes)


class Helped(Update, frozen=True):
    def __call__(self, status: Status) -> Status:
        return status._replace(helped=True)


def listed(decision: Decide, view: View[Status]) -> Hashable:
    """The policy of following a sheet: its opening, and after that attacks."""
    assert isinstance(decision, ChooseAction)
    return decision.own.combatant.opens(decision.round) or ATTACK
