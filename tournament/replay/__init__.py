"""Videos and web pages of recorded matches: `python -m tournament.replay`."""
