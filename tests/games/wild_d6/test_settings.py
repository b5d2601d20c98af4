"""The designer's settings of wild-d6, worked by hand."""

import re
from fractions import Fraction as F
from itertools import product

import pytest

import probcalc
from probcalc import InputError, LimitError
from probcalc.games.interface import Request
from probcalc.games.wild_d6.dice.bare_pool import check
from probcalc.questions.loading import load
from tests.games.wild_d6.builders import IDLE, ZAPS, battle, definitions, won, wounds
from tests.helpers import rows


def file_of(**rules):
    return {"system": "wild-d6", "rules": rules}


def roll(pool, rules, **flags):
    return probcalc.odds(pool, file=file_of(**rules), **flags)


def strike(own=None, target=None, ability=None, **rules):
    """One die against Defense 1, with no Wild Die unless the rules give one."""
    file = definitions([own or {}], [target or {}], ability and {"deed": ability}, rules)
    return probcalc.attack("a", "x", file=file, action=ability and "deed")


def test_other_sides():
    found = roll("1d8", {"sides": 8}, need=3)
    assert (found.success, found.exploded, found.imploded) == (F(1, 8) ** 2 * F(5, 8), F(1, 8), F(1, 8))
    assert roll("5d", {"sides": 8}).pool == {"d8": 4, "wild": 1}
    assert roll({"d8": 4, "wild": 1}, {"sides": 8}).words == "5d8, one of them the Wild Die, succeeding on 4+"
    edges = [roll("1d", {"sides": 8, "success_on": on}, disadvantage=True).success for on in (6, 7, 8)]
    assert edges == [F(2, 8), F(1, 8), F(1, 8)]


def test_several_wild_dice():
    found = roll("2d", {"wild_dice": 5}, where="exploded = 1 and imploded = 1")
    assert (found.pool, found.exploded, found.where) == ({"wild": 2}, F(11, 36), F(2, 36))
    # Two ones take both of the plain dice's successes.
    two_ones = F(1, 36) * F(1, 4)
    one_and_a_failure = F(4, 36) * F(1, 4)
    kept = roll("4d", {"wild_dice": 2, "implode": "none"}, where="successes = 2 and imploded = 1 and exploded = 0")
    assert kept.where == two_ones + one_and_a_failure + F(4, 36) * F(1, 2)
    lost = roll("4d", {"wild_dice": 2}, where="successes = 0 and imploded = 1 and exploded = 0")
    assert lost.where == F(1, 36) + F(4, 36) * F(3, 4) + F(4, 36) * F(1, 4)


def test_one_further_roll_and_later_ones():
    assert rows(roll("1d", {"explode": "once"}).successes) == {0: F(1, 2), 1: F(5, 12), 2: F(1, 12)}
    both = {"explode": "once", "later_ones": "cancel", "implode": "none"}
    assert rows(roll("1d", both).successes) == {0: F(19, 36), 1: F(14, 36), 2: F(3, 36)}
    chain = roll("1d", {"later_ones": "cancel"})
    assert (chain.success, chain.imploded) == (F(1, 2) - F(1, 36), F(1, 6))
    assert roll("1d", {"explode": "once"}, need=3).notes == ("Even an explosion cannot reach 3 successes.",)


@pytest.mark.parametrize(("edge", "pick"), [("advantage", max), ("disadvantage", min)])
def test_which_of_two_long_explosions_is_kept(edge, pick):
    # Three d4 that succeed on 2: a 1 is -1, and an explosion is k with chance 1/4 * (1, 9/4, 9/16, ...) / 4.
    die = {(-1, False, False): F(1, 4), (1, False, True): F(1, 2), (1, True, True): F(1, 16)}
    die |= {(k, True, True): F(9, 4 ** (k + 1)) for k in range(2, 20)}
    once = {}
    for shown in product(die, repeat=3):
        counts, exploded, steady = zip(*shown, strict=True)
        key = max(0, sum(counts)), any(exploded), all(steady)
        once[key] = once.get(key, 0) + die[shown[0]] * die[shown[1]] * die[shown[2]]
    expected = sum(once[a] * once[b] for a, b in product(once, repeat=2) if not pick(a, b)[2])
    found = roll("3d", {"sides": 4, "success_on": 2, "wild_dice": 3, "advantage": "twice"}, **{edge: True})
    assert 0 <= found.imploded - expected < 1e-10


def test_damage_by_margin_with_a_bonus():
    three, guard = {"body": 3}, {"speed": 2}
    assert rows(strike(three, guard, damage="margin").damage) == {0: F(1, 2), 1: F(3, 8), 2: F(1, 8)}
    assert rows(strike(three | {"damage_bonus": -2}, guard).damage) == {0: F(1, 2), 1: F(1, 2)}
    # A 4 or 5 does 1 + 2 - 1. A 6 does (1 + 2) * 2 - 1, or 2 more if the further roll succeeds.
    found = strike({"damage_bonus": 2}, {"armour": "light"}, wild_die=True, explode="once", armour="soak")
    assert rows(found.damage) == {0: F(1, 2), 2: F(1, 3), 5: F(1, 12), 7: F(1, 12)}


def test_a_bonus_adds_only_to_damage():
    strong = {"damage_bonus": 2}
    assert wounds(battle([strong | ZAPS], [IDLE | {"health": 9}], until="first-blood")) == [0, 3]
    assert strike(strong, ability={"dice": 1, "condition": "prone"}).damage is None
    healing = strike(strong, {"health": 9}, {"dice": 2, "need": 2, "heals": "successes"}, damage="margin")
    assert healing.effects == {"x: heals 2": F(1, 4)}


def test_a_rolled_defence():
    found = strike({"body": 2}, defence="rolled", damage="margin")
    assert rows(found.damage) == {0: F(1, 2), 1: F(3, 8), 2: F(1, 8)}
    assert found.words.endswith("more successes than the target's 1d6")
    assert strike({}, {"speed": 9}, defence="rolled").notes == ()
    for target in ({"speed": 0}, {"speed": 3, "conditions": ["stunned"]}):
        assert strike({}, target, defence="rolled").hit == F(1, 2)
    assert strike({}, {"speed": 3}, {"dice": 2, "need": 2}, defence="rolled").hit == F(1, 4)
    # The attacker's advantage is not the target's.
    assert strike({"flanking": True}, defence="rolled").hit == F(2, 3) * F(1, 2)


def test_a_large_multiplier_on_a_large_pool():
    plain, large = (strike({"body": 60}, wild_die=True, critical_multiplier=n).damage.mean for n in (1, 100))
    assert large - plain == 99 * F(1, 6) * (F(59, 2) + 1 + F(3, 5))


@pytest.mark.parametrize(("top_on", "early"), [(1, 1), (3, F(2, 3)), (6, F(1, 6))])
def test_initiative_is_a_d6_whatever_the_sides(top_on, early):
    found = battle([{}], [{}], rules={"top_on": top_on, "sides": 8, "success_on": 5}, initiative="roll")
    assert (won(found, 1), found.assumptions["top_on"]) == (early * F(1, 2) + (1 - early) * F(1, 4), top_on)


def test_best_play_knows_a_rolled_defence():
    # Against Defense 1 in dice, an attack hits 1/4 of the time, and the aimed shot always has its 1/2.
    sheet = {"actions": ["attack", "aim"]}
    file = definitions([sheet], [{}], {"aim": {"dice": 1, "need": 1}}, {"defence": "rolled"})
    assert probcalc.fight(file, exact=True).heroes == F(1, 4) / (1 - F(9, 16))
    assert probcalc.fight(file, exact=True, play="best").heroes == F(1, 2) / (1 - F(3, 8))


def test_a_story_shows_every_die(run):
    rules = ("sides=8", "wild_dice=2", "defence=rolled")
    flags = [word for rule in rules for word in ("--set", f"rules.{rule}")]
    words = ("simulate", "--sides", "duellist", "brute", "--system", "wild-d6", "--story", "--seed", 30, *flags)
    defence_roll = r"Defense roll of (\d)d8 on 4\+ shows ([\d ]+): "
    attack_roll = r"on (\d)\+ shows (.*?): (\d+) \w+ of (\d+) needed"
    told = re.findall(f"{defence_roll}.*?{attack_roll}", " ".join(run(*words).stdout.split()))
    assert {target for _, _, target, *_ in told} == {"3", "4"}  # Someone falls prone, which gives advantage.
    for dice, defence, target, attack, successes, need in told:
        assert (len(defence.split()), 1 + sum(face >= "4" for face in defence.split())) == (int(dice), int(need))
        rolled = sum(face >= target for face in re.findall(r"\d", attack)) - attack.count("wild 1")
        assert (attack.count("wild"), max(0, rolled)) == (2, int(successes))


def test_only_changed_settings_are_listed():
    new = {"sides": 8, "wild_dice": 2, "explode": "once", "later_ones": "cancel"}
    blows = {"damage": "margin", "defence": "rolled"}
    usual = probcalc.fight("bandit", "bandit", system="wild-d6").assumptions
    assert usual.keys().isdisjoint([*new, *blows, "top_on"])
    assert roll("3d", new | blows).assumptions == {**roll("3d", {}).assumptions, **new}
    assert strike(**new, **blows).assumptions == {**strike().assumptions, **new, **blows}


def test_notes():
    with pytest.raises(InputError, match=r"for 6 dice write 6d; .*3d6\+1d6!\+2"):
        roll("4D+2", {})
    assert roll("4d + 2d", {}).notes == roll("4+2", {}).notes == ()
    assert "wild_dice does nothing" in roll("3d", {"wild_die": False, "wild_dice": 2}).notes[0]
    assert "top_on does nothing" in battle([{}], [{}], rules={"top_on": 3}).notes[0]
    assert "cannot hit" in strike({}, {"speed": 3}, wild_die=True, explode="once").notes[0]


@pytest.mark.parametrize(
    ("pool", "rules", "says"),
    [
        ("3d", {"success_on": 7}, "rules.success_on: a d6 never shows 7; use 2 to 6, or raise rules.sides"),
        ("3d", {"sides": 4, "success_on": 5}, "use 2 to 4"),
        ("3d", {"sides": 3}, "4 to 20"),
        ("3d", {"wild_dice": 0}, "use 1 to"),
        ("3d", {"top_on": 7}, "1 to 6"),
        ("5d8", {}, "--set rules.sides=8"),
        ("5d6", {"sides": 8}, "6d8"),
        ("1d100", {}, "--system dice"),
    ],
)
def test_refusals(pool, rules, says):
    with pytest.raises(InputError, match=says):
        roll(pool, rules)


def test_a_formula_of_too_many_wild_dice_is_refused():
    with pytest.raises(LimitError, match="Wild Dice in a formula"):
        probcalc.formula("nd", file=file_of(wild_dice=400))


def pool_of(text, **rules):
    return check(load(file_of(**rules), None, None, None), Request(text, {}))


def scored(pool, *faces):
    row = pool.scored([[face - 1 for face in own] for own in faces])
    return row and tuple(row.values())


def test_the_kinds_of_dice():
    plain, wild = pool_of("5d", sides=8, wild_dice=2).kinds
    assert (plain.name, plain.number, wild.name, wild.number) == ("d8", 3, "wild", 2)
    assert [side.label for side in wild.sides] == [side.label for side in plain.sides] == list("12345678")
    assert [side.further for side in (*plain.sides, *wild.sides)] == [False] * 15 + [True]
    assert [kind.name for kind in pool_of("1d").kinds] == ["wild"]


def test_logged_faces_are_scored():
    usual = pool_of("3d")
    assert [scored(usual, [4, 2], wild) for wild in ([1], [5], [6, 6, 1])] == [(0, 0, 1), (2, 0, 0), (3, 1, 0)]
    assert [scored(usual, *faces) for faces in (([4], [5]), ([4, 2], [6]), ([4, 2], [5, 5]))] == [None] * 3
    once = pool_of("2d", wild_dice=2, explode="once", later_ones="cancel")
    # Each further roll follows its die, unless the faces only make sense with the further rolls last.
    assert (scored(once, [6, 1, 4]), scored(once, [6, 1, 6])) == ((1, 1, 0), (1, 1, 1))


def test_two_rolls_have_no_one_list_of_faces():
    file = file_of(advantage="twice")
    twice = check(load(file, None, None, None), Request("3d", {"advantage": True}))
    assert (list(twice.kinds), twice.scored([])) == ([], None)
