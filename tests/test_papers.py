import json
import math
import re
from itertools import islice

import numpy as np
import pytest
import torch
from conftest import ROOT, run

from data import shards
from data.frames import targets
from data.frames.datasets import Frames, index_episodes
from data.frames.groups import VARIANTS, paired_looks
from data.frames.splits import split
from data.recordings import read_recording
from vision.contrastive import views
from vision.contrastive.model import Embedder, contrastive_loss
from vision.contrastive.views import PAIRS, Pairs
from vision.detector import Detector
from vision.evaluation.metrics import Evaluation
from vision.network import PRESETS, PuckNet
from vision.training.samples import stack, target_of


@pytest.fixture(scope="module")
def looks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("groups")
    run("tournament.collect", "groups", "-n", 2 * PAIRS, "-o", folder, "--graphics", "lit", cwd=folder)
    return paired_looks(index_episodes([folder], folder))


def test_positives_keep_the_scene_and_negatives_keep_the_look(looks):
    for index in range(0, PAIRS, VARIANTS):
        anchor, puck_moved, karts_moved, positive = (
            looks[0][index + n] if n < 3 else looks[1][index] for n in range(4)
        )
        assert (anchor["team"], positive["team"]) == (0, 1)
        assert positive["others"] == anchor["others"] == puck_moved["others"] != karts_moved["others"]
        for same in (positive, karts_moved):
            assert same["puck"] + same["pose"] == pytest.approx(anchor["puck"] + anchor["pose"], abs=0.15)
        assert math.dist(puck_moved["puck"], anchor["puck"]) > 3
        first, second, third = (np.asarray(shards.decode_image(f), float) for f in (anchor, puck_moved, positive))
        assert abs(first - third).mean() > 3 * abs(first - second).mean()


def test_simclr_pairs_a_frame_with_itself_and_gameclr_with_the_other_look(looks, monkeypatch):
    monkeypatch.setattr(views, "view", lambda image, rng: np.asarray(image))
    for method, same in (("simclr", True), ("gameclr", False)):
        anchors, positives = Pairs(looks, method, (0,))[0].reshape(2, PAIRS, -1)
        assert (anchors == positives).all(1).tolist() == [same] * PAIRS


def test_the_contrastive_loss_is_the_papers():
    embeddings = torch.tensor([[1.0, 0], [0, 1], [1, 0], [0, 1]])  # each has its positive and two negatives
    assert contrastive_loss(embeddings, 0.5).item() == pytest.approx(-math.log(math.e**2 / (math.e**2 + 2)))


@pytest.mark.parametrize("encoder", ["swift", "paper", "resnet18"])
def test_every_encoder_gives_as_many_features(encoder):
    assert Embedder(encoder)(torch.zeros(2, 96, 384, 3, dtype=torch.uint8)).shape == (2, 512)


def test_pre_training_says_what_data_it_needs(cli, frames):
    assert "tournament.collect groups" in cli("vision.pretrain", frames, "-o", "run", status=1).stderr


@pytest.mark.parametrize(("team", "goal"), [(0, [-10, 44.5]), (1, [-10, -84.5])])
def test_pointers_of_a_kart_that_faces_across_the_rink(team, goal):
    label = {"pose": [10, 20, 1, 0], "puck": [15, 0.37, 18], "team": team}  # facing +x, so +z is to its left
    assert targets.pointers(label).tolist() == [[5, -2], goal]


def test_pointers_and_goal_boxes_at_kick_off(rendered):
    _, unturned, frame = islice(read_recording(rendered / "match.pkl"), 3)  # the camera arrives as the karts set off
    for team, key in enumerate(("team1_labels", "team2_labels")):
        label = frame[key][1]  # on the middle slot, facing the puck and the far goal
        (puck, _), (goal, left) = targets.pointers(unturned[key][1])
        assert 40 < puck < 54
        assert (goal - puck, left) == pytest.approx((64.5, 0), abs=3)
        boxes = targets.goal_boxes(label)
        assert boxes[:, 0].tolist() == [team, 1 - team]
        assert boxes[1 - team, 1] == pytest.approx(200, abs=25)


def shipped_head_report(head, frames, cache):
    detector = Detector(ROOT / f"agents/teams/{head}_agent.npz")
    return Evaluation(detector, Frames([(e, slice(None)) for e in index_episodes([frames], cache)])).report()


def test_the_shipped_heatmap_head_on_new_frames(frames, tmp_path):
    report = shipped_head_report("heatmap", frames, tmp_path)
    assert report["roc_auc"] > 0.9
    assert report["median_m_within_20"] < 1
    assert report["goal_found"] > 0.7 and report["goal_mae_px"] < 15


def test_the_shipped_pointer_head_finds_the_puck_on_new_frames(frames, tmp_path):
    report = shipped_head_report("pointer", frames, tmp_path)
    assert report["roc_auc"] > 0.9
    assert report["median_m_within_20"] < 3


def test_the_pointer_head_learns_which_goal_its_kart_attacks(frames, tmp_path):
    """Each frame is shown with its kart in both colours and the same features, so only the paint can tell."""
    torch.manual_seed(0)
    network, few = PuckNet(PRESETS["swift"], "pointer"), split(index_episodes([frames], tmp_path)).train.thinned(2)
    labels = [frame | {"team": team} for frame in few for team in (0, 1)]
    images, target = stack([(np.asarray(shards.decode_image(label)), target_of(label)) for label in labels])
    features = network.features(images).detach()
    images[0::2, 170:220, 180:220], images[1::2, 170:220, 180:220] = torch.tensor([[200, 0, 0], [0, 0, 200]])
    optimiser = torch.optim.Adam(network.head.parameters(), 1e-3)
    for _ in range(80):
        output = network.read(features, images)
        optimiser.zero_grad()
        sum(network.head.loss(output, target).values()).backward()
        optimiser.step()
    wanted = torch.tensor(np.array([targets.pointers(label)[1] for label in labels]))
    assert (output.pointers[:, 1] - wanted).norm(dim=1).max() < 15  # the middle of the rink is 64.5 m from both


@pytest.mark.parametrize("head", ["heatmap", "pointer"])
def test_the_other_heads_train(cli, frames, head):
    arguments = (next(frames.glob("zamboni*")), "-o", "run", "--epochs", 4, "--head", head, "--start_from", "shipped")
    first, *_, last = map(float, re.findall(r"loss ([\d.]+)", cli("vision.train", *arguments).stdout))
    assert last < first


def test_the_table_of_karts_has_a_row_for_each_and_plays_it_as_chaser(cli, tmp_path):
    cli("tournament.papers", "karts", "--size", "tiny", "-o", ".")
    lines = (tmp_path / "karts-tiny/table.md").read_text().splitlines()
    assert lines[0] == "| Chaser | Won, drawn, lost | Goals a match | Conceded |"
    assert len(lines) >= 2 + 16
    assert all("| 0, 2, 0 |" in line for line in lines[2:])
    assert len(json.loads((tmp_path / "karts-tiny/league/last.json").read_text())["matches"]) == 2 * (len(lines) - 2)
    cli("tournament.runner", "paper_agent_true:gnu", "AI", "-f", 1, "-s", "match.pkl")
    assert [p["kart"]["name"] for p in next(read_recording(tmp_path / "match.pkl"))["team1_state"]] == ["Gnu", "Wilber"]
