"""Read a package's code without running it: which of its modules play, and which files they may name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path, PurePosixPath

_HOLE = re.compile(r"\{[^}]*\}|%\d*[sdi]|\*")  # in a string, for `format`, for `%` or for a search by pattern
_LISTS_FILES = ("listdir", "scandir", "iterdir", "walk")
_SHORTEST_STEM = 3  # characters of a string that is taken for the start of a file's name


def parse(code: bytes) -> ast.Module:
    """Code that does not parse counts as empty. If the agent uses it, a trial says what is wrong."""
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def imported_modules(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Each import's number of leading dots and its dotted name. A name after `import` may be a module too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, f"{node.module or ''}.{alias.name}".lstrip(".")) for alias in node.names)


class PackageCode:
    """`reached` holds the modules that `__init__.py` leads to, and those among `used`. The rest only train."""

    def __init__(self, package: Path, used: Iterable[PurePosixPath] = ()) -> None:
        self._package = package
        self.reached: dict[PurePosixPath, ast.Module] = {}
        for path in (PurePosixPath("__init__.py"), *used):
            self._follow(path)
        nodes = [node for tree in self.reached.values() for node in ast.walk(tree)]
        pieces = {piece for node in nodes if isinstance(node, ast.JoinedStr) for piece in node.values}
        strings = {text for node in nodes if node not in pieces and (text := _string_with_holes(node))}
        self._words = {word for text in strings for word in re.split(r"[/\\]", text)}
        self._patterns = {"*".join(map(escape, _HOLE.split(word))) for word in self._words if "." in word}
        self._lists_files = any(isinstance(node, ast.Attribute) and node.attr in _LISTS_FILES for node in nodes)

    def _follow(self, path: PurePosixPath) -> None:
        if path.suffix != ".py" or path in self.reached or not (self._package / path).is_file():
            return
        self.reached[path] = tree = parse((self._package / path).read_bytes())
        for dots, name in imported_modules(tree):
            parts = name.split(".")
            if 0 < dots <= len(path.parents):
                folder = path.parents[dots - 1]
            elif parts[0] == self._package.name:
                folder, parts = PurePosixPath(), parts[1:]
            else:
                continue
            for part in parts:
                self._follow(folder / f"{part}.py")
                folder /= part
                self._follow(folder / "__init__.py")

    def imports(self) -> set[str]:
        """The dotted names that the reached modules import from outside the package."""
        names = {name for tree in self.reached.values() for dots, name in imported_modules(tree) if not dots}
        return {name for name in names if name.partition(".")[0] != self._package.name}

    def names(self, file: PurePosixPath) -> bool:
        """Whether the code spells out the file's name, and those of the folders that it is in."""
        return self._words.issuperset(file.parts)

    def may_name(self, file: PurePosixPath) -> bool:
        """Whether the code could put the file's name together, or come upon it in a listing."""
        return (
            self._lists_files
            or file.suffix in self._words
            or any(fnmatchcase(file.name, pattern) for pattern in self._patterns)
            or any(file.name.startswith(word) for word in self._words if len(word) >= _SHORTEST_STEM)
        )


def _string_with_holes(node: ast.AST) -> str | None:
    if isinstance(node, ast.JoinedStr):
        return "".join(_string_with_holes(part) or "*" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
