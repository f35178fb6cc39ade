"""Submissions for the course: `python -m tournament.bundle`."""
