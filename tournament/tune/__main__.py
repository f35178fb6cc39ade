"""Search the constants that an agent declares with a range. Run it again to resume, or with more --trials."""

from __future__ import annotations

import argparse
import hashlib
import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from agents.sight.simulated import DetectorModel
from data.storage.files import atomic_write, write_json
from data.storage.folders import owned_folder
from data.support import commands
from data.support.errors import UserError
from tournament.engine.game import GRAPHICS, default_graphics
from tournament.entrants.fingerprints import Witness
from tournament.entrants.sources import Source, add_model_option, find_team, find_teams
from tournament.league.organiser import Venue
from tournament.league.store import Store, key_of, open_store
from tournament.match.rules import Rules
from tournament.processes import jobs
from tournament.tune.declarations import EXAMPLE, Declarations
from tournament.tune.fitting import fit_camera
from tournament.tune.matches import Matches, Setting
from tournament.tune.variants import Variant, loaded
from tournament.tune.verdict import Verdict

_VERSION = 1
_OPPONENTS = ["AI", "chaser_agent", "striker_agent"]
_TYPICAL_RANGE = 20  # m, at which the camera is described
_NO_LIMIT = 10**6  # goals; a limit would hide the differences between good values


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.tune", __doc__)
    add = parser.add_argument
    add("agent", metavar="AGENT", help=f"a folder, a package or a shipped agent, with lines such as `{EXAMPLE}`")
    add("--write", action="store_true", help="put the winner into the agent's source, if it did better")
    add("--only", nargs="+", metavar="NAME", help="the constants to search; default: all that have a range")
    add("--opponents", nargs="+", default=_OPPONENTS, metavar="TEAM", help="they take the starts in turn")
    add("--trials", type=commands.number(int, 2, 10**4), default=30, metavar="N", help="sets of values to try")
    add("--games", type=commands.number(int, 1, 10**4), metavar="N", help="for each; default: two an opponent")
    add("--test_games", type=commands.number(int, 3, 10**5), default=48, metavar="N", help="for the winner")
    add("-f", "--num_frames", type=commands.COUNT, default=600, help="steps in a match")
    add("--conceded", type=commands.number(float, 0, 10), default=0.0, metavar="W", help="the cost of a goal against")
    add("--camera", choices=("simulated", "real"), default="simulated", help="for an image agent")
    add("--camera_frames", type=commands.number(int, 20, 10**5), default=400, metavar="N", help="to fit it on")
    add("--graphics", choices=GRAPHICS, help="default: hd on a GPU, lit on a software renderer")
    add("--seed", type=commands.SEED, default=0, help="of the starts and the search")
    add("-o", "--output", type=Path, metavar="RUN", help="its folder; default: one under runs/tune for these settings")
    add_model_option(parser)
    jobs.add_options(parser, ray=False)
    options = parser.parse_args()
    options.games = options.games or 2 * len(options.opponents)
    if options.games < 2 * len(options.opponents) - 1:
        parser.error(f"--games must be at least {2 * len(options.opponents)}, to meet each opponent from both sides")
    return options


def _declarations(agent: Source, files: list[Path], only: list[str] | None) -> Declarations:
    declared = Declarations.read(files)
    if not declared.constants:
        raise UserError(f"{agent.name} declares no constants to tune. Give a number a range, as in `{EXAMPLE}`.")
    return declared.only(only) if only else declared


def _settings(options: argparse.Namespace, teams: list[Source], files: list[Path]) -> dict[str, Any]:
    """All that a resumed search must share with its beginning."""
    agent, *opponents = (Witness(team).fingerprint().digest for team in teams)
    code = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
    flags = ("only", "games", "num_frames", "conceded", "camera", "camera_frames", "graphics", "seed")
    given = {flag: getattr(options, flag) for flag in flags}
    return {"command": "tune", "version": _VERSION, "agent": agent, "code": code, "opponents": opponents, **given}


@contextmanager
def _run_folder(agent: Source, chosen: Path | None, settings: dict[str, Any]) -> Iterator[tuple[Path, Store]]:
    run = chosen or Path("runs", "tune", re.sub(r"\W", "_", agent.name) + "-" + key_of(settings)[:8])
    if any(run.resolve().is_relative_to(folder.resolve()) for folder in agent.inputs()):
        raise UserError(f"{run} is inside the agent, where it would be handed in. Choose a folder outside it with -o.")
    with owned_folder(run, settings), open_store(run / "matches") as store:
        yield run, store


def _camera(team: Variant, options: argparse.Namespace, store: Store, venue: Venue) -> DetectorModel | None:
    if team.agent_type != "image" or options.camera == "real":
        return None
    if not store.get("camera"):
        store.put("camera", fit_camera(team, options.camera_frames, options.graphics or default_graphics(), venue))
    camera = DetectorModel(*store.get("camera"))
    chance = camera.chance_of_finding(np.array(_TYPICAL_RANGE))
    spread = _TYPICAL_RANGE * (camera.range_error + _TYPICAL_RANGE * camera.range_error_growth)
    venue.tell(
        f"The simulated camera finds {chance:.0%} of pucks at {_TYPICAL_RANGE} m, and misjudges their distance by "
        f"{spread:.1f} m. It sees a false one in {camera.false_alarm_rate:.1%} of the frames that have none."
    )
    return camera


def _report(verdict: Verdict, declared: Declarations) -> None:
    width = max(len(name) for name in (*verdict.winner, "Constant"))
    print(f"\n{'Constant':{width}} {'Present':>9} {'Winner':>9}")
    for name, value in declared.present.items():
        print(f"{name:{width}} {value:>9} {verdict.winner[name]:>9}")
    print(f"\nGoals per 1,200 steps in {2 * len(verdict.after)} matches on fresh starts, with 95% intervals:")
    for name, scores in (("Present", verdict.before), ("Winner", verdict.after)):
        print("{:8} scores {:.2f}, concedes {:.2f}".format(name, *verdict.rates(scores)))
    print(f"Gain     {verdict.gain:+.2f}")
    if verdict.fault:
        print(f"The winner failed in one of these matches, so keep the present values: {verdict.fault}")
    elif not verdict.did_better:
        print("The winner did no better, so keep the present values. More --trials or --games may find better ones.")
    elif verdict.is_confirmed:
        print("The gain is confirmed.")
    else:
        print("The gain may be luck. More --test_games would tell.")


def _write(verdict: Verdict, declared: Declarations, run: Path) -> None:
    for number, file in enumerate(declared.rewritten(verdict.winner), 1):
        with atomic_write(run / "replaced" / f"{number}-{file.name}") as copy:
            copy.write(declared.sources[file])
    files = declared.write(verdict.winner)
    print(f"Wrote the winner into {', '.join(map(str, files))}. The earlier text is in {run / 'replaced'}.")


def main() -> None:
    options = _parse()
    from tournament.tune.search import Plan, Search  # after parsing, so that --help needs no Optuna

    (agent,), opponents = find_teams([options.agent], options.model), [*map(find_team, options.opponents)]
    with ExitStack() as stack:
        with loaded(agent) as team:
            files = team.python_files()
            declared, settings = (
                _declarations(agent, files, options.only),
                _settings(options, [agent, *opponents], files),
            )
            run, store = stack.enter_context(_run_folder(agent, options.output, settings))
            venue = Venue(run, options.parallel, progress=commands.progress, tell=lambda line: print(line, flush=True))
            venue.tell(
                f"Searching {len(declared.constants)} constant(s) of {agent.name}. The results are kept in {run}."
            )
            camera = _camera(team, options, store, venue)
        rules = Rules(options.num_frames, max_score=_NO_LIMIT, graphics=options.graphics)
        # A search that goes on from written values must not be tested on the starts that chose them.
        seed = int(key_of(options.seed, declared.present)[:7], 16)
        trial_starts, test_starts = (math.ceil(games / 2) for games in (options.games, options.test_games))
        plan = Plan(opponents, rules, options.trials, trial_starts, test_starts, options.conceded, seed)
        verdict = Search(Matches(Setting(agent, declared, camera), store, venue), plan, venue.tell).run()
        write_json(run / "result.json", verdict.to_json())
        _report(verdict, declared)
        if verdict.did_better and options.write:
            _write(verdict, declared, run)
        elif verdict.did_better:
            print("To put the winner into the source, run the same command with --write. No match is played again.")


if __name__ == "__main__":
    commands.run(main)
