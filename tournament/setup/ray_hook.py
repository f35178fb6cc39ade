"""Keeps the course's grader and runner working beside a recent Ray. Set-up copies this file into the environment.

Where Ray is installed, they use `ray.types` after a bare `import ray`, which no longer loads it.
"""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class _RayLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        import_module("ray.types")


class _RayFinder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "ray" else None
        if spec and spec.origin and PathFinder.find_spec("types", spec.submodule_search_locations or []):
            spec.loader = _RayLoader(name, spec.origin)
            return spec
        return None


def install() -> None:
    sys.meta_path.insert(0, _RayFinder)
