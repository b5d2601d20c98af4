"""A fight as text."""

from probcalc.probability.numbers import Bounded
from probcalc.report.digits import decimal, interval, percent
from probcalc.report.layout import bars, chances, columns, footer, mean, paragraph
from probcalc.results import Fight, FightEstimate

_LABELS = {"heroes": "Heroes win", "foes": "Foes win", "draw": "Draw", "endless": "Never ends"}
_WIDE = 0.005  # past this error, the estimate says more than the proof


def sides(fight: Fight) -> str:
    heroes, foes = (", ".join(c.name for c in fight.combatants if c.side == side) for side in ("heroes", "foes"))
    return f"{heroes} against {foes}"


def fight_text(fight: Fight, by_round: bool = False, fractions: bool = False) -> list[str]:
    lines = paragraph(_headline(fight)) + paragraph(sides(fight), "  ")
    if fight.estimate:
        lines += _with_estimate(fight, fight.estimate)
    else:
        # An ending with no known path to it is only the bound itself, so it is not worth a line.
        shown = {
            label: chance
            for name, label in _LABELS.items()
            for chance in [getattr(fight, name)]
            if name in ("heroes", "foes") or (chance.low > 0 if isinstance(chance, Bounded) else chance)
        }
        if sum(c.side == "heroes" for c in fight.combatants) > 1:
            shown["Any hero falls"] = fight.any_hero_falls
        lines += ["", *chances(shown, fractions), "", *_costs(fight)]
        lines += bars("Rounds", fight.rounds, fractions)
    if by_round:
        rows = [(str(round), *map(percent, odds.values())) for round, odds in fight.by_round.items()]
        lines += [
            "",
            "Decided by the end of each round",
            *columns([("round", "heroes", "foes", "draw"), *rows], ">"),
        ]
    return [*lines, "", *paragraph(_method(fight), "  "), *footer(fight)[1:]]


def _headline(fight: Fight) -> str:
    if fight.estimate and isinstance(fight.heroes, Bounded) and (fight.heroes.error or 0) > _WIDE:
        return f"Heroes win about {fight.estimate.heroes.value:.0%} (an estimate); proven: {percent(fight.heroes)}"
    if fight.rounds.mean is None:
        return f"Heroes win {percent(fight.heroes)}; the fight never ends {percent(fight.endless)} of the time"
    return f"Heroes win {percent(fight.heroes)}, and the fight lasts {mean(fight.rounds)} rounds on average"


def _costs(fight: Fight) -> list[str]:
    deaths = fight.combatants[0].dies is not None
    rows = [("", "", "falls", *["dies"] * deaths, "mean wounds", "mean health left")]
    for c in fight.combatants:
        taken = c.wounds.mean
        assert taken is not None
        left = Bounded(c.limit - taken.value, taken.error) if isinstance(taken, Bounded) else c.limit - taken
        dies = [] if c.dies is None else [percent(c.dies)]
        side = "hero" if c.side == "heroes" else "foe"
        rows.append((c.name, side, percent(c.falls), *dies, decimal(taken), f"{decimal(left)} of {c.limit}"))
    return columns(rows, "<<>")


def _with_estimate(fight: Fight, guess: FightEstimate) -> list[str]:
    rows = [("", "proven", f"estimate ({guess.confidence:.0%} interval)")]
    for name, label in (*_LABELS.items(), ("any_hero_falls", "Any hero falls")):
        if name not in ("draw", "endless") or getattr(guess, name).value:
            rows.append((label, percent(getattr(fight, name)), interval(getattr(guess, name))))
    if guess.unfinished.value:
        rows.append(("Still going at the limit", "", interval(guess.unfinished)))
    if guess.mean_rounds:
        rows.append(("Mean rounds", "", interval(guess.mean_rounds, 1, "")))
    for c, own in zip(fight.combatants, guess.combatants, strict=True):
        rows.append((f"{c.name} falls", percent(c.falls), interval(own.falls)))
        if c.dies is not None and own.dies is not None and own.dies.value:
            rows.append((f"{c.name} dies", percent(c.dies), interval(own.dies)))
    return ["", *columns(rows, "<>")]


def _method(fight: Fight) -> str:
    if fight.method == "exact":
        return f"Method: exact, over {fight.states:,} states."
    # Rounded up, so that the figure shown is itself a bound.
    error = max(n.error or 0.0 for n in (getattr(fight, name) for name in _LABELS)) * 1.05
    text = f"Method: bounded, holding at most {fight.states:,} states. Each ending is proven to within {error:.2g}."
    if fight.estimate:
        return f"{text} Figures marked ~ are estimates from {fight.estimate.trials:,} simulated fights."
    return text + " The mean of rounds, marked ~, is an estimate." * (fight.rounds.mean is not None)
