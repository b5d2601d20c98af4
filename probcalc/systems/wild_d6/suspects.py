"""What another roller or simulator might do differently."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polypow

from probcalc import limits
from probcalc.files.definitions import Definitions
from probcalc.systems.interface import Refit, SuspectPool, SuspectRule
from probcalc.systems.suspects import off_by_one, other_orders, other_rules
from probcalc.systems.wild_d6 import wild_die
from probcalc.systems.wild_d6.check import BarePool
from probcalc.systems.wild_d6.combatant import combatant
from probcalc.systems.wild_d6.roll import Roll
from probcalc.systems.wild_d6.schema import Battle, Rules
from probcalc.systems.wild_d6.wild_die import SIDES

_RULES = {
    ("wild_die", False): "there is no Wild Die",
    ("implode", "none"): "an implosion cancels nothing",
    ("implode", "cancel"): "an implosion cancels a success",
    ("complication", "none"): "complications cost nothing",
    ("armour", "additive"): "armour adds to Defense in full",
    ("armour", "soak"): "armour comes off damage",
}
_MOST_SIXES = 30  # in a row, when fitting in floating point


def pools_suspected(definitions: Definitions, check: BarePool) -> Iterator[SuspectPool]:
    roll = check.dice

    def suspect(die: str | None, rule: str | None, words: str, **changes: Any) -> SuspectPool:
        return SuspectPool(die, rule, words, replace(check, dice=replace(roll, **changes)))

    if roll.wild_die:
        yield suspect("wild", None, "wild die: a 6 is not rolled again", rerolls=0)
        yield suspect("wild", None, "wild die: a 6 is rolled again only once", rerolls=1)
        other = "none" if roll.cancels else "cancel"
        yield suspect(
            "wild", "implode", f"{_RULES['implode', other]} (rules.implode={other})", cancels=not roll.cancels
        )
    words = "there is no Wild Die" if roll.wild_die else "there is a Wild Die"
    yield suspect(
        "wild",
        "wild_die",
        f"{words} (rules.wild_die={str(not roll.wild_die).lower()})",
        wild_die=not roll.wild_die,
    )
    for step, size, level in ((-1, "few", "low"), (1, "many", "high")):
        if 1 <= roll.dice + step <= limits.DICE:
            yield suspect("d6", None, f"d6: one too {size} is rolled", dice=roll.dice + step)
        if 2 <= roll.success_on + step <= 6:
            words = f"the face needed for a success is one too {level} (rules.success_on)"
            yield suspect("d6", "success_on", words, success_on=roll.success_on + step)
    base = definitions.table("rules", Rules).success_on
    if edge := base - roll.success_on:
        yield suspect(
            None,
            "advantage",
            "it adds or removes a die (rules.advantage=die)",
            success_on=base,
            dice=max(1, roll.dice + edge),
        )
        yield suspect(None, "advantage", "it rolls the pool twice (rules.advantage=twice)", success_on=base, keep=edge)


def refits(check: BarePool, clamps: Mapping[str, tuple[int, int]], wide: bool) -> Iterator[Refit]:
    if wide:  # A d6 has no other faces to try, and these have been fitted already.
        return
    roll = check.dice
    wild = {face.name: face.sides / SIDES for face in roll.faces}
    hit = sum(face.sides for face in roll.faces if face.successes > 0) / SIDES
    ordinary = {"failure": 1 - hit, "success": hit}
    if "d6" in roll.named:
        yield Refit("d6", ordinary, lambda chances: _odds(roll, chances, list(wild.values()), clamps))
    if roll.wild_die:
        yield Refit("wild", wild, lambda chances: _odds(roll, list(ordinary.values()), chances, clamps))


def _odds(roll: Roll, ordinary: Any, wild: Any, clamps: Mapping[str, tuple[int, int]]) -> Any:
    """`Roll.results` in floating point, for faces of any chance."""
    others = np.zeros(roll.dice + _MOST_SIXES + 2)
    plain = polypow(ordinary, roll.dice - roll.wild_die, maxpower=limits.DICE)
    others[: len(plain)] = plain
    results = np.zeros((len(others), 3))  # by successes, then imploded, plain or exploded
    if roll.wild_die:
        faces = list(zip(roll.faces, wild, strict=True))
        stops = [sum(c for face, c in faces if not face.again and (face.successes > 0) == hit) for hit in (False, True)]
        further = np.convolve(stops, sum(c for face, c in faces if face.again) ** np.arange(_MOST_SIXES))
        for face, chance in faces:
            rest = (np.convolve(others, further) if face.again else others)[: len(others) - 1]
            totals = [wild_die.result(face, successes).successes for successes in range(len(rest))]
            results[:, face.result + 1] += np.bincount(totals, chance * rest, len(others))
    else:
        results[:, 1] = others
    if roll.keep:
        ordered = results.ravel()[:: roll.keep]
        results = np.diff(np.cumsum(ordered) ** 2, prepend=0)[:: roll.keep].reshape(results.shape)
    successes, kind = np.indices(results.shape)
    shown = {"successes": successes, "exploded": kind // 2, "imploded": 1 - np.minimum(kind, 1)}
    odds = np.zeros([high - low + 1 for low, high in clamps.values()])
    np.add.at(odds, tuple(np.clip(shown[name], *clamp) - clamp[0] for name, clamp in clamps.items()), results)
    return odds


def rules_suspected(definitions: Definitions, names: Sequence[str], fight: bool) -> Iterator[SuspectRule]:
    sheets = {name: combatant(definitions, name).sheet for name in names}
    rules = definitions.table("rules", Rules)
    yield from other_rules(definitions, _RULES, *(() if fight else ("complication", "unaware")))
    for face in (rules.success_on - 1, rules.success_on + 1):
        yield SuspectRule(
            "success_on",
            f"a die succeeds on {face} or more (rules.success_on={face})",
            {"rules.success_on": face},
        )
    yield SuspectRule("critical_multiplier", "a critical does not double the damage", {"rules.critical_multiplier": 1})
    bonuses = {name: sheets[name].defence_bonus for name in (names if fight else names[1:])}
    yield from off_by_one(
        "defence_bonus",
        bonuses,
        ("a hit takes one success too few", "a hit takes more successes than Defense"),
    )
    if fight:
        yield from other_orders(definitions, names)
        health = {name: sheet.health for name, sheet in sheets.items()}
        yield from off_by_one(
            "health", health, ("falling comes a point early", "falling takes more damage than health")
        )
        if definitions.table("fight", Battle).surprised != "none":
            yield SuspectRule("surprised", "surprise is left out", {"fight.surprised": "none"})
