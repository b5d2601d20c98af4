"""Storm's exact mode on an exported model. Loading it is not timed."""

import stormpy


def solving(path, asked="P"):
    model = stormpy.build_model_from_drn[stormpy.Rational](path)
    [question] = stormpy.parse_properties(f'{asked}=? [F "heroes"]')

    def work():
        result = stormpy.model_checking(model, question, only_initial_states=True)
        return lambda: str(result.get_value(model.initial_states[0]))

    return work
