"""The compiled kernel and the arrays play the very same fights, on any number of threads."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probcalc import Call, GameError, advise
from probcalc.model.tables import Tables
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load
from probcalc.solve.sampled import program
from probcalc.solve.sampled.control import fitting
from probcalc.solve.sampled.fights import Fights
from probcalc.solve.sampled.sample import played
from tests.helpers import FIGHTS
from tests.oracles.comparing import examples
from tests.oracles.definitions import wild_files
from tests.oracles.wfrp3_definitions import whole_turn_files

pytestmark = pytest.mark.skipif(not program.COMPILED, reason="the kernel is not compiled")


def everything(setup, compiled, size=300):
    """All that some fights leave behind, with statuses as themselves, since each program numbers them its own way."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(program, "COMPILED", compiled)
        fights = Fights(setup, program.program_for(setup.policy, Call()), 1, 0, size)
    fights.last_blows = np.zeros((len(fights.statuses), 2), np.int32)
    while len(fights.live) and fights.round < 8:
        fights.play_round()
    statuses, updates = fights.program.tables.statuses, fights.program.updates.values
    arrays = fights.wounds, fights.fates, fights.endings, fights.rounds, fights.standing, fights.have_been_down
    blows = [(statuses[status], updates[update]) for status, update in fights.last_blows.tolist()]
    return [own.tolist() for own in arrays], [statuses[own] for own in fights.statuses], blows, fights.work


def setup_of(file=None, heroes=None, foes=None, system=None, until=None, **rules):
    definitions = load(file, system, {f"rules.{key}": value for key, value in rules.items()})
    return FightQuestion(definitions, heroes, foes, until=until).prepare(Call()).setup


@examples(0.15)
@given(whole_turn_files([(1, 1), (2, 2)]) | wild_files([(2, 1), (2, 2)]), st.sampled_from([None, None, "first-blood"]))
def test_random_fights_come_out_the_same(file, until):
    setup = setup_of(file, until=until)
    assert everything(setup, True, 40) == everything(setup, False, 40)


def luck_in(setup, compiled):
    """A control variate is fitted to a log of rolls and to swings term by term, and then gives each fight's luck."""
    call = Call()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(program, "COMPILED", compiled)
        patch.setattr(fitting, "PILOT_ROUNDS", 6)
        control = fitting.fitted(setup, call, 1, 200)
        [fights] = played(setup, call, 1, range(100), 6, begun=control.begun)
    return control.weights.tolist(), control.variance, control.luck(fights).tolist(), fights.swings.strengths.tolist()


@examples(0.05)
@given(whole_turn_files([(2, 2)]) | wild_files([(2, 1), (2, 2)]))
def test_random_fights_have_the_same_luck(file):
    assert luck_in(setup_of(file), True) == luck_in(setup_of(file), False)


@pytest.mark.parametrize("name", ["warband", "dnd-breath", "genesys-brawl"])
def test_each_game_has_the_same_luck(name):
    setup = setup_of(FIGHTS / f"{name}.toml")
    compiled = luck_in(setup, True)
    assert compiled == luck_in(setup, False) and len(set(compiled[2])) > 50


@pytest.mark.parametrize("target", ["first", "spread", "weakest", "random"])
@pytest.mark.parametrize("size", [3, *(pytest.param(size, marks=pytest.mark.long) for size in (9, 16))])
def test_each_way_of_targeting_with_masks_of_each_width(size, target):
    setup = setup_of(None, f"{size} knight", f"{size} brute", "wild-d6", target=target)
    assert everything(setup, True, 30) == everything(setup, False, 30)


@pytest.mark.long
def test_the_ways_to_play_a_turn_are_raced_alike(monkeypatch):
    def advice():
        return advise(FIGHTS / "warband.toml", precision=0.05)

    compiled = advice()
    monkeypatch.setattr(program, "COMPILED", False)
    assert advice() == compiled


@pytest.fixture
def threads(monkeypatch):
    from probcalc.solve.sampled.compiled.program import CompiledProgram

    return lambda count: monkeypatch.setattr(CompiledProgram, "_threads", lambda *_: count)


def test_the_number_of_threads_changes_nothing(threads):
    setup = setup_of(FIGHTS / "warband.toml")
    alone = everything(setup, True, 3000)
    threads(5)
    assert everything(setup, True, 3000) == alone


@pytest.mark.parametrize("count", [1, 3])
def test_a_fault_in_a_game_comes_out_through_the_kernel(count, threads, monkeypatch):
    def faulty(*_):
        raise GameError("it broke", "mend it")

    threads(count)
    monkeypatch.setattr(Tables, "branch", faulty)
    with pytest.raises(GameError, match="it broke"):
        everything(setup_of(FIGHTS / "pairs.toml"), True)
