import ast
import importlib
import json
import re
import shutil
import sys
import uuid

import numpy as np
import pytest
import torch
from conftest import ROOT

from data import shards
from data.support.errors import UserError
from tournament.new.image import features
from vision.dataset import PuckDataset
from vision.own import weights
from vision.own.package import load_network

STARTER = ROOT / "tournament/new/image"
NETWORK = """import torch

class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.read = torch.nn.Conv2d(3, 3, 100, 100)

    def forward(self, images):
        values = self.read(images).mean((2, 3))
        return {returned}
"""


@pytest.fixture
def write_network(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(returned="values[:, 0], 200 * values[:, 1:]", after=""):
        folder = tmp_path / f"agent_{uuid.uuid4().hex}"  # Python remembers packages by name
        folder.mkdir()
        (folder / "__init__.py").touch()
        (folder / "network.py").write_text(NETWORK.format(returned=returned) + after)
        importlib.invalidate_caches()
        return folder

    return write


@pytest.mark.parametrize(
    ("returned", "after", "words"),
    [
        ("values", "", r"line 10: for N = 1, forward returns a tensor of the shape \(1, 3\)"),
        ("values[:, :1], values[:, 1:]", "", r"line 10: .*\(1, 1\)"),
        ("values[:, 0].squeeze(), values[:, 1:]", "", r"line 10: .*shape \(\)"),
        ("values[:, 0], values[:, 1:].detach()", "", "line 10: .*no gradient"),
        ("values @ values, values", "", "line 10: RuntimeError"),
        ("values[:, 0], values[:, 1:", "", "line 10: SyntaxError"),
        ("values[:, 0], values[:, 1:]", "def loss(outputs, visible, centre):\n    return outputs[0]", "line 12: loss"),
    ],
)
def test_a_broken_contract_names_the_line(write_network, returned, after, words):
    with pytest.raises(UserError, match=f"(?s)network.py, {words}.*The contract"):
        load_network(write_network(returned, after), "network.Network")


def test_any_module_trains_with_the_default_loss_and_earlier_weights_are_kept(cli, frames, write_network, tmp_path):
    agent = write_network()
    (agent / "weights.pt").write_bytes(b"earlier")
    done = cli(
        "vision.train", next(frames.glob("zamboni*")), "--agent", agent, "--epochs", 3, "--rate", 1e-4, "-o", "run"
    )
    first, _, last = map(float, re.findall(r"loss ([\d.]+)", done.stdout))
    assert last < first
    assert (tmp_path / "run/replaced-1/weights.pt").read_bytes() == b"earlier"
    assert weights.load(agent, load_network(agent, "network.Network").module)


def test_the_starter_learns_to_find_the_puck_and_is_scored_on_frames_it_did_not_see(cli, frames, tmp_path):
    shutil.copytree(STARTER, tmp_path / "mine")
    cli("vision.train", frames, "--agent", "mine", "--epochs", 12, "--validate_every", 12)
    cli("vision.evaluate", frames, "--agent", "mine", "--hd_frames", 0, "--json", "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["frames"] == 120
    assert report["median_px"] < 10


def test_the_starter_needs_nothing_of_ours_and_declares_its_constants():
    trees = [ast.parse(path.read_text(), feature_version=(3, 9)) for path in STARTER.glob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert imported - sys.stdlib_module_names == {"numpy", "torch", "torch.nn"}
    declared = re.findall(r"^\w+ = (\S+)  #.*tune (\S+) to (\S+)$", (STARTER / "constants.py").read_text(), re.M)
    assert len(declared) > 10
    assert all(float(low) <= float(value) <= float(high) for value, low, high in declared)


@pytest.mark.parametrize("side", [1, -1])
def test_the_starter_turns_true_pixels_into_true_positions(frames, side):
    labels = [label for _, label in shards.load_frames(frames) if label["puck_pixels"] > 100]
    on_ice = [label for label in labels if abs(label["puck"][1] - features.PUCK_Y) < 0.01]
    misses = [
        abs(features.locate(label["centre"], label, side).position - side * complex(*label["puck"][::2]))
        for label in on_ice
    ]
    assert len(misses) > 30 and np.percentile(misses, 90) < 0.3


def test_the_dataset_gives_what_the_contract_takes(frames, tmp_path):
    sets = {split: PuckDataset(frames, split=split, cache=tmp_path) for split in ("train", "validation", "test")}
    assert all(90 < len(dataset) <= 120 for dataset in sets.values())
    assert torch.equal(sets["test"][0][0], sets["test"][0][0])
    torch.manual_seed(0)
    assert not torch.equal(sets["train"][0][0], sets["train"][0][0])
    images, visible, centres = next(iter(torch.utils.data.DataLoader(sets["train"], 64)))
    assert (images.shape, visible.shape, centres.shape) == ((64, 3, 300, 400), (64,), (64, 2))
    darkness = [image[:, min(y, 299), min(x, 399)].mean() for image, (x, y) in zip(images, centres.int().tolist())]
    assert torch.stack(darkness)[visible > 0].median() < 0.25 < images.mean() < 1  # the puck is black


def test_the_tutorials_own_loop_saves_weights_that_the_starter_loads(frames, tmp_path, monkeypatch):
    agent = shutil.copytree(STARTER, tmp_path / "looped_agent")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    code = re.search(r"```py\n(.*?)```", (ROOT / "docs/image-route.md").read_text(), re.DOTALL)[1]
    example = {}
    exec(code.replace("my_image_agent", agent.name).replace('"frames"', repr(str(frames))), example)
    team = importlib.import_module(agent.name).Team()
    torch.testing.assert_close(team.network.state_dict(), example["network"].state_dict())
