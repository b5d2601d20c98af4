"""The names that other programs give to a log's columns."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from probcalc.errors import InputError, quoted, suggest

# The first spelling of a symbol is its singular, which may also head a column of yes and no.
_SPELLINGS = {
    "successes": "success successes sucess sucesses succes succ successs hammer hammers",
    "challenges": "challenge challenges failure failures fail fails sword swords",
    "boons": "boon boons eagle eagles",
    "banes": "bane banes skull skulls",
    "comets": "comet comets sigmarscomet sigmarscomets sigmarcomet sigmarcomets sigmar sigmars",
    "stars": "star stars chaosstar chaosstars chaos",
    "delay": "delay delays delayed hourglass hourglasses",
    "exertion": "exertion exertions exerted exert fatigue fatigues",
    "righteous": "righteous righteoussuccess righteoussuccesses",
    "passed": "passed pass succeeded succeed successful",
    "exploded": "exploded explode explodes explosion explosions wildexploded",
    "imploded": "imploded implode implodes implosion implosions wildimploded",
    "hit": "hit hits ishit didhit success succeeded successful",
    "wounds": "wounds wound woundsdealt woundsinflicted damage dmg",
    "damage": "damage dmg damagedealt wounds",
    "criticals": "critical criticals crit crits criticalwound criticalwounds",
    "critical": "critical criticals crit crits criticalhit",
    "complication": "complication complications fumble fumbled",
    "winner": "winner victor outcome result winningside ending",
    "rounds": "rounds round roundcount length duration",
    "pool": "pool dicepool",
    "count": "count counts frequency freq occurrences times tally",
}
# Words around a name that do not change which column it is: gNumSuccesses, is_delayed, "No. of boons".
_FILLER = frozenset(
    [
        "g",
        "n",
        "num",
        "no",
        "number",
        "of",
        "is",
        "has",
        "was",
        "did",
        "any",
        "total",
        "count",
        "counts",
        "rolled",
        "net",
        "gross",
        "raw",
        "signed",
    ]
)
_FLAG_WORDS = frozenset(("is", "has", "was", "did", "any"))
# These might be totals or might number the trials, so they are never taken for a count unasked.
MAYBE_COUNTS = frozenset(("n", "total", "trials", "rolls", "weight", "number", "rows", "observed"))


class Column(NamedTuple):
    header: str
    name: str
    net: bool | None  # what the header itself says, if anything
    maybe_flag: bool  # with only 0 and 1 under it, it is yes or no


def words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header[:200]))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", spaced).casefold())


class Headers:
    def __init__(self, names: Sequence[str], overrides: Mapping[str, str]) -> None:
        self.names = [*names, "count"]
        self.spellings = {word: name for name in reversed(self.names) for word in _SPELLINGS[name].split()}
        self.overrides: dict[str, str] = {}
        for name, header in overrides.items():
            known = self.spellings.get("".join(words(name)))
            if known is None:
                raise InputError(f"{quoted(name)} is not a column of this log", suggest(name, self.names), "--column")
            self.overrides[known] = header.strip()

    def _guess(self, header: str) -> Column | None:
        parts = words(header)
        whole = "".join(parts)
        filler = "|".join(sorted(_FILLER, key=len, reverse=True))
        # In one letter case the words run together, so try each way of peeling filler off the front.
        tries = [whole, "".join(word for word in parts if word not in _FILLER), whole.removesuffix("count")]
        rest = whole
        while (peeled := re.match(filler, rest)) and len(tries) < 8:
            tries.append(rest := rest[peeled.end() :])
        core = next((word for word in tries if word in self.spellings), None)
        if core is None or (core != whole and parts[:1] == ["no"] and len(parts) == 2 and "." not in header):
            return None
        name, around = self.spellings[core], whole.replace(core, " ")
        net = True if "net" in around or "signed" in around else False if "gross" in around or "raw" in around else None
        singular = not core.endswith("s") or core == "success"
        counted = any(word in around for word in ("num", "count", "total")) or net is not None
        return Column(header, name, net, any(word in around for word in _FLAG_WORDS) or (singular and not counted))

    def recognise(self, header: str) -> Column | None:
        guess = self._guess(header)
        for name, chosen in self.overrides.items():
            if chosen and (words(chosen) or chosen) == (words(header) or header.strip()):
                return guess if guess and guess.name == name else Column(header, name, None, False)
        return guess if guess and guess.name not in self.overrides else None

    def score(self, cells: Iterable[object]) -> int:
        """How many columns of results a row would name, if it were the header."""
        found = (self.recognise(cell) for cell in cells if isinstance(cell, str))
        return len({column.name for column in found if column} - {"count", "pool"})

    def choose(self, headers: Sequence[str], label: str) -> dict[int, Column]:
        """The columns to read, by their place among the headers."""
        rivals: dict[str, dict[int, Column]] = {}
        for place, header in enumerate(headers):
            if column := self.recognise(header):
                rivals.setdefault(column.name, {})[place] = column
        chosen: dict[int, Column] = {}
        for name, columns in rivals.items():
            for keep in (lambda c: c.net, lambda c: words(c.header) == [c.name], lambda c: not c.maybe_flag):
                columns = {place: c for place, c in columns.items() if keep(c)} or columns
            if len(columns) > 1:
                both = " and ".join(quoted(column.header) for column in columns.values())
                raise InputError(
                    f"columns {both} could each be {name}", f"rename one, or give --column {name}=HEADER", label
                )
            chosen |= columns
        by_name = {column.name: place for place, column in chosen.items()}
        # A net count already has its opposite taken off.
        for name, opposite in (("successes", "challenges"), ("boons", "banes")):
            if (
                name in by_name
                and opposite in by_name
                and chosen[by_name[name]].net
                and not chosen[by_name[opposite]].net
            ):
                del chosen[by_name[opposite]]
        return chosen
