"""Copy the modules of this kit that an agent imports into its submission, with the imports rewritten."""

from __future__ import annotations

import ast
import io
from collections.abc import Iterable
from importlib.util import decode_source
from pathlib import Path, PurePosixPath
from tokenize import detect_encoding

from agents.teams import SHIPPED
from data.support.errors import UserError
from tournament.course import stand_ins
from tournament.course.code import PackageCode, parse
from tournament.entrants.hosting.imports import OUR_PACKAGES, is_ours
from tournament.entrants.sources import PROJECT_ROOT, Source

KIT = "_kit"  # the sub-package that our modules go into
_ENTRY = """from functools import partial
from pathlib import Path

from agents.teams.{module} import {team}

Team = partial({team}, {arguments})
"""
Files = dict[PurePosixPath, bytes]


def _our_file(module: str) -> Path | None:
    path = PROJECT_ROOT.joinpath(*module.split("."))
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def _means_ours(module: str, package: Path | None) -> bool:
    """Our names are common, so a package may mean a module of its own. The course's `tournament` is on the grader."""
    top = module.partition(".")[0]
    if top not in OUR_PACKAGES or module in stand_ins.MODULES or not _our_file(module):
        return False
    return package is None or not (top == package.name or (module == top and (package / f"{top}.py").exists()))


def imports_this_kit(package: Path) -> bool:
    names = PackageCode(package).imports()
    return any(_means_ours(module, package) for name in names for module in (name, name.rpartition(".")[0]))


class Gatherer:
    """`files` grows by the code that is added, and by all of ours that this leads to."""

    def __init__(self, package: Path | None = None) -> None:
        self._package = package
        self.files: Files = {}

    def add_code(self, path: PurePosixPath, code: bytes) -> None:
        self.files[path] = code
        imports = [node for node in ast.walk(parse(code)) if isinstance(node, (ast.Import, ast.ImportFrom))]
        lines = decode_source(code).encode().splitlines(keepends=True) if imports else []
        # From the end, so that an edit does not move the imports that are still to come.
        for node in sorted(imports, key=lambda node: (node.lineno, node.col_offset), reverse=True):
            if text := self._rewrite(node, path):
                first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
                before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
                lines[first : last + 1] = [before + text.encode() + after]
                encoding, _ = detect_encoding(io.BytesIO(code).readline)  # the one that its first lines declare
                self.files[path] = b"".join(lines).decode().encode(encoding)

    def add_our_data(self, files: Iterable[Path]) -> None:
        """Our weights and constants among `files`. Our modules look for them beside themselves."""
        for file in files:
            if is_ours(str(file)):
                self.files[PurePosixPath(KIT) / file.relative_to(PROJECT_ROOT)] = file.read_bytes()

    def add_shipped(self, source: Source, opened: Iterable[Path] = ()) -> None:
        """An `__init__.py` that builds the shipped team, the weights that its options name, and those it `opened`."""
        self.add_our_data(set(opened) - {value for _, value in source.options})
        shipped = SHIPPED[source.where]
        arguments = [*map(repr, shipped.arguments)]
        for option, value in source.options:
            if isinstance(value, Path):
                name = f"{option}{value.suffix}"
                self.files[PurePosixPath(name)] = value.read_bytes()
                arguments.append(f"{option}=Path(__file__).with_name({name!r})")
            else:
                arguments.append(f"{option}={value!r}")
        entry = _ENTRY.format(module=shipped.module, team=shipped.team, arguments=", ".join(arguments))
        self.add_code(PurePosixPath("__init__.py"), entry.encode())

    def _rewrite(self, node: ast.Import | ast.ImportFrom, path: PurePosixPath) -> str | None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                if _means_ours(alias.name, self._package):
                    raise UserError(f"{path}, line {node.lineno}: to bundle it, write `from {alias.name} import ...`.")
            return None
        if node.level or not node.module or not _means_ours(node.module, self._package):
            return None
        for module in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names)):
            self._add_module(module)
        return ast.unparse(ast.ImportFrom(f"{KIT}.{node.module}", node.names, level=len(path.parts)))

    def _add_module(self, module: str) -> None:
        file = _our_file(module)
        if file is None:  # a name inside a module
            return
        path = PurePosixPath(KIT) / file.relative_to(PROJECT_ROOT)
        for folder in path.parents[:-1]:
            self.files.setdefault(folder / "__init__.py", b"")
        if not self.files.get(path) and module not in OUR_PACKAGES:  # those hold only what an installed kit needs
            self.add_code(path, file.read_bytes())
            if (constants := file.with_suffix(".json")).exists():
                self.add_our_data([constants])
