"""Which system this is."""

import sys

IS_LINUX = sys.platform == "linux"
IS_MACOS = sys.platform == "darwin"
IS_WINDOWS = sys.platform == "win32"
CAN_FORK = IS_LINUX  # macOS has the call too, but its own libraries do not survive it
