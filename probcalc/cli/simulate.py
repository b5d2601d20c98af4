import sys
from typing import Any

import click

from probcalc.cli import options
from probcalc.cli.command import Command
from probcalc.cli.output import progress
from probcalc.cli.streams import is_terminal, writing


@click.command("simulate", cls=Command)
@options.subject
@click.option("-n", "--trials", "n", type=int, default=10_000, show_default=True, help="The number of rows.")
@click.option("--seed", type=int, help="The same seed gives the same log.")
@click.option("--format", "style", type=click.Choice(["csv", "jsonl"]), help="CSV, or JSON Lines as --json gives.")
@click.option("-o", "--output", type=click.Path(), help="Write to this file.")
@options.definitions
def command(style: str | None, output: str | None, as_json: bool, **flags: Any) -> None:
    """Roll real faces and write a log, a row a trial.

    \b
    Examples:
      probcalc simulate --pool 3B1Y1P -n 5 --seed 1
      probcalc simulate --attack soldier orc -n 5 --json
      probcalc simulate --sides soldier orc -n 5
    """
    from probcalc.errors import InputError
    from probcalc.files.writing import check_output, replacing
    from probcalc.questions.simulate import simulate
    from probcalc.report.log import write_log

    if as_json and style == "csv":
        raise InputError("--json and --format csv ask for different formats", "keep one")
    named_json = (output or "").lower().endswith((".json", ".jsonl", ".ndjson"))
    as_json = as_json or style == "jsonl" or (style is None and named_json)
    if output is not None:
        check_output(output, [flags["fight"], *flags["file"]])
    # On a terminal the rows show the progress themselves.
    with progress(wanted=output is not None or not is_terminal(sys.stdout)) as call:
        rows = simulate(**options.with_sides(flags), call=call)
        if output is None:
            with writing() as stream:
                write_log(rows, stream, as_json)
            return
        with replacing(output) as scratch, open(scratch, "w", encoding="utf-8", newline="") as file:
            write_log(rows, file, as_json)
