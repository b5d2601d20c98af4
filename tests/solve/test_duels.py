"""The proof for duels, on grids of wounds, against the exact method."""

from fractions import Fraction as F
from unittest.mock import patch

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from probcalc import Bounded, Call, Estimated, LimitError, fight, limits, to_json
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load
from probcalc.solve import choice
from probcalc.solve.bounded import duel, proof
from probcalc.solve.bounded.census import states_held
from probcalc.solve.exact.solve import solve_exactly
from tests.games.wfrp3.builders import BANE, FIGHTER, HIT, IDLE, blow, support, table, uses, when
from tests.games.wild_d6 import builders as wild
from tests.helpers import holds, paired_solutions
from tests.oracles import wfrp3_definitions, wild_d6_definitions
from tests.oracles.comparing import DUEL, examples

# A floor, and a budget.
PASSES = [(0.3, 10**9), (0.02, 10**9), (1e-4, 10**9), (1e-4, 2000), (1e-14, 10**9)]


def proven(file, turn_of=None):
    """The exact figures, once every pass is seen to hold them."""
    question = FightQuestion(load(file), turn_of=turn_of)
    space = question.space(Call())
    assert duel.suits(space.setup)
    exact = solve_exactly(space, Call())
    assert states_held(question.space(Call()), 10**6, Call()) <= exact.states
    follower = duel.Duel(question.space(Call()), Call())
    for floor, budget in PASSES:
        found = proof.figures(follower.run(floor, 1e-10, budget, most_rounds=300))
        assert all(holds(*pair) for pair in paired_solutions(found, exact)), (floor, budget)
    # A proof of nothing would hold them too. Only a stalemate that is not certain is left unproven.
    beyond = exact.rounds.tail.probability if exact.rounds.tail and exact.rounds.tail.start > 100 else 0
    assert found.endings["heroes"].error < 1e-6 + beyond + exact.endings["endless"] * (exact.endings["endless"] < 1)
    return exact


@pytest.mark.parametrize(
    "files",
    [
        wfrp3_definitions.whole_turn_files(DUEL, ("support", "instant", "tactics")),
        wfrp3_definitions.whole_turn_files(DUEL, ("morale", "criticals", "reactions")),
        wild_d6_definitions.whole_turn_files("healing", "morale", sizes=DUEL),
        wild_d6_definitions.whole_turn_files("hold", "triggers", "abilities", sizes=DUEL),
    ],
    ids=["wfrp3-tactics", "wfrp3-criticals", "wild-d6-healing", "wild-d6-hold"],
)
@examples(0.3)
@given(data=st.data(), turn_of=st.sampled_from([None, None, 0]))
def test_random_duels(files, data, turn_of):
    file = data.draw(files)
    for sheet in file["combatants"].values():
        sheet.pop("arrives", None)
    try:
        with patch.object(limits, "EXACT_STATES", 400):
            proven(file, turn_of)
    except LimitError:
        assume(False)


FRAIL, COIN = {"wound_threshold": 3}, {"characteristic": [HIT, {}]}
GANG = {"henchmen": 3, "strength": 1, "toughness": 2}
MENDS = {"mend": support({"wounds": -2}, uses=2)}
# A duel, and a figure that shows its rule at work.
CASES = {
    "healing": (
        table(FRAIL | uses(when("mend", "self.wounds >= 2")), FRAIL, MENDS, COIN),
        lambda exact: exact.endings["foes"],
    ),
    "healing the foe": (
        table(
            FRAIL | uses("c"),
            FRAIL,
            {"c": blow(BANE | {"effects": [{"who": "target", "wounds": -2}]})},
            {"characteristic": [HIT, HIT, BANE]},
        ),
        lambda exact: exact.endings["heroes"],
    ),
    "conditions on wounds and rounds": (
        table(
            FRAIL | uses(when("c", "round == 2 or target.wounds > self.wounds")),
            FRAIL,
            {"c": blow(HIT | {"damage": 1})},
            COIN,
        ),
        lambda exact: exact.endings["heroes"],
    ),
    "henchmen": (
        table(FRAIL, {}, dice=COIN | {"fortune": [HIT, {}]}, fight={"foes": ["gang"]})
        | {"combatants": {"a": FIGHTER | FRAIL, "gang": GANG}},
        lambda exact: exact.fates[1].falls,
    ),
    "fleeing": (table(FRAIL | {"flees": "self.wounds >= 2"}, FRAIL, dice=COIN), lambda exact: exact.fates[0].flees),
    "collapse": (
        table({"toughness": 1, "wound_threshold": 9}, IDLE | FRAIL, dice={"characteristic": [HIT, {"exertion": 1}]}),
        lambda exact: exact.fates[0].falls,
    ),
    "a draw": (
        table(FRAIL | {"npc": True}, FRAIL, dice={"characteristic": [HIT | {"exertion": 1}, {}]}),
        lambda exact: exact.endings["draw"],
    ),
    "death": (
        table(FRAIL, FRAIL, dice={"characteristic": [HIT, HIT | {"comets": 1}, {}]}),
        lambda exact: exact.fates[0].dies,
    ),
    "a stalemate": (
        wild.as_written([{"actions": [wild.ONCE], "health": 2}], [{"actions": [wild.ONCE]}]),
        lambda exact: exact.endings["endless"],
    ),
    "hold": (
        wild.as_written([{"health": 3, "opening": ["hold", "attack", "hold"]}], [{"health": 3}], initiative="roll"),
        lambda exact: exact.endings["heroes"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_way_that_a_duel_can_go(name):
    file, figure = CASES[name]
    assert 0 < figure(proven(file)) < 1


def test_a_duel_taken_up_in_the_middle_of_a_round():
    # The foe has had its turn, so the hero flips first, and only that flip is in the first round.
    exact = proven(wild.as_written([{}], [{}], initiative="foes"), turn_of=0)
    assert (exact.endings["heroes"], exact.rounds.exactly[1]) == (F(2, 3), F(1, 2))


@pytest.mark.parametrize(("initiative", "orders"), [("heroes", 1), ("roll", 2)])
def test_a_duels_states_are_counted_on_its_grids(initiative, orders):
    # Each stands with 0 to 3 wounds, before either of the two turns.
    file = table(FRAIL, FRAIL, dice=COIN, fight={"initiative": initiative})
    space = FightQuestion(load(file), deaths=False).space(Call())
    assert states_held(space, 1000, Call()) == 4 * 4 * 2 * orders
    assert 10 < states_held(space, 10, Call()) < 4 * 4 * 2 * orders


def test_a_duel_too_large_to_list_is_refused_with_no_search_of_its_states():
    tasks = []
    with pytest.raises(LimitError, match="states in the fight"):
        fight("watchman", "priest", exact=True, call=Call(lambda task, _: tasks.append(task)))
    assert tasks and not any("Counting states" in task for task in tasks)


def test_a_proof_without_deaths_calls_them_an_estimate(monkeypatch):
    monkeypatch.setattr(choice, "solve_if_quick", lambda *_: None)
    monkeypatch.setattr(choice, "_DEATHS_BUDGET", 1)
    monkeypatch.setattr(choice, "_DUEL_BUDGETS", (1, 1_000_000))
    # Three hits fell it, each critical on a coin flip. All three must be, for toughness 3.
    file = table({}, IDLE | {"wound_threshold": 2}, dice={"characteristic": [HIT, HIT | {"comets": 1}, {}]})
    found = fight(file)
    foe = found.combatants[1]
    assert type(foe.falls) is Bounded and holds(foe.falls, 1) and foe.falls.error < 1e-3
    assert type(foe.dies) is Estimated and foe.dies.estimate.low < 1 / 8 < foe.dies.estimate.high < 0.14
    dies = to_json(found)["combatants"][1]["dies"]
    assert dies["estimate"] and dies["error"] is None
