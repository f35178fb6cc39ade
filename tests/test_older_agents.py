"""Agents that were written for another year's protocol, another machine or other libraries."""

import io
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import write_agent
from test_hosting import Played, steering

from data.recordings import read_recording
from data.support.errors import UserError
from tournament.entrants.sources import find_team

PLAYER = """
import numpy as np
from solution.gains import GAIN
from vision.detector import THEIRS
class HockeyPlayer:
    kart = ""
    def __init__(self, player_id=0):
        self.id, self.kart = player_id, "kiki" if player_id == 3 else ""
    def act(self, image, player_info):
        assert image.shape == (300, 400, 3) and np.array(player_info.camera.view).shape == (4, 4)
        assert player_info.kart.id == self.id and player_info.kart.location[2] > 0
        return {"steer": self.id * GAIN}
"""


def test_a_hockey_player_plays_with_the_folders_beside_it(cli, tmp_path):
    files = {
        "agent/__init__.py": "from .player import HockeyPlayer",
        "agent/player.py": PLAYER,
        "solution/__init__.py": "",
        "solution/gains.py": "GAIN = 0.25",
        "vision/detector.py": "THEIRS = True",  # which has the name of one of ours
    }
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        for name, code in files.items():
            archive.writestr(f"final/{name}", code)
    done = cli("tournament.runner", "AI", "old.zip", "-f", 2, "--graphics", "fast", "-s", "m.pkl")
    assert "today's grader needs a Team" in done.stderr and "forfeits" not in done.stderr
    frame = next(read_recording(tmp_path / "m.pkl"))
    assert [action["steer"] for action in frame["actions"][1::2]] == [0.25, 0.75]
    assert [player["kart"]["name"] for player in frame["team2_state"]] == ["Tux", "Kiki"]


class Half(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.tensor([0.5]))

    def forward(self):
        return self.weight * torch.ones(1, device=torch.device("cpu"))


def as_if_on_a_gpu(save, value, path):
    saved = io.BytesIO()
    save(value, saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"X\x03\0\0\0cpu", b"X\x06\0\0\0cuda:0")
            target.writestr(name, content.replace(b'device("cpu")', b'device("cuda:0")'))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_weights_from_a_gpu_and_an_older_torch_play_and_are_seeded_and_fingerprinted(tmp_path):
    as_if_on_a_gpu(torch.jit.save, torch.jit.script(Half()), tmp_path / "script.pt")
    as_if_on_a_gpu(torch.save, {"gain": torch.tensor(0.5)}, tmp_path / "state.th")
    torch.save(torch.nn.ReLU(), tmp_path / "whole.th", _use_new_zipfile_serialization=False)
    for load, name in ((torch.jit.load, "script.pt"), (torch.load, "state.th"), (torch.load, "whole.th")):
        with pytest.raises(Exception, match="NVIDIA|CUDA|Weights only"):
            load(tmp_path / name)
    top = """import torch
script, gain, whole = torch.jit.load('script.pt'), torch.load('state.th')['gain'], torch.load('whole.th').cuda()
drawn = torch.rand(1)"""
    act = "return [{'steer': whole(script() * gain.to('cuda')), 'acceleration': drawn * torch.rand(1)}]"
    bot = write_agent(tmp_path / "bot", act, top=top)
    first, second = Played(bot), Played(bot, forked=False)
    assert first.steer == 0.25 and first.controls == second.controls and first.holds()
    (tmp_path / "script.pt").write_text("retrained")
    assert not first.holds()


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("import no_such_library", "pip install no_such_library"),
        ("import numpy; numpy.float", "written for numpy<1.24"),
        ("from numpy.lib.function_base import angle", "written for numpy<2."),
        ("from numpy import no_such_name", f"numpy {np.__version__} lacks that name"),
        ("from PIL import Image; Image.ANTIALIAS", "written for pillow<10"),
    ],
)
def test_a_missing_or_changed_library_is_named(tmp_path, line, advice):
    message = Played(write_agent(tmp_path / "bot", top=line)).result.message
    assert advice in message and "TEAM@ENVIRONMENT" in message


def test_a_team_can_name_its_own_environment(tmp_path):
    environment = tmp_path / "old@env"
    venv.create(environment, symlinks=True)
    (libraries,) = environment.glob("lib/*/site-packages")
    (libraries / "only_here.py").write_text("STEER = 0.5")
    top = "import only_here, importlib.util; assert importlib.util.find_spec('scipy') is None"
    bot = steering(tmp_path / "bot", "only_here.STEER", top)
    with pytest.raises(UserError, match="with NumPy"):
        find_team(f"{bot}@{environment}")
    with pytest.raises(UserError, match="not a Python environment"):
        find_team(f"{bot}@{tmp_path}")
    without = Played(bot)
    (bot / "python-environment.txt").write_text("\ufeff../old@env \r\n")
    lacking = Played(bot)
    assert "only_here" in without.result.message and not without.holds()
    assert "with NumPy" in lacking.result.message and lacking.holds()
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (libraries / part.name).symlink_to(part)
    assert not lacking.holds() and Played(bot).steer == 0.5
    (bot / "python-environment.txt").unlink()
    assert Played(f"{bot}@{environment}", forked=False).steer == 0.5
