"""Read one row of a saved table."""

import csv
import io
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from probcalc.errors import InputError, ProbcalcError, quoted, suggest
from probcalc.files.text import PathName, decode, key_form, opening, slug
from probcalc.probability.frozen import FrozenMap
from probcalc.results import Answer
from probcalc.sweeps import values
from probcalc.sweeps.question import Question
from probcalc.tables.recipe import Recipe, recipes

_POSITIONAL = ("pool", "attacker", "target", "heroes", "foes")


@dataclass(frozen=True, kw_only=True)
class TableRow(Answer):
    """`row` holds each column as the table writes it. Its decimals are rounded to `places`."""

    table: str
    keys: tuple[str, ...]
    row: Mapping[str, int | float | str]
    places: int


def lookup(
    table: PathName, keys: Mapping[str, Any] | Sequence[str] = (), *, folder: PathName | None = None
) -> TableRow:
    """The row with these keys, given as a mapping or as "key=value" texts.

    >>> lookup("wfrp3-pools", {"characteristic": 3, "challenge": 1}).row["success"]
    0.59375
    """
    [recipe] = recipes([table], folder)
    if recipe.contents.kind != "table":
        raise InputError(f"{recipe.name} is for reading, and has no rows to look up", f"open {recipe.output}")
    question, asked = recipe.question(recipe.contents), _pairs(keys)
    if not recipe.output.exists():
        raise InputError("the table is not built yet", f"run: probcalc table build {recipe.path}", recipe.output)
    with opening(recipe.output):
        reader = csv.reader(io.StringIO(decode(recipe.output.read_bytes(), str(recipe.output)), newline=""))
    try:
        header = [_plain(cell) for cell in next(reader, [])]
        wanted, changed = (_pool if recipe.contents.by_pool else _varied)(recipe, question, asked, header)
        forms = [_form(value) for value in wanted.values()]
        for cells in reader if list(wanted) == header[: len(wanted)] else ():
            if len(cells) == len(header) and all(_form(_plain(c)) == f for c, f in zip(cells, forms, strict=False)):
                return TableRow(
                    system=question.definitions.system,
                    assumptions=FrozenMap(_assumptions(changed)),
                    table=recipe.name,
                    keys=tuple(wanted),
                    row=FrozenMap(zip(header, map(_typed, cells), strict=True)),
                    places=recipe.places,
                )
    except csv.Error as error:
        raise InputError(
            f"the table is damaged ({error})", f"run: probcalc table build {recipe.path}", recipe.output
        ) from None
    named = " ".join(f"{key}={value}" for key, value in asked.items())
    raise InputError(f"{recipe.name} has no row for {named}", f"to work it out, run: {_command(recipe, changed)}")


def _pairs(keys: Mapping[str, Any] | Sequence[str]) -> dict[str, Any]:
    if isinstance(keys, Mapping):
        return dict(keys)
    found: dict[str, Any] = {}
    for text in [keys] if isinstance(keys, str) else keys:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not equals or key in found:
            raise InputError(f"{quoted(text)} is not a new key and its value", "give each key once, as key=value")
        found[key] = value
    return found


def _plain(cell: str) -> str:
    """Without the quote that keeps a spreadsheet from running it."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell


def _typed(cell: str) -> int | float | str:
    """Numbers as numbers, but for whole ones too long for a reader of JSON to keep exactly."""
    if re.fullmatch(r"-?[0-9]{1,15}", cell):
        return int(cell)
    return float(cell) if re.fullmatch(r"-?[0-9]{1,15}\.[0-9]+", cell) else _plain(cell)


def _form(value: Any) -> object:
    label = values.label(value)
    return slug(label) if isinstance(label, str) else label


def _varied(
    recipe: Recipe, question: Question, asked: Mapping[str, Any], header: Sequence[str]
) -> tuple[dict[str, Any], Question]:
    """The key columns' values, and the question that they stand for."""
    names = {key_form(varied.name): varied.name for varied in recipe.contents.vary}
    for key in asked:
        if key_form(key) not in names:
            raise InputError(f"{recipe.name} has no key {quoted(key)}", suggest(key, names.values()))
    given = {names[key_form(key)]: value for key, value in asked.items()}
    wanted = {}
    changes: list[tuple[str, Any]] = []
    for varied, axis in zip(recipe.contents.vary, recipe.axes(recipe.contents, question), strict=True):
        cases = {_form(case.label): case for case in axis.cases}
        value = wanted[varied.name] = given.get(varied.name, varied.default)
        if value is None or (varied.cases and _form(value) not in cases):
            choices = ", ".join(str(case.label) for case in axis.cases[:30])
            raise InputError(f"{recipe.name} needs {varied.name}=VALUE", f"use one of {choices}")
        changes += cases[_form(value)].changes if _form(value) in cases else [varied.change(value)]
    return wanted, question.with_changes(changes)


def _pool(
    recipe: Recipe, question: Question, asked: Mapping[str, Any], header: Sequence[str]
) -> tuple[dict[str, Any], Question]:
    """Dice that are not named count as none. With a stance, `characteristic` is the rating that it converts."""
    changes = list(asked.items())
    if "stance" not in asked and "pool" not in asked:
        changes.append(("pool", ""))
    elif "stance" in asked and "difficulty" not in asked:
        changes.append(("difficulty", 0))
    try:
        changed = question.with_changes(changes)
        named = changed.check().named
    except ProbcalcError as error:
        raise type(error)(
            error.problem, error.cure, str(error.place or "").removeprefix("--vary "), recipe.name
        ) from None
    dice = header[: header.index(next(iter(recipe.titles(recipe.contents)), "success"))] if header else []
    if changed.definitions is not question.definitions or asked.keys() & {
        "comet",
        "star",
        "need",
        "advantage",
    }:
        raise InputError(f"{recipe.name} has only dice for keys", "for other settings use probcalc odds")
    words = ", ".join(f"{number} {die}" for die, number in named.items())
    kept = {key: value for key, value in question.arguments.items() if key in ("comet", "star", "where", "given")}
    return dict.fromkeys(dice, 0) | dict(named), Question("odds", question.definitions, {"pool": words, **kept})


def _assumptions(question: Question) -> Mapping[str, Any]:
    if question.kind == "fight":
        return question.matchup().stage().assumptions
    return question.check().assumptions if question.kind == "odds" else question.strike().answer().assumptions


def _command(recipe: Recipe, question: Question) -> str:
    """The command line that asks a row's question afresh."""
    arguments = dict(question.arguments)
    if question.kind == "fight":
        fight = question.matchup()
        arguments |= {"heroes": ",".join(fight.heroes), "foes": ",".join(fight.foes)}
    words = ["probcalc", question.kind, *(str(arguments.pop(key)) for key in _POSITIONAL if key in arguments)]
    for die, number in arguments.pop("dice", ()):
        words += ["--vary", f"{die}={number}"]
    for key, value in arguments.items():
        if value is not False:
            words += [f"--{key.replace('_', '-')}", *([] if value is True else [str(value)])]
    words += ["--system", question.definitions.system]
    for path in [
        *(recipe.path.parent / name for name in recipe.contents.files),
        *[recipe.path] * bool(recipe.contents.definitions),
    ]:
        words += ["-f", str(path)]
    for key, value in question.settings:
        words += ["--set", f"{key}={_toml(value)}"]
    return shlex.join(words)


def _toml(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(repr, value))}]"
    return str(values.label(value))
