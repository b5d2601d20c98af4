"""The part of setting up a fight that is the same in every game: sides, targets, waves, ranks, morale and surprise."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Generic, TypeVar

from probcalc.call import Call
from probcalc.errors import Place
from probcalc.files.definitions import Definitions
from probcalc.games import sides
from probcalc.games.interface import PreparedFight
from probcalc.games.sides import Ambush, Member
from probcalc.games.tactics import LineUp, Tactician
from probcalc.model import common
from probcalc.model.setup import Fighter, FightSetup
from probcalc.model.steps import Certain, Chance, Policy, Status
from probcalc.results.answer import Setting

Who = TypeVar("Who", bound=Tactician)
WithState = Callable[[Any, Any, Definitions, Place], Status]  # see `Game.with_state`


class Encounter(Generic[Who]):
    """`party` has the game's combatant for each of `members`, heroes first. They are known by their place in it."""

    def __init__(
        self,
        definitions: Definitions,
        members: Sequence[Member],
        party: Sequence[Who],
        call: Call,
        with_state: WithState,
    ) -> None:
        self.definitions, self.members, self.call, self._with_state = definitions, members, call, with_state
        self.party = [sides.interned(who, call) for who in party]
        self.line_up = LineUp(members, self.party)
        tables: Mapping[str, Any] = definitions.schema.tables
        self._rules = definitions.table("rules", tables["rules"])
        self._battle: Ambush = definitions.table("fight", tables["fight"])
        self._own_targets = tuple([who.sheet.target for who in party])
        self._targets = sides.targets(definitions, members, self._rules.target, self._own_targets)
        self.targeting, self._wounds_read = self._targets.targeting, self.line_up.wounds_read()

    def is_ambushed(self, number: int) -> bool:
        """Whether it can be surprised. One who arrives later cannot."""
        return self.members[number].side == self._battle.caught_out and self.arrives(number) == 1

    def arrives(self, number: int) -> int:
        state = self.members[number].state
        return (state and state.arrives) or self.party[number].sheet.arrives

    def situated(self, number: int, status: Any) -> Any:
        """A status, with the individual's state put in."""
        if (member := self.members[number]).state is None:
            return status
        return self._with_state(status, member.state, self.definitions, member.place(self.definitions))

    def fighter(
        self,
        number: int,
        *,
        initiative: Chance[int],
        surprise: Chance[bool],
        reads_wounds: bool = False,
        wound_bands: tuple[int, ...] = (),
        **own: Any,
    ) -> Fighter:
        """`initiative` and `surprise` are rolled if the fight calls for them. `own` are further fields of `Fighter`.

        With `reads_wounds`, the game's steps may ask for its very wounds, and otherwise only for its band of them.
        """
        member, who, first = self.members[number], self.party[number], self._battle.initiative
        fighter = Fighter(
            name=member.name,
            side=member.side,
            limit=who.limit,
            wound_bands=tuple(range(who.limit)) if reads_wounds or self._wounds_read >> number & 1 else wound_bands,
            initiative=initiative if first == "roll" else Certain(int(member.side == first)),
            surprise=surprise if self.is_ambushed(number) else Certain(False),
            arrives=self.arrives(number),
            screened_by=self.line_up.screen(number),
            may_flee=who.sheet.flees is not None,
            **own,
        )
        return fighter if member.state is None else self._as_it_stands(number, fighter)

    def _as_it_stands(self, number: int, fighter: Fighter) -> Fighter:
        state, limit = self.members[number].state, fighter.limit
        first_status = cache(lambda score, surprised: self.situated(number, fighter.first_status(score, surprised)))
        status = first_status(0, False)
        wounds = fighter.wounds + fighter.starts_down if state.wounds is None else min(state.wounds, limit)
        is_down = fighter.may_go_down and wounds == limit and not (status.collapsed or state.fled)
        out = None
        if status.collapsed or (wounds == limit and not is_down):
            out = common.fate(wounds, limit, common.DIES if status.dying else common.FALLS)
        elif state.fled:
            out = common.FLEES
        return replace(
            fighter,
            wounds=wounds - is_down,
            first_status=first_status,
            starts_down=is_down,
            may_flee=fighter.may_flee or out == common.FLEES,
            out=out,
        )

    def setup(
        self,
        fighters: Iterable[Fighter],
        policy: Policy,
        *,
        last_timed_round: int = 0,
        counts_heads: bool = False,
        sides_fill_slots: bool = False,
        to_make_smaller: str = "",
    ) -> FightSetup:
        """The keywords are those of `FightSetup`, for the game's own rules. The sheets' conditions add to them."""
        return FightSetup(
            fighters=tuple(fighters),
            policy=policy,
            targeting=self.targeting,
            last_timed_round=max(last_timed_round, self.line_up.last_timed_round()),
            counts_heads=counts_heads or self.line_up.counts_heads(),
            sides_fill_slots=sides_fill_slots,
            to_make_smaller=to_make_smaller,
            rerolls_initiative=self._rules.reroll_initiative and self._battle.initiative == "roll",
        )

    def prepared(self, setup: FightSetup, assumptions: Mapping[str, Setting], notes: Iterable[str]) -> PreparedFight:
        """With the game's own assumptions and notes among those that any fight has."""
        battle = self._battle
        found: dict[str, Setting] = {} if battle.order else {"initiative": battle.initiative}
        if setup.rerolls_initiative:
            found["reroll_initiative"] = True
        found |= self._targets.assumptions
        if setup.sides_fill_slots and len(setup.fighters) > 2 and not battle.order:
            found["slots"] = "listed order"
        found |= assumptions
        notes = [*self._targets.notes, *notes, *self.line_up.remarks(self.definitions)]
        if self._rules.reroll_initiative and not setup.rerolls_initiative:
            notes.append('rules.reroll_initiative does nothing without initiative = "roll" under [fight].')
        if battle.caught_out != "none":
            found.setdefault("surprised", battle.caught_out)
        elif battle.surprised != "none":
            notes.append(f"The {battle.surprised} were surprised in round 1, which is over.")
        return PreparedFight(setup, found, tuple(dict.fromkeys(notes)), self._own_targets)
