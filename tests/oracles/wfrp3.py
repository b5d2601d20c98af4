"""Warhammer Fantasy Roleplay 3, by trying every roll and every way to spend it."""

from collections import Counter, namedtuple
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import lcm
from operator import add

from tests.oracles.chain import jointly, merged, sides, targets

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
CHARACTERISTICS = ["strength", "toughness", "agility", "intelligence", "willpower", "fellowship"]
KINDS = {
    "melee": ("strength", "weapon_skill", "fatigue"),
    "ranged": ("agility", "ballistic_skill", "fatigue"),
    "spell": ("intelligence", "spellcraft", "stress"),
}
WEAPONS = {
    "unarmed": {"damage": 3},
    "dagger": {"damage": 4, "critical": 3},
    "quarterstaff": {"damage": 4, "critical": 4},
    "hand-weapon": {"damage": 5, "critical": 3},
    "rapier": {"damage": 5, "critical": 3},
    "morning-star": {"damage": 6, "critical": 3},
    "halberd": {"damage": 6, "critical": 2},
    "lance": {"damage": 6, "critical": 2, "pierce": 1},
    "great-weapon": {"damage": 7, "critical": 2},
    "sling": {"damage": 4, "critical": 3, "ranged": True},
    "shortbow": {"damage": 5, "critical": 3, "ranged": True},
    "javelin": {"damage": 5, "critical": 3, "ranged": True},
    "longbow": {"damage": 5, "critical": 3, "pierce": 1, "ranged": True},
    "crossbow": {"damage": 6, "critical": 3, "ranged": True},
    "pistol": {"damage": 6, "critical": 2, "pierce": 1, "ranged": True},
}
ARMOUR = {"cloth": (0, 1), "robes": (1, 0), "leather": (0, 2), "brigandine": (1, 1), "mail-shirt": (1, 2)}
ARMOUR |= {"chainmail": (0, 3), "scale": (0, 4), "breastplate": (1, 4), "full-plate": (1, 5)}
SHIELDS = {"buckler": (1, 0), "round-shield": (1, 1), "tower-shield": (2, 1)}
BASIC = [{"successes": 1}, {"successes": 3, "damage": 2}]
DART = [{"successes": 1}, {"boons": 2, "pierce": "all"}, {"comets": 1, "criticals": 1}]
CARDS = {
    "melee-strike": {"kind": "melee", "lines": BASIC},
    "ranged-shot": {"kind": "ranged", "lines": BASIC},
    "magic-dart": {"kind": "spell", "base_damage": 3, "lines": [*DART, {"banes": 2, "fatigue": 1, "stress": 1}]},
}
GUARDS = {
    "parry": ("strength", "weapon_skill", ["melee"]),
    "block": ("toughness", "resilience", ["melee", "ranged"]),
    "dodge": ("agility", "coordination", ["melee", "ranged", "spell"]),
}
DEFENCES = {name: {"against": kinds, "misfortune": 1, "trained": skill} for name, (_, skill, kinds) in GUARDS.items()}
DEFENCES |= {f"improved-{name}": {"against": kinds, "challenge": 1} for name, (_, _, kinds) in GUARDS.items()}
RULES = {"opposed": [0, 1, 2, 3, 4], "defence_die": "misfortune", "delay": "best", "henchman_critical": 2}
RULES |= {"fatigue": True, "prefer": "wounds", "comet": "best", "npc_falls": "above"}

Outcome = namedtuple("Outcome", "hit wounds criticals self_wounds fatigue stress tokens delay")
# `cards` and `guards` are the tokens on each listed action and defence.
Body = namedtuple("Body", "wounds criticals fatigue stress points stance cards guards")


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


def affordable(lines, trigger, budget):
    lines = [line for line in lines if trigger in line]
    choices = (list(some) for n in range(len(lines) + 1) for some in combinations(lines, n))
    return [some for some in choices if sum(line[trigger] for line in some) <= budget]


def person(name, entry):
    who = dict.fromkeys(CHARACTERISTICS, 3) | {"name": name, "skills": {}, "weapon": "unarmed", "stance": "N"}
    who |= dict.fromkeys(["wounds", "fatigue", "stress", "defence", "soak", "henchmen", "fortune_points"], 0)
    who |= {"spend": 1, "defences": [], "defend": "one"} | entry
    who["armed"] = who["weapon"] != "unarmed"
    if isinstance(who["weapon"], str):
        who["weapon"] = WEAPONS[who["weapon"]]
    for defence, soak in ARMOUR.get(who.get("armour"), (0, 0)), SHIELDS.get(who.get("shield"), (0, 0)):
        who["defence"] += defence
        who["soak"] += soak
    who["npc"] = bool(who.get("npc") or who["henchmen"])
    who.setdefault("wound_threshold", who["toughness"] + 9)
    who.setdefault("start_stance", who["stance"])
    who.setdefault("actions", ["ranged-shot" if who["weapon"].get("ranged") else "melee-strike"])
    return who


def may_use(who, name):
    """Whether it meets the needs of a built-in defence."""
    basic = name.removeprefix("improved-")
    characteristic, skill, _ = GUARDS[basic]
    equipped = {
        "parry": who["armed"] and not who["weapon"].get("ranged"),
        "block": who.get("shield"),
        "dodge": not who.get("encumbered"),
    }[basic]
    able = who[characteristic] >= 3 if name == basic else who[characteristic] >= 4 and who["skills"].get(skill)
    return bool(equipped and able)


class Game:
    """A state is (who acts in each slot, everyone's Body)."""

    def __init__(self, file, deaths=False):
        self.fight, self.deaths = file["fight"], deaths
        self.rules = RULES | file.get("rules", {})
        self.cards = CARDS | file.get("actions", {})
        self.defences = DEFENCES | file.get("defences", {})
        self.dice = {name: tuple(faces.split()) for name, faces in DICE.items()}
        for name, entry in file.get("dice", {}).items():
            self.dice[name] = tuple(
                "".join(letter * face.get(key, 0) for key, letter in LETTERS.items())
                for face in entry["faces"]
                for _ in range(face.get("count", 1))
            )
        self.people = [person(name, file["combatants"][name]) for name in self.fight["heroes"] + self.fight["foes"]]
        self.heroes, self.slots = len(self.fight["heroes"]), len(self.people)
        self.outcomes, self.resolve = cache(self.outcomes), cache(self.resolve)

    def roll(self, pool, enough):
        return roll(tuple(self.dice[name] for name in sorted(pool.elements(), reverse=True)), enough)

    def card(self, name, reckless):
        card = self.cards[name] | self.cards[name].get("reckless" if reckless else "conservative", {})
        characteristic, skill, strain = KINDS[card["kind"]]
        return {"characteristic": characteristic, "adds": characteristic, "skill": skill, "strain": strain} | card

    def fresh(self, i):
        who = self.people[i]
        wounds, fatigue, stress = who["wounds"], who["fatigue"], who["stress"]
        if self.rules["fatigue"] and who["npc"]:
            wounds += fatigue + stress
        if who["npc"] or not self.rules["fatigue"]:
            fatigue = stress = 0
        tokens = (0,) * len(who["actions"]), (0,) * len(who["defences"])
        return Body(wounds, 0, fatigue, stress, who["fortune_points"], depth_of(who["start_stance"]), *tokens)

    def stepped(self, i, body):
        goal = depth_of(self.people[i]["stance"])
        return body._replace(stance=body.stance + (goal > body.stance) - (goal < body.stance))

    def declared(self, j, body, kind):
        """The places in j's list of the defences that it uses."""
        who = self.people[j]
        ready = [k for k, name in enumerate(who["defences"]) if kind in self.defences[name]["against"]]
        ready = [k for k in ready if not body.guards[k]]
        return ready if who["defend"] == "all" else ready[:1]

    def pool(self, i, body, j, card, declared):
        who, foe = self.people[i], self.people[j]
        acting = who[card["characteristic"]]
        pool = stance_dice(acting, body.stance)
        pool["expertise"] = who["skills"].get(card["skill"], 0)
        pool["fortune"] = who.get("fortune_dice", 0) + min(who["spend"], body.points)
        if who["henchmen"]:
            pool["fortune"] += who["henchmen"] - body.wounds // who["toughness"] - 1
        difficulty = card.get("difficulty", 1)
        if difficulty == "opposed":
            other = foe[card["against"]]
            band = (2 * other >= acting) + (other >= acting) + (other > acting) + (other >= 2 * acting)
            difficulty = self.rules["opposed"][band]
        pool["challenge"] = difficulty + card.get("challenge", 0) + who.get("challenge_dice", 0)
        pool["misfortune"] = card.get("misfortune", 0) + who.get("misfortune_dice", 0)
        pool["misfortune"] += max(0, getattr(body, card["strain"]) - acting)
        pool["misfortune"] += foe["skills"].get(card.get("against_skill"), 0)
        pool[self.rules["defence_die"]] += foe["defence"]
        for k in declared:
            defence = self.defences[foe["defences"][k]]
            pool["challenge"] += defence.get("challenge", 0)
            pool["misfortune"] += defence.get("misfortune", 0) + bool(foe["skills"].get(defence.get("trained")))
        return +pool

    def effect(self, i, j, card, hit, lines):
        """What comes of one set of triggered lines."""
        who, foe, spell = self.people[i], self.people[j], card["kind"] == "spell"

        def each(key):
            return [line[key] for line in lines if key in line]

        wounds = criticals = 0
        if hit:
            named = {key: who[key] for key in CHARACTERISTICS} | {"weapon": who["weapon"]["damage"], "none": 0}
            base = card["base_damage"] if spell else "weapon"
            damage = sum(named.get(term, term) for term in [card["adds"], base, *each("damage")])
            pierce = [0 if spell else who["weapon"].get("pierce", 0), *each("pierce")]
            margin = damage - foe["toughness"] - (0 if "all" in pierce else max(0, foe["soak"] - sum(pierce)))
            rolled = sum(each("criticals"))
            wounds, criticals = (margin, min(margin, rolled)) if margin > 0 else (max(1, rolled), 0)
        if foe["henchmen"]:
            wounds, criticals = wounds + criticals * self.rules["henchman_critical"], 0
        own = sum(each("self_wounds"))
        fatigue, stress = (each("fatigue"), each("stress")) if self.rules["fatigue"] else ([], [])
        if who["npc"]:
            own, fatigue, stress = own + sum(n for n in fatigue + stress if n > 0), [], []
        tokens = card.get("recharge", 0) * hit + sum(each("tokens"))
        return Outcome(hit, wounds, criticals, own, sum(fatigue), sum(stress), tokens, False)

    def rank(self, o):
        harm = (o.criticals, o.wounds) if self.rules["prefer"] == "criticals" else (o.wounds, o.criticals)
        return *harm, -o.self_wounds, -o.fatigue, -o.stress, -o.tokens

    def resolve(self, i, j, action, reckless, successes, boons, comets, stars, exertion):
        card, weapon = self.card(action, reckless), self.people[i]["weapon"]
        lines = [*card["lines"], {"boons": 2, card["strain"]: -1}, {"banes": 2, card["strain"]: 1}]
        if "critical" in weapon and card["kind"] != "spell":
            lines.append({"boons": weapon["critical"], "criticals": 1})
        starred = [line for line in lines if "stars" in line][:stars]
        boons -= stars - len(starred)
        forced = starred + [{card["strain"]: 1}] * exertion
        if self.rules["comet"] == "success":
            successes, comets = successes + comets, 0
        options = []
        for paid in affordable(lines, "comets", comets):
            spare = comets - sum(line["comets"] for line in paid)
            for as_success in range(spare + 1):
                reached = [line for line in lines if 0 < line.get("successes", 0) <= successes + as_success]
                top = sorted(reached, key=lambda line: line["successes"])[-1:]
                for as_boon in range(spare - as_success + 1):
                    given = [*forced, *paid, *top, {"criticals": spare - as_success - as_boon}]
                    net = boons + as_boon
                    trigger, pick = ("boons", max) if net >= 0 else ("banes", min)
                    ways = [given + some for some in affordable(lines, trigger, abs(net))]
                    options.append(pick((self.effect(i, j, card, bool(top), way) for way in ways), key=self.rank))
        return max(options, key=self.rank)

    def outcomes(self, i, j, action, reckless, pool):
        enough = max(line.get("successes", 0) for line in self.card(action, reckless)["lines"])
        return merged(
            (self.resolve(i, j, action, reckless, s, b, comets, stars, exertion)._replace(delay=bool(delay)), p)
            for (s, b, comets, stars, delay, exertion), p in self.roll(Counter(dict(pool)), enough).items()
        )

    def strike(self, i, body, j, foe_body, action):
        """The defences used, the pool, and the chance of each Outcome."""
        card = self.card(action, body.stance > 0)
        declared = self.declared(j, foe_body, card["kind"])
        pool = self.pool(i, body, j, card, declared)
        return declared, pool, self.outcomes(i, j, action, body.stance > 0, frozenset(pool.items()))

    def attack(self, action=None):
        """The first hero's opening attack on the first foe."""
        body, j = self.stepped(0, self.fresh(0)), self.heroes
        return self.strike(0, body, j, self.fresh(j), action or self.people[0]["actions"][0])[1:]

    def limit(self, i):
        """The number of wounds that fells i."""
        who = self.people[i]
        if who["henchmen"]:
            return who["henchmen"] * who["toughness"]
        return who["wound_threshold"] + (0 if who["npc"] and self.rules["npc_falls"] == "at" else 1)

    def wounds(self, state, i):
        return state[1][i].wounds

    def down(self, state, i):
        who, body = self.people[i], state[1][i]
        return body.wounds >= self.limit(i) or body.fatigue > 2 * who["toughness"] or body.stress > 2 * who["willpower"]

    def dead(self, state, i):
        who, body = self.people[i], state[1][i]
        return not who["npc"] and body.wounds >= self.limit(i) and body.criticals + 1 > who["toughness"]

    def initiative(self, i):
        who = self.people[i]
        pool = stance_dice(who["agility"], depth_of(who["start_stance"]) if who["npc"] else 0)
        return merged((key[0], p) for key, p in self.roll(pool, 2 * who["agility"]).items())

    def starts(self):
        heroes, foes = sides(self, 0)
        bodies = tuple(self.fresh(i) for i in heroes + foes)
        first = self.fight.get("initiative", "roll")
        if first != "roll":
            yield (tuple(heroes + foes if first == "heroes" else foes + heroes), bodies), Fraction(1)
            return
        for scores, p in jointly(self.initiative(i) for i in heroes + foes):
            queues = {True: iter(heroes), False: iter(foes)}
            ranked = sorted(heroes + foes, key=lambda i: (-scores[i], i in foes))
            yield (tuple(next(queues[i in heroes]) for i in ranked), bodies), p

    def turn(self, state, slot):
        order, bodies = state
        i = order[slot]
        if self.down(state, i):
            yield state, 1
            return
        who, me = self.people[i], self.stepped(i, bodies[i])

        def finish(body, others):
            cards, guards = (tuple(max(0, n - 1) for n in tokens) for tokens in (body.cards, body.guards))
            changed = others | {i: body._replace(cards=cards, guards=guards)}
            return order, tuple(changed.get(k, old) for k, old in enumerate(bodies))

        if 0 not in me.cards:
            yield finish(me, {}), 1
            return
        used = me.cards.index(0)
        enemies = targets(self, i, lambda j: not self.down(state, j), lambda j: self.limit(j) - bodies[j].wounds)
        for j in enemies:
            foe = bodies[j]
            declared, _, outcomes = self.strike(i, me, j, foe, who["actions"][used])
            spent = list(foe.guards)
            for k in declared:
                spent[k] = self.defences[self.people[j]["defences"][k]].get("recharge", 2)
            for o, p in outcomes.items():
                cards, guards = list(me.cards), list(me.guards)
                cards[used] = max(0, o.tokens)
                if o.delay and self.rules["delay"] == "used":
                    cards[used] += 2
                elif o.delay and self.rules["delay"] == "best":
                    if 0 in me.cards[:-1]:
                        cards[me.cards.index(0)] += 2
                    elif 0 in me.guards:
                        guards[me.guards.index(0)] += 2
                attacker = me._replace(
                    wounds=min(self.limit(i), me.wounds + o.self_wounds),
                    fatigue=max(0, me.fatigue + o.fatigue),
                    stress=max(0, me.stress + o.stress),
                    points=max(0, me.points - who["spend"]),
                    cards=tuple(cards),
                    guards=tuple(guards),
                )
                victim = foe._replace(
                    wounds=min(self.limit(j), foe.wounds + o.wounds),
                    criticals=foe.criticals + o.criticals if self.deaths else 0,
                    guards=tuple(spent),
                )
                yield finish(attacker, {j: victim}), p / len(enemies)
