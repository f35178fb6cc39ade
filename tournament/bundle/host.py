"""What runs in an agent's process while `bundle` finds out what it needs."""

from __future__ import annotations

from tournament.course.host import FolderHost
from tournament.course.watch import imported_files
from tournament.entrants.host import Host


class ListingHost(Host):
    """Loads it as the runner does, with this kit at hand."""

    def imported_files(self) -> list[str]:
        return sorted(imported_files())


class StrictListingHost(FolderHost, ListingHost):
    """Loads it as the grader does, where our packages cannot be taken for its own."""
