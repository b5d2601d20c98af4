"""The symbols on a pool of wfrp3 dice, by adding one die at a time."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import lcm
from operator import add

from tests.oracles.chain import merged

# Lower case is good: success, boon, comet. Upper case cancels it, except that * is a chaos star.
# d is a delay, e an exertion, and + rolls the die again.
DICE = {
    "characteristic": "s s s s b b - -",
    "conservative": "s s s s sd sd sb b b -",
    "reckless": "ss ss se se sb bb B B - -",
    "expertise": "s s+ b b c -",
    "fortune": "s s b - - -",
    "challenge": "S S SS SS B BB * -",
    "misfortune": "S S B - - -",
}
LETTERS = {"successes": "s", "challenges": "S", "boons": "b", "banes": "B", "comets": "c", "stars": "*"}
LETTERS |= {"delay": "d", "exertion": "e", "again": "+"}


def symbols(face):
    n = face.count
    return n("s") - n("S"), n("b") - n("B"), n("c"), n("*"), n("d"), n("e")


@cache
def die(faces, depth):
    """A die that has gone again `depth` times is made to stop, on a face drawn from those that do stop.

    Only successes are lost by that, provided that a face which goes again shows successes and nothing else.
    """
    assert all(set(face) == {"s", "+"} for face in faces if "+" in face)
    faces_now = [face for face in faces if depth or "+" not in face]
    result = Counter()
    for face in faces_now:
        for rest, p in (die(faces, depth - 1) if "+" in face else {symbols(""): 1}).items():
            result[tuple(map(add, symbols(face), rest))] += Fraction(p, len(faces_now))
    return result


@cache
def roll(dice, enough):
    """The symbols on a pool, exact except that more than `enough` net successes read as `enough`."""
    cancelled = sum(max(face.count("S") for face in faces) for faces in dice)
    ways, total = {symbols(""): 1}, 1
    for faces in dice:
        one = die(faces, enough + cancelled)
        # Whole-number weights, because Fractions are too slow in this loop.
        scale = lcm(*(p.denominator for p in one.values()))
        weights = [(face, int(p * scale)) for face, p in one.items()]
        before, ways, total = ways, Counter(), total * scale
        for (so_far, n), (face, m) in product(before.items(), weights):
            s, b, comets, stars, delay, exertion = map(add, so_far, face)
            ways[min(s, enough + cancelled), b, comets, stars, min(delay, 1), min(exertion, 1)] += n * m
    ways = merged(((min(s, enough), *rest), n) for (s, *rest), n in ways.items())
    return {key: Fraction(n, total) for key, n in ways.items()}


def depth_of(stance):
    """Reckless is positive and conservative negative."""
    return 0 if stance == "N" else int(stance[1:]) * (1 if stance[0] == "R" else -1)


def stance_dice(count, stance):
    changed = min(count, abs(stance))
    return Counter({"characteristic": count - changed, "reckless" if stance > 0 else "conservative": changed})


def dice_of(file):
    dice = {name: tuple(faces.split()) for name, faces in DICE.items()}
    for name, entry in file.get("dice", {}).items():
        dice[name] = tuple(
            "".join(letter * face.get(key, 0) for key, letter in LETTERS.items())
            for face in entry["faces"]
            for _ in range(face.get("count", 1))
        )
    return dice
