import csv
import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
from conftest import ENVIRONMENT, ROOT, command, write_agent

from data.support.errors import UserError
from tournament import course
from tournament.entrants.sources import find_team
from tournament.league import organiser, reuse
from tournament.league.competition import play_league, play_pairings
from tournament.league.entries import find_entrants, runner_argument
from tournament.league.fixtures import Fixture
from tournament.league.old_results import read_old_league
from tournament.league.organiser import Venue
from tournament.league.outputs import write_reports
from tournament.league.plans import Plan
from tournament.league.referee import play_fixture
from tournament.league.replays import read_replay
from tournament.match.result import Status
from tournament.match.rules import Rules
from tournament.processes import jobs
from tournament.replay.clips import read_clip


def test_a_folder_of_zips_gives_a_table_in_which_names_stay_text(cli, tmp_path):
    (tmp_path / "class").mkdir()
    for name, act in (
        ("=1+1", "import warnings; print('chatter'); warnings.warn('chatter', FutureWarning)"),
        ("<b>bold", "raise ValueError('<script>')"),
    ):
        write_agent(tmp_path / name / "state_agent", act)
        shutil.make_archive(tmp_path / "class" / name, "zip", tmp_path / name)
    (tmp_path / "class" / "broken.zip").write_text("not a zip")
    (tmp_path / "class" / "tom.tar.gz").touch()
    told = cli("tournament.league", "state_agent_0_1", "class", "--games", 2, "-f", 200, "--json", "league.json").stderr
    assert "tom.tar.gz" in told
    assert told.count("ValueError: <script>") == 1
    assert "chatter" not in told
    assert "broken forfeits: broken.zip (9 bytes) is cut off" in told and "crashed" not in told
    summary = json.loads((tmp_path / "league.json").read_text())
    table = {row["name"]: (row["wins"], row["losses"], row["forfeits"]) for row in summary["standings"]}
    assert list(table.items())[:2] == [("state_agent_0_1", (6, 0, 0)), ("=1+1", (4, 2, 0))]
    assert table["broken"] == (0, 6, 6)
    assert table["<b>bold"] == (0, 6, 6)  # failing later than the broken zip earns it nothing
    idle = summary["standings"][1]
    assert (idle["wins_by_forfeit"], idle["scored"]["value"]) == (4, 0)
    assert [(problem["team"], problem["matches"]) for problem in summary["problems"]] == [("<b>bold", 6), ("broken", 6)]
    first, second = summary["matches"][:2]
    assert first["puck"] == second["puck"]
    assert first["teams"][0]["name"] == second["teams"][1]["name"]
    page = (tmp_path / "runs/league/report.html").read_text()
    assert "<b>bold" not in page
    for shared in (tmp_path / "league.json", *(tmp_path / "runs/league").glob("*.csv")):
        assert str(tmp_path) not in shared.read_text() + page
    with (tmp_path / "runs/league/standings.csv").open(encoding="utf-8-sig") as file:
        assert "'=1+1" in [row["name"] for row in csv.DictReader(file)]


def saved_matches(folder):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{folder}/results.sqlite?mode=ro", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM results WHERE result LIKE '%score%'").fetchone()[0]
    return 0


def test_a_killed_league_resumes_and_notices_a_change(cli, tmp_path):
    write_agent(tmp_path / "mine", "time.sleep(0.02)")
    arguments = ("tournament.league", "mine", "AI", "--games", 8, "-f", 20, "-o", "out", "--json", "league.json")
    with subprocess.Popen(command(*arguments), cwd=tmp_path, env=ENVIRONMENT) as league:
        while saved_matches(tmp_path / "out") < 2:
            assert league.poll() is None
            time.sleep(0.02)
        league.kill()
    assert "of 8 matches are already" in cli(*arguments).stderr
    matches = json.loads((tmp_path / "league.json").read_text())["matches"]
    assert (
        len({(match["start"], match["teams"][0]["name"]) for match in matches})
        == len(matches)
        == saved_matches(tmp_path / "out")
        == 8
    )
    write_agent(tmp_path / "mine", "raise SystemExit")
    assert "mine has changed" in cli(*arguments).stderr
    assert json.loads((tmp_path / "league.json").read_text())["standings"][1]["forfeits"] == 8


def test_one_worker_mixes_rendered_and_headless_matches(cli, tmp_path):
    write_agent(tmp_path / "seeing", "assert arguments[1][0].std() > 10", kind="image")
    cli(
        "tournament.league",
        "AI",
        "idle_agent",
        "seeing",
        "--games",
        2,
        "-f",
        2,
        "-j",
        1,
        "--graphics",
        "fast",
        "--json",
        "l.json",
    )
    assert [row["draws"] for row in json.loads((tmp_path / "l.json").read_text())["standings"]] == [4, 4, 4]


def test_head_to_head_stops_early(cli):
    output = cli("tournament.league", "idle_agent", "state_agent_0_1", "--head_to_head", "--games", 200, "-m", 1).stdout
    assert "state_agent_0_1 is stronger after 16 matches" in output


def test_the_statistics_describe_the_match():
    result = play_fixture(Fixture((find_team("idle_agent"), find_team("state_agent_0_1")), Rules(max_score=2), 0))
    idle, ours = result.match.tallies
    assert ours.touches >= ours.shots >= ours.on_target >= 2
    assert ours.own_goals == idle.actions["throttle"] == idle.shots == 0
    assert ours.attacking_steps > idle.attacking_steps
    assert idle.stuck_steps > 0.4 * idle.kart_steps
    assert ours.stuck_steps < 0.1 * ours.kart_steps  # our Spotter waits at each kick-off


def test_a_dying_process_costs_one_job():
    dying = "__import__('signal').raise_signal(9)"
    results = dict(jobs.run_jobs(eval, ["1", "2", dying, "4", "5"], workers=1))
    assert "SIGKILL" in results.pop(dying).reason
    assert results == {"1": 1, "2": 2, "4": 4, "5": 5}


def test_a_ray_cluster_gives_the_same_results(cli, tmp_path):
    start = "import ray; print(ray.init(num_cpus=2, include_dashboard=False)['address'], flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    league = ("tournament.league", "state_agent_0_1", "AI", "--games", 2, "-f", 200)
    with subprocess.Popen(
        [sys.executable, "-c", start], env=ENVIRONMENT | {"RAY_USAGE_STATS_ENABLED": "0"}, **pipes
    ) as cluster:
        address = cluster.stdout.readline().strip()
        cli(*league, "-o", "ray", "--ray", address)
        cli("tournament.collect", "zamboni", "-n", 8, "-o", "frames", "--graphics", "fast", "--ray", address)
        learning = ("--rink", "engine", "--games", 2, "--teams", "AI", "--samples", 0.001, "--width", 16)
        assert "100%" in cli("tournament.selfplay", "-o", "driver", *learning, "--ray", address).stdout
    cli(*league, "-o", "local")
    assert (tmp_path / "ray/matches.csv").read_text() == (tmp_path / "local/matches.csv").read_text()
    assert len(list(Path(tmp_path, "frames").glob("*.pkl"))) == 1


def test_only_forfeits_are_played_again_once_a_package_is_installed(cli, tmp_path):
    write_agent(tmp_path / "needy", top="import a_library")
    league = ("tournament.league", "AI", "idle_agent", "needy", "--games", 2, "-f", 3, "--json", "league.json")
    assert "needy forfeits" in cli(*league).stderr
    assert "6 of 6 matches are already" in cli(*league).stderr
    (tmp_path / "a_library.py").touch()
    (tmp_path / "a_library-1.0.dist-info").mkdir()
    assert "2 of 6 matches are already" in cli(*league).stderr
    assert not json.loads((tmp_path / "league.json").read_text())["problems"]


RANDOM_AND_FORGETFUL = (
    "calls.append(1); return [{'acceleration': 1 / len(calls) ** 0.1, 'steer': random.uniform(-1, 1)}] * 2"
)


def test_matches_depend_on_nothing_but_their_row(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_agent(tmp_path / "odd one", RANDOM_AND_FORGETFUL, top="import random; calls = []")
    teams, plan = [find_team("odd one"), find_team("AI")], Plan(starts=2, seed=5, rules=Rules(steps=60))
    at_once = play_league(teams, plan, Venue(tmp_path / "a"))
    play_league(teams[::-1], plan._replace(starts=1), Venue(tmp_path / "b", workers=2))
    resumed = play_league(teams[::-1], plan, Venue(tmp_path / "b", workers=2))
    clips = [{(match.names, match.start): match.replay for match in each.matches} for each in (at_once, resumed)]
    assert clips[0] == clips[1]  # a replay is named after its contents
    assert len(set(clips[0].values())) == 4

    write_reports(at_once, tmp_path / "a")
    with (tmp_path / "a/matches.csv").open(encoding="utf-8-sig") as file:
        *_, row = csv.DictReader(file)
    cli(*shlex.split(row["command"])[2:], "-s", "again.pkl")
    again, saved = read_clip(tmp_path / "again.pkl"), read_replay(tmp_path / "a" / row["replay"])
    assert again.positions == pytest.approx(saved.positions, abs=1e-6)
    assert again.controls == pytest.approx(saved.controls)


class Bench:
    """Plays leagues of two short matches in this process, and counts the matches that were really played."""

    def __init__(self, folder):
        self.folder, self.before_match = folder, lambda: None

    def run_jobs(self, work, fixtures, *_):
        for fixture in fixtures:
            self.played += 1
            yield fixture, self.before_match() or work(fixture)

    def play(self, team, again=False):
        self.played, self.told = 0, []
        teams, venue = [find_team(str(team)), find_team("AI")], Venue(self.folder, again=again, tell=self.told.append)
        return play_league(teams, Plan(starts=1, rules=Rules(steps=3)), venue)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    bench = Bench(tmp_path / "out")
    monkeypatch.setattr(organiser.jobs, "run_jobs", bench.run_jobs)
    return bench


def test_a_result_is_reused_only_while_all_that_decided_it_is_the_same(bench, tmp_path, monkeypatch):
    weights = tmp_path / "weights.txt"
    weights.write_text("1")
    top = f"open({str(weights)!r}).read(); print('loaded', file=open(os.path.dirname(__file__) + '/my.log', 'a'))"
    team = write_agent(tmp_path / "mine", top=top)

    def played(**options):
        assert bench.play(team, **options).standing("mine").draws == 2
        return bench.played

    assert [played(), played(), played(again=True)] == [2, 0, 2]
    weights.write_text("2")
    assert [played(), played()] == [2, 0]
    monkeypatch.setattr(reuse, "game_identity", lambda graphics: "other data")
    assert [played(), played()] == [2, 0]
    monkeypatch.setattr(reuse, "_referee_identity", lambda: "other rules")
    assert [played(), played()] == [2, 0]


def test_every_pattern_of_the_referees_code_finds_files():
    assert all(any((ROOT / "tournament").glob(pattern)) for pattern in reuse._REFEREES_CODE)


def test_a_half_typed_line_during_a_league_leaves_no_forfeit(bench, tmp_path):
    code = write_agent(tmp_path / "mine") / "__init__.py"
    whole = code.read_text()

    def edit():
        code.write_text(whole + "def" if bench.played == 1 else whole)

    bench.before_match = edit
    league = bench.play(code.parent)
    assert any("SyntaxError" in line for line in bench.told)
    assert (league.standing("mine").draws, league.unsteady, bench.played) == (2, [], 3)


def test_a_team_that_rewrites_what_it_reads_is_named(bench, tmp_path):
    memory = tmp_path / "memory"
    memory.write_text("")
    top = f"import pathlib; memory = pathlib.Path({str(memory)!r}); memory.write_text(memory.read_text() + 'x')"
    assert bench.play(write_agent(tmp_path / "mine", top=top)).unsteady == ["mine"]


def test_a_fault_of_the_machine_is_no_forfeit_and_is_not_kept(bench, tmp_path):
    bench.before_match = lambda: jobs.Crash("the disk is full") if bench.played == 1 else None
    league = bench.play("idle_agent")
    assert league.left_out == [("idle_agent", "AI", "the disk is full")]
    assert [(row.matches, row.forfeits) for row in league.standings] == [(1, 0), (1, 0)]
    bench.before_match = lambda: None
    assert (len(bench.play("idle_agent").matches), bench.played) == (2, 1)
    bench.before_match = lambda: jobs.Crash("the disk is full")
    with pytest.raises(UserError, match="the disk is full"):
        play_pairings([(find_team("AI"), find_team("idle_agent"))], 1, 9, Venue(tmp_path / "tuning"))


def failing_at(step, folder):
    return find_team(str(write_agent(folder / f"fails_at_{step}", f"assert self.step < {step}")))


def test_failing_late_is_no_better_than_failing_early(tmp_path):
    match = play_fixture(Fixture((failing_at(2, tmp_path), failing_at(9, tmp_path)), Rules(steps=10), 0)).match
    assert [(each.forfeited, each.scored, each.conceded) for each in match.appearances()] == [(True, 0, 3)] * 2
    rout = play_fixture(Fixture((failing_at(700, tmp_path), find_team("state_agent_0_1")), Rules(700, max_score=99), 0))
    assert rout.match.result.teams[0].forfeited
    assert rout.match.result.score[1] > 3


def test_time_budgets_forfeit_only_the_slow_team_and_only_when_asked(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "match_budget", {"state": 0.2, "image": 1.0}.get)
    teams = find_team(str(write_agent(tmp_path / "slow", "time.sleep(0.1)"))), find_team("idle_agent")
    strict, lenient = (play_fixture(Fixture(teams, Rules(steps=4), 0, asked)).match.result for asked in (True, False))
    assert ([team.status for team in strict.teams], strict.score) == ([Status.TIMED_OUT, Status.OK], (0, 3))
    assert not lenient.forfeited


def test_a_folder_of_folders_and_odd_names_are_entered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("class/ann/state_agent", "class/bob", "class/Jos\udce9", "class/Jos\udce8", "old/bob", "-AI"):
        write_agent(tmp_path / folder)
    write_agent(tmp_path / "wrapped/image_agent")
    (tmp_path / "wrapped/helpers").mkdir()
    (tmp_path / "wrapped/helpers/__init__.py").touch()
    for student in ("cy", "di"):
        shutil.make_archive(tmp_path / "site" / student / "agent", "zip", tmp_path / "wrapped")
    assert [team.name for team in find_entrants(["site"], None, print)] == ["cy/agent.zip", "di/agent.zip"]
    teams = find_entrants([str(tmp_path / name) for name in ("class", "old/bob", "wrapped", "-AI")], None, print)
    assert [team.name for team in teams] == [r"Jos\xe8", r"Jos\xe9", "ann", "class/bob", "old/bob", "wrapped", "-AI"]
    assert [runner_argument(team) for team in teams[2:]] == ["class/ann", "class/bob", "old/bob", "wrapped", "./-AI"]
    monkeypatch.chdir(tmp_path / "old")
    assert runner_argument(teams[2]) == "../class/ann"
    monkeypatch.chdir("/")
    assert runner_argument(teams[2]) == "ann"


@pytest.mark.parametrize("target", ["out/results.sqlite", "a.zip"])
def test_no_output_replaces_an_input(cli, tmp_path, target):
    (tmp_path / "out").mkdir()
    for name in ("out/results.sqlite", "a.zip"):
        (tmp_path / name).write_text("precious")
    assert target in cli("tournament.league", "a.zip", "AI", "-o", "out", "--json", target, status=1).stderr
    assert (tmp_path / target).read_text() == "precious"


def test_results_from_the_old_rink_open_whole_and_are_never_mixed_in(bench, cli, tmp_path):
    shutil.copytree(ROOT / "tests/stored/league", bench.folder)
    assert len(bench.play("idle_agent").matches) == bench.played == 2
    assert "6 matches from release 0.1.0" in bench.told[0]
    then, now = json.loads((ROOT / "tests/stored/league.json").read_text()), read_old_league(bench.folder).to_json()
    assert now["problems"] == then["problems"]
    assert all(any(old.items() <= new.items() for new in now["matches"]) for old in then["matches"])
    for old, new in zip(then["standings"], now["standings"], strict=True):
        assert old.keys() < new.keys()
        assert [new[key] for key in ("name", "wins", "losses")] == [old[key] for key in ("name", "wins", "losses")]
        assert new["statistics"] == pytest.approx(old["statistics"])
        assert new["rating"] == pytest.approx(old["rating"])
    shutil.copytree(ROOT / "tests/stored/grade", tmp_path / "grade")
    assert "striker_agent" in cli("tournament.league.old_results", "grade").stdout
    assert (tmp_path / "grade/old-rink/matches.csv").read_text().count("\n") == 1 + 8
