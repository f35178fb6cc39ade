"""Imports a team's folder so that the code which plays is the code in that folder."""

from __future__ import annotations

import filecmp
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from tournament.entrants.hosting.imports import OUR_PACKAGES, is_installed
from tournament.entrants.reading import Import, defines_a_team, imports_in
from tournament.match.result import Forfeit, Status

_USUAL_NAMES = ("image_agent", "state_agent")


def import_folder(folder: Path) -> ModuleType:
    os.chdir(folder.parent)  # agents open their weights as 'image_agent/weights.th'
    sys.path.insert(0, str(folder.parent))  # and import folders that lie beside their own
    imports = list(imports_in(folder))
    _give_way_to_siblings(folder, imports)
    return _import(folder, imports)


@contextmanager
def imported_among_others(folder: Path) -> Iterator[ModuleType]:
    """For a process that holds other teams, perhaps of the same name. Their modules are hidden within the block."""
    already = sys.modules.get(folder.name)
    if already is not None and [folder] == [Path(path).resolve() for path in getattr(already, "__path__", ())]:
        yield already
        return
    imports = list(imports_in(folder))
    names = {folder.name, *_USUAL_NAMES, *(each.package for each in imports)}
    hidden = _remove_modules(name for name in names if _is_a_team(sys.modules.get(name)))
    sys.path.insert(0, str(folder.parent))
    aliases = _former_names(folder, imports)
    try:
        yield _import(folder, imports)
    finally:
        sys.path.remove(str(folder.parent))
        _remove_modules([*aliases, *(name for name in hidden if "." not in name)])
        sys.modules.update(hidden)


def _is_a_team(module: ModuleType | None) -> bool:
    is_package = hasattr(module, "__path__") and getattr(module, "__name__", "") not in OUR_PACKAGES
    return is_package and ("Team" in vars(module) or "HockeyPlayer" in vars(module))


def _remove_modules(packages: Iterable[str]) -> dict[str, ModuleType]:
    tops = set(packages)
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in tops}


def _import(folder: Path, imports: list[Import]) -> ModuleType:
    name = folder.name.replace(".", "_")
    if name in sys.modules:  # a folder called `agents`, say
        name += "_team"
    spec: Any = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    package = importlib.util.module_from_spec(spec)
    for alias in (name, *_former_names(folder, imports)):
        sys.modules[alias] = package
    spec.loader.exec_module(package)
    return package


def _has_module(folder: Path, name: str) -> bool:
    return (folder / f"{name}.py").is_file() or (folder / name).is_dir()


def _former_names(folder: Path, imports: list[Import]) -> list[str]:
    """A folder that was renamed or copied may still import itself by its old name."""
    taken = {folder.name, *sys.modules, *sys.builtin_module_names}
    names = {*_USUAL_NAMES, *(each.package for each in imports)} - taken
    return [name for name in sorted(names) if _means_itself(folder, name, imports)]


def _means_itself(folder: Path, name: str, imports: list[Import]) -> bool:
    """It does if it asks that name for modules which it has itself, and the name is nobody's or another team's."""
    uses = [each for each in imports if each.package == name]
    other = importlib.machinery.PathFinder.find_spec(name)
    if name in _USUAL_NAMES and (other is None or other.origin is None or not uses):
        return True
    modules = [each for each in uses if each.module and _has_module(folder, each.module)]
    if not modules or any(each.file == folder / f"{each.module}.py" for each in modules):  # no file imports itself
        return False
    if other is None:
        return importlib.util.find_spec(name) is None and any(each.file.name == "__init__.py" for each in modules)
    if other.origin is None or is_installed(other.origin) or not defines_a_team(Path(other.origin)):
        return False
    # The name is another team's. This may be a copy of that one, or a different team that builds on it.
    borrows = any(
        _has_module(Path(other.origin).parent, each.module) for each in uses if each.module and each not in modules
    )
    knows_own_name = any(each.package == folder.name for each in imports)
    takes_team_from_it = any(each.file == folder / "__init__.py" for each in modules)
    return takes_team_from_it or not (borrows or knows_own_name or {name, folder.name} == set(_USUAL_NAMES))


def _give_way_to_siblings(folder: Path, imports: list[Import]) -> None:
    """Our packages have common names. A team that finds all it asks of them beside it means its own."""
    uses = [each for each in imports if each.package in OUR_PACKAGES]
    if not all(each.module and _has_module(folder.parent / each.package, each.module) for each in uses):
        return
    for package in {each.package for each in uses}:
        sibling = folder.parent / package
        if str(sibling) in getattr(sys.modules.get(package), "__path__", ()):
            continue
        _remove_modules([package])
        if not (sibling / "__init__.py").is_file():  # without that file, ours would win again
            sys.modules[package] = ModuleType(package)
            sys.modules[package].__path__ = [str(sibling)]


def guard_against_twins(folder: Path) -> Callable[[str], None]:
    """A copied folder that opens 'state_agent/weights.pt' would play with the weights of the original."""
    compared: set[Path] = set()

    def check_read(path: str) -> None:
        file = Path(path)
        if file in compared or file.suffix == ".py" or folder in file.parents or folder.parent not in file.parents:
            return
        compared.add(file)
        other, *inside = file.relative_to(folder.parent).parts
        own = folder.joinpath(*inside)
        is_twin = own.is_file() and file.is_file() and defines_a_team(folder.parent / other / "__init__.py")
        if is_twin and not filecmp.cmp(own, file, shallow=False):
            raise Forfeit(
                Status.CRASHED,
                f"it opens {file}, which is another team's, though it has a different {own.name} of its own. "
                f"Open its own as Path(__file__).parent / {'/'.join(inside)!r}.",
            )

    return check_read
