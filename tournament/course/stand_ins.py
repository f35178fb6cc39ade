"""Stand-ins for the course's own modules, which lie beside a submission on the grader.

Many agents import the course's recorders for their training code and never use them in play. Those imports succeed
here as they do there. To use one in play raises `NeedsTheKit`. This runs in the team's process, on Python 3.9 or later.
"""

from __future__ import annotations

from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from tournament.course import STAFF_AGENTS

_PACKAGES = {
    "tournament": ("runner", "utils", "remote", "grader"),
    "grader": ("runner", "utils", "remote", "grader", "tests"),
    **dict.fromkeys(STAFF_AGENTS, ("player",)),
}
MODULES = frozenset([*_PACKAGES, *(f"{package}.{module}" for package in _PACKAGES for module in _PACKAGES[package])])
# This kit has modules of these names too, and what only ours hold must not pass. The others offer any name.
_NAMES = {
    "tournament": "",
    "tournament.runner": "Match TeamRunner AIRunner MatchException RunnerInfo to_native TRACK_NAME MAX_FRAMES",
    "tournament.utils": "BaseRecorder MultiRecorder VideoRecorder DataRecorder StateRecorder load_recording Team "
    "video_grid map_image",
}


class NeedsTheKit(BaseException):
    """Not an `Exception`, so that the agent does not catch it and play on in a way that it would not on the grader."""


def _placeholder(module: str, name: str) -> type:
    """A class, so that training code can still derive from it."""

    def refuse(*_: object, **__: object) -> None:
        raise NeedsTheKit(f"{module}.{name}")

    class Unusable(type):
        def __getattr__(cls, attribute: str) -> Any:
            if attribute.startswith("_"):
                raise AttributeError(attribute)
            refuse()

    return Unusable(name, (), {"__init__": refuse})


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        module = self.__name__
        is_offered = name in _NAMES[module].split() if module in _NAMES else not name.startswith("_")
        if not is_offered or f"{module}.{name}" in MODULES:
            raise AttributeError(f"the course's module {module!r} has no attribute {name!r}")
        return _placeholder(module, name)


class _StandInLoader(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__all__"] = _NAMES.get(module.__name__, "").split()


def find_stand_in(name: str) -> ModuleSpec | None:
    return ModuleSpec(name, _StandInLoader(), is_package=name in _PACKAGES) if name in MODULES else None
