"""Starter agents: `python -m tournament.new`."""
