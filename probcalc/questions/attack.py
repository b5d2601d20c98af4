"""The odds of one attack."""

from probcalc import systems
from probcalc.files.settings import Settings
from probcalc.questions.loading import Files, load
from probcalc.results import Attack


def attack(
    attacker: str,
    target: str,
    *,
    action: str | None = None,
    system: str | None = None,
    file: Files = None,
    set: Settings | None = None,
) -> Attack:
    """One attack from the attacker's starting state, against a target whose defences are all ready.

    >>> attack("duellist", "brute", system="wild-d6").hit
    Fraction(323, 384)
    """
    definitions = load(file, system, set)
    return systems.system(definitions.system).strike(definitions, attacker, target, action).answer()
