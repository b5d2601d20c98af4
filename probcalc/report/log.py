"""A simulated log as CSV or JSON Lines."""

import json
from collections.abc import Iterable, Mapping
from typing import IO


def write_log(rows: Iterable[Mapping[str, int | str]], file: IO[str], as_json: bool) -> None:
    """Every value is a number or one of our own words, so nothing needs quoting."""
    for number, row in enumerate(rows):
        if not number and not as_json:
            file.write(",".join(row) + "\n")
        file.write((json.dumps(row) if as_json else ",".join(map(str, row.values()))) + "\n")
