"""A turn, up to its attack: who is upon it, its action, and the manoeuvres that the action needs."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from probcalc.games.genesys.combatant import COVER, FIRST_STIMPACK, PASS, STIMPACK, Action, Combatant
from probcalc.games.genesys.fight import story_points
from probcalc.games.genesys.fight.status import SPOT, Doomed, Dosed, Idled, Manoeuvred, Posture, Spot, Status, Strained
from probcalc.games.genesys.fight.story_points import SpendPoint
from probcalc.games.genesys.fight.strike import Sight, Strike
from probcalc.plugin import (
    ACTOR,
    ALLY,
    FLEE,
    FRONT,
    OTHER,
    TARGET,
    Among,
    Apply,
    Change,
    Choose,
    Decide,
    Forced,
    ForEach,
    Pick,
    Step,
    View,
    Viewpoint,
    choose,
    met,
    release,
)

EXERTION = 2  # the strain that a second manoeuvre costs
_TAKING_A_TOLL = frozenset({"bleeding-out", "the-end-is-nigh"})
_IDLES = Apply((Change(ACTOR, update=Idled()),))


def first_step(who: Combatant, later: int) -> Step:
    """`later` are its allies who are listed after it, and so act after it."""
    in_fight = who.in_fight
    can_be_engaged = who.shoots and in_fight.has_seats and (in_fight.melee_enemies or who.strikes)
    step = _LookAbout(who) if can_be_engaged else _with_targets(who, in_fight.all_engaged)
    if not who.passes_boosts:
        return step
    from_the_top = choose(OTHER, step, Pick.FIRST, Among.ALLIES, ACTOR)
    return Choose(OTHER, step, from_the_top, Pick.FIRST, later) if later else from_the_top


def _with_targets(who: Combatant, engaged: bool) -> Step:
    def begin(has_target: bool) -> Step:
        step = Begin(who, engaged, has_target)
        if any(condition.speaks_of("ally") for _, condition in who.conditions_used()):
            return choose(ALLY, step, Pick.MOST_WOUNDED, Among.ALLIES, ACTOR)
        return step

    then = begin(has_target=True)
    if who.in_fight.faces_ranks and who.strikes:
        then = choose(FRONT, then, Pick.TARGETING, Among.MELEE_TARGETS)
    return Choose(TARGET, then, begin(has_target=False))


class _LookAbout(Forced, frozen=True):
    who: Combatant

    def follow(self, view: View[Status]) -> Step:
        who, clear = self.who, _with_targets(self.who, False)
        own = view.see(ACTOR, SPOT)
        near = who.in_fight.melee_enemies | own.faced
        return _UponIt(who, own, among=near, then=clear, role=ALLY).start() if near else clear


class _UponIt(ForEach, frozen=True):
    who: Combatant
    own: Spot

    def follow(self, view: View[Status]) -> Step:
        return release(ALLY, _with_targets(self.who, True)) if self.own.engages(view.see(ALLY, SPOT)) else self.onward()


class _Means(NamedTuple):
    """What its state lets it do in a turn."""

    posture: Posture
    free: int  # manoeuvres
    most: int  # the same, however they are paid for
    acts: bool
    winded: bool
    healing: int  # by its next stimpack


def _means(status: Status) -> _Means:
    hurts = status.injuries
    most = 2 if "temporarily-disabled" not in hurts else int(status.who.rules.edition == "star-wars")
    free = min(most, hurts.isdisjoint(("distracted", "hamstrung")))
    acts = hurts.isdisjoint(("stunned", "knocked-senseless"))
    healing = max(0, FIRST_STIMPACK - status.doses) if status.stimpacks else 0
    return _Means(status.posture, int(free), most, acts, "winded" in hurts, healing)


class Begin(Forced, frozen=True):
    who: Combatant
    engaged: bool
    has_target: bool  # It has none while its enemies are still to arrive.
    suffered: bool = False  # whether its injuries have taken this turn's toll

    def follow(self, view: View[Status]) -> Step:
        who = self.who
        if not self.suffered and (toll := view.see(ACTOR, lambda status: status.injuries & _TAKING_A_TOLL)):
            return self._suffering(toll)
        if who.flees and who.flees.holds(view, Viewpoint(target=TARGET)):
            return FLEE
        return ChooseAction(who, self.engaged, self.has_target, view.see(ACTOR, _means))

    def _suffering(self, toll: frozenset[str]) -> Step:
        then: Step = replace(self, suffered=True)
        if "bleeding-out" in toll:
            bled = Change(ACTOR, 1, Strained(1)) if self.who.takes_strain else Change(ACTOR, 2)
            then = Apply((bled,), then, "{0} is bleeding out")
        return Apply((Change(ACTOR, update=Doomed()),), then) if "the-end-is-nigh" in toll else then


class ChooseAction(Decide, frozen=True):
    kind: ClassVar[str] = "action"
    who: Combatant
    engaged: bool
    has_target: bool
    means: _Means

    def options(self, view: View[Status]) -> Sequence[Action]:
        """Any attack with a weapon that it has, a stimpack, and whatever else it lists."""
        known = [*(tactic.action for tactic in self.who.tactics), *self.who.attacks(), STIMPACK]
        return [action for action in dict.fromkeys(known) if self.allows(view, action)]

    def name(self, action: Action) -> str:
        return action.name

    def tactics(self, options: Sequence[Action]) -> Mapping[str, Action]:
        return {action.name: action for action in options}

    def roles_used(self, action: Action) -> Collection[int] | None:
        return [self.target(action)] if action.arm is not None else [] if action == PASS else None

    def target(self, action: Action) -> int:
        in_melee = action.arm is not None and not self.who.arms[action.arm].shoots
        return FRONT if in_melee and self.who.in_fight.faces_ranks else TARGET

    def allows(self, view: View[Status], action: Action) -> bool:
        who, weapon = self.who, action.arm
        if weapon is not None:
            limited = who.arms[weapon].stats.limited_ammo
            return self.has_target and (not limited or view.see(ACTOR, lambda own: own.ammo[weapon] > 0))
        if action == STIMPACK:
            return bool(self.means.free and self.means.healing and view.wounds(ACTOR, bool))
        return action == PASS or bool(self.means.free and not self.means.posture.cover)

    def take(self, view: View[Status], action: Action) -> Step:
        means = self.means._replace(free=0, most=self.means.most - 1)
        if action == STIMPACK:
            dosed = Change(ACTOR, -means.healing, Dosed())
            return Apply((dosed,), replace(self, means=means), "{0} uses a stimpack")
        if action == COVER:
            means = means._replace(posture=means.posture._replace(cover=1))
            return Apply(
                (Change(ACTOR, update=Manoeuvred(means.posture)),), replace(self, means=means), "{0} takes cover"
            )
        if action == PASS:
            return replace(_IDLES, says="{0} passes")
        approach = self.approach(view, action)
        return Exert(approach) if approach.could_exert else approach.made(exerts=False)

    def approach(self, view: View[Status], action: Action) -> "Approach":
        assert action.arm is not None
        who, posture, in_fight, role = self.who, self.means.posture, self.who.in_fight, self.target(action)
        arm, way = who.arms[action.arm], []
        there = Spot(0, 0, 0)
        if not arm.shoots and in_fight.has_seats:
            there = view.see(role, SPOT)
        elif in_fight.gap:
            there = there._replace(place=view.see(role, lambda status: status.posture.place))
        gap = there.place - posture.place
        moves = max(0, abs(gap) - arm.reach)
        engages = bool(there.seat) and not there.engages(view.see(ACTOR, SPOT))
        steps_clear = arm.skill == "gunnery" and self.engaged and not moves
        if arm.is_held and posture.holding != action.arm:
            way.append(posture := posture._replace(holding=action.arm))
        if posture.prone and (moves or engages or steps_clear):
            way.append(posture := posture._replace(prone=False))
        for _ in range(moves):
            way.append(posture := posture._replace(place=posture.place + (1 if gap > 0 else -1), facing=0, cover=0))
        if engages or steps_clear:
            way.append(posture._replace(facing=there.seat, cover=0))
        engaged = arm.shoots and self.engaged and not (moves or steps_clear)
        return Approach(
            Strike(who, action.arm, action.auto_fire, role, engaged),
            self.means._replace(healing=0),
            tuple(way),
            there.seat,
        )


class Approach(Struct, frozen=True):
    """An attack that has been chosen, and the manoeuvres that it needs first."""

    strike: Strike
    means: _Means
    way: tuple[Posture, ...]  # after each of them
    facing: int  # the seat of the target of a blow

    @property
    def short_by(self) -> int:
        return len(self.way) - self.means.free

    @property
    def could_exert(self) -> bool:
        """Whether a manoeuvre that it paid strain for would be of use."""
        who, means = self.strike.who, self.means
        is_useful = self.short_by == 1 or (self.short_by < 1 and who.rules.aim)
        return is_useful and who.may_exert and means.acts and means.most > means.free and not means.winded

    def made(self, exerts: bool) -> Step:
        strike, means, who = self.strike, self.means, self.strike.who
        spare = exerts - self.short_by
        if spare < 0 or not means.acts:
            # It gives up its action for a manoeuvre, if it has one to give.
            taken = self.way[: min(means.most, means.free + means.acts)]
            posture = taken[-1] if taken else means.posture._replace(prone=means.posture.prone and not means.free)
            says = "{0} manoeuvres" if means.acts else "{0} is staggered"
            return Apply((Change(ACTOR, update=Manoeuvred(posture)),), _IDLES, says)
        posture = self.way[-1] if self.way else means.posture
        if posture.prone and spare:
            posture, spare = posture._replace(prone=False), spare - 1
        posture = posture._replace(facing=self.facing or posture.facing)
        strike = replace(strike, aims=spare * who.rules.aim)
        attack = story_points.offered(who, strike.role, Sight(replace(strike, upgrades=1)), Sight(strike))
        if posture == means.posture and not exerts:
            return attack
        strain, wounds = (EXERTION * exerts, 0) if who.takes_strain else (0, EXERTION * exerts)
        says = "{0} takes a second manoeuvre" if exerts else "{0} manoeuvres" * bool(self.way)
        return Apply((Change(ACTOR, wounds, Manoeuvred(posture, strain), bleeds=False),), attack, says)


class Exert(Decide, frozen=True):
    """Whether to pay strain for a second manoeuvre. Nobody does if that would fell it."""

    kind: ClassVar[str] = "manoeuvre"
    otherwise: ClassVar[str | None] = "never"
    approach: Approach

    def options(self, view: View[Status]) -> Sequence[bool]:
        who = self.approach.strike.who
        if who.takes_strain:
            can_pay = view.see(ACTOR, lambda own: own.strain + EXERTION <= who.strain_threshold)
        else:
            can_pay = view.wounds(ACTOR, lambda wounds: wounds + EXERTION < who.limit)
        return (False, True) if can_pay else (False,)

    def take(self, view: View[Status], exerts: bool) -> Step:
        return self.approach.made(exerts)

    def name(self, exerts: bool) -> str:
        if not exerts:
            return "none for strain"
        return "one for strain, to " + ("attack" if self.approach.short_by == 1 else "aim")

    def tactics(self, options: Sequence[bool]) -> Mapping[str, bool]:
        can_pay = True in options
        return {"never": False, "to-attack": can_pay and self.approach.short_by == 1, "always": can_pay}

    def by_the_sheet(self, view: View[Status]) -> bool:
        strike, habit = self.approach.strike, self.approach.strike.who.second_manoeuvre
        return (
            self.tactics([True])[habit]
            and True in self.options(view)
            and met(strike.who.second_manoeuvre_if, view, Viewpoint(target=strike.role))
        )


def follow_sheet(decision: Decide, view: View[Status]) -> Hashable:
    """The policy of following a sheet."""
    if isinstance(decision, Exert):
        return decision.by_the_sheet(view)
    if isinstance(decision, SpendPoint):
        return "spend" if met(decision.who.story_point_if, view, Viewpoint(target=decision.target)) else "keep"
    assert isinstance(decision, ChooseAction)
    closing = None  # the first attack that it cannot make in this turn
    for action, condition in decision.who.tactics:
        if met(condition, view, Viewpoint(target=decision.target(action))) and decision.allows(view, action):
            if action.arm is None:
                return closing or action if action == PASS else action
            if len(decision.who.arms) == 1 or _is_in_time(decision.approach(view, action), view):
                return action
            closing = closing or action
    return closing or PASS


def _is_in_time(approach: Approach, view: View[Status]) -> bool:
    return approach.short_by < 1 or (approach.could_exert and Exert(approach).by_the_sheet(view))
