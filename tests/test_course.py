"""`check` gives the verdicts of the course's grader, and applies its written rules."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import torch
from conftest import write_agent
from odd_agents import ODD_AGENTS, PLAYS, Odd

from tournament import check
from tournament.course import written_rules
from tournament.course.findings import CannotTell, Cost
from tournament.course.trial import try_out
from tournament.course.watch import Evidence
from tournament.entrants.sources import find_team
from tournament.match.rules import Rules

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
LOADS_ITS_NETWORK = "import torch; network = torch.jit.load(os.path.join(os.path.dirname(__file__), 'net.pt'))"


def trial_of(path, steps=2, **rules):
    return try_out(find_team(str(path)), Rules(steps, **rules))


def told(trial):
    return "\n".join(map(str, trial.findings))


@pytest.mark.parametrize("name", ODD_AGENTS)
def test_odd_agents_get_the_courses_verdict(name, tmp_path):
    odd = ODD_AGENTS[name]
    trial = trial_of(odd.write(tmp_path))
    assert trial.found(Cost.FAILS) == (odd.verdict != PLAYS), told(trial)
    assert odd.says in told(trial)
    assert trial.found(Cost.NOT_PORTABLE) == (odd.says == "once handed in")
    assert str(tmp_path) not in told(trial) and "tournament/" not in told(trial)


def test_a_state_agent_without_torchscript_is_told_both_facts(tmp_path, capsys):
    assert check.report(trial_of(Odd(PLAYS).write(tmp_path))) == 1
    output = capsys.readouterr().out
    assert "saved as TorchScript" in output and "local grader would mark it" in output


def test_a_torchscript_agent_passes_unless_it_holds_a_staff_agents_weights(tmp_path, capsys):
    package = Odd(PLAYS, top=LOADS_ITS_NETWORK, act="network(torch.ones(64))", zipped=False).write(tmp_path)
    network = torch.jit.script(torch.nn.Linear(64, 2))
    network.save(package / "net.pt")
    assert check.report(trial_of(package)) == 0
    assert "rule" not in capsys.readouterr().out
    torch.save(network.state_dict(), write_agent(tmp_path / "yann_agent") / "theirs.pt")
    assert "yours (net.pt); yann_agent (theirs.pt)" in told(trial_of(package))


def test_torchscript_opened_by_a_relative_path_is_seen_though_torch_opens_it_in_cpp(tmp_path):
    package = Odd(PLAYS, top="import torch; torch.jit.load('state_agent/net.pt')", zipped=False).write(tmp_path)
    torch.jit.script(torch.nn.Linear(1, 1)).save(package / "net.pt")
    trial = trial_of(package)
    assert trial.found(Cost.NOT_PORTABLE) and "'state_agent/net.pt'" in told(trial)
    assert "ran no such file" in told(trial)  # it loads a network, and steers without it


@pytest.mark.parametrize(
    ("agent_type", "evidence", "broken"),
    [
        ("state", Evidence(script_files=1, script_calls=4), ""),
        ("state", Evidence(script_calls=4), "ran no such file"),
        ("state", Evidence(script_files=2, script_calls=4), "it loads 2"),
        ("image", Evidence(holds_network=True), ""),
        ("image", Evidence(), "deep network"),
        ("image", Evidence(holds_network=True, packages=("jurgen_agent",)), "staff agent"),
    ],
)
def test_each_routes_written_rule(agent_type, evidence, broken, tmp_path):
    texts = [finding.text for finding in written_rules.findings_from(evidence, agent_type, tmp_path)]
    assert len(texts) == bool(broken) and broken in "".join(texts)


def test_a_slow_first_act_counts_once():
    assert written_rules.projected_seconds([2.0] + [0.001] * 79) == pytest.approx(2 + 1199 * 0.001)
    assert not [*written_rules.findings_about_time(3.2, "state", Evidence())]


def test_an_image_agent_that_is_slow_on_a_cpu_is_told_of_the_courses_gpu():
    (on_cpu,) = written_rules.findings_about_time(72, "image", Evidence(holds_network=True))
    (on_gpu,) = written_rules.findings_about_time(72, "image", Evidence(holds_network=True, uses_gpu=True))
    assert (on_cpu.cost, on_gpu.cost) == (Cost.NOTE, Cost.BREAKS_RULE)
    assert "GPU" in on_cpu.text


def test_a_slow_careless_agent_is_told_of_each_fault(tmp_path):
    act = "time.sleep(0.02); soccer['ball']['location'][0] += 1; actions = None"
    output = told(trial_of(Odd(PLAYS, top="match 1:\n  case _: pass", act=act).write(tmp_path), steps=3))
    for words in ("over the time budget", "changes the states", "Does act return", "does not parse on Python 3.9"):
        assert words in output


def test_what_only_the_courses_kit_could_run_gets_no_verdict(tmp_path):
    with pytest.raises(CannotTell, match="jurgen_agent.Team"):
        trial_of(Odd(PLAYS, init="from jurgen_agent import Team").write(tmp_path))


def test_a_damaged_zip_and_a_stray_file_are_named(tmp_path):
    archive = Odd(PLAYS, beside=("notes.txt",)).write(tmp_path)
    trial = trial_of(archive)
    assert trial.found(Cost.FAILS, Cost.NOT_PORTABLE) and "notes.txt" in told(trial)
    archive.write_bytes(archive.read_bytes()[:-30])
    assert "cannot be unpacked" in told(trial_of(archive))
    zipfile.ZipFile(archive, "w").close()
    assert "it holds nothing" in told(trial_of(archive))


@pytest.fixture
def old_python():
    """A Python 3.9 with torch 1, as the grader may have. OLD_PYTHON names one that is not on the path."""
    python = os.environ.get("OLD_PYTHON") or shutil.which("python3.9")
    is_old = "import sys, torch; assert sys.version_info[:2] == (3, 9) and torch.__version__ < '2'"
    if not python or subprocess.run([python, "-c", is_old], capture_output=True).returncode:
        pytest.skip("needs Python 3.9 with torch 1.9: set OLD_PYTHON")
    return Path(python)


@pytest.mark.parametrize("name", ["our_agent", "state_agent"])
def test_a_bundle_really_plays_on_python_3_9(name, old_python, cli):
    cli("tournament.bundle", name, "-o", "ours.zip")
    output = cli("tournament.check", f"ours.zip@{old_python}", "-f", 10, "--graphics", "fast").stdout
    assert "It follows the protocol." in output and "coasted" not in output
