"""Pools, attacks, formulas and definitions as text: the headline first, the assumptions last."""

from typing import TYPE_CHECKING

from probcalc.report.digits import exactly, percent
from probcalc.report.layout import bars, chances, columns, footer, mean, paragraph
from probcalc.results import Attack, Formula, Odds

if TYPE_CHECKING:
    from probcalc.questions.content import Listing


def odds_text(odds: Odds, fractions: bool = False) -> list[str]:
    need = odds.assumptions.get("need", 1)
    headlines = [("Success" + f" ({need} or more)" * (need > 1), odds.success)]
    if odds.where is not None:
        asked = " ".join(f"{odds.condition}{f', given {odds.given}' * bool(odds.given)}".split())
        headlines.insert(0, (asked, odds.where))
    lines = []
    for label, chance in headlines:
        fraction = exactly(chance, fractions)
        lines += paragraph(f"{label}: {percent(chance)}" + f" ({fraction})" * bool(fraction), "  ")
    lines += paragraph(f"Pool: {odds.words}", "  ")
    lines += bars("Successes" if odds.boons is None else "Net successes", odds.successes, fractions)
    if odds.boons is not None:
        lines += bars("Net boons (banes below 0)", odds.boons, fractions)
    others = {
        "Comet": odds.comet,
        "Chaos star": odds.chaos_star,
        "Delay": odds.delay,
        "Exertion": odds.exertion,
        "Exploded": odds.exploded,
        "Imploded": odds.imploded,
    }
    if shown := {label: chance for label, chance in others.items() if chance}:
        lines += ["", *chances(shown, fractions)]
    return lines + footer(odds)


def attack_text(attack: Attack, fractions: bool = False) -> list[str]:
    harm, unit = (attack.wounds, "wounds") if attack.wounds else (attack.damage, "damage")
    assert harm is not None
    lines = paragraph(
        f"{attack.attacker} hits {attack.target} {percent(attack.hit)} of the time, for {mean(harm)} {unit} an attack"
    )
    lines += paragraph(f"Pool for {attack.action}: {attack.words}", "  ")
    events = {"Critical": attack.critical, "Complication": attack.complication, "Delay": attack.delay or None}
    lines += ["", *chances({"Hit": attack.hit, **events}, fractions)]
    lines += bars(f"{unit.capitalize()} (a miss is 0)", harm, fractions)
    for title, distribution in (
        ("Critical wounds", attack.criticals),
        ("Wounds to the attacker", attack.self_wounds),
        ("Change in the attacker's fatigue", attack.fatigue),
        ("Change in the attacker's stress", attack.stress),
    ):
        if distribution is not None and len(distribution.exactly) > 1:
            lines += bars(title, distribution, fractions)
    return lines + footer(attack)


def formula_text(formula: Formula, latex: bool = False) -> list[str]:
    import sympy

    show = sympy.latex if latex else str
    lines = [] if formula.closed_form is None else [f"P(success) = {show(formula.closed_form)}"]
    lines.append(f"G = {show(formula.expression)}")
    powers = ", ".join(f"{letter} {meaning}" for letter, meaning in formula.symbols.items())
    rest = ["", *paragraph(f"Pool: {formula.words}", "  ")]
    rest += paragraph(f"Each coefficient of G is a chance. The powers count: {powers or 'nothing'}.", "  ")
    rest += footer(formula)[1:]
    # As comments, the words let the whole answer be pasted into LaTeX.
    return lines + [f"% {line}" if latex and line else line for line in rest]


def listing_text(listing: "Listing") -> list[str]:
    lines = [f"Defined in {listing.system} (for details: probcalc show NAME)"]
    for section in dict.fromkeys(entry.section for entry in listing.entries):
        entries = [entry for entry in listing.entries if entry.section == section]
        lines += ["", section.capitalize()]
        if not entries[0].summary:
            lines += paragraph("  " + ", ".join(entry.name for entry in entries), "  ")
            continue
        marks = ["sample" if e.values.get("text", "").startswith("Sample") else e.source for e in entries]
        for head, entry in zip(
            columns([(e.name, m + ":") for e, m in zip(entries, marks, strict=True)], "<"),
            entries,
            strict=True,
        ):
            lines += paragraph(f"{head} {entry.summary}", " " * 6)
    return lines


def definition_text(listing: "Listing") -> list[str]:
    """TOML that can be pasted into a file and edited."""
    import tomli_w

    lines: list[str] = []
    for entry in listing.entries:
        about = f"{entry.name} ({' '.join(entry.source.split())})" + f": {entry.summary}" * bool(entry.summary)
        lines += [f"# {line}" for line in paragraph(about)]
        lines += [*tomli_w.dumps({entry.section: {entry.name: dict(entry.values)}}).splitlines(), ""]
    return lines[:-1]
