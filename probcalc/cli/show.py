from typing import Any

import click

from probcalc.cli import options, output


@click.command("show")
@click.argument("name", shell_complete=options.combatant_names)
@options.definitions
def command(as_json: bool, **flags: Any) -> None:
    """Show one definition, as TOML to copy and edit.

    \b
    Examples:
      probcalc show orc
      probcalc show melee-strike
    """
    from probcalc.questions.content import show
    from probcalc.report.text import definition_text

    answer = show(**flags)
    output.show(answer, as_json, lambda: definition_text(answer))
