"""Changing the game's text files."""

from __future__ import annotations

import re
from pathlib import Path


def rewrite(path: Path, *changes: tuple[str, str]) -> None:
    """Apply each (pattern, replacement) in turn, as `re.sub` does."""
    text = path.read_text(encoding="utf-8")
    for pattern, replacement in changes:
        text = re.sub(pattern, replacement, text)
    path.write_text(text, encoding="utf-8", newline="\n")
