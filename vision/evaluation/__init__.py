"""Scores a detector, and draws where it fails."""
