import math
import shutil
import zipfile

import numpy as np
import pytest
import torch
from conftest import write_agent
from hypothesis import given
from hypothesis import strategies as st

from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.entrants import archives
from tournament.entrants.actions import InvalidReply, read_actions, read_kart_names
from tournament.entrants.remote import RemoteTeam
from tournament.entrants.sources import find_team
from tournament.match.controllers import EngineAI
from tournament.match.loop import Match
from tournament.match.rules import Rules


def play(red, blue="idle_agent", observers=(), **rules):
    with RemoteTeam(find_team(str(red))) as first, RemoteTeam(find_team(str(blue))) as second:
        return Match.between(first, second, Rules(steps=5, **rules)).play(observers).to_json()


@pytest.mark.parametrize(
    ("agent", "status", "message"),
    [
        ({"act": "1 / (3 - self.step)"}, "crashed", "ZeroDivisionError"),
        ({"act": "sys.exit(4)"}, "crashed", "SystemExit"),
        ({"act": "os._exit(5)"}, "crashed", "status 5"),
        ({"act": "os.abort()"}, "crashed", "SIGABRT"),
        ({"act": "input()"}, "crashed", "EOFError"),
        ({"top": "import no_such_module"}, "crashed", "no_such_module"),
        ({"act": "while True: pass"}, "timed_out", "within 1 s"),
        ({"act": "return [{'steer': '1'}]"}, "invalid", "steer must be one number"),
        ({"act": "return [{'stear': 1}]"}, "invalid", "'stear' is not a control"),
        ({"act": "return 'left'"}, "invalid", "must return a list"),
        ({"karts": 7}, "invalid", "kart names"),
        ({"kind": "audio"}, "invalid", "agent_type"),
    ],
)
def test_a_misbehaving_agent_forfeits(tmp_path, agent, status, message):
    result = play("idle_agent", write_agent(tmp_path / "bad", **agent), act_timeout=1)
    assert result["score"] == [3, 0]
    assert [team["status"] for team in result["teams"]] == ["ok", status]
    assert message in result["teams"][1]["message"]
    assert "tournament/" not in result["teams"][1]["message"]


def test_a_process_is_reused_and_replaced_after_a_forfeit(tmp_path):
    folder = write_agent(tmp_path / "third", "calls.append(1); assert len(calls) < 3", top="calls = []")
    with RemoteTeam(find_team(str(folder))) as team, EngineAI() as engine:
        statuses = [Match.between(team, engine, Rules(steps=1)).play().teams[0].status for _ in range(4)]
    assert statuses == ["ok", "ok", "crashed", "ok"]


def test_two_packages_of_one_name_meet_and_their_printing_is_harmless(cli, tmp_path):
    for owner, steer in (("a team", 0.25), ("b-team", -0.5)):
        act = f"print('Match results [9, 9]'); assert STEER == {steer}"
        folder = write_agent(tmp_path / owner / "state_agent", act, top="from state_agent.tuning import STEER")
        (folder / "tuning.py").write_text(f"STEER = {steer}")
    output = cli("tournament.runner", "a team/state_agent/", "b-team", "-f", 3).stdout
    assert output == "Graphics: none needed\nMatch results [0, 0]\n"


def test_clamping_and_kart_substitutions_are_reported(tmp_path):
    folder = write_agent(tmp_path / "wild", "return [{'acceleration': -1, 'steer': 3}]", karts=["hexley", "tuxx"])
    steps = []
    notices = "\n".join(play(folder, observers=[steps.append])["teams"][0]["notices"])
    assert steps[0].controls[0::2] == [Controls(steer=1), Controls()]
    assert all(text in notices for text in ("steer 3 was clamped", "acceleration -1", "'tuxx' is unknown"))


def test_a_team_over_its_budget_stops_acting(tmp_path):
    folder = write_agent(tmp_path / "slow", "time.sleep(0.3 * (self.step == 2)); return [{'steer': 1}]")
    steps = []
    assert play(folder, observers=[steps.append], time_budget=0.25)["teams"][0]["status"] == "ok"
    assert [step.controls[0].steer for step in steps] == [1, 1, 0, 0, 0]


def test_a_nan_counts_as_zero_with_a_notice():
    notices = {}
    assert read_actions([{"steer": math.nan, "acceleration": 1, "brake": math.nan}], 1, notices) == [Controls(0, 1)]
    assert "steer was NaN" in " ".join(notices.values())


def test_everything_that_real_agents_return_is_accepted():
    action = {
        "acceleration": torch.tensor([0.5], requires_grad=True),
        "steer": np.float32(-1),
        "brake": torch.tensor(0),
        "drift": np.array([True]),
        "fire": None,
    }
    assert read_actions([action], 2, {}) == [Controls(-1, 0.5, drift=True), Controls()]
    assert read_actions(None, 1, {}) == [Controls()]
    assert [read_kart_names(reply, 3) for reply in (None, "kiki", ["a", "b"])] == [
        ["tux"] * 3,
        ["kiki"] * 3,
        ["a", "b", "a"],
    ]


@given(
    st.lists(st.dictionaries(st.sampled_from(Controls._fields), st.floats() | st.integers() | st.text() | st.none()))
)
def test_controls_are_in_range_or_refused(reply):
    try:
        controls = read_actions(reply, 2, {})
    except InvalidReply:
        assert any(not isinstance(value, (int, float)) for action in reply[:2] for value in action.values())
    else:
        assert len(controls) == 2
        assert all(-1 <= steer <= 1 and 0 <= acceleration <= 1 for steer, acceleration, *_ in controls)


@pytest.mark.parametrize("inside", ["state_agent", "my project/state_agent", "."])
def test_zips_as_people_make_them(tmp_path, inside):
    folder = write_agent(tmp_path / "tree" / inside, top="from state_agent import helper")
    (folder / "helper.py").touch()
    write_agent(tmp_path / "tree" / "__MACOSX" / "state_agent", "raise SystemExit")
    (tmp_path / "tree" / ".DS_Store").touch()
    archive = shutil.make_archive(tmp_path / "my agent-v1.2", "zip", tmp_path / "tree")
    assert play(archive)["teams"][0] | {"act_seconds": 0} == {"name": "my agent-v1.2", "status": "ok", "act_seconds": 0}


def test_a_zip_inside_a_zip_plays(tmp_path):
    write_agent(tmp_path / "tree" / "state_agent")
    shutil.make_archive(tmp_path / "upload" / "inner", "zip", tmp_path / "tree")
    assert play(shutil.make_archive(tmp_path / "outer", "zip", tmp_path / "upload"))["teams"][0]["status"] == "ok"


@pytest.mark.parametrize("name", ["../escaped.py", "/escaped.py", "agent\\..\\..\\escaped.py", "agent/huge.bin"])
def test_unsafe_zips_are_refused_before_anything_is_written(tmp_path, monkeypatch, name):
    monkeypatch.setattr(archives, "MOST_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("agent/__init__.py", "")
        archive.writestr(name, bytes(2000 if "huge" in name else 1))
    with pytest.raises(UserError, match="refused"):
        archives.unpack(tmp_path / "bad.zip", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.zip"]
