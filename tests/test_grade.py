"""Marks for one agent and for a class. Matches are cut short, but for the first test's."""

# ruff: noqa: F811
import csv
import json
import shutil
from contextlib import closing

import numpy as np
import pytest
import torch
from conftest import ROOT, write_agent
from in_process import run_here  # noqa: F401
from odd_agents import ODD_AGENTS, PLAYS, Odd
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from data.support.errors import UserError
from tournament import course
from tournament.course.likeness import find_likenesses, holdings_of
from tournament.entrants.sources import find_team
from tournament.grade import feedback, tables
from tournament.grade.marks import Marksheet, OpponentMark
from tournament.grade.pace import Pace
from tournament.grade.schedule import Grading, Task, new_grading, play_schedule
from tournament.grade.submissions import submissions_in
from tournament.match.rules import Rules

GRADE = "tournament.grade"
COUNTS_MATCHES = "if self.step == 1: open(os.environ['LOG'], 'a').write(f'{self.matches} ')"


@pytest.fixture
def short(monkeypatch, tmp_path):
    """Matches of three steps, with a time budget to match. Agents may write to the log that this returns."""
    monkeypatch.setattr(course, "STEPS", 3)
    monkeypatch.setitem(course.ACT_BUDGET, "state", 0.1)
    monkeypatch.setenv("LOG", str(tmp_path / "matches.log"))
    return tmp_path / "matches.log"


def task_for(odd, place, *opponents, steps=3, **rules):
    return Task(find_team(str(odd.write(place))), tuple(map(find_team, opponents)), Rules(steps, **rules))


def graded(task, grading=None):
    grading = grading or new_grading(task)
    for _ in play_schedule(task, grading, print):
        pass
    return grading


def test_a_full_mark_is_printed_as_the_course_prints_it(cli):
    idle, total = cli(GRADE, "our_agent_true", "--opponents", "idle_agent").stdout.splitlines()
    assert idle == f"idle_agent: 25 / 25  24 goals scored in 8 games ({'  '.join(['3:0'] * 8)})"
    assert total == "total score 25 / 25"
    assert [course.mark(goals, 8) for goals in (0, 1, 4, 7, 20)] == [0, 3, 13, 22, 25]


def test_one_object_plays_on_after_a_failure_that_costs_one_opponent(tmp_path, short):
    odd = Odd(PLAYS, act=f"{COUNTS_MATCHES}\n{ODD_AGENTS['raises_once'].act}")
    first, second = graded(task_for(odd, tmp_path, "AI", "idle_agent")).sheet.opponents
    assert short.read_text().split() == [str(number) for number in range(1, 11)]
    assert (first.points, first.line, len(second.scores)) == (0, "a match failed", 8)


@pytest.mark.parametrize(
    ("act", "cause"), [("sys.exit()", "ends the grader"), ("os._exit(3)", "status 3"), ("time.sleep(99)", "not return")]
)
def test_an_agent_that_exits_dies_or_hangs_loses_even_the_points_that_it_had(tmp_path, act, cause):
    task = task_for(Odd(PLAYS, act=act), tmp_path, "idle_agent", "AI", act_timeout=0.3 if "sleep" in act else 60)
    grading = new_grading(task)
    grading.sheet.opponents.append(OpponentMark("idle_agent", [(3, 0)] * 8))
    sheet = graded(task, grading).sheet
    assert sheet.total == 0 and cause in sheet.message


def test_a_time_overrun_stops_the_team_for_that_match_and_is_in_the_json(tmp_path, run_here, short):
    Odd(PLAYS, act=f"{COUNTS_MATCHES}\nif self.matches == 2: time.sleep(0.35); assert self.step == 1").write(tmp_path)
    output = run_here(GRADE, "odd.zip", "--opponents", "AI", "--json", "marks.json")
    (mark,) = json.loads((tmp_path / "marks.json").read_text())["opponents"]
    assert (mark["over_budget"], len(mark["scores"])) == (1, 8) and "over the time budget" in output


def test_the_team_that_failed_is_blamed(tmp_path, run_here, short):
    write_agent(tmp_path / "raises", "raise ValueError('mine')")
    write_agent(tmp_path / "typo", top="import nothing_of_this_name")
    for opponent in ("raises", "typo"):
        with pytest.raises(UserError, match="no fair mark"):
            run_here(GRADE, write_agent(tmp_path / "fine"), "--opponents", opponent)
    for agent, status, cause in (("raises", 0, "ValueError: mine"), ("typo", 1, "nothing_of_this_name")):
        run_here(GRADE, agent, "--opponents", "AI", "--json", "marks.json", status=status)
        text = (tmp_path / "marks.json").read_text()
        assert json.loads(text)["total"] == 0 and cause in text and str(tmp_path) not in text


def test_saved_marks_are_reused_only_while_nothing_has_changed(tmp_path, run_here, short):
    package, opponent = Odd(PLAYS, act=COUNTS_MATCHES, zipped=False).write(tmp_path), write_agent(tmp_path / "rival")
    shutil.copytree(ROOT / "tests/stored/grade", tmp_path / "runs/grade")  # what 0.1.0 saved opens, and does not count

    def matches_played(*flags):
        short.write_text("")
        run_here(GRADE, package, "--opponents", opponent, "--quick", *flags)
        return len(short.read_text().split())

    assert [matches_played(), matches_played(), matches_played("--again")] == [2, 0, 2]
    for changed in (package / "player.py", opponent / "__init__.py"):
        changed.write_text(changed.read_text() + "\n# edited")
        assert matches_played() == 2


def test_an_interrupted_grading_goes_on_where_it_stopped_and_says_so(tmp_path, short):
    task = task_for(Odd(PLAYS, act=COUNTS_MATCHES), tmp_path, "AI")
    grading = new_grading(task)
    with closing(play_schedule(task, grading, print)) as matches:
        for _ in range(5):
            next(matches)
    sheet = graded(task, Grading.from_json(json.loads(json.dumps(grading.to_json())))).sheet
    assert short.read_text().split() == [*"12345123"] and len(sheet.opponents[0].scores) == 8
    assert any("new Team object" in finding.text for finding in sheet.findings)


def test_marks_that_0_1_0_wrote_still_open():
    stored = json.loads((ROOT / "tests/stored/grade.json").read_text())
    written = json.loads(json.dumps(Marksheet.from_json(stored).to_json()))
    assert stored["opponents"][0].items() <= written["opponents"][0].items()
    assert all(written[key] == stored[key] for key in ("version", "total", "out_of"))


def test_hd_is_the_default_and_a_long_wait_is_foretold(monkeypatch):
    assert Task(find_team("our_agent"), (), Rules()).graphics() == "hd"
    said, clock = [], iter([0.0, 7.0])
    with monkeypatch.context() as patch:
        patch.setattr("time.monotonic", lambda: next(clock))
        pace = Pace("mine", 32 * 1200, "hd", False, said.append)
        for _ in range(20):
            pace.tick(1)
    assert len(said) == 1 and "up to 7.5 hours" in said[0] and "--quick" in said[0]


def test_an_estimate_pools_its_goals_and_is_called_one():
    marks = [OpponentMark(name, [(goals, 0)], [1.0]) for name, goals in zip("abcd", (2, 0, 0, 0))]
    line = tables.total_line(Marksheet("mine", 100, is_estimate=True, opponents=marks))
    assert line == "estimated score 52 / 100 (likely 8 to 100): an estimate from 4 of the 32 matches"


def test_the_same_weights_and_source_are_known_through_new_names_comments_and_saves(tmp_path):
    weights = {name: torch.rand(20, 20, generator=torch.manual_seed(seed)) for seed, name in enumerate("ac")}
    for name, act, tensor in (("a", "", "a"), ("b", "# mine\r", "a"), ("c", "actions.pop()", "c")):
        package = Odd(PLAYS, act=act, zipped=False).write(tmp_path / name)
        torch.save({name: weights[tensor]}, package / f"{name}.th")
        np.save(package / "scale.npy", 1.0)
    found = find_likenesses({name: holdings_of(tmp_path / name / "state_agent") for name in "abc"}, "abc")
    assert sorted(map(str, found)) == [
        "The same source: a (player.py); b (player.py)",
        "The same weights: a (a.th); b (b.th)",
    ]


def test_every_submission_is_found_even_if_it_cannot_play(tmp_path):
    for name in ("b.zip", "b/player.py", "A.rar", "c/handed in.ZIP", "notes.txt", ".hidden.zip", "Jos\udce9.zip"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    said = []
    names = [submission.name.rpartition("/")[2] for submission in submissions_in(tmp_path, said.append)]
    assert sorted(names) == ["A", "Jos\\xe9", "b", "b.zip", "c"] and said[0].endswith(": notes.txt")


def test_pages_get_safe_and_distinct_names(tmp_path):
    names = [path.name for path in feedback.page_paths(tmp_path, ["Ann", "ann", "../x", "a b", "a_b", "é" * 300])]
    assert names == ["Ann.html", "ann-2.html", "_x.html", "a_b.html", "a_b-5.html", "é" * 100 + ".html"]


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("its `act` ran no `<b>` file.", "<p>Its <code>act</code> ran no <code>&lt;b&gt;</code> file.</p>"),
        ("player.py, line 3, is wrong.", "<p><code>player.py</code>, line 3, is wrong.</p>"),
        ("it raised a ` and\n  then a `", "<pre>It raised a ` and\n  then a `</pre>"),
    ],
)
def test_advice_is_set_as_sentences_and_code(tmp_path, message, shown):
    feedback.write_page(tmp_path / "page.html", Grading(Marksheet("ann", 25, message=message)))
    page = (tmp_path / "page.html").read_text()
    assert page.startswith("<!doctype html>") and shown in page


def test_a_class_gets_marks_pages_and_likenesses(tmp_path, run_here, monkeypatch, browser):
    monkeypatch.setattr(course, "STEPS", 120)
    folder = tmp_path / "class"
    write_agent(folder / "Zoë <b>/state_agent")
    shutil.copy(ROOT / "agents/teams/our_agent.npz", folder / "Zoë <b>/state_agent/mine.npz")
    for name, odd in {"=1+1": "macos", "ann": "plain", "Bob": "plain", "cy": "dies"}.items():
        ODD_AGENTS[odd].write(tmp_path).rename(folder / f"{name}.zip")
    Odd(PLAYS, init="from yann_agent import Team").write(tmp_path).rename(folder / "dee.zip")
    rival = ODD_AGENTS["plain"].write(tmp_path)
    outputs = ("--csv", "marks.csv", "--feedback", "pages")
    command = (GRADE, "class", "--opponents", rival, "idle_agent", "--quick", *outputs)
    with pytest.raises(UserError, match="1 of the submissions have no mark"):
        run_here(*command, "-j", 2)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Submission"]: row for row in csv.DictReader(file)}
    assert list(rows) == ["'=1+1", "ann", "Bob", "cy", "dee", "Zoë <b>"]
    marks = [row["Estimated mark"] for row in rows.values()]
    assert marks == ["0", marks[1], marks[1], "0", "", "0"] and int(marks[1]) > 0
    assert rows["ann"]["Same source as"] == "'=1+1; Bob; dee; the opponent odd"
    assert rows["Zoë <b>"]["Same weights as"] == "this kit"
    assert "__MACOSX" in rows["'=1+1"]["Problems"]

    assert len([*(tmp_path / "pages").iterdir()]) == 6
    assert "Bob" not in (tmp_path / "pages/ann.html").read_text().partition("</main>")[0]
    browser.get((tmp_path / "pages/Zoë_b_.html").as_uri())
    text = browser.find_element(By.TAG_NAME, "main").text
    for words in ("Feedback for Zoë <b>", "0 goals scored in 2 games", "TorchScript", "slowest match", "lost most"):
        assert words in text
    browser.find_element(By.ID, "replay").click()
    names = WebDriverWait(browser, 60).until(lambda _: browser.execute_script("return stkReplay.viewer.clip?.names"))
    assert sorted(names) == ["Zoë <b>", "odd"]

    (folder / "dee.zip").unlink()
    assert "4 of 5 submissions are marked already" in run_here(*command, "-j", 1)
