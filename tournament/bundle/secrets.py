"""Recognise keys and passwords, by a file's name or by what it holds."""

from __future__ import annotations

import re
from fnmatch import fnmatch
from pathlib import Path

_NAMES = (
    *("kaggle.json", "auth.json", ".netrc", "_netrc", ".pypirc", ".npmrc", ".git-credentials", ".env*", "*.env"),
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.pem", "*.key", "*.ppk", "*.p12", "*.pfx", "*.kdbx"),
    *("*credential*", "*secret*", "*password*", "*api_key*", "*apikey*", "token", "token.*", "*_token", "*_token.*"),
)
# The start of a private key, and the tokens of AWS, GitHub and Hugging Face.
_CONTENT = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY|\bAKIA[0-9A-Z]{16}\b|\bgh[opsu]_\w{36}\b|\bhf_[A-Za-z]{34}\b")
_SEARCHED_BYTES = 2**16
_JUDGED_BY_CONTENT_ONLY = (".py", ".pt", ".pth", ".th", ".npz")  # `secret_plan.py` is code


def is_secret(file: Path) -> bool:
    if file.suffix not in _JUDGED_BY_CONTENT_ONLY and any(fnmatch(file.name.lower(), name) for name in _NAMES):
        return True
    with file.open("rb") as opened:
        return bool(_CONTENT.search(opened.read(_SEARCHED_BYTES)))
