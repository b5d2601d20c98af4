from typing import Any

import click

from probcalc.cli import options
from probcalc.cli.output import show


@click.command("attack")
@click.argument("attacker", shell_complete=options.combatant_names)
@click.argument("target", shell_complete=options.combatant_names)
@options.action
@options.fractions
@options.definitions
def command(fractions: bool, as_json: bool, **flags: Any) -> None:
    """The odds of one attack, through to wounds and criticals.

    \b
    Examples:
      probcalc attack soldier orc
      probcalc attack soldier orc --set combatants.soldier.stance=R2
      probcalc attack duellist knight --system wild-d6
    """
    from probcalc.questions.attack import attack
    from probcalc.report.text import attack_text

    answer = attack(**flags)
    show(answer, as_json, lambda: attack_text(answer, fractions))
