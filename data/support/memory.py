"""Keeps the cost of large arrays down."""


def reuse_freed_memory() -> None:
    """glibc hands blocks back to the system unless it has seen a larger one freed, and new pages are slow."""
    bytes(30 * 2**20)
