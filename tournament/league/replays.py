"""A league's replays: one small file a match, which the report loads on a click."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path

from data.storage.files import atomic_write, check_version, read_json, write_json
from data.support.errors import MALFORMED, UserError
from tournament.league.records import LeagueMatch
from tournament.league.standings import appearances_by_team
from tournament.replay.clips import Clip
from tournament.replay.packing import unpack
from tournament.replay.page import clip_script

FOLDER = "replays"
INDEX = f"{FOLDER}/index.json"
_VERSION = 1


def save_replay(league_folder: Path, packed_clip: bytes) -> str:
    """The name comes from the contents, so that playing a match again never changes what an earlier report shows."""
    name = hashlib.sha256(packed_clip).hexdigest()[:16]
    with atomic_write(league_folder / FOLDER / f"{name}.js") as file:
        file.write(clip_script(name, packed_clip))
    return f"{FOLDER}/{name}.js"


def read_replay(path: Path) -> Clip:
    try:
        *_, clip_text, _ = path.read_bytes().split(b'"')  # the script's last string
        return unpack(base64.b64decode(clip_text))
    except (ValueError, UserError) as error:
        raise UserError(f"{path} is not a whole replay: {error}") from None


def write_index(league_folder: Path, ranked_names: Iterable[str], matches: Iterable[LeagueMatch]) -> None:
    """Lists each team's replays in the latest league, since the folder also keeps those of earlier ones."""
    by_team = appearances_by_team(match for match in matches if match.replay)
    teams = {name: [each.match.replay for each in by_team.get(name, ())] for name in ranked_names}
    write_json(league_folder / INDEX, {"version": _VERSION, "teams": teams})


def replays_by_team(league_folder: Path) -> dict[str, list[Path]]:
    """The best team comes first."""
    path = league_folder / INDEX
    index = read_json(path)
    try:
        check_version(path, index["version"], _VERSION)
        return {team: [league_folder / name for name in names] for team, names in index["teams"].items()}
    except MALFORMED:
        raise UserError(f"{path} is not a list of replays. Run the league again to write it.") from None
