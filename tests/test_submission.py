import ast
import json
import os
import sys
import zipfile

import pytest
from conftest import write_agent

from agents.teams import SHIPPED
from tournament.bundle.proof import ALLOWED
from tournament.bundle.sources import gather_shipped
from tournament.entrants.sources import find_team


@pytest.mark.parametrize("name", SHIPPED)
def test_play_time_code_stays_light_and_parses_on_python_3_9(name):
    files = gather_shipped(find_team(name))
    trees = [ast.parse(code, feature_version=(3, 9)) for path, code in files.items() if path.suffix == ".py"]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    libraries = {module.partition(".")[0] for module in imported} - sys.stdlib_module_names
    assert libraries <= (set(ALLOWED) if "model" in SHIPPED[name].options else {"numpy"})
    assert sum(map(len, files.values())) < 3e6


def test_a_bundle_plays_exactly_as_its_source_does(cli, tmp_path):
    cli("tournament.bundle", "state_agent", "-o", "ours.zip")
    results = []
    for team in ("state_agent", "ours.zip"):
        cli("tournament.runner", team, "AI", "--seed", 3, "--json", "r.json")
        result = json.loads((tmp_path / "r.json").read_text())
        results.append((result["score"], result["steps"]))
    assert results[0] == results[1]


def test_our_agent_bundles_into_one_folder_with_its_weights(cli, tmp_path):
    cli("tournament.bundle", "our_agent", "-o", "ours.zip")
    names = zipfile.ZipFile(tmp_path / "ours.zip").namelist()
    assert {name.partition("/")[0] for name in names} == {"image_agent"}
    assert sum(name.endswith(".npz") for name in names) == 2


@pytest.mark.parametrize("name", ["image_agent", "my_state_bot"])
def test_from_nothing_to_a_submission(cli, name):
    cli("tournament.new", name)
    assert "already exists" in cli("tournament.new", name, status=1).stderr
    assert "It follows the protocol." in cli("tournament.check", name, "-f", 10, "--graphics", "fast").stdout
    assert "loads and acts on its own" in cli("tournament.bundle", name, "-o", "mine.zip").stdout


def test_the_bundle_refuses_wrong_actions_and_files_that_it_leaves_behind(cli, tmp_path):
    (tmp_path / "weights.txt").write_text("1")
    os.utime(tmp_path / "weights.txt", (0, 0))
    write_agent(tmp_path / "typo", "return [{'accel': 1}]")
    write_agent(tmp_path / "outside", top=f"import numpy; numpy.loadtxt({str(tmp_path / 'weights.txt')!r})")
    for name, cause in (("typo", "'accel' is not a control"), ("outside", "weights.txt, which is not in the zip")):
        assert cause in cli("tournament.bundle", name, "-o", "x.zip", status=1).stderr
    assert not (tmp_path / "x.zip").exists()


def test_a_students_first_mistakes_are_named(cli, tmp_path):
    write_agent(tmp_path / "forgetful", "actions = [{'steer': 1}]")
    assert "Does act return" in cli("tournament.check", "forgetful", "-f", 2).stdout
    assert "A team is the folder" in cli("tournament.runner", "forgetful/__init__.py", "AI", status=1).stderr
    assert "not a folder" in cli("tournament.runner", "AI", "AI", "--json", "forgetful", status=2).stderr
    (tmp_path / "forgetful/__init__.py").write_text("")
    assert "import Team" in cli("tournament.runner", "forgetful", "AI").stderr


def test_check_fails_a_slow_or_careless_agent(cli, tmp_path):
    write_agent(tmp_path / "slow", "time.sleep(0.02); return [{'steer': 2}]")
    output = cli("tournament.check", "slow", "-f", 3, status=1).stdout
    assert "over the time budget" in output
    assert "clamped" in output


@pytest.mark.parametrize("agent", [{"top": "import scipy"}, {"act": "import scipy"}])
def test_an_import_that_the_grader_lacks_stops_the_bundle(cli, tmp_path, agent):
    write_agent(tmp_path / "heavy", **agent)
    assert "scipy is not on the grader" in cli("tournament.bundle", "heavy", "-o", "x.zip", status=1).stderr
    assert not (tmp_path / "x.zip").exists()
