import pickle

import pytest

from probcalc import InputError, LimitError, fight, odds, sweep


def test_an_error_has_its_place_problem_and_cure():
    with pytest.raises(InputError) as refused:
        fight("a", "orc", file={"combatants": {"a": {"toughnes": 4}}})
    error = pickle.loads(pickle.dumps(refused.value))
    assert tuple(error.place) == ("definitions", "combatants.a.toughnes")
    assert (error.problem, error.cure) == ("unknown key", 'did you mean "toughness"?')
    assert str(error) == 'definitions: combatants.a.toughnes: unknown key; did you mean "toughness"?'


def test_an_error_keeps_its_fields_in_a_row_of_a_sweep():
    with pytest.raises(LimitError) as refused:
        sweep("attack", "soldier", "orc", vary={"combatants.orc.soak": [1, 101]})
    error = refused.value
    assert (error.context, error.place.path) == ("with combatants.orc.soak=101", "combatants.orc.soak")
    assert error.cure == "use a smaller number"


def test_an_error_with_no_place_and_one_made_from_a_message():
    with pytest.raises(InputError) as refused:
        odds("0 blue")
    assert (refused.value.place, refused.value.problem) == (None, "the pool is empty")
    assert InputError("plain words").args == ("plain words",)
