"""`attack`: an attacker's first turn, against a target whose defences are all ready."""

from collections.abc import Mapping
from operator import attrgetter
from random import Random

from probcalc.call import Call
from probcalc.files.definitions import Definitions
from probcalc.model.steps import Snapshot
from probcalc.probability.distribution import finite
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.series import Point
from probcalc.probability.weights import Weights
from probcalc.results import Attack
from probcalc.systems.wfrp3 import dice
from probcalc.systems.wfrp3.attack import Referee, choices
from probcalc.systems.wfrp3.combatant import combatant
from probcalc.systems.wfrp3.lists import listed
from probcalc.systems.wfrp3.turn import Attack as AttackStep
from probcalc.systems.wfrp3.turn import ChooseStance


class FirstAttack:
    def __init__(self, definitions: Definitions, attacker: str, target: str, action: str | None, call: Call) -> None:
        self.definitions, referee = definitions, Referee.of(definitions, call)
        self.attacker = own = combatant(definitions, attacker, action)
        self.target = other = combatant(definitions, target)
        view = Snapshot((own.start, other.start), (own.living(own.wounds), other.living(other.wounds)))
        step = view.settled(ChooseStance(referee), listed)
        assert isinstance(step, AttackStep)
        self.stance, self.card, self.defences = step.declared.stance, step.declared.card, step.defences
        self.attack = referee.attack(step.declared, other, step.defences)

    def answer(self) -> Attack:
        outcomes = self.attack.outcomes.map(lambda roll: roll[0])
        wounds, criticals, self_wounds, fatigue, stress = (
            finite(outcomes.map(attrgetter(name)), 0)
            for name in ("wounds", "criticals", "self_wounds", "fatigue", "stress")
        )
        notes = []
        if self.defences:
            used = " and ".join(self.target.defences[i].name for i in self.defences)
            notes.append(f"{self.target.name} uses {used}.")
        if self.stance != self.attacker.stance:
            notes.append(f"On its first turn {self.attacker.name} has reached {dice.stance_name(self.stance)}.")
        for (kind, has), change in zip(self.attacker.strain._asdict().items(), (fatigue, stress), strict=True):
            if min(change.exactly) < -has:
                amount = f"only {has}" if has else "no"
                notes.append(f"The change in {kind} is as rolled. {self.attacker.name} has {amount} {kind} to lose.")
        return Attack(
            system="wfrp3",
            assumptions=FrozenMap(choices(self.definitions, [self.attacker], [self.target])),
            notes=tuple(notes),
            attacker=self.attacker.name,
            target=self.target.name,
            action=self.card.name,
            pool=FrozenMap(self.attack.pool.named),
            words=dice.words(self.attack.pool.named),
            hit=outcomes.chance(attrgetter("hit")),
            delay=self.attack.outcomes.chance(lambda roll: roll[1]),
            wounds=wounds,
            criticals=criticals,
            self_wounds=self_wounds,
            fatigue=fatigue,
            stress=stress,
        )

    def joint(self, most: int) -> Weights[Point]:
        return self.attack.outcomes.map(lambda roll: (int(roll[0].hit), roll[0].wounds, roll[0].criticals))

    def roll(self, random: Random) -> Mapping[str, int]:
        outcome, _ = self.attack.roll(random)
        return {"hit": int(outcome.hit), "wounds": outcome.wounds, "criticals": outcome.criticals}
