"""Reads lines such as `RUN_UP = 9.0  # m; tune 2 to 15`, and changes their numbers.

Files are handled as bytes, so that their encoding, their line endings and all but the numbers stay as they are.
"""

from __future__ import annotations

import math
import re
import tokenize
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from data.storage.files import atomic_write
from data.support.errors import UserError

Values = Mapping[str, float]  # by the constants' names
EXAMPLE = "RUN_UP = 9.0  # m behind the puck; tune 2 to 15"
_DIGITS = 3  # of a range's width, to which a number is rounded
_NUMBER = r"[-+]?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_MEANS_A_RANGE = re.compile(r"[#;,]\s*tune:?\s+(?:from\s+)?[-+.\d]|\btune\s+\S*\d\s+to\s", re.IGNORECASE)
_RANGE = re.compile(rf"\btune\s+({_NUMBER})\s+to\s+({_NUMBER})\.?\s*$", re.IGNORECASE)
_ASSIGNMENT = re.compile(rf"[^=#]*=\s*({_NUMBER})\s*#".encode())


class Constant(NamedTuple):
    name: str
    value: float  # an int, if it is written without a dot
    low: float
    high: float
    file: Path
    span: tuple[int, int]  # of the number, in the file's bytes

    @property
    def is_whole(self) -> bool:
        return isinstance(self.value, int)

    def rounded(self, value: float) -> float:
        """As it will be written, so that what is played is what the user gets."""
        if value == self.value:
            return self.value
        places = 0 if self.is_whole else _DIGITS - math.ceil(math.log10(self.high - self.low))
        return type(self.value)(min(max(round(value, places), self.low), self.high))


def _commented_lines(file: Path, lines: list[bytes]) -> Iterator[tokenize.TokenInfo]:
    """The comments that follow code. Python's own reader tells them from text in strings."""
    ended = (line.rstrip(b"\r\n") + b"\n" for line in lines)
    try:
        for token in tokenize.tokenize(ended.__next__):
            if token.type == tokenize.COMMENT and token.line[: token.start[1]].strip():
                yield token
    except (SyntaxError, tokenize.TokenError, UnicodeDecodeError) as error:
        raise UserError(f"{file} cannot be read as Python: {error}") from None


def _constants_in(file: Path, source: bytes) -> Iterator[Constant]:
    lines = source.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, lines))]
    for comment in _commented_lines(file, lines):
        if not _MEANS_A_RANGE.search(comment.string):
            continue
        row = comment.start[0] - 1
        where = f"{file}, line {row + 1}"
        name = re.split("[:=]", comment.line)[0].strip()
        assignment, bounds = _ASSIGNMENT.match(lines[row]), _RANGE.search(comment.string)
        if not (assignment and bounds and all(map(str.isidentifier, name.split(".")))):
            raise UserError(f"{where}: a constant to tune is one plain number with its range last, as in `{EXAMPLE}`.")
        text, low, high = assignment[1].decode(), float(bounds[1]), float(bounds[2])
        value = float(text) if re.search("[.eE]", text) else int(text)
        if not (low < high and math.isfinite(high - low)):
            raise UserError(f"{where}: the range of {name} must go from a smaller number to a larger one.")
        if not low <= value <= high:
            raise UserError(f"{where}: {name} is {text}, outside its range of {low:g} to {high:g}.")
        if isinstance(value, int) and not (low.is_integer() and high.is_integer()):
            raise UserError(f"{where}: {name} is a whole number, but its range is not. Write it as {text}.0.")
        yield Constant(
            name, value, low, high, file, (starts[row] + assignment.start(1), starts[row] + assignment.end(1))
        )


def _with_distinct_names(constants: list[Constant]) -> list[Constant]:
    uses = Counter(constant.name for constant in constants)
    named = [each._replace(name=f"{each.file.stem}.{each.name}") if uses[each.name] > 1 else each for each in constants]
    for name, count in Counter(constant.name for constant in named).items():
        if count > 1:
            raise UserError(f"{name} has a range on {count} lines. Give each constant a name of its own.")
    return named


class Declarations(NamedTuple):
    constants: list[Constant]
    sources: dict[Path, bytes]  # the files, as they were read

    @classmethod
    def read(cls, files: Iterable[Path]) -> Declarations:
        sources = {file.resolve(): source for file in files if b"tune" in (source := file.read_bytes()).lower()}
        constants = [constant for file, source in sources.items() for constant in _constants_in(file, source)]
        return cls(_with_distinct_names(constants), sources)

    @property
    def present(self) -> Values:
        return {constant.name: constant.value for constant in self.constants}

    def only(self, names: Iterable[str]) -> Declarations:
        wanted = set(names)
        if unknown := sorted(wanted - set(self.present)):
            raise UserError(f"There is no constant {unknown[0]} with a range. There are: {', '.join(self.present)}.")
        return self._replace(constants=[constant for constant in self.constants if constant.name in wanted])

    def rounded(self, values: Values) -> Values:
        return {constant.name: constant.rounded(values[constant.name]) for constant in self.constants}

    def rewritten(self, values: Values) -> dict[Path, bytes]:
        """The files in which those values change something."""
        changed: dict[Path, bytes] = {}
        for constant in reversed(self.constants):  # so that the earlier spans stay true
            if (value := values[constant.name]) != constant.value:
                source, (start, end) = changed.get(constant.file, self.sources[constant.file]), constant.span
                changed[constant.file] = source[:start] + repr(type(constant.value)(value)).encode() + source[end:]
        return changed

    def write(self, values: Values) -> list[Path]:
        """Returns the files that it changed."""
        changed = self.rewritten(values)
        for file in changed:
            if file.read_bytes() != self.sources[file]:
                raise UserError(f"{file} was edited during the search, so nothing was written.")
        with ExitStack() as stack:  # all are opened before any is replaced
            for file, source in changed.items():
                stack.enter_context(atomic_write(file)).write(source)
        return sorted(changed)
