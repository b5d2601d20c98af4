"""A turn as steps: stance, card, fortune and defences, the roll, and then tokens, strain and criticals."""

from collections.abc import Sequence
from itertools import combinations
from typing import ClassVar

from probcalc.model.steps import ACTOR, TARGET, Apply, Change, Decide, Roll, Step, Update, View
from probcalc.systems.wfrp3.attack import Declared, Referee
from probcalc.systems.wfrp3.combatant import Combatant, Status, step
from probcalc.systems.wfrp3.resolve import Outcome
from probcalc.systems.wfrp3.strain import Strain

PASS = None
_DELAY_TOKENS = 2


def combatant_in(view: View[Status], role: int) -> Combatant:
    return view.see(role, lambda status: status.combatant)


class ChooseStance(Decide, frozen=True):
    """The first step of a turn."""

    kind: ClassVar[str] = "stance"
    referee: Referee
    has_target: bool = True

    def options(self, view: View[Status]) -> Sequence[int]:
        return [view.see(ACTOR, lambda status: step(status.stance, status.combatant.stance))]

    def take(self, view: View[Status], stance: int) -> Step:
        return ChooseAction(self.referee, combatant_in(view, ACTOR), stance, self.has_target)


class ChooseAction(Decide, frozen=True):
    kind: ClassVar[str] = "action"
    referee: Referee
    attacker: Combatant
    stance: int
    has_target: bool

    def options(self, view: View[Status]) -> Sequence[int | None]:
        """The cards that are ready, in listed order, and then a pass."""
        return [*(view.see(ACTOR, Status.ready_actions) if self.has_target else ()), PASS]

    def take(self, view: View[Status], action: int | None) -> Step:
        if action is PASS:
            return Apply((Change(ACTOR, update=Passed(self.stance)),))
        return SpendFortune(self.referee, self.attacker, self.stance, action)


class SpendFortune(Decide, frozen=True):
    kind: ClassVar[str] = "fortune"
    referee: Referee
    attacker: Combatant
    stance: int
    action: int

    def options(self, view: View[Status]) -> Sequence[int]:
        return range(view.see(ACTOR, lambda status: status.fortune_points) + 1)

    def take(self, view: View[Status], points: int) -> Step:
        card = self.attacker.card(self.action, self.stance)
        misfortune = view.see(ACTOR, lambda status: status.strain.misfortune(card.strain, card.rating))
        delayed = view.see(ACTOR, self._delayed)
        living = view.wound_band(ACTOR) if self.attacker.sheet.henchmen else 1
        return Defend(
            self.referee, Declared(self.attacker, self.action, self.stance, points, misfortune, living), delayed
        )

    def _delayed(self, status: Status) -> int | None:
        """The card that a delay would put its tokens on."""
        if self.referee.rules.delay != "best":
            return self.action if self.referee.rules.delay == "used" else None
        last = len(self.attacker.actions) - 1
        return next((i for i, tokens in enumerate(status.tokens) if not tokens and i != last), None)


class Defend(Decide, frozen=True):
    kind: ClassVar[str] = "defence"
    role: ClassVar[int] = TARGET
    referee: Referee
    declared: Declared
    delayed: int | None

    def ready(self, view: View[Status]) -> tuple[int, ...]:
        """The target's defences that are ready and apply, in listed order."""
        kind = self.declared.card.kind
        return view.see(TARGET, lambda status: status.ready_defences(kind))

    def options(self, view: View[Status]) -> Sequence[tuple[int, ...]]:
        ready = self.ready(view)
        return [used for size in range(len(ready) + 1) for used in combinations(ready, size)]

    def take(self, view: View[Status], defences: tuple[int, ...]) -> Step:
        declared, target = self.declared, combatant_in(view, TARGET)
        chance = self.referee.attack(declared, target, defences)
        return Attack(chance, declared, self.delayed, defences, target.mortal)


class Attack(Roll, frozen=True):
    declared: Declared
    delayed: int | None
    defences: tuple[int, ...]
    counts_criticals: bool

    def after(self, roll: tuple[Outcome, int]) -> Step:
        outcome, delay = roll
        declared, criticals = self.declared, outcome.criticals * self.counts_criticals
        attacked = Attacked(
            declared.stance,
            declared.action,
            declared.fortune_points,
            max(0, outcome.tokens),
            self.delayed if delay else None,
            Strain(outcome.fatigue, outcome.stress),
        )
        defended = Defended(self.defences, criticals) if self.defences or criticals else None
        return Apply((Change(ACTOR, outcome.self_wounds, attacked), Change(TARGET, outcome.wounds, defended)))


def _recharged(tokens: Sequence[int]) -> tuple[int, ...]:
    """As its owner's turn ends, one token comes off each card."""
    return tuple([number and number - 1 for number in tokens])


class Passed(Update, frozen=True):
    stance: int

    def __call__(self, status: Status) -> Status:
        return status._replace(stance=self.stance, tokens=_recharged(status.tokens))


class Attacked(Update, frozen=True):
    stance: int
    action: int
    fortune_points: int
    tokens: int  # on the card used
    delayed: int | None
    strain: Strain

    def __call__(self, status: Status) -> Status:
        tokens = list(status.tokens)
        tokens[self.action] = self.tokens
        if self.delayed is not None:
            tokens[self.delayed] += _DELAY_TOKENS
        strain, points = status.strain.plus(self.strain), status.fortune_points - self.fortune_points
        return Status(status.combatant, self.stance, strain, points, _recharged(tokens), status.criticals)


class Defended(Update, frozen=True):
    defences: tuple[int, ...]
    criticals: int

    def __call__(self, status: Status) -> Status:
        target, tokens = status.combatant, list(status.tokens)
        for used in self.defences:
            tokens[len(target.actions) + used] = target.defences[used].recharge
        criticals = min(status.criticals + self.criticals, target.fatal_criticals)
        return Status(target, status.stance, status.strain, status.fortune_points, tuple(tokens), criticals)
