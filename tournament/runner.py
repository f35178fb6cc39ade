"""Play a match of ice hockey between two teams."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data import rink
from data.storage.files import Unfinished, growing_output, write_json
from data.storage.outputs import check_outputs
from data.support import commands
from data.support.errors import UserError
from data.support.system import cores
from tournament.engine.game import default_graphics
from tournament.entrants import sources
from tournament.entrants.remote import RemoteTeam, controller_for
from tournament.entrants.runners import AIRunner, RunnerInfo, TeamRunner
from tournament.match import loop
from tournament.match.result import MatchResult
from tournament.match.rules import Rules
from tournament.match.scripts import Match, MatchException
from tournament.processes import jobs

# Scripts written for the course's kit import these from here.
__all__ = ["AIRunner", "Match", "MatchException", "RunnerInfo", "TeamRunner"]


class Job(NamedTuple):
    teams: list[sources.Source]
    rules: Rules
    record_images: bool
    video: Path | None
    recording: Path | None
    json: Path | None

    @property
    def outputs(self) -> list[Path | None]:
        return [self.video, self.recording, self.json]


def _recorders(job: Job, renders: bool, stack: ExitStack) -> list[loop.Observer]:
    # Imported here, because Pillow and ffmpeg would slow the start of every match that is not recorded.
    from data.recordings import recording_writer
    from tournament.match.recording import recording_to

    observers = []
    if job.video:
        from tournament.replay.video import video_writer

        video = video_writer(stack.enter_context(growing_output(job.video)))
        observers.append(recording_to(stack.enter_context(video), renders))
    if job.recording:
        write = stack.enter_context(recording_writer(job.recording))
        observers.append(recording_to(write, job.record_images, job.record_images))
    return observers


def play(job: Job, tick: Callable[[float], None] | None = None) -> MatchResult:
    with suppress(Unfinished), ExitStack() as stack:
        red, blue = (stack.enter_context(controller_for(source)) for source in job.teams)
        python_teams = [team for team in (red, blue) if isinstance(team, RemoteTeam)]
        for team in python_teams:
            team.unpack()  # so that a wrong folder is an error, and not a forfeit
        match = loop.Match.between(red, blue, job.rules, wants_notes=bool(job.video or job.recording))
        check_outputs(job.outputs, [path for team in python_teams for path in team.files_read()])
        renders = match.has_image_agent or job.record_images or bool(job.video and job.rules.graphics)
        print(f"Graphics: {job.rules.graphics or default_graphics() if renders else 'none needed'}", flush=True)
        observers = _recorders(job, renders, stack) if job.video or job.recording else []
        result = match.play(observers, job.record_images or (renders and bool(job.video)), job.record_images, tick)
        if result.forfeited:
            raise Unfinished  # which keeps any earlier recording and video
    if job.json:
        write_json(job.json, {"version": 1, **result.to_json()})
    return result


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.runner", __doc__)
    parser.add_argument("team1", help=f"red: {sources.HELP}")
    parser.add_argument("team2", help="blue")
    parser.add_argument("-r", "--record_video", type=Path, metavar="FILE", help="an mp4 or gif")
    parser.add_argument("-s", "--record_state", type=Path, metavar="FILE", help="a recording, one pickle a step")
    parser.add_argument("--record_images", action="store_true", help="add the cameras' frames and labels to it")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the result")
    Rules.add_options(parser)
    parser.add_argument(
        "-j", "--parallel", type=commands.COUNT, metavar="N", help="play N matches; files become name.{i}.ext"
    )
    coordinate = commands.number(float, -200, 200)
    parser.add_argument("--ball_location", type=coordinate, nargs=2, metavar=("X", "Z"), help="default: 0 0")
    parser.add_argument("--ball_velocity", type=coordinate, nargs=2, metavar=("X", "Z"), default=[0, 0], help="in m/s")
    parser.add_argument(
        "--seed", type=commands.SEED, help="draw the puck's start, within 1.5 m of the centre, and the item seed"
    )
    parser.add_argument(
        "--item_seed",
        type=commands.SEED,
        metavar="N",
        help="of the boxes' items and the teams' random numbers; default: drawn by --seed, or 0",
    )
    sources.add_model_option(parser)
    options = parser.parse_args()
    if options.record_images and not options.record_state:
        parser.error("--record_images needs -s FILE to store them in")
    try:
        check_outputs([options.record_video, options.record_state, options.json])
    except UserError as error:
        parser.error(str(error))
    if options.ball_location and rink.nearest_wall(np.array(complex(*options.ball_location)))[0] < 0:
        parser.error("--ball_location is outside the rink")
    return options


def _rules_of(number: int, options: argparse.Namespace) -> Rules:
    """The first match is as the options give it, with --seed drawing what they leave open. Later ones all vary."""
    x, z = options.ball_location or (0, 0)
    given = Rules.from_options(options)._replace(puck=(x, z), puck_velocity=tuple(options.ball_velocity))
    drawn = given.varied(options.seed or 0, number)
    if number > 0:
        return drawn
    rules = given if options.seed is None else drawn
    if options.ball_location:
        rules = rules._replace(puck=given.puck)
    return rules if options.item_seed is None else rules._replace(item_seed=options.item_seed)


def _plan(options: argparse.Namespace) -> list[Job]:
    teams = sources.find_teams([options.team1, options.team2], options.model)
    planned = []
    for number in range(options.parallel or 1):
        files = [
            path.with_suffix(f".{number}{path.suffix}") if path and options.parallel else path
            for path in (options.record_video, options.record_state, options.json)
        ]
        planned.append(Job(teams, _rules_of(number, options), options.record_images, *files))
    outputs = [path for job in planned for path in job.outputs]
    check_outputs(outputs, [path for team in teams for path in team.inputs()])
    return planned


def main() -> None:
    planned = _plan(_parse())
    results: list[Any] = [None] * len(planned)
    if len(planned) == 1:
        with commands.progress("steps", planned[0].rules.steps) as advance:
            results[0] = play(planned[0], advance)
    else:
        with commands.progress("matches", len(planned)) as advance:
            for job, outcome in jobs.run_jobs(play, planned, cores()):
                results[planned.index(job)] = outcome
                advance(1)
    played = [result for result in results if not isinstance(result, jobs.Crash)]
    for line in dict.fromkeys(line for result in played for line in result.complaints()):
        print(line, file=sys.stderr, flush=True)
    for result in played:
        print("Match results", list(result.score))
    if crashes := [
        f"match {number}: {result.reason}" for number, result in enumerate(results) if isinstance(result, jobs.Crash)
    ]:
        raise UserError("; ".join(crashes))


if __name__ == "__main__":
    commands.run(main)
