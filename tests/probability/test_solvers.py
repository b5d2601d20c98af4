"""Every fast path against a plain one."""

import math
from collections import Counter
from fractions import Fraction as F
from itertools import islice, product
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from probcalc import Call, LimitError, fight, limits
from probcalc.games.wfrp3 import dice
from probcalc.games.wfrp3.fight.setup import Initiative
from probcalc.model import initiative
from probcalc.probability.markov import component, sparse
from probcalc.probability.markov.absorption import Solver
from probcalc.probability.markov.chain import components
from probcalc.probability.markov.denominator import common_multiples
from probcalc.probability.markov.rounds import rounds
from probcalc.probability.numbers.kinds import digits, fraction
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load
from probcalc.solve.bounded import proof
from probcalc.solve.bounded.frontier import Frontier
from probcalc.solve.exact.explore import explore
from probcalc.solve.exact.size import refuse_if_too_large
from probcalc.solve.exact.solve import solve_exactly
from probcalc.solve.sampled.census import states_met
from tests.helpers import FIGHTS, holds, paired_solutions, plain
from tests.strategies import chains, encounters


@given(chains(), st.sampled_from([1, component._DENSE]))
def test_the_component_solver_equals_a_dense_solve(chain, inverted_whole):
    rows, size = chain.rows, len(chain.rows)
    leaves = {state for state, row in enumerate(rows) if row.events}
    for _ in rows:
        leaves |= {state for state, row in enumerate(rows) if leaves & row.steps.keys()}
    steps = sympy.Matrix(
        size, size, lambda i, j: sympy.Rational(rows[i].steps.get(j, 0), rows[i].total) * int(i in leaves)
    )
    fundamental = (sympy.eye(size) - steps).inv()
    visits = fundamental[0, :]
    with patch.object(component, "_DENSE", inverted_whole):
        found = Solver(chain, Call()).solve()
    for event in "ab":
        expected = sum(visits[i] * sympy.Rational(row.events.get(event, 0), row.total) for i, row in enumerate(rows))
        assert F(found.events.get(event, 0), found.total) == expected
    assert sum(found.events.values()) + sum(found.trapped.values()) == found.total
    if len(leaves) < size:
        assert found.rounds == (None, None)
    else:
        times = fundamental * sympy.ones(size, 1)
        variance = ((2 * fundamental - sympy.eye(size)) * times)[0] - times[0] ** 2
        assert found.rounds == (times[0] - 1, variance)


@patch("probcalc.probability.markov.rounds._LONG", 6)  # so that it changes to FLINT's numbers part way
@given(chains())
def test_rounds_equal_stepping_with_fractions(chain):
    mass = {1: F(1)}
    for round in islice(rounds(chain, Solver(chain, Call()).can_leave, "a"), 4):
        assert F(round.events["a"], round.total) == sum(
            m * F(chain.rows[s].events.get("a", 0), chain.rows[s].total) for s, m in mass.items()
        )
        before, mass = mass, Counter()
        for state, share in before.items():
            for target, weight in chain.rows[state].steps.items():
                mass[target] += share * F(weight, chain.rows[state].total)


@given(st.lists(st.integers(1, 10**4), min_size=1, max_size=6), st.randoms(use_true_random=False))
def test_the_common_denominator_is_the_lcm_over_paths(numbers, random):
    size = len(numbers)
    later = [{(j, random.randint(1, 50)) for j in range(i + 1, size) if random.random() < 0.5} for i in range(size)]

    def onward(node):
        return numbers[node] * math.lcm(*(step * onward(other) for other, step in later[node]))

    expected = math.lcm(*map(onward, range(len(numbers)))), math.lcm(*numbers)
    assert common_multiples(numbers, later) == expected


@given(st.integers(-(10**40), 10**40), st.integers(1, 10**40))
def test_flints_fractions_are_pythons(top, bottom):
    assert (fraction(top, bottom), digits(F(top, bottom))) == (F(top, bottom), str(F(top, bottom)))


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 60_000])] * 4), min_size=1, max_size=40))
def test_grouping_rows(rows):
    table = np.array(rows, dtype=np.uint16)
    order, starts, firsts = sparse.gather(table)
    assert (np.repeat(firsts, np.diff(starts), axis=0) == table[order]).all()
    assert (sorted(order), len(firsts)) == (list(range(len(rows))), len(set(rows)))
    distinct, places = sparse.compact_rows(list(table.T))
    assert [tuple(int(column[place]) for column in distinct) for place in places] == rows


@given(st.lists(st.tuples(st.integers(1, 2), st.integers(-1, 1)), min_size=2, max_size=4), st.integers(1, 3))
def test_initiative_patterns_equal_brute_force(rollers, heroes):
    assume(heroes < len(rollers))
    pools = [dice.pool(load(), dice.stance_dice(*roller)) for roller in rollers]
    expected = Counter()
    for scores in product(*(pool.joint([dice.NET["successes"]], [(None, None)]).chances().items() for pool in pools)):
        ranked = sorted((-score, who >= heroes) for who, ((score,), _) in enumerate(scores))
        expected[tuple(foe for _, foe in ranked)] += math.prod(chance for _, chance in scores)
    assert initiative.patterns([Initiative(pool).outcomes for pool in pools], heroes).chances() == expected


@given(
    encounters(), st.sampled_from([0.3, 0.02, 1e-4, 1e-12]), st.sampled_from([200, 10**9]), st.booleans(), st.booleans()
)
def test_the_bounded_interval_holds_the_exact_value(file, floor, budget, first_blood, deaths):
    question = FightQuestion(load(file), deaths=deaths and file["system"] == "wfrp3", until=first_blood * "first-blood")
    exact = solve_exactly(question.space(Call()), Call())
    rough = proof.figures(Frontier(question.space(Call()), Call()).run(floor, 1e-9, budget))
    assert all(holds(number, truth) for number, truth in paired_solutions(rough, exact))
    if floor == 1e-12 and budget > 200:
        assert rough.endings["heroes"].error < 1e-6


@pytest.mark.parametrize("moves", [1, 2, 5])
def test_a_pass_that_is_given_up_within_a_round_stops_there_and_holds_the_exact_value(moves):
    question = FightQuestion(load(FIGHTS / "wild-ambush.toml"))
    frontier = Frontier(question.space(Call()), Call())
    frontier.is_hopeless = lambda floor, dropped, overhead: frontier.arrays >= moves
    followed = frontier.run(1e-12, 1e-9, 10**9)
    assert followed.cut_short and len(followed.ended) <= 2 and followed.begun[-1] < 1 - followed.resolved - 0.01
    exact = solve_exactly(question.space(Call()), Call())
    assert all(holds(number, truth) for number, truth in paired_solutions(proof.figures(followed), exact))


@given(encounters(sizes=[(1, 1), (1, 2)]))
def test_swapping_sides_and_initiative_swaps_the_odds(file):
    sides = file["fight"]
    one = fight(file | {"fight": sides | {"initiative": "heroes"}}, exact=True)
    other = fight(
        file | {"fight": {"heroes": sides["foes"], "foes": sides["heroes"], "initiative": "foes"}}, exact=True
    )
    assert (one.heroes, one.foes, one.draw, one.rounds) == (other.foes, other.heroes, other.draw, other.rounds)
    assert one.heroes + one.foes + one.draw + one.endless == 1
    assert sum(one.rounds.exactly.values()) + (one.rounds.tail.probability if one.rounds.tail else 0) == 1


@pytest.mark.long
def test_states_too_large_for_sixteen_bits():
    # Many statuses times a high threshold, with the last wound a step away and hits rare.
    big = {"wound_threshold": 999, "wounds": 999, "fortune_points": 100, "strength": 1, "challenge_dice": 6}
    file = {"combatants": {"a": big, "b": big}, "fight": {"heroes": ["a"], "foes": ["b"]}, "rules": {"fatigue": False}}
    file = plain(file)
    space = FightQuestion(load(file), deaths=False).space(Call())
    found = proof.figures(Frontier(space, Call()).run(1e-15, 1e-12, 10**9))
    assert space.codecs[0].size > 1.5 * 2**16 and found.error < 1e-9
    small = {"combatants.*.wound_threshold": 1, "combatants.*.wounds": 1}
    assert holds(found.endings["heroes"], fight(file, set=small, exact=True).heroes)


def test_a_fight_too_large_to_list_is_refused_after_listing_little_of_it():
    tasks = []
    with pytest.raises(LimitError, match="states in the fight"):
        asked = {"system": "wild-d6", "set": {"combatants.*.health": 105}, "exact": True}
        fight("duellist", "brute", **asked, call=Call(lambda task, _: tasks.append(task)))
    listed = [int(task.removeprefix("Listing states: ").replace(",", "")) for task in tasks if "Listing" in task]
    assert max(listed, default=0) < 10_000  # of nearly 50,000 before the limit


@given(encounters())
def test_a_simulation_meets_no_more_states_than_there_are(file):
    space = FightQuestion(load(file)).space(Call())
    assert states_met(space.setup, 10**6, Call()) <= sum(explore(space, Call()).chain.opens)


def test_a_party_is_shown_too_large_by_simulating_it():
    space = FightQuestion(load(FIGHTS / "four-against-four.toml")).space(Call())
    assert states_met(space.setup, limits.EXACT_STATES, Call()) > limits.EXACT_STATES


@given(encounters())
def test_a_skim_counts_no_more_than_there_is(file):
    space = FightQuestion(load(file)).space(Call())
    explored = explore(space, Call())
    steps = sum(len(row.steps) for row in explored.chain.rows[1:])
    with patch.object(limits, "EXACT_STATES", len(explored.states) - 1), patch.object(limits, "EXACT_STEPS", steps):
        refuse_if_too_large(space, explored.states[1:2], Call())
    with patch.object(limits, "EXACT_STATES", 0), pytest.raises(LimitError):
        refuse_if_too_large(space, explored.states[1:2], Call())


@pytest.mark.parametrize("flags", [{}, {"tolerance": 1e-6}])
def test_a_side_that_cannot_be_hurt_gives_a_result(flags):
    unhurt = {
        "rules.wild_die": False,
        "combatants.*.speed": 9,
        "combatants.*.attack": "melee",
        "combatants.*.health": 30,
    }
    found = fight("duellist,brute,knight", "3 bandit", file=plain(system="wild-d6"), set=unhurt, **flags)
    assert holds(found.endless, 1) and found.rounds.mean is None
    assert float(found.endless) > 0.999


def test_a_fight_that_only_sometimes_ends():
    # One attack of one die before the foe can no longer be hit.
    sheets = {"a": {"health": 1, "body": 1, "cover": "full"}, "b": {"health": 1, "conditions": ["stunned:1"]}}
    file = {"system": "wild-d6", "rules": {"wild_die": False}, "combatants": sheets}
    for found in (fight("a", "b", file=file), fight("a", "b", file=file, tolerance=1e-9)):
        assert holds(found.endless, F(1, 2)) and holds(found.rounds.tail.probability, F(1, 2))
        assert holds(found.combatants[1].wounds.mean, F(1, 2)) and found.rounds.mean is None


def test_a_very_slow_fight_is_solved_though_its_rounds_cannot_all_be_listed():
    sheets = {"a": {"health": 1, "body": 1, "cover": "full"}, "b": {"health": 1, "speed": 7}}
    found = fight("a", "b", file={"system": "wild-d6", "rules": {"complication": "none"}, "combatants": sheets})
    assert (found.heroes, found.rounds.mean) == (1, 2 * 6**6)
    assert sum(found.rounds.exactly.values()) + found.rounds.tail.probability == 1


def test_a_long_small_fight_is_solved_exactly_even_with_a_tolerance():
    file = plain({"system": "wild-d6", "combatants": {"a": {"attack": "ranged", "health": 3, "shield": True}}})
    assert fight("a", "a", file=file, tolerance=1e-9).method == "exact"


def test_too_many_orders_of_initiative_still_give_an_estimate():
    found = fight("11 slayer", "10 bandit", budget=1000, precision=0.1)
    assert (found.heroes.low, found.heroes.high) == (0, 1) and float(found.heroes) > 0.9


@given(st.lists(st.sets(st.integers(0, 11), max_size=3), min_size=12, max_size=12))
def test_components_equal_networkxs_and_come_sources_first(steps):
    graph = nx.DiGraph(dict(enumerate(steps)))
    graph = graph.subgraph({0} | nx.descendants(graph, 0))
    found = components(steps)
    assert sorted(found) == sorted(map(sorted, nx.strongly_connected_components(graph)))
    home = {state: number for number, members in enumerate(found) for state in members}
    assert all(home[source] <= home[target] for source, target in graph.edges)
