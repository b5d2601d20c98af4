"""Writing our files whole or not at all, and never over what they were made from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from probcalc.errors import InputError
from probcalc.files.reading import PathName, opening


def check_output(path: PathName, inputs: Iterable[PathName | None] = ()) -> None:
    """Refuse a file that has nowhere to go, or that is one of the inputs, before the work of making it."""
    with opening(path, "write"):
        os.scandir(Path(path).parent).close()
    if os.path.isfile(path) and any(own and os.path.isfile(own) and os.path.samefile(path, own) for own in inputs):
        raise InputError("this is also an input, and would be lost", "write to another file", path)


@contextmanager
def replacing(path: PathName) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    with opening(path, "write"):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            yield Path(path)  # A device or a pipe must be written to, not replaced.
            return
        scratch = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            yield scratch
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def write_text(path: PathName, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())
