"""The d6 pool with a Wild Die, face by face."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from tests.oracles.chain import jointly, merged

SIXTH = Fraction(1, 6)
IMPLODED, PLAIN, EXPLODED = -1, 0, 1
# More successes than this read as this many. That changes no fight, as long as it is more than any pool (so only an
# explosion gets there), any Defense, and anyone's health plus armour.
CAP = 16


def further(on, room):
    """Successes from the rolls after an explosion, counted up to `room`."""
    if room == 0:
        return {0: Fraction(1)}
    stops = [(int(face >= on), SIXTH) for face in range(1, 6)]
    return merged(stops + [(1 + n, SIXTH * p) for n, p in further(on, room - 1).items()])


@cache
def plain_roll(dice, on, wild, cancel):
    """The chance of each (successes, what the Wild Die did)."""
    assert dice < CAP
    rest = {0: Fraction(1)}
    for _ in range(dice - wild):
        rest = merged((n + (face >= on), p * SIXTH) for n, p in rest.items() for face in range(1, 7))
    result = Counter()
    for (n, p), face in product(rest.items(), range(1, 7)):
        if not wild:
            result[n, PLAIN] += p * SIXTH
        elif face == 1:
            result[max(0, n - cancel), IMPLODED] += p * SIXTH
        elif face < 6:
            result[n + (face >= on), PLAIN] += p * SIXTH
        else:
            for more, q in further(on, CAP).items():
                result[min(CAP, n + 1 + more), EXPLODED] += p * SIXTH * q
    return result


def roll(rules, dice, edge):
    """`edge` is 1 with advantage, -1 with disadvantage and otherwise 0."""
    on, style = rules["success_on"], rules["advantage"]
    if style == "target":
        on = min(6, max(2, on - edge))
    if style == "die":
        dice += edge
    once = plain_roll(max(1, dice), on, rules["wild_die"], rules["implode"] == "cancel")
    if style == "twice" and edge:
        return merged(((max if edge > 0 else min)(pair), p) for pair, p in jointly([once, once]))
    return once
