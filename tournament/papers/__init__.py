"""The published tables, measured again on this kit: `python -m tournament.papers`."""
