"""Labelled frames: their labels, the index over them, and how they are split."""
