"""`sweep`: lay out the rows, run them, and compare them with a baseline or a goal."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

from probcalc import limits
from probcalc.errors import InputError, ProbcalcError, quoted, suggest
from probcalc.files.settings import Settings
from probcalc.files.text import key_form, slug
from probcalc.probability.collector import uncollected
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.numbers import Bounded, Number
from probcalc.questions.fight import sides_or_file
from probcalc.questions.loading import Files, load
from probcalc.sweeps import running, values
from probcalc.sweeps.figures import Worked, is_chance, usual
from probcalc.sweeps.question import Question
from probcalc.sweeps.result import Goal, Row, Sweep
from probcalc.sweeps.running import Task
from probcalc.sweeps.values import Axis, Case, Vary

# The arguments that each question takes by position, and the share of the limit on rows that it may use.
_KINDS = {"odds": (("pool",), 1), "attack": (("attacker", "target"), 10), "fight": (("heroes", "foes"), 100)}
_MOST_NOTES = 8


def sweep(
    question: str,
    /,
    *subjects: Any,
    vary: Vary = (),
    show: str | Sequence[str] = (),
    baseline: bool | str | None = None,
    goal: str | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    cluster: str | None = None,
    system: str | None = None,
    file: Files = None,
    set: Settings | None = None,
    **arguments: Any,
) -> Sweep:
    """Ask "odds", "attack" or "fight", with its usual arguments, for every combination of `vary`.

    Rows run in this process unless `jobs`, `executor` or `cluster` says otherwise.

    >>> [row.figures["success"] for row in sweep("odds", "1 blue", vary={"blue": "1..2"}).rows]
    [Fraction(1, 2), Fraction(3, 4)]
    """
    if question not in _KINDS or len(subjects) > len(_KINDS[question][0]):
        raise InputError(
            f"cannot sweep {quoted(question)} with those arguments", 'use one like sweep("odds", "3B", ...)'
        )
    arguments |= dict(zip(_KINDS[question][0], subjects, strict=False))
    if question == "fight" and arguments.get("foes") is None:
        _, file = sides_or_file(arguments.pop("heroes", None), None, file)
    asked = Question(question, load(file, system, set), arguments)
    axes = values.axes(vary, asked.system.scales)
    names = [name.strip() for text in ([show] if isinstance(show, str) else show) for name in text.split(",")]
    with running.chosen(jobs, executor, cluster) as pool:
        return swept(asked, axes, names, baseline, goal, jobs or 1, pool)


def swept(
    question: Question,
    axes: Sequence[Axis],
    show: Sequence[str],
    baseline: bool | str | None = None,
    goal: str | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
) -> Sweep:
    keys = [axis.name for axis in axes]
    if len(set(map(slug, keys))) < len(keys):
        raise InputError("--vary has one key twice", "give each once")
    if not axes and (goal is not None or baseline not in (None, False)):
        raise InputError(
            f"--{'baseline' if goal is None else 'goal'} compares rows, but nothing varies", "add --vary KEY=VALUES"
        )
    most = limits.SWEEP_ROWS // _KINDS[question.kind][1]
    limits.enforce(
        math.prod(len(axis.cases) for axis in axes),
        most,
        f"sweep rows of {question.kind}",
        "vary fewer values",
    )
    with uncollected():
        grid = list(product(*(axis.cases for axis in axes)))
        tasks = _tasks(axes)
    _try_each_value(question, axes, tasks)
    first = question.with_changes(tasks[0][1])
    names = list(dict.fromkeys(show or usual(first)))
    target = None if goal is None else _target(goal)
    if target and (not show or target[0] not in names):
        names = list(dict.fromkeys([*names, target[0]] if show else [target[0], *names]))
    against, bases = _baselines(question, axes, grid, tasks, baseline)
    worked = running.run(question, names, tasks, jobs, executor)
    with uncollected():
        rows = [_row(keys, cases, own) for cases, own in zip(grid, worked, strict=False)]
    if bases:
        rows = [
            replace(row, differences=_differences(row, worked[base])) for row, base in zip(rows, bases, strict=True)
        ]
    return Sweep(
        system=question.definitions.system,
        assumptions=_assumptions(worked),
        notes=tuple(dict.fromkeys(note for own in worked for note in own.notes))[:_MOST_NOTES] + _idle(rows, axes),
        question=question.kind,
        subject=_subject(question),
        vary=FrozenMap((axis.name, tuple(case.label for case in axis.cases)) for axis in axes),
        figures=tuple(names),
        rows=tuple(rows),
        baseline=against,
        goal=target and _goal(rows, axes, *target),
        chosen=bool(show),
    )


def _tasks(axes: Sequence[Axis]) -> list[Task]:
    """In the order of the rows."""
    tasks: list[Task] = [("", ())]
    for axis in axes:
        own = [(f"{axis.name}={case.label}", case.changes) for case in axis.cases]
        tasks = [
            (f"{row}, {name}" if row else name, before + changes) for row, before in tasks for name, changes in own
        ]
    return tasks


def _try(question: Question) -> None:
    """Refuse what has no meaning, without working anything out."""
    if question.kind == "fight":
        question.method(True)
        question.matchup().stage()
    else:
        _ = question.check() if question.kind == "odds" else question.strike()


def _try_each_value(question: Question, axes: Sequence[Axis], tasks: Sequence[Task]) -> None:
    """Meet a bad value now, rather than after the rows before it."""
    stride = len(tasks)
    for size in [len(axis.cases) for axis in axes] or [1]:
        stride //= size
        for name, changes in tasks[: stride * size : stride]:
            with running.naming(name):
                _try(question.with_changes(changes))


def _subject(question: Question) -> str:
    """The question as it was asked, if it makes sense with nothing varied."""
    try:
        _try(question)
    except ProbcalcError:
        return {"odds": "a pool", "attack": "an attack", "fight": "a fight"}[question.kind]
    if question.kind == "odds":
        return question.check().words
    if question.kind == "attack":
        return f"{question.arguments['attacker']} attacks {question.arguments['target']}"
    fight = question.matchup()
    return f"{', '.join(fight.heroes)} against {', '.join(fight.foes)}"


def _row(keys: Sequence[str], cases: Sequence[Case], worked: Worked) -> Row:
    return Row(
        values=FrozenMap(zip(keys, [case.label for case in cases], strict=True)),
        figures=FrozenMap(worked.figures),
        estimates=FrozenMap(worked.estimates) if worked.estimates else None,
        pool=worked.pool and FrozenMap(worked.pool),
    )


def _assumptions(worked: Sequence[Worked]) -> Mapping[str, Any]:
    found: dict[str, Any] = {}
    for own in worked:
        for name, value in own.assumptions.items():
            found[name] = value if found.get(name, value) == value else "varied"
    return FrozenMap(found)


def _idle(rows: Sequence[Row], axes: Sequence[Axis]) -> tuple[str, ...]:
    """Point out a key that changes nothing, as it may belong to someone who is not there."""
    notes, stride = [], len(rows)
    for axis in axes:
        size = len(axis.cases)
        stride //= size
        later = (number for number in range(len(rows)) if number // stride % size)
        if size > 1 and all(rows[number].figures == rows[number - stride].figures for number in later):
            notes.append(f"{axis.name} makes no difference to these figures.")
    return tuple(notes)


def _baselines(
    question: Question,
    axes: Sequence[Axis],
    grid: Sequence[Sequence[Case]],
    tasks: list[Task],
    baseline: bool | str | None,
) -> tuple[str | None, list[int]]:
    """The baseline in words, and which task is each row's. One that is not among them is added to `tasks`."""
    if baseline in (None, False):
        return None, []
    if baseline in (True, ""):
        try:
            _try(question)
        except ProbcalcError:
            return tasks[0][0], [0] * len(grid)
        tasks.append(("the baseline", ()))
        return "the question as asked, with nothing varied", [len(grid)] * len(grid)
    fixed: dict[int, Case] = {}
    keys = [axis.name for axis in axes]
    forms = [key_form(key) for key in keys]
    for part in str(baseline).split(","):
        key, _, value = (text.strip() for text in part.rpartition("="))
        if key_form(key or keys[-1]) not in forms:
            raise InputError(f"{quoted(key)} is not varied", suggest(key, keys), "--baseline")
        place = forms.index(key_form(key or keys[-1]))
        cases = {
            slug(str(case.label)) if isinstance(case.label, str) else str(case.label): case
            for case in axes[place].cases
        }
        if (case := cases.get(value, cases.get(slug(value)))) is None:
            raise InputError(f"{keys[place]} is never {quoted(value)}", suggest(value, cases), "--baseline")
        fixed[place] = case
    numbers = {tuple(case.label for case in cases): number for number, cases in enumerate(grid)}
    bases = [numbers[tuple(fixed.get(place, case).label for place, case in enumerate(cases))] for cases in grid]
    return ", ".join(f"{keys[place]}={case.label}" for place, case in fixed.items()), bases


def _differences(row: Row, base: Worked) -> Mapping[str, Number | None]:
    return FrozenMap((name, _less(value, base.figures[name])) for name, value in row.figures.items())


def _less(value: Number | None, base: Number | None) -> Number | None:
    """The errors add, with a margin for rounding."""
    if value is None or base is None:
        return None
    if isinstance(value, Fraction) and isinstance(base, Fraction):
        return value - base
    if value is base:
        return Fraction(0)
    errors = [number.error if isinstance(number, Bounded) else 0.0 for number in (value, base)]
    margin = 4 * math.ulp(max(abs(float(value)), abs(float(base)), 1.0))
    return Bounded(float(value) - float(base), None if None in errors else sum(filter(None, errors)) + margin)


def _target(goal: str) -> tuple[str, float]:
    name, _, text = (part.strip() for part in goal.partition("="))
    try:
        target = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        target = math.nan
    if not math.isfinite(target) or (is_chance(name) and not 0 <= target <= 1):
        raise InputError(
            f"--goal {quoted(goal)} is unclear", "give a chance, like heroes=0.8, or a mean, like rounds.mean=4"
        )
    return name, target


def _goal(rows: Sequence[Row], axes: Sequence[Axis], figure: str, target: float) -> Goal:
    numeric = [axis.name for axis in axes if all(isinstance(case.label, int) for case in axis.cases)]
    key = numeric[-1] if numeric else axes[-1].name

    def closest(among: Sequence[Row]) -> list[Row]:
        gaps = [round(abs(row.best(figure) - target), 12) for row in among]
        least = min(gaps)
        return [row for row, gap in zip(among, gaps, strict=True) if gap == least]

    groups: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(value for name, value in row.values.items() if name != key), []).append(row)
    each = tuple(row for group in groups.values() for row in closest(group))
    return Goal(figure=figure, target=target, key=key, closest=tuple(closest(rows)), closest_for_each=each)
