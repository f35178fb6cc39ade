"""What is installed on the course's grader. This runs in the team's process, on Python 3.9 or later."""

from __future__ import annotations

import re
from functools import cache

# The grader's requirements, each with the names that it is imported by.
_REQUIREMENTS = {
    "torch": ("torch",),
    "torchvision": ("torchvision",),
    "numpy": ("numpy",),
    "pillow": ("PIL",),
    "matplotlib": ("matplotlib", "mpl_toolkits", "pylab"),
    "tensorboard": ("tensorboard",),
    "future": ("future", "past"),
    "PySuperTuxKart": ("pystk", "pystk_data"),
}
LIBRARIES = frozenset(name for names in _REQUIREMENTS.values() for name in names)
LISTED = "torch, torchvision, NumPy, Pillow, matplotlib and TensorBoard"


@cache
def dependencies() -> frozenset[str]:
    """The other names that can be imported there, because today's versions of its requirements bring them."""
    from importlib import metadata  # slow, and only agents that use torch or matplotlib come here

    names: set[str] = set()
    waiting, seen = list(_REQUIREMENTS), set(_REQUIREMENTS)
    while waiting:
        try:
            distribution = metadata.distribution(waiting.pop())
        except metadata.PackageNotFoundError:
            continue
        names.update(re.findall(r"^\w+(?=[/.])", distribution.read_text("RECORD") or "", re.MULTILINE))
        required = {re.split(r"[^\w.-]", line)[0] for line in distribution.requires or () if "extra ==" not in line}
        waiting += required - seen
        seen |= required
    return frozenset(names - LIBRARIES)
