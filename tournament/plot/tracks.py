"""Where a team drove and shot, turned so that it always attacks to the right."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from agents.world import side_sign
from data.support.errors import UserError
from tournament.league.replays import read_replay, replays_by_team
from tournament.replay.clips import Clip, read_clip
from tournament.replay.events import Shot, find_events

MOST_TEAMS = 6  # of a league, unless teams are named
TO_PAGE = -1j  # multiplying by it turns the rink a quarter, so that red's goal is on the left


@dataclass
class Tracks:
    """Points are complex numbers on the page. They are NaN while play is paused, which breaks a drawn line."""

    name: str
    karts: list[np.ndarray] = field(default_factory=list)  # (steps, the team's karts) for each match
    puck: list[np.ndarray] = field(default_factory=list)  # (steps,) for each match
    shots: list[Shot] = field(default_factory=list)

    def add(self, clip: Clip, side: int) -> None:
        events, turn = find_events(clip), TO_PAGE * side_sign(side)
        turn_in_play = np.where(events.in_play, turn, np.nan)
        self.karts.append(clip.positions[:, side::2] * turn_in_play[:, None])
        self.puck.append(clip.puck * turn_in_play)
        self.shots += [
            shot._replace(position=shot.position * turn, velocity=shot.velocity * turn)
            for shot in events.shots
            if shot.player % 2 == side
        ]


def _check_names(wanted: list[str], known: list[str], source: Path) -> None:
    for name in wanted:
        if name not in known:
            raise UserError(f"{source} has no team {name!r}. Its teams are: {', '.join(known)}.")


def tracks_in_recording(path: Path, teams: list[str] | None) -> list[Tracks]:
    """`teams` holds names, or the colours red and blue."""
    clip, found = read_clip(path), []
    _check_names(teams or [], list(dict.fromkeys([*clip.names, "red", "blue"])), path)
    for side, (name, colour) in enumerate(zip(clip.names, ("red", "blue"))):
        if not teams or name in teams or colour in teams:
            found.append(Tracks(name if name.lower() == colour else f"{name} ({colour})"))
            found[-1].add(clip, side)
    return found


def tracks_in_league(folder: Path, teams: list[str] | None) -> list[Tracks]:
    """The named teams, or else the best few, over all their matches."""
    files = {team: paths for team, paths in replays_by_team(folder).items() if paths}
    if not files:
        raise UserError(f"{folder} has no replays to draw.")
    _check_names(teams or [], list(files), folder)
    found = [Tracks(name) for name in teams or list(files)[:MOST_TEAMS]]
    for tracks in found:
        for clip in map(read_replay, files[tracks.name]):
            tracks.add(clip, clip.names.index(tracks.name))
    return found
