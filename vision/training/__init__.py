"""Trains PuckNet. Nothing here is needed in play."""
