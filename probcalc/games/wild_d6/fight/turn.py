"""A turn as steps: morale, whether the turn is lost, its minor actions and its action."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from probcalc.files.spelling import slug
from probcalc.games.conditions import Viewpoint, met
from probcalc.games.wild_d6.fight.blow import FightFacts, becomes, healed, with_ally
from probcalc.games.wild_d6.fight.ground import movement_check
from probcalc.games.wild_d6.fight.status import UNSEATED, Helped, Status
from probcalc.games.wild_d6.fight.using import BacksAway, Turn, Use, moving, over_the_ground
from probcalc.games.wild_d6.schema import ATTACK_MOUNT, OFFERED, TAKE_COVER
from probcalc.games.wild_d6.sheet.abilities import Ability
from probcalc.games.wild_d6.sheet.combatant import Action, Combatant
from probcalc.model.steps import (
    ACTOR,
    ALLY,
    FLEE,
    FRONT,
    OWN_SIDE,
    TARGET,
    Among,
    Apply,
    Change,
    Choose,
    Decide,
    Forced,
    Pick,
    Step,
    View,
    choose,
)

TOP, BOTTOM = "top", "bottom"
ATTACK, PASS = Action("attack"), Action("pass")
_BLOWS = ("attack", "use", ATTACK_MOUNT)
_CLOSE = Action("close")  # what one does who can take no action


def first_step(fight: FightFacts, who: Combatant, band: str) -> Step:
    step = _with_ally(who, Begin(fight, band))
    if who.in_fight.faces_ranks:
        step = choose(FRONT, step, Pick.TARGETING, Among.MELEE_TARGETS)
    return choose(TARGET, step, Pick.TARGETING, Among.TARGETS)


def _with_ally(who: Combatant, then: Step) -> Step:
    heals = any(own.heals for own in who.abilities()) or any(tactic.action.heals for tactic in who.tactics)
    if heals or any(condition.speaks_of("ally") for _, condition in who.conditions_used()):
        return replace(with_ally(ACTOR, then), free=heals)
    return then


class Begin(Forced, frozen=True):
    fight: FightFacts
    band: str

    def follow(self, view: View[Status]) -> Step:
        own, fight = view.see(ACTOR, UNSEATED), self.fight
        round = view.round(int) if fight.timed else 1
        move = own.move(round) * fight.has_distance
        turn = Turn(fight, round, self.band, move, move)
        if own.waiting:
            choice = ChooseAction(turn, own._replace(waiting=False))
            if own.is_lost(round):
                return _lost(turn, choice.own)
            return choice.take(view, ATTACK if choice.allows(view, ATTACK) else _CLOSE)
        if self.band and self.band != (TOP if own.top or own.moved else BOTTOM):
            # After an early turn at the top, `moved` stays set until its usual slot has gone by.
            return Apply((becomes(own._replace(moved=False)),))
        if own.combatant.flees and own.combatant.flees.holds(view, Viewpoint(target=TARGET)):
            return FLEE
        lost, unaware = own.is_lost(round), own.surprised and round == 1 and fight.rules.unaware
        own = own._replace(surprised=unaware, tripped=False, defending=False, readied=False, reacted=False)
        if fight.rules.stand and own.has(round, "prone") and own.move(round) and not own.has(round, "stunned"):
            own, turn = own.standing_up(), replace(turn, left=move - move // 2)
            return Apply((becomes(own),), _lost(turn, own) if lost else ChooseAction(turn, own), "{0} stands up")
        return _lost(turn, own) if lost else ChooseAction(turn, own)


def _lost(turn: Turn, own: Status) -> Step:
    return Apply((becomes(own._replace(dropped=max(0, own.dropped - 1))),), turn.end, "{0} loses its action")


class GoesOn(Forced, frozen=True):
    """After a minor action."""

    turn: Turn
    roles: tuple[int, ...] | None = (TARGET, FRONT)  # the targets still to be checked, or None once all is ready

    def follow(self, view: View[Status]) -> Step:
        own = view.see(ACTOR, UNSEATED)
        if self.roles is None:
            lost = own._replace(surprised=False).is_lost(self.turn.round)
            return _lost(self.turn, own) if lost else ChooseAction(self.turn, own)
        if not self.roles:
            return _with_ally(own.combatant, GoesOn(self.turn, None))
        role, onward = self.roles[0], GoesOn(self.turn, self.roles[1:])
        if (role == FRONT and not own.combatant.in_fight.faces_ranks) or view.stands(role):
            return onward
        return choose(role, onward, Pick.TARGETING, Among.MELEE_TARGETS if role == FRONT else Among.TARGETS)


class ChooseAction(Decide, frozen=True):
    kind: ClassVar[str] = "action"
    turn: Turn
    own: Status

    def options(self, view: View[Status]) -> Sequence[Action]:
        """What anyone can do, what this fight offers, and whatever is in its list, or in its opening for this round."""
        who = self.own.combatant
        known = [ATTACK, Action("defend"), Action("help"), PASS, *(tactic.action for tactic in who.tactics)]
        known += filter(None, [who.opens(self.turn.round), *map(Action, who.in_fight.offered)])
        return [action for action in dict.fromkeys(known) if self.allows(view, action)]

    def name(self, action: Action) -> str:
        return action.title if action != _CLOSE else "close in" if self.turn.fight.has_distance else PASS.title

    def tactics(self, options: Sequence[Action]) -> Mapping[str, Action]:
        """A rule in front of the list would not count an entry's own `uses`."""
        limited = [entry.use for entry in self.own.combatant.sheet.actions if not isinstance(entry, str) and entry.uses]
        return {own.title: own for own in options if own != _CLOSE and own.title not in map(slug, limited)}

    def roles_used(self, action: Action) -> Collection[int]:
        if action.heals or self._ability(action).heals:
            return [ALLY]
        aims = action.name in (*_BLOWS, "dash") or (action == _CLOSE and self.turn.fight.has_distance)
        return [self.target(action)] if aims else []

    def _ability(self, action: Action) -> Ability:
        return action.ability or self.own.combatant.attack

    def target(self, action: Action) -> int:
        """The role of the enemy whom it has in mind."""
        return FRONT if self._ability(action).kind == "melee" and self.own.combatant.in_fight.faces_ranks else TARGET

    def _aim(self, view: View[Status], action: Action) -> int | None:
        """The role of the one whom it acts on."""
        if action.heals or self._ability(action).heals:
            return ALLY if not (action.opens and action.heals) and view.stands(ALLY) else ACTOR
        return self.target(action) if view.stands(self.target(action)) else None

    def _gap(self, view: View[Status], action: Action) -> int:
        """The squares, with their sign, that would bring it in reach."""
        reach = self._ability(action).reach
        if not self.turn.fight.has_distance or reach is None or (role := self._aim(view, action)) is None:
            return 0
        here = self.own.position
        apart = view.see(role, lambda status: status.position - here)
        return max(0, apart - reach) + min(0, apart + reach)

    def _squares(self, dashing: bool = False) -> int:
        """How far it can go, once it is on its feet."""
        turn = self.turn
        return max(0, turn.left + turn.move * dashing - turn.move // 2 * self.own.has(turn.round, "prone"))

    def allows(self, view: View[Status], action: Action) -> bool:
        own, turn = self.own, self.turn
        if not own.has_uses(action.counters) or action.title in turn.taken:
            return False
        if turn.minor and (action.name == "dash" or self._ability(action).minor):
            return False
        if action.name in OFFERED and action.name not in own.combatant.in_fight.offered:
            return False
        can_pay = turn.move > 0 and turn.left >= turn.move // 2
        match action.name:
            case "attack" | "use":
                return self._aim(view, action) is not None and abs(self._gap(view, action)) <= self._squares()
            case "attack-mount":
                return self.allows(view, ATTACK) and view.see(self.target(action), _can_be_unhorsed)
            case "take-cover" | "take-high-ground":
                has_it = own.in_cover if action.name == TAKE_COVER else own.on_high_ground
                can_move = can_pay if turn.fight.has_distance else own.move(turn.round) > 0
                return can_move and not has_it and not own.mounted and not own.has(turn.round, "prone")
            case "dash":
                return self._squares(dashing=True) > 0 and self._gap(view, action) != 0
            case "ready":
                return self._gap(view, action) != 0
            case "help":
                return action.opens or view.count(OWN_SIDE, lambda allies: allies > 1)
            case "stand":
                return own.has(turn.round, "prone") and (can_pay or not turn.fight.has_distance)
            case "mount":
                return can_pay and own.has_mount and not own.mounted and not own.has(turn.round, "prone")
        return True

    def take(self, view: View[Status], action: Action) -> Step:
        turn, own = self.turn, self.own.using(action.counters)
        says = f"{{0}} {_DOES.get(action.name)}"
        match action.name:
            case "attack" | "use" | "attack-mount":
                return self._use(view, action, own)
            case "take-cover" | "take-high-ground":
                return self._take_ground(action, own, says)
            case "stand" | "mount":
                own = own.standing_up() if action.name == "stand" else own.in_the_open()._replace(mounted=True)
                return Apply((becomes(own),), self._for_half_its_move(action, own), says)
            case "dash" | "close":
                squares, gap = self._squares(action.name == "dash"), self._gap(view, action)
                if steps := max(-squares, min(gap, squares)):
                    says = "{0} dashes" if action.name == "dash" else "{0} moves"
                    return self._if_it_can_move(moving(turn, own, steps, turn.end, says))
            case "heal":
                patient = self._aim(view, action) or ACTOR
                return healed(own, ACTOR, patient, action.heals, turn.end, f"{{0}} heals {{{patient}}}")
            case "help":
                helps = Apply((becomes(own), Change(ALLY, update=Helped())), turn.end, "{0} helps {2}")
                alone = Apply((becomes(own),), turn.end, "{0} has nobody to help")
                return Choose(ALLY, helps, alone, Pick.FIRST, Among.ALLIES, (ACTOR,), free=True)
            case "hold" if turn.band == TOP:
                return Apply((becomes(own._replace(waiting=True, moved=False)),), says=says)
            case "hold":
                own = own._replace(moved=True)
            case "defend":
                own = own._replace(defending=True)
            case "ready":
                own = own._replace(readied=True)
        return Apply((becomes(own),), turn.end, says)

    def _for_half_its_move(self, action: Action, own: Status) -> Step:
        """The rest of a turn that the action has not used up."""
        turn = self.turn
        return ChooseAction(replace(turn, left=turn.left - turn.move // 2, taken=(*turn.taken, action.title)), own)

    def _take_ground(self, action: Action, own: Status, says: str) -> Step:
        turn, in_fight, rules = self.turn, own.combatant.in_fight, self.turn.fight.rules

        def having(now: Status, says: str = "") -> Step:
            onward = self._for_half_its_move(action, now) if rules.taking_ground == "move" else turn.end
            return Apply((becomes(now),), onward, says)

        if action.name == TAKE_COVER:
            need, there = in_fight.cover_need, own._replace(in_cover=True)
        else:
            need, there = in_fight.high_ground_need, own._replace(on_high_ground=True)
        return movement_check(rules, own, turn.round, need, having(there, says), having(own))

    def _if_it_can_move(self, move: Step) -> Step:
        """One who is stuck on rough ground loses its turn, but none of its uses."""
        stuck = Apply((becomes(self.own),), self.turn.end, "{0} gets nowhere")
        return over_the_ground(self.turn, self.own, move, stuck)

    def _use(self, view: View[Status], action: Action, own: Status) -> Step:
        ability, role, gap = self._ability(action), self._aim(view, action), self._gap(view, action)
        assert role is not None
        if ability.kind == "melee" and not self.turn.fight.has_distance:
            own = own.in_the_open()  # With no squares to say where its target is, it has to go out to it.
        use = Use(self.turn, ability, own, role, self._squares(), action.name == ATTACK_MOUNT, GoesOn)
        if gap:
            return self._if_it_can_move(use.after_moving(gap))
        shoots = ability.kind != "melee" and not ability.heals
        if shoots and own.combatant.sheet.keeps_away and use.squares:
            return BacksAway(use, among=Among.ENEMIES, then=use.blow()).start()
        return use.blow()


_DOES = {
    "defend": "defends",
    "hold": "holds",
    "stand": "stands up",
    "pass": "passes",
    "close": "passes",
    "ready": "readies an attack",
    "mount": "mounts",
    "take-cover": "takes cover",
    "take-high-ground": "takes the high ground",
}


def _can_be_unhorsed(status: Status) -> bool:
    return status.mounted and status.combatant.mount is not None


def follow_sheet(decision: Decide, view: View[Status]) -> Hashable:
    """The policy of following a sheet: its opening, and then its list."""
    assert isinstance(decision, ChooseAction)
    who, turn = decision.own.combatant, decision.turn
    if not turn.taken and (opening := who.opens(turn.round)) and decision.allows(view, opening):
        return opening
    for action, condition in who.tactics:
        if decision.allows(view, action) and met(condition, view, Viewpoint(target=decision.target(action))):
            return action
    return _CLOSE
