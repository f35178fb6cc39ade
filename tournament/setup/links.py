"""Make a module in the cache importable in this environment."""

from __future__ import annotations

import os
import site
import sysconfig
from pathlib import Path

from data.storage.files import atomic_write

# A finder, because pip's isolated builds lose the standard library if a .pth file adds to the front of sys.path.
_FINDER = (
    "import importlib.machinery, sys, types; sys.meta_path.insert(0, types.SimpleNamespace(find_spec="
    "lambda name, *_, find=importlib.machinery.PathFinder.find_spec: "
    "find(name, [{folder!a}]) if name == {module!a} else None))\n"
)


def link(module: str, folder: Path) -> None:
    """`module` then comes from `folder`, ahead of any broken or unrelated one of that name."""
    packages = Path(sysconfig.get_path("purelib"))
    if site.ENABLE_USER_SITE and not os.access(packages, os.W_OK):
        packages = Path(site.getusersitepackages())
    with atomic_write(packages / f"stk_hockey_{module}.pth") as file:
        file.write(_FINDER.format(module=module, folder=str(folder)).encode())
