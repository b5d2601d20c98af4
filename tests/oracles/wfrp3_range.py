"""Places on a line, and the manoeuvres that a card takes."""

from collections import namedtuple

BANDS = {"engaged": 0, "close": 1, "medium": 2, "long": 4, "extreme": 7}
# `steps` go toward the target. `manoeuvres` is all that are made, and `challenge` is dice for overreach and reloading.
Move = namedtuple("Move", "steps disengages manoeuvres challenge engaged")
STAY = Move(0, False, 0, 0, False)


def apart(scene, i, j):
    one, other = scene.bodies[i], scene.bodies[j]
    opposed = (i < scene.game.heroes) != (j < scene.game.heroes)
    return abs(one.place - other.place) or int(opposed and (one.disengaged or other.disengaged))


def engaged(scene, i):
    return any(apart(scene, i, j) == 0 for j in scene.enemies(i))


def reach(who, card):
    usual = {"melee": "engaged", "spell": "medium", "ranged": who["weapon"].get("range", "medium")}
    return BANDS[card.get("range", usual[card["kind"]])]


def reaches(who, card):
    """Its reach and then any overreach, each with the challenge dice that it adds."""
    yield reach(who, card), 0
    if card["kind"] == "ranged" and who["weapon"].get("overreach"):
        yield from [(further, 1) for further in BANDS.values() if further > reach(who, card)][:1]


def free(scene, i):
    return max(0, 1 + scene.total(i, "manoeuvres"))


def closing(scene, i, picks, spent):
    """The Move of one who is not attacking, after `spent` manoeuvres on a card's cost."""
    who = scene.people[i]
    left = free(scene, i) + who["rush"] - spent
    if left < 0:
        return None
    cards = [scene.game.card(entry["use"], scene.bodies[i].stance > 0) for entry in who["actions"]]
    attacks = [card for card in cards if card["kind"] != "support" and "when" not in card]
    j = picks[attacks[0]["kind"] == "melee"] if attacks else None
    steps = 0 if j is None else min(left, max(0, apart(scene, i, j) - reach(who, attacks[0])))
    return j, Move(steps, False, steps + spent, 0, steps == apart(scene, i, j) if steps else engaged(scene, i))


def approach(scene, i, j, card, picks):
    """Whom i moves toward and its Move, for a card on its own turn; or None if it has too few manoeuvres."""
    if not scene.game.ranged:
        return j, STAY
    who, spent = scene.people[i], card.get("cost", {}).get("manoeuvres", 0)
    if card["kind"] == "support":
        return closing(scene, i, picks, spent)
    for distance, challenge in reaches(who, card):
        steps = max(0, apart(scene, i, j) - distance)
        disengages = card["kind"] == "ranged" and not steps and engaged(scene, i)
        made = steps + disengages + spent
        if made > free(scene, i) + who["rush"]:
            continue
        if card["kind"] == "ranged" and scene.rules["qualities"] and who["weapon"].get("reload"):
            made, challenge = (made + 1, challenge) if made < free(scene, i) else (made, challenge + 1)
        close = distance == 0 if steps else engaged(scene, i) and not disengages
        return j, Move(steps, disengages, made, challenge, close)
    return None


def on_the_spot(scene, i, j, card):
    """The Move of a follow-up or a reaction, or None if its target is not in range."""
    if not scene.game.ranged:
        return STAY
    close = j is not None and apart(scene, i, j) == 0
    if card["kind"] == "support":
        return STAY._replace(engaged=close)
    if card["kind"] == "ranged" and close:
        return None
    for distance, challenge in reaches(scene.people[i], card):
        if apart(scene, i, j) <= distance:
            return STAY._replace(engaged=close, challenge=challenge)
    return None


def join(scene, i, j):
    scene.set(i, place=scene.bodies[j].place, disengaged=False)
    scene.set(j, disengaged=False)


def make(scene, i, j, move):
    if move.disengages:
        scene.set(i, disengaged=True)
    elif move.steps and move.steps == apart(scene, i, j):
        join(scene, i, j)
    elif move.steps:
        here, there = scene.bodies[i].place, scene.bodies[j].place
        scene.set(i, place=here + (move.steps if there > here else -move.steps), disengaged=False)
    rushed = max(0, move.manoeuvres - free(scene, i))
    scene.strain(i, "fatigue", rushed + move.manoeuvres * scene.total(i, "manoeuvre_fatigue"))
