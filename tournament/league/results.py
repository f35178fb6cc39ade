"""Results as JSON, for `tournament.grade` and `tournament.selfplay.choose`."""

from __future__ import annotations

import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from data.support import commands
from tournament.league.fixtures import Fixture
from tournament.league.organiser import Venue, organiser_at


def results_of(
    fixtures: Sequence[Fixture], folder: Path, workers: int, ray_address: str | None = None
) -> Generator[dict[str, Any] | None, None, None]:
    venue = Venue(folder, workers, ray_address, False, commands.progress, lambda line: print(line, file=sys.stderr))
    with organiser_at(venue) as organiser, closing(organiser.play(fixtures)) as matches:
        for match in matches:
            yield None if organiser.left_out else match.to_stored()
        yield from [None] * len(organiser.left_out)
