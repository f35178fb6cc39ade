"""Trains the shipped readers on public photographs, and scores them on people whom they never saw."""
