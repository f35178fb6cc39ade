"""What set-up adds to this Python environment. Python runs the `import` line of each .pth file as it starts."""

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
    _install(f"stk_hockey_{module}.pth", _FINDER.format(module=module, folder=str(folder)).encode())


def install_ray_hook() -> None:
    """It does nothing until Ray is imported, so it is installed whether or not Ray is there yet."""
    _install("stk_hockey_ray.py", Path(__file__).with_name("ray_hook.py").read_bytes())
    _install("stk_hockey_ray.pth", b"import stk_hockey_ray; stk_hockey_ray.install()\n")


def _install(name: str, content: bytes) -> None:
    packages = Path(sysconfig.get_path("purelib"))
    if site.ENABLE_USER_SITE and not os.access(packages, os.W_OK):
        packages = Path(site.getusersitepackages())
    if not (packages / name).exists() or (packages / name).read_bytes() != content:
        with atomic_write(packages / name) as file:
            file.write(content)
