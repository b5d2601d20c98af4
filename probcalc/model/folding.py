"""Merge the statuses that nothing in a fight can tell apart, whatever the game.

Two are alike if every reading that could meet them goes on in the same way, and every update makes statuses that are
alike in their turn. A fight in which one stands in for the other has exactly the same odds, and fewer states.
"""

from collections.abc import Hashable, Mapping
from dataclasses import replace

from probcalc.call import Call
from probcalc.model.reach import Reach
from probcalc.model.setup import FightSetup
from probcalc.model.tables import LAST_OUT, Folded, Tables
from probcalc.probability.collector import uncollected
from probcalc.probability.numbering import Numbering

# A status that makes no difference leads to no new point of a turn. So a fight with many points is large for good
# reason, and is soon given up, while one with few has time to show that its statuses are alike.
_POINTS = 6000
_QUICK_QUESTIONS, _QUESTIONS = 200_000, 1_000_000  # The first takes about a second.
_SORTINGS_A_QUESTION = 20  # Sorting by an update that is known is so much quicker than working one out.
_WORTH_FOLDING = 0.8  # the share of the statuses that may be left. The tables must be worked out again.


@uncollected()
def folded(setup: FightSetup, call: Call, in_a_hurry: bool = False) -> FightSetup | None:
    """None if few of its statuses are alike, or finding out would take too long."""
    if setup.rerolls_initiative and any(fighter.with_initiative for fighter in setup.fighters):
        return None  # Those updates are made outside any turn.
    shared, questions = Tables.of(setup.policy, call), _QUICK_QUESTIONS if in_a_hurry else _QUESTIONS
    reach = Reach(setup, shared, _POINTS, questions)
    for stage in reach.stages():
        call.report(f"Comparing statuses: {len(reach.readings):,}")
        try:
            stage()
        except Exception:  # It is too large, or the game's code has failed on something that may never happen.
            return None
    if (kinds := _kinds(reach, _SORTINGS_A_QUESTION * questions, call)) is None:
        return None
    first: dict[int, int] = {}
    pairs = ((shared.statuses[own], shared.statuses[first.setdefault(kind, own)]) for own, kind in kinds.items())
    stand_ins = {own: other for own, other in pairs if own is not other and own is not None and other is not None}
    return replace(setup, policy=Folded(setup.policy, stand_ins))


def _kinds(reach: Reach, most_work: int, call: Call) -> dict[int, int] | None:
    """A number for each status, which is the same for those that are alike. Kinds are split until none splits.

    None if too many are left, or that is too slow. A long count splits off only one kind each time.
    """
    made = (after for updates in list(reach.updates.values()) for after in updates.values())
    statuses = sorted(own for own in {*reach.readings, *reach.updates, *made} if own > LAST_OUT)
    prospects, updates = reach.tables.prospects, Numbering[Hashable]()
    results = {own: sorted((updates(u), after) for u, after in reach.updates[own].items()) for own in statuses}
    kinds, count = _numbered({own: (prospects[own], frozenset(reach.readings[own].items())) for own in statuses})
    work = 1 + len(statuses) + sum(map(len, results.values()))
    for _ in range(most_work // work):
        if count > _WORTH_FOLDING * len(statuses):
            break
        call.report(f"Comparing statuses: {len(statuses):,}")
        signs = {
            own: (kinds[own], *[(update, kinds.get(after, -1 - after)) for update, after in results[own]])
            for own in statuses
        }
        before, (kinds, count) = count, _numbered(signs)
        if count == before:
            return kinds
    return None


def _numbered(signs: Mapping[int, Hashable]) -> tuple[dict[int, int], int]:
    """The same number for each status with the same sign, and how many numbers that takes."""
    number = Numbering[Hashable]()
    return {status: number(sign) for status, sign in signs.items()}, len(number.values)
