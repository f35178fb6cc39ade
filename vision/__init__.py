"""From frames to detections: PuckNet, its training and its evaluation."""

import sys
from pathlib import Path

# A `data` package in the working directory must not be taken for ours.
sys.path.insert(0, str(Path(__file__).parents[1]))
__import__("data")
del sys.path[0]
