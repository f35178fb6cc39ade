"""Gets agents marked, and saves the marks as they come, so that a run can be stopped and go on later."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from data.support.errors import MachineFault, UserError
from tournament.grade.schedule import Grading, Task, new_grading, play_schedule
from tournament.league.reuse import ReusableResults
from tournament.league.store import Store, key_of
from tournament.processes import jobs


def _our_judging_code() -> str:
    files = (file for name in ("course", "grade") for file in sorted((Path(__file__).parents[1] / name).glob("*.py")))
    return key_of([file.read_text(encoding="utf-8") for file in files])


class Marker:
    """With `again`, saved marks are ignored. `tell` is given what the user should know."""

    def __init__(self, store: Store, again: bool, tell: Callable[[str], None]) -> None:
        self._results, self._again, self._tell = ReusableResults(store), again, tell
        self._code = _our_judging_code()

    def mark_one(self, task: Task, advance: Callable[[Grading], None]) -> Grading:
        """In this process. `advance` is called after each match."""
        grading = self._saved(task)
        if grading.is_finished:
            self._tell("These marks were saved earlier, and nothing has changed since. --again plays them again.")
            return grading
        if grading.sheet.opponents:
            self._tell(f"Going on after the {len(grading.sheet.act_seconds)} matches that are saved.")
        for _ in play_schedule(task, grading, self._tell):
            # Matches without frames are quick, so they start over rather than go on with another object.
            if grading.is_finished or grading.rendered_in:
                self._save(task, grading)
            advance(grading)
        return grading

    def mark_many(self, tasks: Sequence[Task], workers: int, ray_address: str | None) -> Iterator[tuple[Task, Grading]]:
        """As they finish. Each agent is one job, so that one object plays all of its matches."""
        saved = {task: grading for task in tasks if (grading := self._saved(task)).is_finished}
        if saved:
            self._tell(f"{len(saved)} of {len(tasks)} submissions are marked already. --again plays them again.")
        yield from saved.items()
        missing = [task for task in tasks if task not in saved]
        with closing(jobs.run_jobs(_mark_whole, missing, workers, ray_address)) as finished:
            for task, outcome in finished:
                grading = _unmarked(task, outcome.reason) if isinstance(outcome, jobs.Crash) else outcome
                self._save(task, grading)
                yield task, grading

    def tell_of_changes(self) -> None:
        """Call it last, as it reads the teams' files afresh."""
        if changed := self._results.teams_changed_meanwhile():
            self._tell(f"The files of {', '.join(changed)} changed during play, so the next run will mark afresh.")

    def _key(self, task: Task) -> str:
        teams = [(team.name, team.where) for team in task.teams]
        return key_of("grade", teams, task.rules, task.is_quick, self._code)

    def _save(self, task: Task, grading: Grading) -> None:
        """An agent that does not load is quickly tried again, and a missing mark must be."""
        if grading.fingerprints and not grading.sheet.no_mark:
            by_team, graphics = [*zip(*grading.fingerprints)], grading.rendered_in
            self._results.put(self._key(task), grading.to_json(), task.teams, by_team, bool(graphics), graphics)

    def _saved(self, task: Task) -> Grading:
        """A new one, unless all that decided the saved one is still the same."""
        stored = None if self._again else self._results.get(self._key(task), task.teams, task.graphics())
        return Grading.from_json(stored) if stored else new_grading(task)


def _unmarked(task: Task, reason: str) -> Grading:
    grading = new_grading(task)
    grading.sheet.no_mark, grading.is_finished = f"It could not be graded on this machine: {reason}", True
    return grading


def _mark_whole(task: Task) -> Grading:
    """One job. Whatever goes wrong with one submission, the others are still marked."""
    grading = new_grading(task)
    try:
        for _ in play_schedule(task, grading, lambda line: print(line, file=sys.stderr, flush=True)):
            pass
    except (UserError, MachineFault) as error:
        return _unmarked(task, str(error))
    except OSError as error:
        return _unmarked(task, error.strerror or str(error))
    return grading
