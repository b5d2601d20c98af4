"""The command line. Each command imports its work only when it runs."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from probcalc import __version__
from probcalc.errors import ProbcalcError

COMMANDS = ("odds", "attack", "fight", "formula", "simulate", "verify", "table", "list", "show", "new")


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # In this package `list` is a command.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ProbcalcError as error:
            raise _Refusal(str(error)) from None
        except MemoryError:
            raise _Refusal("the memory ran out; ask a smaller question, or use --estimate") from None
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            sys.exit(130)
        except BrokenPipeError:
            close_quietly()
            return None

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        # Nothing here gains from BLAS threads, and each one reserves memory.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            return super().make_context(*args, **kwargs)
        except BrokenPipeError:  # while printing --help
            close_quietly()
            sys.exit(0)


def close_quietly() -> None:
    """The reader has what it wanted. Python would complain again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group("probcalc", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="probcalc")
def main() -> None:
    """Exact odds for tabletop combat, in wfrp3 and wild-d6.

    \b
    Examples:
      probcalc odds "3 blue, 1 yellow, 1 purple"
      probcalc attack soldier orc
      probcalc fight soldier,archer "2 orc"
    """
