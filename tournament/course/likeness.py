"""Find weights and source that several agents hold in common. This states facts, and draws no conclusion."""

from __future__ import annotations

import ast
import hashlib
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from data.support.errors import UserError
from tournament.course.code import parse
from tournament.course.findings import listed
from tournament.entrants.hosting.imports import OUR_PACKAGES
from tournament.entrants.reading import package_files
from tournament.entrants.sources import PROJECT_ROOT, Kind, Source

_WEIGHTS = (".pt", ".pth", ".th", ".npz", ".npy", ".pkl", ".ckpt", ".onnx", ".safetensors", ".bin", ".jit")
_FEWEST_NODES = 40  # of a module's syntax. Shorter ones, such as most `__init__.py`, are alike by necessity.
_SMALLEST_ARRAY = 256  # bytes. Smaller ones are counters and settings.


class Content(str, Enum):
    WEIGHTS = "weights"
    SOURCE = "source"


class Holding(NamedTuple):
    content: Content
    digest: str
    file: str  # as its owner knows it


class Likeness(NamedTuple):
    content: Content
    files: dict[str, list[str]]  # by owner

    def __str__(self) -> str:
        owners = "; ".join(f"{owner} ({listed(files)})" for owner, files in self.files.items())
        return f"The same {self.content.value}: {owners}"


def holdings_of(folder: Path) -> list[Holding]:
    return [holding for file in package_files(folder) for holding in _holdings(file, file.relative_to(folder))]


def holdings_of_team(source: Source) -> list[Holding]:
    """Nothing for a team that cannot be read, and nothing for ours, which `holdings_of_this_kit` covers."""
    if source.kind in (Kind.AI, Kind.SHIPPED):
        return []
    with TemporaryDirectory(prefix="stk-hockey-") as scratch:
        try:
            return holdings_of(source.package(Path(scratch)))
        except (UserError, OSError):
            return []


@cache
def holdings_of_this_kit() -> list[Holding]:
    files = (file for package in OUR_PACKAGES for file in package_files(PROJECT_ROOT / package))
    return [holding for file in files for holding in _holdings(file, file.relative_to(PROJECT_ROOT))]


def _holdings(file: Path, shown_as: Path) -> Iterator[Holding]:
    if file.suffix == ".py":
        if digest := _source_digest(file):
            yield Holding(Content.SOURCE, digest, shown_as.as_posix())
    elif digest := _weights_digest(file):
        yield Holding(Content.WEIGHTS, digest, shown_as.as_posix())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class _CodeOnly(ast.NodeTransformer):
    """Drops docstrings, and imports, which `bundle` rewrites."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_Import(self, node: ast.AST) -> None:
        return None

    visit_ImportFrom = visit_Import


def _source_digest(file: Path) -> str | None:
    """The same whatever the comments, the spacing and the line endings."""
    try:
        tree = _CodeOnly().visit(parse(file.read_bytes()))
        return _digest(ast.dump(tree).encode()) if len(list(ast.walk(tree))) >= _FEWEST_NODES else None
    except RecursionError:  # a table of numbers written as one long sum, for instance
        return _digest(file.read_bytes())


def _weights_digest(file: Path) -> str | None:
    """torch and NumPy save zips with a member for each array, so weights are known again when saved anew."""
    try:
        with zipfile.ZipFile(file) as archive:
            arrays = {_member_digest(archive, member) for member in archive.infolist() if _is_array(member)}
    except Exception:  # no zip, or a damaged one, which can raise almost anything
        arrays = set()
    if arrays:
        return _digest("".join(sorted(arrays)).encode())
    is_weights = file.suffix.lower() in _WEIGHTS and file.stat().st_size >= _SMALLEST_ARRAY
    return _digest(file.read_bytes()) if is_weights else None


def _is_array(member: zipfile.ZipInfo) -> bool:
    path = Path(member.filename)
    is_numbers = path.parent.name in ("data", "constants") or (path.suffix == ".npy" and path.stem != "about")
    return is_numbers and member.file_size >= _SMALLEST_ARRAY


def _member_digest(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> str:
    digest = hashlib.sha256()
    with archive.open(member) as array:
        while block := array.read(2**20):  # in blocks, as a small zip can unpack to any size
            digest.update(block)
    return digest.hexdigest()


def find_likenesses(holdings: Mapping[str, Iterable[Holding]], concerning: Collection[str]) -> list[Likeness]:
    """One for each group of owners that hold something in common, if it has one of those that it is `concerning`."""
    holders: dict[tuple[Content, str], dict[str, str]] = defaultdict(dict)
    for owner, held in holdings.items():
        for holding in held:
            holders[holding.content, holding.digest].setdefault(owner, holding.file)
    groups: dict[tuple[str, ...], Likeness] = {}
    for (content, _), files in holders.items():
        if len(files) > 1 and any(owner in concerning for owner in files):
            group = groups.setdefault((content, *files), Likeness(content, defaultdict(list)))
            for owner, file in files.items():
                group.files[owner].append(file)
    return list(groups.values())
