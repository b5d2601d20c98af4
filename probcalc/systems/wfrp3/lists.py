"""The policy of following a sheet: its lists of actions and defences, its `spend` and its `defend`."""

from collections.abc import Hashable

from probcalc.model.steps import ACTOR, TARGET, Decide, View
from probcalc.systems.wfrp3.combatant import Status
from probcalc.systems.wfrp3.turn import Defend, SpendFortune, combatant_in


def listed(decision: Decide, view: View[Status]) -> Hashable:
    if isinstance(decision, SpendFortune):
        return view.see(ACTOR, lambda status: min(status.combatant.sheet.spend, status.fortune_points))
    if isinstance(decision, Defend):
        ready = decision.ready(view)
        return ready if combatant_in(view, TARGET).sheet.defend == "all" else ready[:1]
    return decision.options(view)[0]
