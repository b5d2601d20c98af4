"""What `verify` found, as text."""

import math
from dataclasses import replace

from probcalc.errors import quoted
from probcalc.report.layout import columns, footer, paragraph
from probcalc.verification.result import NO_SUSPECT, Verification

_MOST_TABLES = 3


def _p(value: float) -> str:
    return "p < 1e-300" if value < 1e-300 else f"p = {value:.2g}"


def _verdict(found: Verification) -> list[str]:
    rows = f"{found.rows:,} row{'s' * (found.rows != 1)}"
    points = f"{math.ceil(found.detectable * 1000) / 10:g} points"
    if found.verdict == "consistent":
        return [
            f"Consistent: {rows} agree with the odds ({_p(found.p_value)}, alpha {found.alpha:g})",
            f"An error of under {points} in a chance could have been missed. A larger one would be caught "
            "at least four times in five.",
        ]
    if found.verdict == "inconclusive":
        cure = "The fight's own bound is too wide for any log; check a smaller fight."
        return [
            f"Inconclusive: {rows} cannot show an error of under {points}",
            f"Log at least {found.rows_needed:,} rows to detect a 10-point error." if found.rows_needed else cure,
        ]
    if found.impossible:
        return [f"Inconsistent: the log has outcomes that cannot happen, among {rows}"]
    return [f"Inconsistent: {rows} disagree with the odds ({_p(found.p_value)}, alpha {found.alpha:g})"]


def verification_text(found: Verification) -> list[str]:
    lines = [line for text in (*_verdict(found), f"Checked against: {found.subject}") for line in paragraph(text, "  ")]
    if found.notes and found.notes[0].startswith(NO_SUSPECT):
        lines += ["", *paragraph(found.notes[0], "  ")]
        found = replace(found, notes=found.notes[1:])
    if found.suspects:
        lines += ["", "Suspects, likeliest first"]
        for number, suspect in enumerate(found.suspects, 1):
            lines += paragraph(f"  {number}. {suspect.description}", " " * 5)
    if found.impossible:
        lines += ["", "Cannot happen"]
        for case in found.impossible:
            more = f" (and {case.rows - 1:,} more like it)" * (case.rows > 1)
            lines += paragraph(f"  line {case.line}: {case.outcome}{more}", " " * 4)
    failed = sorted((test for test in found.tests[1:] if not test.passed), key=lambda test: test.p_value)
    if failed:
        lines += [
            "",
            f"Tests that fail, of {len(found.tests)}",
            *columns([(t.name, _p(t.p_value)) for t in failed], "<"),
        ]
    if found.verdict == "inconsistent":
        named = [label for test in failed for label in found.frequencies if test.name.split(", ")[0] == label]
        for label in list(dict.fromkeys(named))[:_MOST_TABLES] or list(found.frequencies)[:1]:
            rows = [(f"{f.observed:,}", f"{f.expected:,.1f}", f.outcome) for f in found.frequencies[label]]
            worst = ", the cells furthest out" * (" " in rows[0][2])
            lines += ["", label.capitalize() + worst]
            for line in columns([("observed", "expected", ""), *rows], ">><"):
                lines += paragraph(line, " " * 22)
    read = [(quoted(column.header), column.name, column.reading) for column in found.columns]
    lines += ["", "How the columns were read"]
    lines += [part for line in columns(read, "<") for part in paragraph(line, " " * 6)]
    if found.ignored:
        lines += paragraph("  Ignored: " + ", ".join(map(quoted, found.ignored)), " " * 4)
    return lines + footer(found)
