"""Marks by the course's schedule, for one agent or a whole class: `python -m tournament.grade`."""
