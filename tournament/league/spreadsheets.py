"""CSV files that a spreadsheet opens correctly: accents are kept, and text is never run as a formula."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from data.storage.files import atomic_write

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """A cell is text, a number, or None for an empty one."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in (columns, *rows))
    with atomic_write(path) as file:
        file.write(text.getvalue().encode("utf-8-sig", "backslashreplace"))  # Excel needs the mark to see UTF-8
