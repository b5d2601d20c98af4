"""A fight as it is asked about: who is on each side, under what rules, and how the heroes play."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar, cast

from msgspec import structs

from probcalc.call import Call
from probcalc.errors import InputError, Place, quoted, suggest
from probcalc.files.schema import tidy
from probcalc.files.spelling import slug
from probcalc.games import sides
from probcalc.games.assumptions import Scope
from probcalc.games.interface import PreparedFight
from probcalc.games.sides import Member, Names, Sides
from probcalc.games.system import no_fights
from probcalc.model.freedom import SLOT
from probcalc.model.setup import FOES, HEROES
from probcalc.model.states import StateSpace
from probcalc.model.tables import Tables
from probcalc.questions.question import Question
from probcalc.questions.taking_up import in_words, taken_up
from probcalc.solve.method import Method

T = TypeVar("T")

_USUAL = "usual"  # in --decide: all that it would be without that flag


class Headcount(NamedTuple):
    """How many of a combatant fight. Either `side` or `who` may be left empty, if the other settles it."""

    side: str
    who: str
    number: int
    scene: int | None = None  # of an adventure


@dataclass(frozen=True)
class Matchup(Question):
    """A side that is None is the one that the definitions give."""

    kind: ClassVar[str] = "fight"
    heroes: Names | None = None
    foes: Names | None = None
    deaths: bool | None = None  # None counts them if the game has a rule for death
    until: str | None = None
    method: Method = field(default_factory=Method)
    headcounts: tuple[Headcount, ...] = ()
    play: str | None = None
    decide: str | Sequence[str] | None = None
    turn_of: int | None = None  # the fighter at whose turn the fight is taken up, in place of the situation's
    own_sheets: tuple[tuple[str, str], ...] = ()  # a definition, and another that the heroes among it use in its place

    @property
    def counts_deaths(self) -> bool:
        return self.system.vocabulary.has_death if self.deaths is None else self.deaths

    def for_who_wins(self) -> Self:
        """Counting deaths changes no other figure, and takes more states."""
        return replace(self, deaths=False) if self.deaths is None else self

    def decisions(self) -> tuple[str, ...]:
        """The kinds that best play makes. There are none if the heroes follow their lists."""
        known = self.system.decisions
        if tidy(self.play or "listed", Literal["listed", "best"], Place("--play")) == "listed":
            if self.decide is not None:
                raise InputError("it says what best play may choose", "add --play best, or leave it out", "--decide")
            return ()
        if self.decide is None:
            return known
        words = re.findall(r"[^\s,;+]+", self.decide if isinstance(self.decide, str) else ",".join(self.decide))
        asked = [slug(word).removesuffix("s").replace("defense", "defence") for word in words or [""]]
        asked += known * (_USUAL in asked)
        known = tuple(dict.fromkeys([*known, SLOT]))  # `prepare` finds out whether the game has slots to fill.
        for word in (word for word, own in zip(words or [""], asked, strict=False) if own not in (*known, _USUAL)):
            cure = suggest(word, self.system.decisions)
            raise InputError(f"{quoted(word)} is no decision in {self.system.name}", cure, "--decide")
        return tuple(kind for kind in known if kind in asked)

    def table(self) -> Sides:
        if "fight" not in self.definitions.schema.tables:
            raise no_fights(self.definitions.system)
        return cast(Sides, self.definitions.table("fight", self.definitions.schema.tables["fight"]))

    def sides(self) -> dict[str, list[str]]:
        """The definitions on each side, once for each combatant."""
        definitions, table = self.definitions, self.table()
        found = {
            side: sides.listed(definitions, listed, definitions.place("fight") / side)
            if named is None
            else sides.listed(definitions, named, Place(side))
            for side, named, listed in ((HEROES, self.heroes, table.heroes), (FOES, self.foes, table.foes))
        }
        for side, who, number, _ in self.headcounts:
            only_a_hero = slug(who) in map(slug, found[HEROES]) and slug(who) not in map(slug, found[FOES])
            side = side or (HEROES if only_a_hero else FOES)
            found[side] = self._counted(found[side], side, who, number)
        return found

    def _counted(self, entries: list[str], side: str, who: str, number: int) -> list[str]:
        """A side with this many of one combatant, standing where the first of them did."""
        if not who and len(set(entries)) != 1:
            raise InputError("they are not all of one kind", f"name one, as in {side}.NAME=1..4", f"--vary {side}")
        entry = self.definitions.layer("combatants", who, Place(f"--vary {quoted(who)}")).name if who else entries[0]
        others = [other for other in entries if other != entry]
        first = entries.index(entry) if entry in entries else len(entries)
        return [*others[:first], *[entry] * number, *others[first:]]

    def members(self) -> list[Member]:
        found, own = sides.members(self.definitions, *self.sides().values()), dict(self.own_sheets)
        found = [m._replace(entry=own.get(m.entry, m.entry)) if m.side == HEROES else m for m in found]
        for name, state in self._situation(found).state.items():
            who = sides.named(found, name, self.definitions.place("fight") / "state" / name)
            found[who] = found[who]._replace(state=state if state.given() else None)
        return found

    def _situation(self, members: Sequence[Member]) -> Sides:
        """Where a headcount has taken some away they leave it, and those whom it has added go last in the order."""
        table = self.table()
        if not self.headcounts or not (table.order or table.state):
            return table
        before, now = ([slug(m.name) for m in own] for own in (replace(self, headcounts=()).members(), members))
        gone = set(before) - set(now)
        order = [name for name in table.order if slug(name) not in gone] + [name for name in now if name not in before]
        state = {name: own for name, own in table.state.items() if name not in gone}
        return structs.replace(table, order=tuple(order) if table.order else (), state=state)

    def scope(self) -> Scope:
        entries = [member.entry for member in self.members()]
        return Scope(attackers=entries, targets=entries)

    def prepare(self, call: Call) -> PreparedFight:
        first_blood = tidy(self.until or "end", Literal["first-blood", "end"], Place("--until")) != "end"
        members = [member._replace(to_first_blood=first_blood) for member in self.members()]
        prepared = self.system.prepare_fight(self.definitions, members, self.counts_deaths, call)
        setup, assumptions = prepared.setup, dict(prepared.assumptions)
        if first_blood:
            setup, assumptions["until"] = replace(setup, first_blood=True), "first-blood"
        table = self._situation(members)
        setup = taken_up(setup, members, table, self.definitions.place("fight"), self.turn_of)
        assumptions |= in_words(setup, members, table)
        if kinds := self.decisions():
            assumptions |= {"play": "best", "decide": ",".join(kinds)}
        if SLOT in kinds:
            if not setup.sides_fill_slots:
                problem = f"in {self.system.name} each combatant keeps its own place in the order"
                raise InputError(problem, f"leave out {SLOT}", "--decide")
            if "slots" in assumptions:
                assumptions["slots"] = f"{assumptions['slots']} unless a plan chooses"
        return prepared._replace(setup=setup, assumptions=assumptions)

    def _once(self, call: Call, name: str, make: Callable[[], T]) -> T:
        """An answer and its exports ask again. It is large, so a call keeps only its latest question's."""
        kept: dict[str, tuple[Matchup, Any]] = call.shared(Matchup._once, dict)
        if name not in kept or kept[name][0] is not self:
            kept.pop(name, None)
            kept[name] = self, make()
        return cast(T, kept[name][1])

    def space(self, call: Call) -> StateSpace:
        """Its states, with the heroes following their lists."""
        setup = self.prepare(call).setup
        return self._once(call, "space", lambda: StateSpace(setup, Tables.of(setup.policy, call)))

    def space_to_list(self, call: Call) -> StateSpace:
        """The one that `Fight.graph` and `Fight.export` list."""
        return self.space(call)

    def subject(self, call: Call) -> str:
        self.prepare(call)
        return " against ".join(map(", ".join, self.sides().values()))
