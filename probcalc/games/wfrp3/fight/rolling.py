"""The steps of rolling one card, and of the follow-ups and reactions that come after it."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from probcalc import limits
from probcalc.games.conditions import Viewpoint, met
from probcalc.games.wfrp3 import dice
from probcalc.games.wfrp3.attack.card import bit
from probcalc.games.wfrp3.attack.numbers import Declared, Outcome
from probcalc.games.wfrp3.attack.referee import Defending
from probcalc.games.wfrp3.attack.resolve import CardRoll
from probcalc.games.wfrp3.effects.effect import Effect
from probcalc.games.wfrp3.effects.kinds import ON_CHECKS, Active, after_the_roll
from probcalc.games.wfrp3.fight import kin, survey
from probcalc.games.wfrp3.fight.aftermath import END_OF_TURN, Landed
from probcalc.games.wfrp3.fight.declaring import Intent, applies, declare, price_of, put_off, times_of
from probcalc.games.wfrp3.fight.defending import ReadTarget
from probcalc.games.wfrp3.fight.edits import Edits, Occasion, applied
from probcalc.games.wfrp3.fight.injuries import then_drawn
from probcalc.games.wfrp3.fight.interrupts import interrupted
from probcalc.games.wfrp3.fight.play import (
    FightFacts,
    FollowUp,
    Pending,
    Play,
    Reaction,
    Rest,
    after_spending,
    combatant_in,
    delayed,
    in_place,
    is_ready,
    may_roll,
    short_of,
    with_ally,
    with_sustained,
)
from probcalc.games.wfrp3.fight.status import Status, Waiting
from probcalc.games.wfrp3.fight.updates import Pays, TakesStance, Waits
from probcalc.games.wfrp3.sheet.price import FREE
from probcalc.model.steps import (
    ACTOR,
    ALLY,
    FRONT,
    TARGET,
    Among,
    Apply,
    Change,
    Decide,
    Forced,
    InOrder,
    Pick,
    Roll,
    Step,
    View,
    choose,
)


def needs_ally(play: Play) -> bool:
    return play.held.needs_ally or any(own and own.speaks_of("ally") for own in (play.who.spend_if, play.who.boost_if))


def rolled(play: Play) -> Step:
    """The first step of a card that is known to be allowed."""
    subjects = survey.subjects(play)
    step = survey.Survey(play, subjects, _Surveyed(play)) if subjects else _boosted(Declare(play))
    if not needs_ally(play):
        return step
    helps = play.user == ACTOR and any(effect.who == "ally" for effect in play.held.side.all_effects())
    return replace(with_ally(ALLY, play.user, step), free=helps)


class _Surveyed(Forced, frozen=True):
    play: Play
    seen: survey.Seen = survey.Seen()

    def follow(self, view: View[Status]) -> Step:
        return _boosted(Declare(self.play, self.seen))


def _boosted(step: "Declare") -> Step:
    play = step.play
    return PayForBoosts(step) if play.held.side.keys.boost and not (play.owes or play.decided) else _modified(step)


def _modified(step: "Declare") -> Step:
    play = step.play
    return with_sustained(play.who, ON_CHECKS, step if play.decided else interrupted(play, play.who, ON_CHECKS, step))


class PayForBoosts(Decide, frozen=True):
    kind: ClassVar[str] = "boost"
    otherwise: ClassVar[str | None] = "0"
    declare: "Declare"

    @property
    def role(self) -> int:
        return self.declare.play.user

    def options(self, view: View[Status]) -> Sequence[int]:
        """One that costs nothing is no choice."""
        play = self.declare.play
        held, boost = play.held, play.held.side.keys.boost
        if boost is None or not met(held.side.boost_condition, view, play.viewpoint):
            return [0]
        if held.boost_price == FREE and not held.boost_manoeuvres and boost.tokens <= 0:
            return [boost.most]
        dear = (n for n in range(1, boost.most + 1) if short_of(view, play.user, play.who, price_of(play, n)))
        return range(next(dear, boost.most + 1))

    def tactics(self, options: Sequence[int]) -> Mapping[str, int]:
        return {str(n): max(min(options), min(n, max(options))) for n in range(self.declare.play.who.most_boosts + 1)}

    def take(self, view: View[Status], boosts: int) -> Step:
        play = self.declare.play
        play = replace(play, rest=after_spending(play.rest, boosts * play.held.boost_manoeuvres))
        return _modified(replace(self.declare, play=play, boosts=boosts))


class Declare(Forced, frozen=True):
    play: Play
    seen: survey.Seen = survey.Seen()
    boosts: int = 0
    sustained: Active = ()

    def follow(self, view: View[Status]) -> Step:
        play, who, side = self.play, self.play.who, self.play.held.side
        declared, intent = declare(view, play, self.sustained, self.boosts, self.seen)
        step: Step
        if play.decided:
            step = _resolved(intent, None, *play.decided)
        elif side.attacks and side.rolls and who.stores.fortune_points:
            step = SpendFortune(declared, intent)
        else:
            step = ReadTarget(declared, intent, _check) if play.held.needs_target else _check(declared, intent, None)
        return kin.shared(who, play.user, intent.paid, None, step)


class SpendFortune(Decide, frozen=True):
    kind: ClassVar[str] = "fortune"
    otherwise: ClassVar[str | None] = "0"
    declared: Declared
    intent: Intent

    @property
    def role(self) -> int:
        return self.intent.play.user

    def tactics(self, options: Sequence[int]) -> Mapping[str, int]:
        return {str(n): min(n, max(options)) for n in range(self.intent.play.who.stores.fortune_points + 1)}

    def options(self, view: View[Status]) -> Sequence[int]:
        return range(self.at_most(view, limits.RATING) + 1)

    def at_most(self, view: View[Status], wanted: int) -> int:
        """Of the points that the card's own cost leaves."""
        cost = self.intent.paid.fortune_points
        return view.see(self.role, lambda status: min(wanted, status.stores.fortune_points - cost))

    def take(self, view: View[Status], points: int) -> Step:
        paid = self.intent.paid
        intent = replace(self.intent, paid=paid._replace(fortune_points=paid.fortune_points + points))
        return ReadTarget(self.declared._replace(fortune=self.declared.fortune + points), intent, _check)


def _check(declared: Declared, intent: Intent, defending: Defending | None) -> "CardCheck":
    """What has gone into the dice is forgotten, so that checks with unlike dice share all that follows them."""
    chance, play = intent.play.fight.referee.check(declared, defending), intent.play
    play = replace(play, engaged=False, challenge=0, spare=0)
    intent = replace(intent, play=play, modifiers=after_the_roll(intent.modifiers), on_target=())
    return CardCheck(chance, intent, defending and defending._replace(modifiers=after_the_roll(defending.modifiers)))


class CardCheck(Roll, frozen=True):
    chance: CardRoll
    intent: Intent
    defending: Defending | None

    def after(self, roll: tuple[Outcome, int]) -> Step:
        intent, play = self.intent, self.intent.play
        if play.owes and roll[0].hit:
            on_dice = Pays(intent.paid.less(intent.price.stores))
            waits = InOrder((TakesStance(play.stance), on_dice, Waits(Waiting(play.action, play.stance, roll))))
            return Apply((Change(ACTOR, update=waits),), onward(play.fight, play.rest))
        known, key = play.fight.referee.sequels, (intent, self.defending, roll)
        return known.get(key) or known.setdefault(key, _resolved(intent, self.defending, *roll))

    def told(self, random: Random, names: Sequence[str]) -> tuple[tuple[Outcome, int], str]:
        play, pool = self.intent.play, self.chance.pool
        if not play.held.side.rolls:
            return self.chance.roll(random), f"{names[play.user]} uses {play.held.card.name}."
        symbols = pool.roll(random)
        outcome, delay = self.chance.played(symbols)
        what = f"{names[play.user]} {'rolls' if play.user == ACTOR else 'reacts with'} {play.held.card.name}"
        if self.defending and play.target is not None:
            used = " and ".join(self.defending.names())
            what += f" at {names[play.target]}, who uses {used}" if used else f" at {names[play.target]}"
        verdict = (("fails", "succeeds"), ("misses", "hits"))[play.held.side.attacks][outcome.hit]
        return (
            outcome,
            delay,
        ), f"{what}. {dice.letters(pool.named)} shows {dice.GAME.shown(symbols) or 'nothing'}: it {verdict}."


def _resolved(intent: Intent, defending: Defending | None, outcome: Outcome, delay: int) -> Step:
    if outcome.others:
        return PickResult(intent, defending, (outcome._replace(others=()), *outcome.others), delay)
    play, rest = intent.play, intent.play.rest
    if defending and play.user == ACTOR and defending.target.reactions and play.held.side.attacks:
        target = defending.target
        fits = ["hit"] if outcome.hit else ["missed", *(target.defences[i].sets_off for i in defending.defences)]
        triggers = tuple([when for t in target.reactions if (when := target.actions[t.action].when) and when in fits])
        if triggers and play.target is not None:
            rest = (Reaction(play.target, triggers), *rest)
    if outcome.lines:
        actions = [action for line, action in play.held.follow_ups if line & outcome.lines]
        plain = replace(play, challenge=0, rest=(), spare=0, owes=False, decided=None)
        rest = (*(FollowUp(replace(plain, action=n)) for n in actions), *rest)
    for effect in reversed(put_off(play.held.side, outcome)):
        waits = effect.entry.after == "turn" and play.user == ACTOR
        place = sum(not isinstance(own, kin.SharedEnd) for own in rest) * waits
        rest = (*rest[:place], _Later(effect, play.user, play.action), *rest[place:])
    return Landed(intent, defending, outcome, delay, onward(play.fight, rest) if rest else None).first_step()


class _Later(Pending, frozen=True):
    """An effect with an `after`."""

    effect: Effect
    role: int
    action: int

    def step(self, fight: FightFacts, rest: Rest) -> Step:
        return _Now(self, fight, onward(fight, rest))


class _Now(Forced, frozen=True):
    later: _Later
    fight: FightFacts
    then: Step

    def follow(self, view: View[Status]) -> Step:
        effect, role = self.later.effect, self.later.role
        viewpoint = Viewpoint(role)
        if not (
            view.stands(role)
            and applies(view, viewpoint, effect)
            and (times := times_of(view, viewpoint, 0, effect.per))
        ):
            return self.then
        own = Edits(role, combatant_in(view, role), self.fight.referee.rules)
        own.affect(effect, effect.at_once, times, Occasion(self.later.action, {}))
        own.settle()
        return applied([own], then_drawn(self.fight, [own], self.then))


class PickResult(Decide, frozen=True):
    """Among the results of its lines' `either`. The first is the one that ranks highest."""

    kind: ClassVar[str] = "result"
    intent: Intent
    defending: Defending | None
    outcomes: tuple[Outcome, ...]
    delay: int

    @property
    def role(self) -> int:
        return self.intent.play.user

    def options(self, view: View[Status]) -> Sequence[Outcome]:
        return self.outcomes

    def name(self, outcome: Outcome) -> str:
        side = self.intent.play.held.side
        picked = (line for n, line in enumerate(side.lines) if line.part == "either" and bit(side, n) & outcome.lines)
        return " and ".join(line.words for line in picked)

    def tactics(self, options: Sequence[Outcome]) -> Mapping[str, Outcome]:
        return {}

    def take(self, view: View[Status], outcome: Outcome) -> Step:
        return _resolved(self.intent, self.defending, outcome, self.delay)


def onward(fight: FightFacts, rest: Rest) -> Step:
    """What is left of the turn."""
    if not rest:
        return END_OF_TURN
    if isinstance(first := rest[0], Pending):
        return first.step(fight, rest[1:])
    if isinstance(first, FollowUp):
        return FollowOn(replace(first.play, rest=rest[1:]), first.quick)
    return with_ally(ALLY, first.role, React(fight, first, rest[1:]))


class FollowOn(Forced, frozen=True):
    play: Play
    quick: bool
    prepared: bool = False  # whether its target and its ally have been picked

    def follow(self, view: View[Status]) -> Step:
        play = self.play
        skipped = onward(play.fight, play.rest)
        if not view.stands(play.user):
            return skipped
        play = replace(play, stance=view.see(play.user, lambda status: status.stance))
        if play.target is not None and not view.stands(play.target):
            play = replace(play, target=None)
        if not self.prepared:
            return self._prepare(view, play)
        if not self.quick:
            return rolled(allowed) if (allowed := in_place(view, play)) else skipped
        # The manoeuvres for a quick cast were made before channelling.
        ready = is_ready(view, ACTOR, play.action)
        allowed_still = ready and may_roll(view, play.who, play.action, play.stance, play.viewpoint)
        return rolled(play) if allowed_still and not short_of(view, ACTOR, play.who, play.held.price) else skipped

    def _prepare(self, view: View[Status], play: Play) -> Step:
        role = FRONT if play.held.side.kind == "melee" and play.who.in_fight.faces_ranks else TARGET
        picks = play.user == ACTOR and (
            play.target is None or (role == FRONT != play.target and combatant_in(view, TARGET).sheet.rank == "back")
        )
        if picks:
            rest = tuple([later for later in play.rest if not (isinstance(later, Reaction) and later.role == role)])
            play = replace(play, target=role, rest=rest)
        step: Step = FollowOn(play, self.quick, prepared=True)
        if play.held.needs_ally:
            step = with_ally(ALLY, play.user, step)
        return (
            choose(role, step, Pick.TARGETING, Among.MELEE_TARGETS if role == FRONT else Among.TARGETS)
            if picks
            else step
        )


class React(Forced, frozen=True):
    fight: FightFacts
    reaction: Reaction
    rest: Rest

    def follow(self, view: View[Status]) -> Step:
        role, triggers = self.reaction
        if view.stands(role) and not view.see(role, lambda status: status.surprised):
            who, stance = combatant_in(view, role), view.see(role, lambda status: status.stance)
            for action, condition, _ in who.reactions:
                if who.actions[action].when in triggers and is_ready(view, role, action):
                    play = Play(
                        self.fight, who, action, stance, role, ACTOR, delayed(view, role, self.fight), rest=self.rest
                    )
                    if met(condition, view, play.viewpoint) and (allowed := in_place(view, play)):
                        return rolled(allowed)
        return onward(self.fight, self.rest)
