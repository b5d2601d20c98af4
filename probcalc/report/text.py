"""Pools, attacks, formulas and definitions as text: the headline first, the assumptions last."""

from typing import TYPE_CHECKING

from probcalc import systems
from probcalc.report.digits import exactly, percent
from probcalc.report.layout import bars, chances, columns, footer, mean, paragraph
from probcalc.results import Attack, Formula, Odds

if TYPE_CHECKING:
    from probcalc.questions.content import Listing


def odds_text(odds: Odds, fractions: bool = False) -> list[str]:
    need = odds.assumptions.get("need", 1)
    headlines = [("Success" + f" ({need} or more)" * (need != 1), odds.success)]
    if odds.where is not None:
        asked = " ".join(f"{odds.condition}{f', given {odds.given}' * bool(odds.given)}".split())
        headlines.insert(0, (asked, odds.where))
    lines = []
    for label, chance in headlines:
        fraction = exactly(chance, fractions)
        lines += paragraph(f"{label}: {percent(chance)}" + f" ({fraction})" * bool(fraction), "  ")
    lines += paragraph(f"Pool: {odds.words}", "  ")
    titles = systems.system(odds.system).vocabulary.pool
    for name, title in titles.distributions.items():
        lines += bars(title, getattr(odds, name), fractions)
    if shown := {title: getattr(odds, name) for name, title in titles.chances.items() if getattr(odds, name)}:
        lines += ["", *chances(shown, fractions)]
    return lines + footer(odds)


def attack_text(attack: Attack, fractions: bool = False) -> list[str]:
    titles = systems.system(attack.system).vocabulary.attack
    harm = next(iter(titles.distributions))
    average = f"{mean(getattr(attack, harm))} {harm}"
    lines = paragraph(
        f"{attack.attacker} hits {attack.target} {percent(attack.hit)} of the time, for {average} an attack"
    )
    lines += paragraph(f"Pool for {attack.action}: {attack.words}", "  ")
    events = {title: getattr(attack, name) for name, title in titles.chances.items()}
    lines += ["", *chances({title: n for title, n in events.items() if n or title == "Hit"}, fractions)]
    for name, title in titles.distributions.items():
        if name == harm or len(getattr(attack, name).exactly) > 1:
            lines += bars(title, getattr(attack, name), fractions)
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
    return lines + footer(listing)


def definition_text(listing: "Listing") -> list[str]:
    """TOML that can be pasted into a file and edited."""
    import tomli_w

    lines: list[str] = []
    for entry in listing.entries:
        about = f"{entry.name} ({' '.join(entry.source.split())})" + f": {entry.summary}" * bool(entry.summary)
        lines += [f"# {line}" for line in paragraph(about)]
        lines += [*tomli_w.dumps({entry.section: {entry.name: dict(entry.values)}}).splitlines(), ""]
    return lines[:-1]
