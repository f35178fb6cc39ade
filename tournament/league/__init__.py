"""Many matches and a fair table: `python -m tournament.league`."""
