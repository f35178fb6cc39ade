"""Collects labelled frames: `python -m tournament.collect`."""
