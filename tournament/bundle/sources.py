"""Gather an agent's files and the modules of ours that it uses, with their imports rewritten."""

from __future__ import annotations

import ast
from importlib.util import decode_source
from pathlib import Path, PurePosixPath

from agents.teams import SHIPPED
from data.support.errors import UserError
from tournament.entrants.archives import package_files
from tournament.entrants.sources import PROJECT_ROOT, Source

OUR_PACKAGES = ("agents", "vision", "data", "tournament")
_KIT = "_kit"  # the sub-package that our modules go into
_ENTRY = """from functools import partial
from pathlib import Path

from agents.teams.{module} import {team}

Team = partial({team}, {arguments})
"""
Files = dict[PurePosixPath, bytes]


def _our_file(module: str) -> Path | None:
    path = PROJECT_ROOT.joinpath(*module.split("."))
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def _is_ours(module: str | None) -> bool:
    return module is not None and module.partition(".")[0] in OUR_PACKAGES and _our_file(module) is not None


class _Gatherer:
    def __init__(self) -> None:
        self.files: Files = {}

    def add_code(self, path: PurePosixPath, code: bytes) -> None:
        self.files[path] = code
        try:
            tree = ast.parse(code)
        except (SyntaxError, ValueError):
            return  # if the agent uses this file, the proof says what is wrong with it
        lines = decode_source(code).encode().splitlines(keepends=True)
        imports = [node for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]
        for node in sorted(imports, key=lambda node: (node.lineno, node.col_offset), reverse=True):
            if text := self._rewrite(node, path):
                last = (node.end_lineno or node.lineno) - 1
                lines[node.lineno - 1 : last + 1] = [
                    lines[node.lineno - 1][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
                ]
                self.files[path] = b"".join(lines)

    def _rewrite(self, node: ast.Import | ast.ImportFrom, path: PurePosixPath) -> str | None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                if _is_ours(alias.name):
                    raise UserError(f"{path}, line {node.lineno}: to bundle it, write `from {alias.name} import ...`.")
            return None
        if node.level or not _is_ours(node.module):
            return None
        for module in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names)):
            self._add_module(str(module))
        return ast.unparse(ast.ImportFrom(f"{_KIT}.{node.module}", node.names, level=len(path.parts)))

    def _add_module(self, module: str) -> None:
        file = _our_file(module)
        if file is None:  # a name inside a module
            return
        path = PurePosixPath(_KIT) / file.relative_to(PROJECT_ROOT)
        for folder in path.parents[:-1]:
            self.files.setdefault(folder / "__init__.py", b"")
        if not self.files.get(path) and module not in OUR_PACKAGES:  # those hold only what an installed kit needs
            self.add_code(path, file.read_bytes())
            for companion in file.parent.glob(f"{file.stem}.*"):  # its weights or constants, which share its name
                self.files.setdefault(path.with_name(companion.name), companion.read_bytes())


def gather_shipped(source: Source) -> Files:
    shipped, gatherer = SHIPPED[source.where], _Gatherer()
    arguments = [*map(repr, shipped.arguments)]
    for option, value in source.options:
        if isinstance(value, Path):
            gatherer.files[PurePosixPath(f"{option}.npz")] = value.read_bytes()
            arguments.append(f"{option}=Path(__file__).with_name('{option}.npz')")
        else:
            arguments.append(f"{option}={value!r}")
    entry = _ENTRY.format(module=shipped.module, team=shipped.team, arguments=", ".join(arguments))
    gatherer.add_code(PurePosixPath("__init__.py"), entry.encode())
    return gatherer.files


def gather_package(package: Path, leave_out: Path) -> Files:
    """All of the package goes in, since weights and pickled classes are not found by following imports."""
    gatherer = _Gatherer()
    for file in package_files(package):
        path = PurePosixPath(file.relative_to(package))
        if file.suffix == ".py":
            gatherer.add_code(path, file.read_bytes())
        elif file != leave_out:
            gatherer.files[path] = file.read_bytes()
    return gatherer.files
