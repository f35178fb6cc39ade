import csv
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from conftest import ENVIRONMENT, command, write_agent
from scipy.stats import binomtest

from tournament.entrants.sources import find_team
from tournament.league import statistics
from tournament.league.fixtures import Fixture
from tournament.league.referee import play_fixture, unload_teams
from tournament.match.rules import Rules
from tournament.processes import jobs


def test_a_folder_of_zips_gives_a_table_in_which_names_stay_text(cli, tmp_path):
    (tmp_path / "class").mkdir()
    for name, act in (("=1+1", "print('chatter')"), ("<b>bold", "raise ValueError('<script>')")):
        write_agent(tmp_path / name / "state_agent", act)
        shutil.make_archive(tmp_path / "class" / name, "zip", tmp_path / name)
    (tmp_path / "class" / "broken.zip").write_text("not a zip")
    (tmp_path / "class" / "tom.tar.gz").touch()
    told = cli("tournament.league", "state_agent", "class", "--games", 2, "-f", 200, "--json", "league.json").stderr
    assert "tom.tar.gz" in told
    assert told.count("ValueError: <script>") == 1
    assert "chatter" not in told
    summary = json.loads((tmp_path / "league.json").read_text())
    table = {row["name"]: (row["wins"], row["losses"], row["forfeits"]) for row in summary["standings"]}
    assert list(table.items())[:2] == [("state_agent", (6, 0, 0)), ("=1+1", (4, 2, 0))]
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
    with (tmp_path / "runs/league/standings.csv").open(encoding="utf-8-sig") as file:
        assert "'=1+1" in [row["name"] for row in csv.DictReader(file)]


def saved_matches(folder):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{folder}/results.sqlite?mode=ro", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM results WHERE result LIKE '{%'").fetchone()[0]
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
    output = cli("tournament.league", "idle_agent", "state_agent", "--head_to_head", "--games", 200, "-m", 1).stdout
    assert "state_agent is stronger after 16 matches" in output


def test_the_statistics_describe_the_match():
    result = play_fixture(Fixture((find_team("idle_agent"), find_team("state_agent")), Rules(max_score=2), 0))
    unload_teams()
    idle, ours = result.match.tallies
    assert ours.touches >= ours.shots >= ours.on_target >= 2
    assert ours.own_goals == idle.actions["throttle"] == idle.shots == 0
    assert ours.attacking_steps > idle.attacking_steps
    assert idle.stuck_steps > 0.4 * idle.kart_steps
    assert ours.stuck_steps < 0.1 * ours.kart_steps  # our Spotter waits at each kick-off


def crash_on_two(number):
    return os.kill(os.getpid(), signal.SIGKILL) if number == 2 else -number


def test_a_dying_process_costs_one_job():
    results = dict(jobs.run_jobs(crash_on_two, range(5), workers=1))
    assert "SIGKILL" in results.pop(2).reason
    assert results == {0: 0, 1: -1, 3: -3, 4: -4}


def test_a_ray_cluster_gives_the_same_results(cli, tmp_path):
    start = "import ray; print(ray.init(num_cpus=2, include_dashboard=False)['address'], flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    league = ("tournament.league", "state_agent", "AI", "--games", 2, "-f", 200)
    with subprocess.Popen(
        [sys.executable, "-c", start], env=ENVIRONMENT | {"RAY_USAGE_STATS_ENABLED": "0"}, **pipes
    ) as cluster:
        address = cluster.stdout.readline().strip()
        cli(*league, "-o", "ray", "--ray", address)
        cli("tournament.collect", "zamboni", "-n", 8, "-o", "frames", "--graphics", "fast", "--ray", address)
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


@pytest.mark.parametrize(("count", "total"), [(0, 5), (3, 8), (32, 32)])
def test_shares_match_scipy(count, total):
    assert statistics.share(count, total)[1:] == pytest.approx(
        tuple(binomtest(count, total).proportion_ci(method="wilson")), abs=1e-6
    )


def test_three_to_one_is_191_rating_points():
    strong, weak = statistics.ratings(np.array([[0, 3000], [1000, 0]]))
    assert strong.value - weak.value == pytest.approx(190.8, abs=0.1)
    assert strong.high - strong.value == pytest.approx(6.2, abs=0.1)


def test_the_stopping_rule_rarely_fires_between_equals():
    leads = np.random.default_rng(0).integers(2, size=(400, 300)).cumsum(1)
    assert (
        np.mean(
            [any(statistics.is_significant(won, n - won) for n, won in enumerate(row.tolist(), 1)) for row in leads]
        )
        < 0.05
    )
