"""Searches the constants that an agent declares."""
