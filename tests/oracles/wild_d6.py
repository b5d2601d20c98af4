"""The d6 pool with a Wild Die, face by face."""

from collections import Counter, namedtuple
from fractions import Fraction
from functools import cache
from itertools import product

from tests.oracles.chain import jointly, merged, sides, targets

SIXTH = Fraction(1, 6)
IMPLODED, PLAIN, EXPLODED = -1, 0, 1
# More successes than this read as this many. That changes no fight, as long as it is more than any pool (so only an
# explosion gets there), any Defense, and anyone's health plus armour.
CAP = 16
ARMOUR = {"none": 0, "light": 1, "medium": 2, "heavy": 3}
RULES = {"wild_die": True, "success_on": 4, "implode": "cancel", "advantage": "target", "armour": "as-written"}
RULES |= {"complication": "drop", "unaware": False, "prone_dice": 2, "high_ground_dice": 1, "surprise_need": 3}
DEFAULTS = {"body": 2, "speed": 2, "wit": 2, "strike": 0, "precision": 0, "notice": 0, "stealth": 0}
DEFAULTS |= {"attack": "melee", "armour": "none", "cover": "none", "conditions": [], "opening": []}
TOP, MIDDLE, BOTTOM = range(3)

Outcome = namedtuple("Outcome", "hit critical complication damage successes")
# `band` is where initiative put it and `now` where it acts this round. If `promoted`, it is at the top next round.
Body = namedtuple(
    "Body",
    "band now damage surprised dropped tripped stood defending helped waiting promoted",
    defaults=[0, *[False] * 8],
)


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


class Game:
    """A state is (round, everyone's Body). The count of rounds stops once nothing depends on it."""

    def __init__(self, file):
        self.fight, self.rules = file["fight"], RULES | file.get("rules", {})
        names = self.fight["heroes"] + self.fight["foes"]
        self.people = [DEFAULTS | file["combatants"][name] | {"name": name} for name in names]
        assert all(who["health"] + 3 < CAP and who["speed"] + 7 < CAP for who in self.people)
        self.heroes = len(self.fight["heroes"])
        # Everyone is offered a turn in each band, and one more slot closes the round.
        self.slots = 3 * len(names) + 1
        timed = [int(text.partition(":")[2] or 0) for who in self.people for text in who["conditions"]]
        self.last_round = 2 + max([*timed, *(len(who["opening"]) for who in self.people)])
        self.roll = cache(lambda dice, edge: roll(self.rules, dice, edge))

    def wounds(self, state, i):
        return state[1][i].damage

    def down(self, state, i):
        return state[1][i].damage >= self.people[i]["health"]

    def dead(self, state, i):
        return False

    def allies(self, state, i):
        return [k for k in sides(self, i)[0] if k != i and not self.down(state, k)]

    def conditions(self, state, i):
        number, body = state[0], state[1][i]
        listed = (text.partition(":") for text in self.people[i]["conditions"])
        active = {name for name, _, until in listed if not until or number <= int(until)}
        return (active - {"prone"} if body.stood else active) | ({"prone"} if body.tripped else set())

    def shielded(self, j):
        return self.people[j].get("shield") and self.people[j]["attack"] != "shield-bash"

    def exposed(self, state, j):
        who = self.people[j]
        wall = (
            self.shielded(j) and who.get("bulwark") and any(self.people[k].get("shield") for k in self.allies(state, j))
        )
        return not (self.down(state, j) or who["cover"] == "full" or wall)

    def need(self, state, j):
        who, body = self.people[j], state[1][j]
        if "stunned" in self.conditions(state, j):
            return 1
        speed, armour = 0 if body.surprised and self.rules["unaware"] else who["speed"], ARMOUR[who["armour"]]
        defense = {"as-written": max(0, speed - armour) + armour, "additive": speed + armour, "soak": speed}
        covered = bool(who["cover"] == "partial" or self.shielded(j))
        return max(1, defense[self.rules["armour"]] + 2 * covered + 2 * body.defending)

    def strike(self, state, i, j):
        who, mine, theirs = self.people[i], self.conditions(state, i), self.conditions(state, j)
        good = state[1][i].helped or theirs & {"restrained", "blinded"}
        bad = mine & {"restrained", "blinded", "frightened", "exhausted"}
        if who["attack"] == "spell":
            dice = who["spell_dice"] - ARMOUR[who["armour"]]
        elif who["attack"] == "ranged":
            dice = who["speed"] + who["precision"] + self.rules["high_ground_dice"] * who.get("high_ground", False)
            bad = bad or "prone" in theirs
        else:
            dice = who["body"] + who["strike"] - self.rules["prone_dice"] * ("prone" in mine)
            good = good or "prone" in theirs or who.get("flanking")
        need = self.need(state, j)
        for (successes, wild), p in self.roll(dice, bool(good) - bool(bad)).items():
            hit = successes >= need
            damage = successes * (2 if wild == EXPLODED else 1) * hit
            if hit and self.rules["armour"] == "soak":
                damage = max(1, damage - ARMOUR[self.people[j]["armour"]])
            yield Outcome(hit, hit and wild == EXPLODED, not hit and wild == IMPLODED, damage, successes), p

    def attack(self):
        """The first hero's attack on the first foe, before anything else has happened."""
        return merged(self.strike((1, (Body(TOP, TOP),) * len(self.people)), 0, self.heroes))

    def entrances(self, i):
        who, side = self.people[i], "heroes" if i < self.heroes else "foes"
        first = self.fight.get("initiative", "roll")
        if side == "foes":
            bands = {MIDDLE: 1}
        elif first == "roll":
            bands = {TOP: 2 * SIXTH, BOTTOM: 4 * SIXTH}
        else:
            bands = {TOP if first == "heroes" else BOTTOM: 1}
        caught = {False: 1}
        if self.fight.get("surprised") == side:
            need = max(self.people[j]["stealth"] for j in sides(self, i)[1]) or self.rules["surprise_need"]
            shaken = any(text.partition(":")[0] in ("frightened", "exhausted") for text in who["conditions"])
            caught = merged((n < need, p) for (n, _), p in self.roll(who["wit"] + who["notice"], -shaken).items())
        return {Body(band, band, surprised=late): p for (band, late), p in jointly([bands, caught])}

    def starts(self):
        return [((1, bodies), p) for bodies, p in jointly(map(self.entrances, range(len(self.people))))]

    def turn(self, state, slot):
        number, bodies = state
        if slot == self.slots - 1:
            bodies = (b._replace(now=TOP if b.promoted else b.band, promoted=False, surprised=False) for b in bodies)
            return [((min(number + 1, self.last_round), tuple(bodies)), 1)]
        band, i = divmod(slot, len(bodies))
        me = bodies[i]
        if me.now != band or self.down(state, i):
            return [(state, 1)]
        if me.waiting:
            return self.swing(changed(state, i, waiting=False), i)
        state = changed(state, i, defending=False, tripped=False, dropped=False)
        if me.dropped or me.surprised or "stunned" in self.conditions(state, i):
            return [(state, 1)]
        opening = self.people[i]["opening"]
        action, _, amount = (opening[number - 1] if number <= len(opening) else "attack").partition(":")
        if action == "attack":
            return self.swing(state, i)
        if action == "stand":
            return self.swing(changed(state, i, stood=True), i)
        if action == "defend":
            state = changed(state, i, defending=True)
        elif action == "help" and self.allies(state, i):
            state = changed(state, self.allies(state, i)[0], helped=True)
        elif action == "hold":
            state = changed(state, i, now=BOTTOM, waiting=True) if band == TOP else changed(state, i, promoted=True)
        elif action == "heal":
            state = changed(state, i, damage=max(0, me.damage - int(amount)))
        return [(state, 1)]

    def hurt(self, state, j, damage):
        return changed(state, j, damage=min(self.people[j]["health"], state[1][j].damage + damage))

    def swing(self, state, i):
        enemies = targets(
            self, i, lambda j: self.exposed(state, j), lambda j: self.people[j]["health"] - self.wounds(state, j)
        )
        if not enemies:
            yield state, 1
        for j in enemies:
            for o, p in self.strike(state, i, j):
                after = self.hurt(changed(state, i, helped=False), j, o.damage)
                mishap = self.rules["complication"] if o.complication else "none"
                if mishap == "drop":
                    after = changed(after, i, dropped=True)
                elif mishap == "prone":
                    after = changed(after, i, tripped=True)
                elif mishap == "hit-ally" and self.allies(state, i):
                    after = self.hurt(after, self.allies(state, i)[0], o.successes)
                yield after, p / len(enemies)


def changed(state, i, **fields):
    number, bodies = state
    return number, (*bodies[:i], bodies[i]._replace(**fields), *bodies[i + 1 :])
