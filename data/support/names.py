"""Names and messages that are fit to pass round."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path

_LIBRARY_FOLDER = re.compile(
    r"""(?<=[\s"'(])(?:[A-Z]:)?[/\\][^"'\n]*?[/\\](?=(?:site|dist)-packages[/\\]|python3\.\d+/(?!site-|dist-))"""
)
_OPENING_WORDS = {"a", "against", "an", "it", "its", "no", "the", "this"}
_CODE = re.compile(r"`([^`\n]+)`")


def printable(name: str) -> str:
    r"""A file's name as text. A byte that is not UTF-8 is written as \xe9, which keeps different names apart."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def without_local_paths(message: str, *folders: Path) -> str:
    """A full path says who and where you are, so paths are shortened to start from the nearest of `folders`."""
    message = _LIBRARY_FOLDER.sub("", message)
    starts: dict[Path, str] = dict.fromkeys(folders, "")
    for folder in folders:
        for steps, parent in enumerate(folder.parents, 1):
            starts.setdefault(parent, "../" * steps)
    starts[Path.home()] = "" if Path.home() in folders else "~/"
    for start in sorted(starts, key=lambda path: -len(path.parts)):
        if start != start.parent:
            whole_start = rf"(?<![\w.~/\\]){re.escape(str(start))}"
            message = re.sub(whole_start + r"[/\\]", starts[start], message)
            message = re.sub(whole_start + r"(?![\w.-])", starts[start] or ".", message)
    return message.encode(errors="backslashreplace").decode()


def prose_and_code(message: str) -> list[str]:
    """A message for a web page, as pieces that are prose and code in turn.

    In a terminal a message follows a colon, so it starts in lower case, and it puts code in backticks. Here it stands
    alone. Its first word gets a capital, unless that is the name of a file or a method, which is code.
    """
    if opening := re.match(r"[a-z][\w./-]*(?=,? )", message):
        word = opening[0]
        message = (word.capitalize() if word in _OPENING_WORDS else f"`{word}`") + message[len(word) :]
    return _CODE.split(message)
