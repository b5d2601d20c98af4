"""A log's rows, one at a time, from CSV, TSV, JSON, JSON Lines, xlsx or Python."""

import csv
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from probcalc import limits
from probcalc.errors import InputError, Place, quoted
from probcalc.files.reading import PathName, allow_long_cells, decode, opening
from probcalc.verification.headers import Headers
from probcalc.verification.jsonrows import json_rows

Log = PathName | Iterable[Mapping[str, Any]]
Row = tuple[int, Sequence[Any]]  # a line number and its cells

_SEPARATORS = ";\t,|"  # With one column there is none, and then a comma is a decimal mark.
_TITLE_LINES = 100
_HEAD = 1 << 18  # bytes that the encoding is judged by


class Records(NamedTuple):
    """A table has `header` and rows of cells. Otherwise each row is a mapping."""

    label: str
    header: Sequence[str] | None
    rows: Iterator[tuple[int, Any]]
    notes: list[str]
    unit: str = "line"


def read(log: Log, headers: Headers, sheet: str | None, encoding: str | None, stack: ExitStack) -> Records:
    if not isinstance(log, str | os.PathLike):
        if sheet is not None:
            raise InputError("only an xlsx file has sheets", "leave out sheet")
        return Records("the log", None, enumerate(log, 1), [], "row")
    label = "standard input" if log == "-" else os.fspath(log)
    if log == "-" and sys.stdin is None:
        raise InputError("it is closed", "pipe a log to it, or name a file", label)
    stack.enter_context(opening(label))
    stream: IO[bytes] = sys.stdin.buffer if log == "-" else stack.enter_context(open(log, "rb"))  # noqa: SIM115
    head = stream.read(_HEAD)
    whole = io.BufferedReader(_Rejoined(head, stream), 1 << 16)
    if head.startswith(b"PK\x03\x04"):
        spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(whole, spool)
        return _workbook(spool, label, headers, sheet, stack)
    if head.startswith((b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError("this is an old Excel file or a compressed one", "save it as xlsx or CSV", label)
    if sheet is not None:
        raise InputError("only an xlsx file has sheets", "leave out --sheet", label)
    first = decode(head, label, encoding)
    text = io.TextIOWrapper(whole, first.encoding, "replace")
    start = re.sub(r"(?m)^[ \t]*(```|//|#).*", "", first.text[:4096]).lstrip()
    if re.match(r"\{|\[\s*(\{|\]|\[|$)", start):
        return Records(label, None, json_rows(text, label), list(first.notes))
    records = _delimited(_lines(text, label), label, headers)
    records.notes[:0] = first.notes
    return records


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head.read(len(buffer)) or self.rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _lines(text: IO[str], label: str) -> Iterator[str]:
    while line := text.readline(limits.LOG_LINE + 1):
        if len(line) > limits.LOG_LINE:
            limits.enforce(len(line), limits.LOG_LINE, "characters in a line", "write a row a line", label)
        yield line


def _parsed(lines: Iterable[str], separator: str, skipped: int, label: str) -> Iterator[Row]:
    last = ""

    def remembered() -> Iterator[str]:
        nonlocal last
        for last in lines:  # noqa: UP028 (the loop is what sets it)
            yield last

    # Strict, as otherwise a stray quote would swallow the rows after it.
    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = skipped + reader.line_num + 1
            return
        except csv.Error as error:
            if line != skipped + reader.line_num or last.count('"') % 2:
                raise InputError(
                    f"this is not CSV ({error})", "check its quotes", Place(label, f"line {line}")
                ) from None
            # A cell that only begins with a quoted word, as programs that never quote their cells write it.
            yield line, _cells(last, separator)
            line += 1


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _delimited(lines: Iterator[str], label: str, headers: Headers) -> Records:
    allow_long_cells()
    first = list(islice(lines, _TITLE_LINES))
    splits = [
        max(
            ((_cells(line, s), s) for s in _SEPARATORS),
            key=lambda split: (headers.score(split[0]), len(split[0])),
        )
        for line in first
    ]
    place, notes = _header([row for row, _ in splits], label, headers)
    header, separator = splits[place]
    return Records(label, header, _parsed(chain(first[place + 1 :], lines), separator, place + 1, label), notes)


def _header(first: Sequence[Sequence[Any]], label: str, headers: Headers) -> tuple[int, list[str]]:
    """Which of the first rows is the header: of those above any data, the last that names the most columns."""
    place, best = None, 1
    for number, row in enumerate(first):
        if (score := headers.score(row)) >= best:
            place, best = number, score
        elif place is not None and _is_data(row):
            break
    filled = [number for number, row in enumerate(first) if any(str(cell).strip() for cell in row)]
    if not filled:
        raise InputError("the log is empty", "write a header and a row for each trial", label)
    if place is None:
        found = ", ".join(quoted(cell) for cell in first[filled[0]][:12])
        raise InputError(
            f"line {filled[0] + 1}: none of {found} names a column",
            f"use {', '.join(headers.names)} as headers, or give --column NAME=HEADER",
            label,
        )
    above = [number + 1 for number in filled if number < place]
    lines = f"Line {above[0]} was" if len(above) == 1 else f"Lines {above[0]} to {above[-1]} were" if above else ""
    return place, [f"{lines} skipped as a title above the header."] * bool(above)


def _is_data(row: Sequence[Any]) -> bool:
    """A title's lines seldom hold a bare number or word of result, and rows of data nearly always do."""
    return any(re.fullmatch(r"[-+−]?[0-9.,;]+|true|false|yes|no|heroes|foes|draw", str(c).strip().lower()) for c in row)


def _workbook(file: IO[bytes], label: str, headers: Headers, sheet: str | None, stack: ExitStack) -> Records:
    from probcalc.verification.workbook import Workbook

    book = Workbook(file, label, stack)
    titles = [title for title in book.titles if sheet is None or title.casefold() == sheet.casefold()]
    if len(titles) > 1:
        logs = [own for own in titles if any(headers.score(row) for _, row in islice(book.rows(own), _TITLE_LINES))]
        titles = logs or titles[:1]
    if len(titles) != 1:
        names = ", ".join(map(quoted, titles or book.titles))
        raise InputError("cannot tell which sheet is the log", f"pick one of {names} with --sheet", label)
    source = book.rows(titles[0])
    first = list(islice(source, _TITLE_LINES))
    place, notes = _header([cells for _, cells in first], label, headers)
    header = [str(cell) for cell in first[place][1]]
    padded = ((n, [*cells, *[""] * (len(header) - len(cells))]) for n, cells in chain(first[place + 1 :], source))
    if len(book.titles) > 1:
        notes.append(f"Only the sheet {quoted(titles[0])} was read.")
    return Records(label, header, padded, notes, "row")
