"""Imitation learning for a state agent: `python -m tournament.imitate`."""
