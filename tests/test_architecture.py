import ast
import re
import subprocess
import sys

import pytest
from conftest import ENVIRONMENT, ROOT

LAYERS = ("data", "vision", "agents", "tournament")
DOCS = "\n".join(path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
COMMANDS = sorted(set(re.findall(r"python -m ((?:tournament|vision)\.[\w.]+\w)", DOCS)))


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    forbidden = {*LAYERS[LAYERS.index(layer) + 1 :], "pystk"}  # the engine is loaded by name, in one module
    assert not [(path, name) for path in (ROOT / layer).rglob("*.py") for name in imports_of(path) if name in forbidden]


def loads_torch(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", *arguments],
        env=ENVIRONMENT | {"PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return bool(re.search(r"\| +torch$", done.stderr, re.MULTILINE)), done.stdout


@pytest.mark.parametrize("module", COMMANDS)
def test_every_documented_command_has_its_flags_and_a_quick_help(module):
    used_torch, text = loads_torch(module, "--help")
    assert not used_torch
    assert not re.search(r"default:\s+[\[(]", text)  # a list is shown as it would be typed
    for line in re.findall(rf"python -m {re.escape(module)} [^\n`#]*", DOCS):
        assert set(re.findall(r" (--?[a-z_]+)", line)) <= set(re.findall(r"--?[a-z_]+", text))


def test_a_headless_match_does_not_load_torch():
    assert not loads_torch("tournament.runner", "our_agent_true", "striker_agent", "-f", "3")[0]
