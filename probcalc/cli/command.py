"""What every command does with its words before it runs."""

import io
from collections import Counter
from contextlib import redirect_stdout

import click

from probcalc.cli.streams import echo, tell


class Command(click.Command):
    """Prints its help as we print everything, and points out a flag whose earlier value is lost."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words, printed = list(args), io.StringIO()
        try:
            with redirect_stdout(printed):
                rest = super().parse_args(ctx, args)
        finally:
            if printed.getvalue():
                echo(printed.getvalue())
        _, _, given = self.make_parser(ctx).parse_args(words)
        for flag, times in Counter(given).items() if not ctx.resilient_parsing else ():
            if times > 1 and isinstance(flag, click.Option) and not flag.multiple and not flag.is_flag:
                tell(f"Note: {flag.opts[-1]} is given {times} times, and only the last counts.")
        return rest


class Group(Command, click.Group):
    command_class = Command
