from importlib.util import find_spec

import click

from probcalc.cli.command import Command
from probcalc.cli.output import progress, say
from probcalc.errors import InputError, missing_extra, note

# Always the same, since a browser keeps a page's work under its port.
_PORT = 8765


@click.command("web", cls=Command)
@click.argument("file", required=False, type=click.Path())
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"Listen on this port (default {_PORT}); 0 is any free one."
)
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
@click.option("--static", metavar="DIR", type=click.Path(), help="Write a site for any static host. It needs Node.js.")
def command(file: str | None, port: int | None, no_open: bool, static: str | None) -> None:
    """Pools, attacks and encounters as a page, on this computer or as a site to publish.

    The page begins with the characters and the fight in FILE, and never writes to it.

    \b
    Examples:
      probcalc web
      probcalc web ford.toml --port 8766 --no-open
      probcalc web --static site
    """
    if static is not None:
        if file is not None or port is not None or no_open:
            raise InputError("--static writes a site and serves nothing", "leave out FILE, --port and --no-open")
        from probcalc.files.writing import check_folder
        from probcalc.web.site import write_site

        check_folder(static)
        with progress() as call:
            write_site(static, call)
        say(f"Wrote the site to {static}. Put that folder on any static host.")
        return
    if not all(map(find_spec, ("starlette", "uvicorn", "websockets", "tomlkit"))):
        raise missing_extra("web", "probcalc web")
    import threading
    import webbrowser

    from probcalc.files.reading import read_bytes
    from probcalc.web.exchange import opened
    from probcalc.web.server import serve

    work = None if file is None else opened(read_bytes(file), file)
    note(*work["notes"] if work else ())

    def ready(address: str) -> None:
        say(f"probcalc is at {address} until you press Ctrl-C.")
        if not no_open:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(_PORT if port is None else port, work, ready)
