"""List the commands."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("tournament", "vision")
_DECLARATION = re.compile(r'commands\.parser\(\s*"([\w.]+)"')


def find_commands() -> Iterator[tuple[str, str]]:
    """Each command's module and its docstring's first sentence. Nothing is imported, so missing extras do no harm."""
    for package in _PACKAGES:
        found = {}
        for file in (_ROOT / package).rglob("*.py"):
            code = file.read_text("utf-8")
            if declared := _DECLARATION.search(code):
                description = " ".join((ast.get_docstring(ast.parse(code)) or "").split())
                found[declared[1]] = description.partition(". ")[0].removesuffix(".")
        yield from sorted(found.items())


def main() -> None:
    commands = dict(find_commands())
    print("Run one as `python -m NAME`. Each explains its options with --help.\n")
    for name, description in commands.items():
        print(f"{name:{max(map(len, commands))}}  {description}.")


if __name__ == "__main__":
    main()
