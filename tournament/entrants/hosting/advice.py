"""What to do about a team that was written for libraries that this environment lacks."""

from __future__ import annotations

import re
import sys
import traceback

from tournament.entrants.hosting.imports import LIBRARY_FOLDERS

_OWN_ENVIRONMENT = "name an environment that has it, as TEAM@ENVIRONMENT"
_PIP_NAMES = {
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
# What an error mentions, and the last releases that had it.
_REMOVED = {
    r"'numpy' has no attribute '(float|int|bool|object|str|complex)'": "numpy<1.24",
    r"NumPy 2\.0|numpy\.(lib|core)\.\w+|numpy\.core\b": "numpy<2",
    r"0-dimensional arrays can be converted": "numpy<2.4",
    r"ANTIALIAS|'(textsize|getsize)'": "pillow<10",
    r"PILLOW_VERSION": "pillow<7",
    r"torch\._six": "torch<2",
    r"functional_tensor": "torchvision<0.17",
    r"torchvision\.models\.utils": "torchvision<0.11",
    r"model_urls": "torchvision<0.15",
}
_NEEDS_GPU = r"no NVIDIA driver|not compiled with CUDA|No CUDA GPUs"


def advice_on(error: BaseException) -> str:
    """A sentence or two, or nothing if the error does not point at a library."""
    if not isinstance(error, (ImportError, AttributeError, TypeError, RuntimeError, AssertionError)):
        return ""
    if re.search(_NEEDS_GPU, str(error)):
        return "It makes tensors on a GPU, and this machine has none. Choose the device by torch.cuda.is_available()."
    for mention, requirement in _REMOVED.items():
        if re.search(mention, str(error)):
            return f"It was written for {requirement}. Update that line, or {_OWN_ENVIRONMENT}."
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        return (
            f"It needs {error.name}, which is not here. If that is a folder of its own, put it beside the agent's. "
            f"If it is a library, run `pip install {_PIP_NAMES.get(error.name, error.name)}`, or {_OWN_ENVIRONMENT}."
        )
    if library := _library_that_lacks_a_name(error):
        version = getattr(sys.modules[library], "__version__", "")
        return f"{library} {version} lacks that name. If the agent was written for another release, {_OWN_ENVIRONMENT}."
    return ""


def _library_that_lacks_a_name(error: BaseException) -> str | None:
    text = "".join(traceback.format_exception_only(type(error), error))
    found = re.search(r"(?:No module named|cannot import name '\w+' from|Error: module|on <module) '(\w+)", text)
    file = getattr(sys.modules.get(found[1]), "__file__", None) if found else None
    return found[1] if found and file and file.startswith(LIBRARY_FOLDERS) else None
