"""A quicker way than `cli` to run a command whose matches need no frames."""

import sys
from importlib import import_module

import pytest


@pytest.fixture
def run_here(tmp_path, monkeypatch, capsys):
    """Calls a command's `main` in `tmp_path`, and returns all that it printed."""

    def run(package, *arguments, status=0):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [package, *map(str, arguments)])
        assert (import_module(f"{package}.__main__").main() or 0) == status
        return "".join(capsys.readouterr())

    return run
