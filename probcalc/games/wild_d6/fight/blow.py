"""One attack or ability on one target: flanking, the roll, a save, a complication, and what it triggers."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from probcalc.games.conditions import Viewpoint, met
from probcalc.games.wild_d6.attack.resolve import AttackRoll, Outcome, attack, failed_save
from probcalc.games.wild_d6.dice.odds import Fails
from probcalc.games.wild_d6.fight.ground import movement_check
from probcalc.games.wild_d6.fight.status import UNSEATED, Becomes, Inflicted, MountHurt, Status, Thrown, first_status
from probcalc.games.wild_d6.rules import complications
from probcalc.games.wild_d6.schema import Rules
from probcalc.games.wild_d6.sheet.abilities import Ability
from probcalc.model.steps import (
    ACTOR,
    ALLY,
    COVER,
    SCREEN,
    Among,
    Apply,
    Aspect,
    Change,
    Choose,
    Drawn,
    Forced,
    ForEach,
    Pick,
    Roll,
    Step,
    View,
    choose,
    release,
)


class FightFacts(NamedTuple):
    """What every turn of a fight goes by."""

    rules: Rules
    timed: bool  # whether anything in it depends on the round
    has_distance: bool = False  # whether it has a distance
    inflicts: bool = False  # whether any action inflicts a condition
    readies: bool = False  # whether anyone can ready an attack
    shelters: bool = False  # whether cover or ranks can keep a reaction off anyone


def becomes(own: Status, role: int = ACTOR, wounds: int = 0, facing: int | None = None) -> Change:
    return Change(role, wounds, Becomes(own, facing))


def side_of(role: int) -> Among:
    """Anyone but the actor who rolls in a turn is its enemy."""
    return Among.ALLIES if role == ACTOR else Among.ENEMIES


def with_ally(of: int, then: Step) -> Choose:
    """The role of ally stays empty if the one whose role is `of` is its own."""
    return choose(ALLY, then, Pick.MOST_WOUNDED, side_of(of), of)


def in_reach(ability: Ability, one: int, other: int) -> bool:
    return ability.reach is None or abs(one - other) <= ability.reach


def exposed(view: View[Status], fight: FightFacts, ability: Ability) -> bool:
    """Whether a reaction can target the actor."""
    return not fight.shelters or not (view.count(COVER, bool) or (ability.kind == "melee" and view.count(SCREEN, bool)))


class Blow(Struct, frozen=True):
    fight: FightFacts
    round: int
    ability: Ability
    own: Status | None  # what its user has become by now; None for a further patient, who may be the healer itself
    user: int
    target: int
    then: Step
    if_stopped: Step  # in place of `then`, after a complication that costs something, or if the target has fallen
    says: str = "uses"
    at_mount: bool = False  # the target's
    facing: int = 0  # what its user's is to be


class Aim(Forced, frozen=True):
    blow: Blow
    flanks: bool | None = None  # None until that is known

    def follow(self, view: View[Status]) -> Step:
        blow, rules = self.blow, self.blow.fight.rules
        if self.flanks is None and not view.stands(blow.target):
            return Apply((becomes(blow.own, blow.user),) if blow.own else (), blow.if_stopped)
        if rules.flanking == "auto" and blow.ability.kind == "melee" and self.flanks is None:
            return _with_flanking(view, blow)
        own, other = blow.own or view.see(blow.user, UNSEATED), view.see(blow.target, UNSEATED)
        mount = other.combatant.mount if blow.at_mount else None
        chance = attack(
            rules, blow.ability, own, first_status(mount) if mount else other, blow.round, bool(self.flanks)
        )
        if blow.ability.heals:
            return Heal(chance, blow)
        blow = replace(blow, own=own._replace(helped=False))
        if mount:
            return _AttackOnMount(chance, blow, None, False, mount.limit - other.mount_wounds, _throws(blow, other))
        triggers = bool(other.combatant.triggered) and blow.user == ACTOR
        return Attack(chance, blow, failed_save(rules, blow.ability, other, blow.round), triggers)


def _throws(blow: Blow, rider: Status) -> Step:
    """What follows once its mount has fallen."""
    rules, role = blow.fight.rules, blow.target
    thrown = Apply((Change(role, update=Thrown()),), blow.then, f"{{{role}}} is thrown, and lands prone")
    return movement_check(rules, rider, blow.round, rules.thrown_need, blow.then, thrown, role)


class _Adjoins(Aspect, frozen=True):
    position: int

    def __call__(self, ally: Status) -> bool:
        return ally.combatant.attack.kind == "melee" and abs(ally.position - self.position) <= 1


class _Faces(Aspect, frozen=True):
    seat: int

    def __call__(self, ally: Status) -> bool:
        return ally.facing == self.seat


class _Seat(Aspect, frozen=True):
    def __call__(self, status: Status) -> int:
        return status.seat


def _with_flanking(view: View[Status], blow: Blow) -> Step:
    """Go on once it is known whether an ally flanks the target."""
    flanks: Aspect
    if blow.fight.has_distance:
        flanks = _Adjoins(view.see(blow.target, lambda status: status.position))
    else:
        blow = replace(blow, facing=view.see(blow.target, _Seat()))
        flanks = _Faces(blow.facing)
    return _Flanker(blow, flanks, among=side_of(blow.user), then=Aim(blow, False), role=ALLY, skip=(blow.user,)).start()


class _Flanker(ForEach, frozen=True):
    blow: Blow
    flanks: Aspect

    def follow(self, view: View[Status]) -> Step:
        return release(ALLY, Aim(self.blow, True)) if view.see(ALLY, self.flanks) else self.onward()


class _Rolled(Roll, frozen=True):
    blow: Blow

    def told(self, random: Random, names: Sequence[str]) -> tuple[Outcome, str]:
        blow, made, name = self.blow, self.chance, self.blow.ability.name
        if name in ("melee", "ranged"):
            name += " attack"
        target = names[blow.target] + "'s mount" * blow.at_mount
        what = f"{names[blow.user]} {blow.says} {name} on {target}."
        if not isinstance(made, AttackRoll):
            return made.roll(random), what
        outcome, shown = made.told(random)
        verdict = ("it fails", "it works")[outcome.hit]
        if not blow.ability.heals:
            verdict = (
                "a critical"
                if outcome.critical
                else "a complication"
                if outcome.complication
                else ("a miss", "a hit")[outcome.hit]
            )
        return outcome, f"{what} {shown}, so {verdict}."


class Heal(_Rolled, frozen=True):
    def after(self, outcome: Outcome) -> Step:
        return healed(self.blow.own, self.blow.user, self.blow.target, outcome.damage, self.blow.then)


def healed(own: Status | None, user: int, patient: int, amount: int, then: Step, says: str = "") -> Step:
    if own is None:
        return Apply((Change(patient, -amount),), then, says)
    changes = (becomes(own, user, -amount),) if patient == user else (becomes(own, user), Change(patient, -amount))
    return Apply(changes, then, says)


class Attack(_Rolled, frozen=True):
    save: Fails | None
    triggers: bool  # whether its target may answer with a triggered ability

    def after(self, outcome: Outcome) -> Step:
        mishaps = complications(self.blow.fight.rules) if outcome.complication else (("none", 1),)
        return self.landed(outcome, mishaps[0][0]) if len(mishaps) == 1 else _Mishap(Drawn(mishaps), self, outcome)

    def landed(self, outcome: Outcome, mishap: str) -> Step:
        blow, own = self.blow, self.blow.own
        assert own is not None
        then = blow.then if mishap == "none" else blow.if_stopped
        if self.triggers:
            then = with_ally(blow.target, _Triggered(blow.fight, blow.round, blow.target, outcome.hit, then))
        if mishap in ("drop", "jam"):
            repair = own.combatant.sheet.repair or blow.fight.rules.repair
            own = own._replace(dropped=repair if mishap == "jam" else 1)
        elif mishap == "prone":
            own = own._replace(tripped=True)
        elif mishap == "hit-ally" and outcome.stray:
            near, allies = own.position if blow.fight.has_distance else None, side_of(blow.user)
            then = _Stray(near, outcome.stray, among=allies, then=then, role=ALLY, skip=(blow.user,)).start()
        inflicted = None
        if outcome.hit and blow.ability.condition:
            # The actor's present turn is not one of its next.
            inflicted = Inflicted(blow.ability.condition, blow.ability.rounds + (blow.target == ACTOR))
            if self.save:
                inflicted, then = None, _Saves(_Save(self.save, Change(blow.target, update=inflicted), then))
        changes = becomes(own, blow.user, facing=blow.facing), Change(blow.target, outcome.damage, inflicted)
        return Apply(changes, then)


class _AttackOnMount(Attack, frozen=True):
    health_left: int
    throws: Step

    def landed(self, outcome: Outcome, mishap: str) -> Step:
        if not outcome.hit:
            return super().landed(outcome, mishap)
        blow = self.blow
        assert blow.own is not None
        changes = (
            becomes(blow.own, blow.user, facing=blow.facing),
            Change(blow.target, update=MountHurt(outcome.damage)),
        )
        if outcome.damage < self.health_left:
            return Apply(changes, blow.then)
        return Apply(changes, self.throws, f"{{{blow.target}}}'s mount falls")


class _Mishap(Roll, frozen=True):
    attack: Attack
    outcome: Outcome

    def after(self, mishap: str) -> Step:
        return self.attack.landed(self.outcome, mishap)

    def told(self, random: Random, names: Sequence[str]) -> tuple[str, str]:
        return (mishap := self.chance.roll(random)), f"The complication is {mishap}."


class _Stray(ForEach, frozen=True):
    """A complication hits an ally."""

    position: int | None  # next to which the ally must stand, in a fight that has a distance
    damage: int

    def follow(self, view: View[Status]) -> Step:
        here = self.position
        if here is not None and not view.see(ALLY, lambda ally: abs(ally.position - here) <= 1):
            return self.onward()
        return Apply((Change(ALLY, self.damage),), self.then, "The attack hits {2} instead")


class _Save(Roll, frozen=True):
    chance: Fails
    change: Change
    then: Step

    def after(self, fails: bool) -> Step:
        return Apply((self.change,), self.then) if fails else self.then

    def told(self, random: Random, names: Sequence[str]) -> tuple[bool, str]:
        fails, words = self.chance.told(random)
        return fails, f"{names[self.change.role]} rolls a save. {words}"


class _Saves(Forced, frozen=True):
    """The fallen make no save."""

    save: _Save

    def follow(self, view: View[Status]) -> Step:
        return self.save if view.stands(self.save.change.role) else self.save.then


class _Triggered(Forced, frozen=True):
    fight: FightFacts
    round: int
    role: int
    hit: bool
    then: Step

    def follow(self, view: View[Status]) -> Step:
        if not view.stands(self.role) or (own := view.see(self.role, UNSEATED)).is_lost(self.round):
            return self.then
        for action, condition in own.combatant.triggered:
            ability = action.ability
            assert ability is not None
            if ability.when != ("hit" if self.hit else "missed") or not own.has_uses(action.counters):
                continue
            there = view.see(ACTOR, lambda status: status.position)
            reaches = ability.heals or (in_reach(ability, own.position, there) and exposed(view, self.fight, ability))
            if reaches and met(condition, view, Viewpoint(self.role, ACTOR, opposes_actor=True)):
                target, own = self.role if ability.heals else ACTOR, own.using(action.counters)
                return Aim(
                    Blow(self.fight, self.round, ability, own, self.role, target, self.then, self.then, "answers with")
                )
        return self.then
