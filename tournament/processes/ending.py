"""End a team's process as Python would, but close its files in order. Python 3.14 itself can cut a gzip file short."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
import threading
from contextlib import suppress
from typing import NoReturn


def finish(inherited_modules: set[str]) -> NoReturn:
    """Leaves the `inherited_modules` standing, since taking a template's torch apart costs a third of a second."""
    try:
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        _on_open_files("flush")
        for name in sys.modules.keys() - inherited_modules:
            del sys.modules[name]
        gc.collect()
        _on_open_files("close")
    finally:
        os._exit(0)


def _on_open_files(method: str) -> None:
    """The newest first, because it may write through an older one. The template's objects are frozen, so unlisted."""
    for file in reversed([each for each in gc.get_objects() if issubclass(type(each), io.IOBase)]):
        with suppress(Exception):
            getattr(file, method)()
