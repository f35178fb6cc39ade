"""Finds teams, and runs each in a process of its own."""
