"""What a rolled card does: its damage and tokens, its critical wounds, and its effects on each bearer.

Falling is checked once for the whole card. So those of a whole side who have no role are changed first, while the
user and its target still stand and the fight cannot end. Those two come last, together.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from probcalc import limits
from probcalc.files.spelling import slug
from probcalc.model.steps import (
    ACTOR,
    ALLY,
    END,
    OTHER,
    Among,
    Apply,
    Change,
    Choose,
    Forced,
    InOrder,
    Pick,
    Roll,
    Step,
    Update,
    View,
)
from probcalc.systems.wfrp3 import status, strain
from probcalc.systems.wfrp3.attack import Defending
from probcalc.systems.wfrp3.combatant import Combatant
from probcalc.systems.wfrp3.criticals import draw
from probcalc.systems.wfrp3.declaring import Aimed, Plan
from probcalc.systems.wfrp3.effects import TIED, Effect
from probcalc.systems.wfrp3.play import combatant_in, spot_of
from probcalc.systems.wfrp3.resolve import Outcome
from probcalc.systems.wfrp3.schema import Rules
from probcalc.systems.wfrp3.status import Borne, Status, Tied
from probcalc.systems.wfrp3.strain import Strain

_SIDES = ("allies", "enemies")
_NO_STRAIN, _TURN_ENDS = Strain(), status.TurnEnds()


class Edits:
    """The changes to one fighter, in order. It ends with `added` more wounds, but with at least `floor`."""

    def __init__(self, role: int, who: Combatant, rules: Rules) -> None:
        self.role, self.who, self.rules = role, who, rules
        self.added = self.floor = 0
        self.bleeds = False
        self.updates: list[Update] = []

    def wound(self, wounds: int) -> None:
        self.added, self.floor, self.bleeds = (
            self.added + wounds,
            max(0, self.floor + wounds),
            self.bleeds or wounds > 0,
        )

    def strain(self, change: Strain) -> None:
        wounds, suffered = strain.suffered(change, self.who.sheet, self.rules)
        self.wound(wounds)
        if suffered != _NO_STRAIN:
            self.updates.append(status.Strained(suffered))

    def affect(self, effect: Effect, times: int, action: int = 0) -> None:
        """All but a tied effect's lasting part, which is its user's to keep. `action` is the card just rolled."""
        entry, rules = effect.entry, self.rules
        self.wound(entry.wounds * times)
        self.strain(Strain(entry.fatigue * times, entry.stress * times))
        if entry.stance or (rules.power and (entry.power or entry.favour)):
            stores = (number * times * rules.power for number in (entry.power, entry.favour))
            self.updates.append(status.Shifted(*stores, stance=entry.stance * times))  # type: ignore[misc]
        if entry.tokens:
            self.updates.append(status.Tokens(entry.tokens * times, action if entry.on is None else slug(entry.on)))
        if entry.engagement == "disengage" and self.who.part.has_place:
            self.updates.append(status.Disengages())
        if effect.modifiers and effect.lasts not in TIED:
            turns = effect.lasts if isinstance(effect.lasts, int) else 0
            if effect.lasts == "next-turn":
                turns = 2 if self.role == ACTOR else 1
            self.updates.append(status.Bears(Borne(effect, times, turns)))


def applied(edits: Sequence[Edits], then: Step, says: str = "") -> Step:
    """Healing that stops at no wounds, and harm after it, are more than one change can say."""
    changes, healing = [], []
    for own in edits:
        wounds, updates = own.added, own.updates
        if own.floor > max(0, wounds):
            healing.append(Change(own.role, wounds - own.floor))
            wounds = own.floor
        update = InOrder(tuple(updates)) if len(updates) > 1 else updates[0] if updates else None
        changes.append(Change(own.role, wounds, update, None if own.bleeds == (wounds > 0) else own.bleeds))
    step = Apply(tuple(changes), then, says)
    return Apply(tuple(healing), step) if healing else step


class Applies(NamedTuple):
    """An effect that the roll has set off."""

    aimed: Aimed
    count: int  # type: ignore[assignment]

    def times(self, bearer: Combatant) -> int:
        per = self.aimed.effect.per
        return min(self.count, getattr(bearer.sheet, per.bearers_most)) if per and per.bearers_most else self.count


class Landed(Struct, frozen=True):
    """A roll whose results are still to be applied."""

    plan: Plan
    defending: Defending | None
    outcome: Outcome
    delay: int
    then: Step | None  # None if the turn ends with this card
    drawn: int = 0  # critical wounds, from the table
    severity: int = 0  # of the first of those
    rows: tuple[int, ...] = ()
    bled: tuple[str, ...] = ()  # the sides, as its user sees them, in which someone with no role was wounded

    def first_step(self) -> Step:
        return self.draws() or (self.spread(_SIDES) if self.plan.aimed else self._last())

    def draws(self) -> "DrawCritical | None":
        play, outcome = self.plan.play, self.outcome
        table = play.terms.criticals
        if table and self.defending and self.drawn < min(outcome.severe, limits.CRITICAL_DRAWS):
            henchmen = self.defending.target.sheet.henchmen is not None
            asked = not self.drawn and any(a.effect.per and a.effect.per.what == "severity" for a in self._set_off())
            vicious = play.who.weapon.vicious and play.held.side.uses_weapon and play.terms.referee.rules.qualities
            return DrawCritical(
                draw(table.severities * (henchmen or asked), vicious, table.weights * (not henchmen)), self
            )
        return None

    def _set_off(self) -> Iterator[Aimed]:
        hit, lines = self.outcome.hit, self.outcome.lines
        return (a for a in self.plan.aimed if (not a.line or a.line & lines) and (hit or not a.effect.entry.on_hit))

    def applying(self) -> Iterator[Applies]:
        usual = self.plan.play.terms.referee.rules.henchman_critical
        rolled = {"success": self.outcome.successes, "severity": self.severity or usual * bool(self.outcome.severe)}
        for aimed in self._set_off():
            per = aimed.effect.per
            if count := per.times(rolled[per.what]) if per and per.what in rolled else aimed.times:
                yield Applies(aimed, count)

    def ties(self, applies: Applies, bearer: Combatant) -> list[Update]:
        effect = applies.aimed.effect
        if not effect.modifiers or effect.lasts not in TIED:
            return []
        return [status.Ties(Tied(effect, applies.times(bearer), self.plan.play.action, bearer.part.seat))]

    def spread(self, sides: tuple[str, ...], pick: Pick = Pick.FIRST) -> Step:
        """Go through those of these sides who have no role."""
        play = self.plan.play
        if not sides:
            return self._take_over()
        later = self.spread(sides[1:])
        if not any(applies.aimed.effect.who == sides[0] for applies in self.applying()):
            return later
        among = Among.ALLIES if (sides[0] == "allies") == (play.user == ACTOR) else Among.ENEMIES
        skip = {play.user, play.user if play.target is None else play.target, *[ALLY] * play.held.needs_ally}
        return Choose(OTHER, Spread(self, sides), later, pick, among, tuple(sorted(skip)))

    def _own_ties(self) -> list[Update]:
        bearers = dict(self.plan.bearers)
        return [tie for a in self.applying() for role in a.aimed.roles for tie in self.ties(a, bearers[role])]

    def _take_over(self) -> Step:
        play = self.plan.play
        if not play.who.part.rivals or not any(a.aimed.effect.lasts in TIED for a in self.applying()):
            return self._last()
        last = self._last()
        visit = Choose(OTHER, TakeOver(play.user, play.who.part.rivals, last), last, Pick.FIRST, play.who.part.rivals)
        return Apply((Change(play.user, update=InOrder(tuple(self._own_ties()))),), visit)

    def _last(self) -> Step:
        plan, play = self.plan, self.plan.play
        rules = play.terms.referee.rules
        edits = {role: Edits(role, who, rules) for role, who in plan.bearers}
        user = edits[play.user]
        self._to_user(user)
        if self.defending and play.target is not None:
            target = edits.setdefault(play.target, Edits(play.target, self.defending.target, rules))
            self._to_target(target, self.defending)
        if plan.aimed or self.rows:
            self._effects(edits)
        for role, side in ((play.user, "allies"), (play.target, "enemies")):
            if side in self.bled and role is not None:
                edits.setdefault(role, Edits(role, play.who, rules)).bleeds = True
        if self.then is None:
            edits.setdefault(ACTOR, Edits(ACTOR, play.who, rules)).updates.append(_TURN_ENDS)
        return applied(list(edits.values()), self.then or END)

    def _to_user(self, user: Edits) -> None:
        plan, outcome, play, own = self.plan, self.outcome, self.plan.play, self.plan.modifiers
        wounds, effort = strain.suffered(Strain(own.check_fatigue), user.who.sheet, user.rules)
        user.wound(plan.price.wounds + outcome.self_wounds + wounds)
        if plan.price.strain != _NO_STRAIN:
            user.updates.append(status.Strained(plan.price.strain))
        fatigue = outcome.fatigue + own.extra_fatigue * (outcome.fatigue > 0) + effort.fatigue
        change = Strain(fatigue, max(0, outcome.stress) if own.no_stress_recovery else outcome.stress)
        delayed = None if not self.delay else play.action if user.rules.delay == "used" else play.delayed
        tokens = max(0, outcome.tokens)
        user.updates.append(status.Rolled(play.stance, play.action, plan.paid, tokens, delayed, change, outcome.breaks))

    def _to_target(self, target: Edits, defending: Defending) -> None:
        outcome, (who, defences, own) = self.outcome, defending
        target.wound(outcome.wounds)
        if (criticals := outcome.criticals * who.part.mortal) or defences:
            target.updates.append(status.Defended(defences, own.defence_tokens, criticals))
        if own.defence_fatigue or own.wounded_stress:
            target.strain(Strain(own.defence_fatigue * len(defences), own.wounded_stress * (outcome.wounds > 0)))

    def _effects(self, edits: dict[int, Edits]) -> None:
        play = self.plan.play
        for applies in self.applying():
            for role in applies.aimed.roles:
                edits[role].affect(applies.aimed.effect, applies.times(edits[role].who), play.action)
                if applies.aimed.joins and play.target is not None:
                    other = play.target if role == play.user else play.user
                    edits[role].updates.append(status.Moves(applies.aimed.joins))
                    stays = edits.setdefault(other, Edits(other, play.who, edits[role].rules))
                    stays.updates.append(status.Disengages(False))
        edits[play.user].updates += self._own_ties()
        if play.terms.criticals and play.target is not None:
            for effect in (effect for row in self.rows for effect in play.terms.criticals.rows[row]):
                edits[play.target].affect(effect, 1)
        for own in edits.values():
            if any(isinstance(update, status.Tokens | status.Ties) for update in own.updates):
                own.updates.append(status.Settled())


class DrawCritical(Roll, frozen=True):
    landed: Landed

    def after(self, drawn: tuple[int, int]) -> Step:
        return self.landed_after(*drawn).first_step()

    def landed_after(self, severity: int, row: int) -> Landed:
        landed, outcome = self.landed, self.landed.outcome
        if landed.defending and landed.defending.target.sheet.henchmen:
            usual = landed.plan.play.terms.referee.rules.henchman_critical
            outcome = outcome._replace(wounds=outcome.wounds + severity - usual)
        rows = tuple(sorted((*landed.rows, row))) if row else landed.rows
        first = landed.severity if landed.drawn else severity
        return replace(landed, outcome=outcome, drawn=landed.drawn + 1, severity=first, rows=rows)

    def told(self, random: Random, names: Sequence[str]) -> tuple[tuple[int, int], str]:
        severity, row = self.chance.roll(random)
        table = self.landed.plan.play.terms.criticals
        what = table.rows[row][0].source if table and row else "no lasting effect"
        return (severity, row), f"A critical wound{f' of severity {severity}' * bool(severity)}: {what}."


class Spread(Forced, frozen=True):
    """The effects on one of a whole side."""

    landed: Landed
    sides: tuple[str, ...]

    def follow(self, view: View[Status]) -> Step:
        landed, plan = self.landed, self.landed.plan
        who, rules = combatant_in(view, OTHER), plan.play.terms.referee.rules
        distance = 0 if plan.spot is None else plan.spot.distance(spot_of(view, OTHER))
        bearer, user = Edits(OTHER, who, rules), Edits(plan.play.user, plan.play.who, rules)
        for applies in landed.applying():
            effect = applies.aimed.effect
            if effect.who == self.sides[0] and (effect.within is None or distance <= effect.within):
                bearer.affect(effect, applies.times(who))
                user.updates += landed.ties(applies, who)
        if any(isinstance(update, status.Tokens) for update in bearer.updates):
            bearer.updates.append(status.Settled())
        if bearer.bleeds:
            # First blood would end the fight here, so it is put off until the card is done.
            bearer.bleeds, landed = False, replace(landed, bled=tuple(sorted({*landed.bled, self.sides[0]})))
        onward = landed.spread(self.sides, Pick.NEXT)
        changed = [own for own in (bearer, user) if own.updates or own.added or own.floor]
        return applied(changed, onward) if changed else onward


class TakeOver(Forced, frozen=True):
    """A rival loses the effects that the user has just renewed."""

    user: int
    rivals: int
    then: Step

    def follow(self, view: View[Status]) -> Step:
        taken = view.see(self.user, lambda own: tuple([(tied.effect.key, tied.seats) for tied in own.tied]))
        onward = Choose(OTHER, self, self.then, Pick.NEXT, self.rivals)
        return Apply((Change(OTHER, update=status.Loses(taken)),), onward)
