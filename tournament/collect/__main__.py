"""Collect labelled frames for training. Run it again to resume, or to add other kinds to the same folder."""

from __future__ import annotations

import time
from itertools import zip_longest
from pathlib import Path

from data import shards
from data.storage.folders import owned_folder
from data.support import commands
from data.support.errors import UserError
from tournament.collect.episodes import KINDS, Episode, plan, render
from tournament.engine.game import GRAPHICS, default_graphics
from tournament.processes import jobs


def _is_collected(folder: Path, episode: Episode) -> bool:
    path = folder / episode.file_name
    return path.exists() and (shards.read_header(path) or {}).get("frames", 0) >= episode.frames


def main() -> None:
    parser = commands.parser("tournament.collect", __doc__)
    parser.add_argument("kinds", nargs="+", choices=KINDS, metavar="KIND", help=f"the scene: {', '.join(KINDS)}")
    parser.add_argument("-n", "--frames", type=commands.number(int, 1, 10**7), required=True, help="of each kind")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="gets one file an episode")
    parser.add_argument("--graphics", choices=GRAPHICS, help="default: hd on a GPU, lit on a software renderer")
    parser.add_argument("--seed", type=commands.SEED, default=0, help="another seed gives other frames")
    jobs.add_options(parser)
    options = parser.parse_args()
    graphics = options.graphics or default_graphics()
    started = time.perf_counter()
    with owned_folder(options.output):
        plans = [plan(kind, graphics, options.seed, options.frames) for kind in dict.fromkeys(options.kinds)]
        # The kinds take turns, so that a collection that is stopped early is still a fair mix.
        episodes = [episode for turn in zip_longest(*plans) for episode in turn if episode]
        missing = [episode for episode in episodes if not _is_collected(options.output, episode)]
        total, new_frames = (sum(episode.frames for episode in chosen) for chosen in (episodes, missing))
        print(f"Graphics: {graphics}. {total - new_frames} of {total} frames are already there.")
        crashes = []
        with commands.progress("frames", total, total - new_frames) as advance:
            for episode, frames in jobs.run_jobs(render, missing, options.parallel, options.ray):
                if isinstance(frames, jobs.Crash):
                    crashes.append(f"{episode.file_name}: {frames.reason}")
                else:
                    shards.write_shard(options.output / episode.file_name, episode._asdict(), frames)
                advance(episode.frames)
    if crashes:
        raise UserError("Some episodes are missing. Run the command again to retry them.\n" + "\n".join(crashes))
    print(
        f"Wrote {new_frames} frames to {options.output} at {new_frames / (time.perf_counter() - started):.0f} a second."
    )


if __name__ == "__main__":
    commands.run(main)
