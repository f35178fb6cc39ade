"""Say what the course's grader would make of an agent, and test its written rules, in a short match from each side."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from data.support import commands
from tournament import course
from tournament.bundle.packing import as_handed_in
from tournament.course.findings import Cost
from tournament.course.team import add_options
from tournament.course.trial import Trial, try_out
from tournament.entrants import sources
from tournament.match.rules import Rules


def _time_used(trial: Trial) -> str:
    seconds, budget = trial.match_seconds or 0, course.match_budget(trial.agent_type)
    return (
        f"act takes {1000 * seconds / course.STEPS:.2f} ms a step, or {seconds:.1f} s a match. "
        f"The course allows {1000 * budget / course.STEPS:g} ms, or {budget:g} s."
    )


def report(trial: Trial) -> int:
    """Print the findings and the verdict, and return the exit status."""
    if trial.match_seconds is not None:
        print(_time_used(trial))
    for finding in trial.findings:
        print(finding)
    if trial.found(Cost.FAILS, Cost.NOT_PORTABLE):
        print("Not ready.")
        return 1
    print("It follows the protocol. The course's local grader would mark it.")
    if trial.found(Cost.BREAKS_RULE):
        print("Not ready. The staff can still hold it to the written rules.")
        return 1
    return 0


def main() -> int:
    parser = commands.parser("tournament.check", __doc__)
    parser.add_argument("agent", help="a folder, a zip, an importable package or a shipped agent")
    parser.add_argument("-f", "--num_frames", type=commands.COUNT, default=80, help="steps in each match")
    add_options(parser, graphics_default="hd on a GPU, lit on a software renderer")
    options = parser.parse_args()
    rules = Rules(options.num_frames, graphics=options.graphics, act_timeout=options.act_timeout)
    with TemporaryDirectory(prefix="stk-hockey-") as scratch:
        source = as_handed_in(sources.find_team(options.agent), Path(scratch, "submission.zip"), print)
        return report(try_out(source, rules))


if __name__ == "__main__":
    commands.run(main)
