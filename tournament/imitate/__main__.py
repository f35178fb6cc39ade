"""Teach your state agent to play as an expert or recordings do. It starts from a new network each time."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path
from statistics import mean

from data.storage.folders import owned_folder
from data.support import commands
from data.support.errors import UserError
from tournament.entrants.remote import agent_type_of
from tournament.entrants.sources import Kind, Source, find_team
from tournament.imitate.demonstrations import Demonstration, recorded_demonstrations, recordings_in
from tournament.league.competition import play_pairings
from tournament.league.organiser import Venue
from tournament.league.outputs import write_reports
from tournament.league.terminal import print_table
from tournament.match.rules import Rules
from tournament.processes import jobs
from tournament.replay.scenes import SIDES


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.imitate", __doc__)
    add = parser.add_argument
    add("expert", nargs="?", metavar="EXPERT", help="a shipped agent, an importable package, a folder or a zip")
    add("--agent", type=Path, required=True, metavar="FOLDER", help="your agent, from `tournament.new`")
    add("--recordings", type=Path, nargs="+", metavar="DIR", help="recordings to learn from, or folders of them")
    add("--side", choices=SIDES, help="the one to learn from in those; default: each whose actions are known")
    add("--rounds", type=commands.number(int, 0, 100), default=2, help="of DAgger, which needs an EXPERT")
    add("--games", type=commands.COUNT, default=6, metavar="N", help="matches to learn from in each round")
    add("--epochs", type=commands.COUNT, default=10, metavar="N", help="in each round")
    add("--rate", type=commands.number(float, 0, 1), default=1e-2, help="learning rate at the start of each round")
    add("--opponents", nargs="+", default=["AI", "chaser_agent"], metavar="TEAM", help="whom both play")
    add("--test_games", type=commands.COUNT, default=4, metavar="N", help="against each of those, at the end")
    add("-f", "--num_frames", type=commands.COUNT, default=Rules().steps, help="steps in a match")
    add("--seed", type=commands.SEED, default=0, help="of the random numbers")
    add("-o", "--output", type=Path, metavar="RUN", help="its folder; default: a new one under runs/AGENT")
    jobs.add_options(parser, ray=False)
    options = parser.parse_args()
    if not (options.expert or options.recordings):
        parser.error("name an EXPERT, or give --recordings")
    if options.side and not options.recordings:
        parser.error("--side needs --recordings")
    return options


def _expert(text: str) -> Source:
    expert = find_team(text)
    if expert.kind is Kind.AI:
        raise UserError("The engine does not tell what its AI does, so that cannot be imitated. Try striker_agent.")
    return expert._replace(name=f"{expert.name} (expert)")


def _read_recordings(places: list[Path], side: str | None) -> list[Demonstration]:
    paths = recordings_in(places)
    if not (found := list(recorded_demonstrations(paths, side))):
        raise UserError("The recordings hold no actions to learn from. Those of the engine's AI are unknown.")
    scored, conceded = (mean(goals) for goals in zip(*(demonstration.score for demonstration in found)))
    print(f"Learning from {len(found)} side(s) in {len(paths)} recording(s).", end=" ")
    print(f"There, they scored {scored:.2f} and conceded {conceded:.2f} goals a match.", flush=True)
    return found


def _compare(teams: list[Source], opponents: list[Source], options: argparse.Namespace, venue: Venue) -> None:
    pairings = [(team, opponent) for team in teams for opponent in opponents]
    starts, fresh_seed = -(-options.test_games // 2), options.seed + 1
    league = play_pairings(pairings, starts, fresh_seed, venue, Rules(options.num_frames))
    write_reports(league, venue.folder)
    print(f"On fresh starts, against {' and '.join(opponent.name for opponent in opponents)}:")
    print_table(league.standing(team.name) for team in teams)


def main() -> None:
    options = _parse()
    experts, opponents = [_expert(options.expert)] if options.expert else [], [*map(find_team, options.opponents)]
    import torch  # after parsing, so that --help does not load it

    from tournament.imitate.school import School, Syllabus
    from tournament.own.package import load_agent
    from tournament.own.runs import run_folder

    torch.set_num_threads(1)  # the batches are too small to share out; the cores go to the matches
    torch.manual_seed(options.seed)
    agent = load_agent(options.agent)
    for team in (*experts, *opponents):
        agent_type_of(team)  # so that one which does not load is an error now
    recorded = _read_recordings(options.recordings, options.side) if options.recordings else []
    run = run_folder(agent, "imitate", options.output, resumes=lambda run: False)
    if (run / "curves").exists():
        raise UserError(f"{run} already holds a run. Choose a new or empty folder.")
    with owned_folder(run, {"command": "imitate", "expert": experts[0].name if experts else None}):
        venue = Venue(run / "league", options.parallel, progress=commands.progress)
        how = options.games, options.epochs, options.rate, options.seed, Rules(options.num_frames)
        school = School(agent, Syllabus(experts[0] if experts else None, opponents, *how), run, venue)
        school.study(recorded)
        for number in range(1 + options.rounds * len(experts)):
            examples, agreement = school.teach_round(number)
            stage = f"DAgger {number} of {options.rounds}" if number else "Cloning"
            print(
                f"{stage}: {examples:,} examples; the expert's move in {agreement:.0%} of held-out steps.", flush=True
            )
        print(f"The clone is ready. {agent.install(school.network, run)}", flush=True)
        _compare([*experts, school.clone()], opponents, options, venue)
    print(f"Next: python -m tournament.selfplay --agent {shlex.quote(str(agent.folder))}")


if __name__ == "__main__":
    commands.run(main)
