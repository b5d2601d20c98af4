"""Everything that ships can be used, and says how sure it is."""

import re

import pytest

import probcalc
from probcalc import InputError

SYSTEMS = ("wfrp3", "wild-d6")
SURE = {"two sources", "one source", "disputed", "partly guessed", "sample"}


def names(section, system="wfrp3"):
    return [entry.name for entry in probcalc.entries(system=system).entries if entry.section == section]


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_entry_says_how_sure_it_is(system, run):
    assert {entry.values.get("confidence") for entry in probcalc.entries(system=system).entries} <= SURE
    assert "sample: adventurers" in run("list", "--system", system).stdout
    assert 'confidence = "sample"' in run("show", "adventurers", "--system", system).stdout


@pytest.mark.parametrize(("system", "name"), [(s, name) for s in SYSTEMS for name in names("combatants", s)])
def test_each_combatant_can_win_and_lose_against_itself(system, name):
    winners = {row["winner"] for row in probcalc.simulate(fight=(name, name), system=system, n=20, seed=1)}
    assert {"heroes", "foes"} <= winners


@pytest.mark.parametrize("card", names("actions"))
def test_each_card_is_used_in_some_story(card):
    [entry] = probcalc.show(card).entries
    user = {
        "based_on": "soldier",
        "weapon": "longbow" if entry.values.get("kind") == "ranged" else "hand-weapon",
        "defences": ["block"] if "block" in card else ["parry"] if card == "riposte" else [],
        "actions": [card],
        "power": 6,
        "favour": 6,
    }
    file = {"combatants": {"user": user}, "rules": {"power": True}}
    stories = ("\n".join(probcalc.story("user", "bandit", file=file, seed=seed).lines) for seed in range(10))
    assert any(re.search(f"user (rolls|reacts with) {card}", told) for told in stories)


@pytest.mark.parametrize("condition", names("conditions"))
def test_each_condition_can_be_borne(condition):
    told = probcalc.story("soldier", "orc", set={"combatants.soldier.conditions": [condition]}, seed=1)
    assert told.winner in ("heroes", "foes", "draw")


def test_a_party_stands_for_its_members():
    file = {"parties": {"watch": {"members": ["soldier", "archer"]}}}
    party, listed = (probcalc.fight(side, "bandit", file=file) for side in ("watch", "soldier, archer"))
    assert [who.name for who in party.combatants] == ["soldier", "archer", "bandit"]
    assert party.heroes == listed.heroes


def test_a_party_with_an_unknown_member_is_refused_at_its_place():
    with pytest.raises(InputError, match=r'parties\.watch\.members.*did you mean "soldier"'):
        probcalc.fight("watch", "bandit", file={"parties": {"watch": {"members": ["soldiar"]}}})
