"""A league's replays: one small file a match, which the report loads on a click."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path

from data.storage.files import atomic_write, check_version, read_json, write_json
from data.support.errors import UserError
from tournament.league.records import LeagueMatch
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


def write_index(league_folder: Path, matches: Iterable[LeagueMatch]) -> None:
    """Lists the replays of the latest league, since the folder also keeps those of earlier ones."""
    files = [match.replay for match in matches if match.replay]
    write_json(league_folder / INDEX, {"version": _VERSION, "replays": files})


def replay_files(league_folder: Path) -> list[Path]:
    index = read_json(league_folder / INDEX)
    check_version(league_folder / INDEX, index.get("version"), _VERSION)
    return [league_folder / name for name in index["replays"]]
