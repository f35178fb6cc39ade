"""What every command line shares: errors as messages, progress, and checked numbers."""

from __future__ import annotations

import argparse
import math
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from data.support.errors import MachineFault, UserError
from data.support.memory import reuse_freed_memory
from data.support.system import on_stop_signals

# The libraries that only some commands need, and the extra in setup.cfg that installs each.
_EXTRAS = {"numba": "selfplay", "pettingzoo": "selfplay", "gymnasium": "selfplay", "optuna": "tune", "aiohttp": "play"}


def _quiet_on_disk_errors(failure: threading.ExceptHookArgs) -> None:
    """TensorBoard writes in a thread, and raises its error again in ours."""
    if not isinstance(failure.exc_value, OSError):
        threading.__excepthook__(failure)


def _as_ctrl_c() -> None:
    raise KeyboardInterrupt


def run(main: Callable[[], int | None]) -> None:
    """Run a command's `main`. Being told to end unwinds it as Ctrl-C does, which closes files and stops children."""
    on_stop_signals(_as_ctrl_c)
    reuse_freed_memory()
    threading.excepthook = _quiet_on_disk_errors
    try:
        sys.exit(main())
    except (UserError, MachineFault, OSError) as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        install = f'pip install ".[{_EXTRAS[error.name]}]"'
        sys.exit(f"error: This command needs {error.name}. Run `make setup`, or `{install}` in the clone.")
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)


def parser(module: str, description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(f"python -m {module}", description=description, formatter_class=_Help)


class _Help(argparse.ArgumentDefaultsHelpFormatter):
    def _get_help_string(self, action: argparse.Action) -> str | None:
        if action.default and isinstance(action.default, (list, tuple)):  # as it would be typed, and not as Python
            typed = " ".join(map(str, action.default)).replace("%", "%%")
            return f"{action.help} (default: {typed})"
        silent = action.default in (None, "", (), []) or action.default is False
        return action.help if silent else super()._get_help_string(action)


def number(kind: type, low: float, high: float = math.inf) -> Callable[[str], float]:
    """An argparse type for a finite number within bounds."""

    def parse(text: str) -> float:
        value = kind(text)
        if not (low <= value <= high and math.isfinite(value)):
            bounds = f"at least {low}" if high == math.inf else f"between {low} and {high}"
            raise argparse.ArgumentTypeError(f"must be {bounds}, not {text}")
        return value

    parse.__name__ = kind.__name__
    return parse


COUNT = number(int, 1)
SEED = number(int, 0, 2**31 - 1)


@contextmanager
def progress(title: str, total: float | None, done: int = 0) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar with the time left. Nothing is drawn unless stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(title, total=total, completed=done)
        yield lambda amount: bar.advance(task, amount)
