"""A whole wfrp3 turn: upkeep, the choice of a card, and the follow-ups and reactions that it leads to.

A step takes a Scene, and yields each (Scene, chance) that can come of it.
"""

from fractions import Fraction
from functools import partial
from itertools import product

from tests.oracles import wfrp3_range as places
from tests.oracles.wfrp3_check import Check
from tests.oracles.wfrp3_dice import depth_of
from tests.oracles.wfrp3_effects import all_effects, change_tokens, first_ready

AVOIDED = {"parry": "parried", "block": "blocked", "dodge": "dodged"}


def toward(value, goal):
    return value + (goal > value) - (goal < value)


def in_order(scene, steps):
    """Take the steps one after another, until the fight is over."""
    if not steps or scene.over():
        yield scene, 1
        return
    for after, p in steps[0](scene):
        for last, q in in_order(after, steps[1:]):
            yield last, p if q == 1 else p * q


def card_of(scene, i, name):
    return scene.game.card(name, scene.bodies[i].stance > 0)


def allowed(scene, i, j, name, attacker=None):
    """Whether i may roll a card at j, apart from tokens, cost and range."""
    card, body = card_of(scene, i, name), scene.bodies[i]
    aims = card["kind"] != "support" or card.get("difficulty") == "opposed"
    aims = aims or any(effect.get("who") == "target" for effect in all_effects(card))
    return (
        dict(body.rolled).get(name, 0) != card.get("uses")
        and not (aims and j is None)
        and not (card["kind"] == "melee" and scene.sheltered(j))
        and not (body.broken and card["kind"] in ("melee", "ranged"))
        and scene.holds(card.get("if"), i, j, attacker)
    )


def shortfall(scene, i, name):
    return scene.short_of(i, card_of(scene, i, name).get("cost", {}))


def ready(scene, i, entry):
    return scene.tokens(i, entry["use"]) <= min(entry.get("refresh", 0), scene.bodies[i].fortune_points)


def refresh(scene, i, name):
    scene.set(i, fortune_points=scene.bodies[i].fortune_points - scene.tokens(i, name))
    scene.set_tokens(i, name, 0)
    scene.settle()


def roll(scene, i, j, name, move, delayed, attacker=None):
    """Roll a card and all that it leads to. `attacker` is given during a reaction."""
    check = Check(scene, i, j, name, move, attacker, delayed)
    for after, outcome, p in check.results():
        lines = [check.card["lines"][k] for k in outcome.lines]
        names = [line["then"] for line in lines if "then" in line]
        steps = [partial(follow_up, i=i, j=j, name=then, delayed=delayed, attacker=attacker) for then in names]
        if check.attack and attacker is None and scene.people[j]["reactions"]:
            avoided = [AVOIDED.get(defence.removeprefix("improved-")) for defence in check.declared]
            steps.append(partial(react, i=j, j=i, events=["hit"] if outcome.hit else ["missed", *avoided]))
        for last, q in in_order(after, steps):
            yield last, p if q == 1 else p * q


def follow_up(scene, i, j, name, delayed, attacker):
    if not scene.active(i) or (attacker is not None and not scene.active(attacker)):
        yield scene, 1
        return
    card = card_of(scene, i, name)
    melee = card["kind"] == "melee"
    same = j is not None and scene.active(j) and not (melee and scene.sheltered(j))
    picks = [j] if same else scene.targets(i, melee)
    for k in picks:
        able = allowed(scene, i, k, name, attacker) and not shortfall(scene, i, name)
        move = able and places.on_the_spot(scene, i, k, card)
        for after, p in roll(scene, i, k, name, move, delayed, attacker) if move else [(scene.copy(), 1)]:
            yield after, Fraction(p, len(picks))


def react(scene, i, j, events):
    if scene.active(i) and scene.active(j) and not scene.bodies[i].surprised:
        for entry in scene.people[i]["reactions"]:
            name = entry["use"]
            card = card_of(scene, i, name)
            able = card["when"] in events and ready(scene, i, entry) and scene.holds(entry.get("if"), i, j, j)
            able = able and allowed(scene, i, j, name, j) and not shortfall(scene, i, name)
            if move := able and places.on_the_spot(scene, i, j, card):
                delayed = first_ready(scene, i, scene.people[i]["delayable"])
                refresh(scene, i, name)
                return roll(scene, i, j, name, move, delayed, attacker=j)
    return [(scene, 1)]


def channelling(scene, i, j, short):
    """The card that i would roll to quick cast, if any."""
    who = scene.people[i]
    if not who.get("quick_cast", scene.rules["quick_cast"]) or short not in (["power"], ["favour"]):
        return None
    for entry in who["actions"]:
        name = entry["use"]
        card = card_of(scene, i, name)
        gives = [effect.get("who", "self") for effect in all_effects(card) if effect.get(short[0], 0) > 0]
        fits = card["kind"] == "support" and "when" not in card and {"self", "allies"} & set(gives)
        if fits and ready(scene, i, entry) and allowed(scene, i, j, name) and not shortfall(scene, i, name):
            return name
    return None


def cast(scene, i, j, name, move, delayed):
    """The spell of a quick cast, once its caster has channelled."""
    able = scene.active(i) and not scene.tokens(i, name) and not shortfall(scene, i, name)
    if able and allowed(scene, i, j if j is not None and scene.active(j) else None, name):
        return roll(scene, i, j, name, move._replace(challenge=move.challenge + 1), delayed)
    return [(scene, 1)]


def act(scene, i, picks):
    """`picks` is its target for anything but melee, and then for melee."""
    who = scene.people[i]
    delayed = first_ready(scene, i, who["delayable"])
    for entry in [{"use": name} for name in who["opening"][scene.round - 1 : scene.round]] + who["actions"]:
        name = entry["use"]
        if name == "pass":
            break
        card = card_of(scene, i, name)
        j = picks[card["kind"] == "melee"]
        if "when" in card or not (ready(scene, i, entry) and scene.holds(entry.get("if"), i, j)):
            continue
        short = shortfall(scene, i, name)
        channel = channelling(scene, i, picks[0], short)
        way = allowed(scene, i, j, name) and (channel or not short) and places.approach(scene, i, j, card, picks)
        if not way:
            continue
        refresh(scene, i, name)
        places.make(scene, i, *way)
        scene.settle()
        common = {"i": i, "delayed": delayed}
        if not scene.active(i):
            return [(scene, 1)]
        if not channel:
            return in_order(scene, [partial(roll, j=j, name=name, move=way[1], **common)])
        refresh(scene, i, channel)
        first = partial(roll, j=picks[0], name=channel, move=way[1]._replace(challenge=0), **common)
        return in_order(scene, [first, partial(cast, j=j, name=name, move=way[1], **common)])
    if scene.game.ranged:
        places.make(scene, i, *places.closing(scene, i, picks, 0))
        scene.settle()
    return [(scene, 1)]


def begin(scene, i):
    for k in range(len(scene.bodies)):
        scene.keep_effects(k, lambda each: (each.lasts, each.user) != ("turn", i))
    scene.set(i, stance=toward(scene.bodies[i].stance, depth_of(scene.people[i]["stance"])))
    scene.strain(i, "stress", scene.total(i, "turn_stress"))
    if scene.total(i, "turn_tokens"):
        change_tokens(scene, i, "any", -scene.total(i, "turn_tokens"))
    scene.settle()


def end(scene, i):
    body = scene.bodies[i]
    if body.out:
        return
    counted = (each._replace(lasts=each.lasts - 1) if isinstance(each.lasts, int) else each for each in body.lasting)
    scene.set(
        i,
        tokens=frozenset((name, n - 1) for name, n in body.tokens if n > 1),
        lasting=frozenset(each for each in counted if each.lasts),
        surprised=False,
    )
    for kind in ("power", "favour") * scene.rules["power"]:
        scene.set(i, **{kind: toward(getattr(body, kind), scene.people[i]["willpower"])})
    if any(other.lasting for other in scene.bodies):
        scene.settle()


def turn(start, i):
    if not start.active(i):
        yield start, 1
        return
    others = start.targets(i, melee=False)
    ranked = any(map(start.sheltered, start.enemies(i)))
    pairs = list(product(others, start.targets(i, melee=True))) if ranked else [(j, j) for j in others]
    for picks in pairs:
        scene = start.copy()
        if "flees" in scene.people[i] and scene.holds(scene.people[i]["flees"], i, picks[0]):
            scene.set(i, fled=True)
            scene.settle()
        else:
            begin(scene, i)
        acts = scene.active(i) and not scene.bodies[i].surprised and not scene.over()
        for after, p in act(scene, i, picks) if acts else [(scene, 1)]:
            end(after, i)
            yield after, p if len(pairs) == 1 else Fraction(p, len(pairs))
