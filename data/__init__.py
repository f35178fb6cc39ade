"""Recordings and labelled frames: formats, safe reading, labels, projection and splits."""
