"""Everything that runs matches on the engine."""

import sys
from importlib import import_module
from pathlib import Path

# These names are common, and `python -m` would take the working directory's in place of ours.
sys.path.insert(0, str(Path(__file__).parents[1]))
for _sibling in ("vision", "agents"):
    import_module(_sibling)
del sys.path[0]
