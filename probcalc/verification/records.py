"""A log's rows, one at a time, from CSV, TSV, JSON, JSON Lines, xlsx or Python."""

import codecs
import csv
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from probcalc import limits
from probcalc.errors import InputError, Place, quoted
from probcalc.files.text import PathName, encoding_of, opening
from probcalc.verification.headers import Headers
from probcalc.verification.jsonrows import json_rows

Log = PathName | Iterable[Mapping[str, Any]]
Row = tuple[int, Sequence[Any]]  # a line number and its cells

_SEPARATORS = ";\t,|"  # With one column there is none, and then a comma is a decimal mark.
_TITLE_LINES = 100
_WINDOWS = "probcalc-windows-1252"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS, _as_windows)


class Records(NamedTuple):
    """A table has `header` and rows of cells. Otherwise each row is a mapping."""

    label: str
    header: Sequence[str] | None
    rows: Iterator[tuple[int, Any]]
    notes: list[str]
    unit: str = "line"


def read(log: Log, headers: Headers, sheet: str | None, stack: ExitStack) -> Records:
    if not isinstance(log, str | os.PathLike):
        return Records("the log", None, enumerate(log, 1), [], "row")
    label = "standard input" if log == "-" else os.fspath(log)
    stack.enter_context(opening(log))
    stream: IO[bytes] = sys.stdin.buffer if log == "-" else stack.enter_context(open(log, "rb"))  # noqa: SIM115
    head = stream.read(4096)
    whole = io.BufferedReader(_Rejoined(head, stream), 1 << 16)
    if head.startswith(b"PK\x03\x04"):
        spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(whole, spool)
        return _workbook(spool, label, headers, sheet, stack)
    if head.startswith((b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError("this is an old Excel file or a compressed one", "save it as xlsx or CSV", label)
    if sheet is not None:
        raise InputError("only an xlsx file has sheets", "leave out --sheet", label)
    encoding = encoding_of(head)
    errors = "replace" if encoding else _WINDOWS
    text = io.TextIOWrapper(whole, encoding or "utf-8", errors)
    start = re.sub(r"(?m)^[ \t]*(```|//|#).*", "", head.decode(encoding or "utf-8", "replace")).lstrip()
    if re.match(r"\{|\[\s*(\{|\]|\[|$)", start):
        return Records(label, None, json_rows(text, label), [])
    return _delimited(_lines(text, label), label, headers)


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
    # Strict, as otherwise a stray quote would swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"this is not CSV ({error})", "check its quotes", Place(label, f"line {line}")) from None


def _delimited(lines: Iterator[str], label: str, headers: Headers) -> Records:
    first = list(islice(lines, _TITLE_LINES))

    def cells(line: str, separator: str) -> list[str]:
        try:
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            return []

    splits = [
        max(
            ((cells(line, s), s) for s in _SEPARATORS),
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
    import warnings

    import openpyxl

    def guarded(action: Callable[[], Any]) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                return action()
        except MemoryError:
            raise
        except Exception as error:  # A damaged workbook fails in many ways, deep inside the library.
            raise InputError(f"this is not a readable xlsx file ({quoted(error)})", "save it as CSV", label) from None

    def rows(page: Any) -> Iterator[Row]:
        page.reset_dimensions()  # Some writers record a size that is too small.
        numbered = enumerate(page.iter_rows(values_only=True), 1)
        while batch := guarded(lambda: list(islice(numbered, 1000))):
            yield from ((line, ["" if cell is None else cell for cell in cells]) for line, cells in batch)

    book = guarded(lambda: openpyxl.load_workbook(file, read_only=True, data_only=True))
    stack.callback(book.close)
    pages = [page for page in book.worksheets if sheet is None or page.title.casefold() == sheet.casefold()]
    if len(pages) > 1:
        pages = [p for p in pages if any(headers.score(r) for _, r in islice(rows(p), _TITLE_LINES))] or pages[:1]
    if len(pages) != 1:
        names = ", ".join(quoted(page.title) for page in pages or book.worksheets)
        raise InputError("cannot tell which sheet is the log", f"pick one of {names} with --sheet", label)
    source = rows(pages[0])
    first = list(islice(source, _TITLE_LINES))
    place, notes = _header([cells for _, cells in first], label, headers)
    header = [str(cell) for cell in first[place][1]]
    padded = ((n, [*cells, *[""] * (len(header) - len(cells))]) for n, cells in chain(first[place + 1 :], source))
    if len(book.worksheets) > 1:
        notes.append(f"Only the sheet {quoted(pages[0].title)} was read.")
    return Records(label, header, padded, notes, "row")
