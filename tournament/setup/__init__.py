"""Provides the engine and its game data: `python -m tournament.setup`."""
