"""The dice and their symbols, stances, and difficulty."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import get_args

from probcalc import limits
from probcalc.dice.pool import Count, Die, Face, Pool
from probcalc.errors import Place, quoted
from probcalc.files.definitions import Definitions
from probcalc.files.spelling import slug
from probcalc.systems.wfrp3.schema import DieEntry, Difficulty, Rules

SYMBOLS = ("successes", "challenges", "boons", "banes", "comets", "stars", "delay", "exertion")
COLOURS = {
    "characteristic": "blue",
    "conservative": "green",
    "reckless": "red",
    "expertise": "yellow",
    "fortune": "white",
    "challenge": "purple",
    "misfortune": "black",
}
LETTERS = dict(zip(COLOURS, "BGRYWPK", strict=True))
DIFFICULTIES: dict[str, int] = {name: dice for dice, name in enumerate(get_args(Difficulty))}


def count(**symbols: int) -> Count:
    return tuple(symbols.get(symbol, 0) for symbol in SYMBOLS)


# What a roll shows once challenges and banes have cancelled, with comets and stars unspent.
NET = {
    "successes": count(successes=1, challenges=-1),
    "boons": count(boons=1, banes=-1),
    "comets": count(comets=1),
    "stars": count(stars=1),
    "delay": count(delay=1),
    "exertion": count(exertion=1),
}


def net(symbols: tuple[int, ...]) -> tuple[int, ...]:
    """`NET` for one roll. Several delays count as one, and so do several exertions."""
    successes, challenges, boons, banes, comets, stars, delay, exertion = symbols
    return successes - challenges, boons - banes, comets, stars, 1 if delay else 0, 1 if exertion else 0


def die(definitions: Definitions, name: str) -> Die:
    def make() -> Die:
        return _die(slug(name), definitions.entry("dice", name, DieEntry), definitions.place("dice", name) / "faces")

    return definitions.remembered("made dice", name, make)


@lru_cache(maxsize=256)
def _die(name: str, entry: DieEntry, place: Place) -> Die:
    limits.enforce(sum(face.count for face in entry.faces), limits.FACES, "faces on a die", "use fewer", place)
    given = [face for face in entry.faces if face.count]
    if not given:
        raise place.error("the die has no faces", "add some, such as [{ count = 5 }, { successes = 1 }]")
    if all(face.again for face in given):
        raise place.error("the die always rolls again, so it never stops", 'take "again" off one face')
    for up, down in (("successes", "challenges"), ("boons", "banes")):
        steps = [getattr(face, up) - getattr(face, down) for face in given if face.again]
        if steps and min(steps) < 0 < max(steps):
            raise place.error(f"the die could explode both up and down, in {up} and {down}", 'keep "again" on one')
    return Die(name, tuple(Face(tuple(getattr(f, s) for s in SYMBOLS), f.count, f.again) for f in given))


def pool(definitions: Definitions, counts: Mapping[str, int]) -> Pool:
    """The dice in their usual order, then any of the user's."""
    names = [*COLOURS, *sorted(counts.keys() - COLOURS.keys())]
    return Pool(tuple((die(definitions, name), counts[name]) for name in names if counts.get(name)))


def words(counts: Mapping[str, object]) -> str:
    return ", ".join(f"{n} {name}" + (f" ({COLOURS[name]})" if name in COLOURS else "") for name, n in counts.items())


def letters(counts: Mapping[str, int]) -> str:
    """A pool as it is typed, such as 3B1P."""
    usual = "".join(f"{n}{LETTERS[name]}" for name, n in counts.items() if name in LETTERS)
    return ", ".join([usual or "No dice", *(f"{n} {name}" for name, n in counts.items() if name not in LETTERS)])


def shown(symbols: tuple[int, ...]) -> str:
    """
    >>> shown(count(successes=2, banes=1))
    '2 successes, 1 bane'
    """
    one = ("success", "challenge", "boon", "bane", "comet", "chaos star", "delay", "exertion")
    words = (
        f"{n} {word}{('es' if word[-1] == 's' else 's') * (n > 1)}" for n, word in zip(symbols, one, strict=False) if n
    )
    return ", ".join(words) or "nothing"


def depth(stance: str, place: Place) -> int:
    """A stance as a number: conservative below zero, reckless above.

    >>> [depth(stance, Place("")) for stance in ("C2", "n", "Reckless 1")]
    [-2, 0, 1]
    """
    found = re.fullmatch(r"n|neutral|0|(c|conservative|r|reckless)-?([0-9]{1,2})", slug(stance))
    if not found:
        raise place.error(f"{quoted(stance)} is not a stance", 'use "N", or C or R with a depth, such as "R2"')
    return 0 if not found[1] else int(found[2]) * (1 if found[1][0] == "r" else -1)


def stance_name(depth: int) -> str:
    return "N" if depth == 0 else f"R{depth}" if depth > 0 else f"C{-depth}"


def stance_dice(rating: int, stance: int) -> dict[str, int]:
    """One die a point, of which as many as the stance is deep become stance dice."""
    converted = min(rating, abs(stance))
    return {"characteristic": rating - converted, "reckless" if stance > 0 else "conservative": converted}


def opposed(definitions: Definitions, acting: int, opposing: int) -> int:
    """The challenge dice of an opposed check."""
    table = definitions.table("rules", Rules).opposed
    if len(table) != 5:
        raise (definitions.place("rules") / "opposed").error(
            f"{list(table)[:9]} is not five numbers", "give the dice for under half, less, equal, greater and twice"
        )
    steps = (2 * opposing >= acting, opposing >= acting, opposing > acting, opposing >= 2 * acting)
    return table[sum(steps)]
