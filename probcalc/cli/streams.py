"""Standard output and error as people really have them: full, closed, piped to `head`, or in a code page."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from probcalc.errors import InputError, harmless


@contextmanager
def writing() -> Iterator[IO[str]]:
    """Standard output. A reader that has closed its pipe has what it wanted, so that is no error."""
    if sys.stdout is None:
        raise InputError("it is closed", "send it to a file or a pipe", "standard output")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        _abandon(sys.stdout)
        if not is_closed_pipe(error):
            raise InputError(f"cannot write to it ({error.strerror})", "send it elsewhere", "standard output") from None


def is_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def _abandon(stream: IO[str]) -> None:
    """Python would otherwise fail again when it flushes the stream at exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_terminal(stream: IO[str] | None) -> bool:
    return stream is not None and stream.isatty()


def echo(text: str) -> None:
    """Print text for people, in whatever their encoding can show."""
    with writing() as stream:
        encoding = getattr(stream, "encoding", None) or "utf-8"
        if "█".encode(encoding, "ignore").decode(encoding) != "█":
            text = text.replace("█", "#")
        stream.write(_ended(text).encode(encoding, "backslashreplace").decode(encoding))


def echo_document(text: str) -> None:
    """Print CSV, Markdown, HTML or TOML. In a file or a pipe these are UTF-8, whatever the code page."""
    if is_terminal(sys.stdout) or not hasattr(sys.stdout, "buffer"):
        echo(harmless(text))
        return
    with writing():
        sys.stdout.buffer.write(_ended(harmless(text)).encode(errors="backslashreplace"))


def tell(text: str) -> None:
    """Print to standard error, if there is one that works."""
    if sys.stderr is not None:
        try:
            print(harmless(text), file=sys.stderr, flush=True)
        except OSError:
            _abandon(sys.stderr)


def _ended(text: str) -> str:
    return text.removesuffix("\n") + "\n"
