"""wfrp3 fights with tactics, effects and range, by each method, against the brute-force rules in tests/oracles."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import probcalc
from tests.oracles import wfrp3
from tests.oracles.chain import play
from tests.oracles.comparing import DUEL, ENDINGS, GROUPS, SLACK, UNTIL, compare, examples
from tests.oracles.wfrp3_definitions import whole_turn_files

SIZES = DUEL * 2 + GROUPS[:3]
FILES = whole_turn_files(SIZES)
DEATHS = st.sampled_from([False, False, True])
TRIALS = 200


def played_out(game, until):
    """The oracle's answer. The odd fight that is large or endless is set aside, before the product is asked."""
    played = play(game, rounds=100, number=float, first_blood=bool(until), steps=4_000)
    assume(played.unfinished + played.endless < SLACK)
    return played


@pytest.mark.parametrize(
    "topics",
    [
        ("tactics", "waves", "morale", "ranks", "opening"),
        ("support", "instant", "lines"),
        ("lasting", "conditions", "defences"),
        ("lasting", "tokens"),
        ("blows", "reactions", "defences"),
        ("costs", "power", "budgets"),
        ("qualities", "criticals"),
        ("range", "blows", "reactions"),
    ],
    ids="-".join,
)
@examples(0.35)
@given(st.data(), UNTIL, DEATHS)
def test_exact(topics, data, until, deaths):
    file = data.draw(whole_turn_files(SIZES, topics))
    game = wfrp3.Game(file, deaths, until)
    played_out(game, until)
    compare(game, file, until, exact=True, deaths=deaths)


@examples(0.75)
@given(FILES, UNTIL, DEATHS)
def test_bounded(file, until, deaths):
    game = wfrp3.Game(file, deaths, until)
    played_out(game, until)
    compare(game, file, until, exact=False, deaths=deaths)


@examples(0.75)
@given(FILES, UNTIL, DEATHS)
def test_estimated(file, until, deaths):
    played = played_out(wfrp3.Game(file, deaths, until), until)
    answer = probcalc.fight(file, until=until, deaths=deaths, estimate=True, precision=0.02)
    pairs = [(getattr(answer, end), sum(ended[end] for ended in played.by_round)) for end in ENDINGS]
    pairs += [(answer.rounds.exactly.get(n), sum(ended.values())) for n, ended in enumerate(played.by_round[:5], 1)]
    for i, who in enumerate(answer.combatants):
        pairs += [(who.falls, played.falls[i]), (who.flees, played.flees[i]), (who.dies, played.dies[i])]
        pairs += [(who.wounds.mean, sum(k * p for k, p in played.wounds[i].items()))]
    for number, truth in pairs:
        if isinstance(number, Fraction):
            assert number == truth == 0, "only what the rules forbid is known without a proof"
        elif number is not None:
            # Twice its interval, as many figures are checked at once.
            found = number.estimate
            assert 2 * found.low - found.value - 1e-4 <= truth <= 2 * found.high - found.value + 1e-4


@examples(0.75)
@given(FILES)
def test_rolling_faces(file):
    played = played_out(wfrp3.Game(file), None)
    chances = {(end, n): p for n, ended in enumerate(played.by_round, 1) for end, p in ended.items()}
    seen = Counter((row["winner"], row["rounds"]) for row in probcalc.simulate(fight=file, n=TRIALS, seed=1))
    assert seen.keys() <= chances.keys()
    for ending, p in chances.items():
        # Five standard deviations, and a little more for the skew of a rare ending.
        assert abs(seen[ending] - TRIALS * p) <= 5 * sqrt(TRIALS * p * abs(1 - p)) + 3, ending
