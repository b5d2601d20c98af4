"""A pool as it is pasted from a chat box."""

import re

_COMMAND = re.compile(r"\s*([/!][a-z][a-z0-9]*)\s+([^#]*)(#.*)?", re.IGNORECASE | re.DOTALL)


def without_command(text: str) -> tuple[str, str]:
    """Any leading command, and the pool without it or its comment.

    >>> without_command("/r 5d6 # stealth"), without_command("5d6")
    (('/r', '5d6'), ('', '5d6'))
    """
    found = _COMMAND.fullmatch(text)
    return (found[1], found[2].strip()) if found else ("", text)
