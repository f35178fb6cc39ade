import json
import re
from contextlib import closing

import imageio_ffmpeg
import numpy as np
import pytest
import torch
from PIL import Image

from data import shards
from data.frames.datasets import Frames, index_episodes
from vision.contract import Target
from vision.detector import SHIPPED, Detector
from vision.evaluation.metrics import Evaluation
from vision.network import PRESETS, PuckNet
from vision.training.augment import augment
from vision.training.crops import EVERY_SIZE, FULL, crop
from vision.training.samples import stack, target_of


def test_the_paper_preset_has_the_papers_shape():
    network = PuckNet(PRESETS["paper"])
    assert [down.first[0].out_channels for down in network.downs] == [8, 16, 32]
    assert [1 + len(down.rest) for down in network.downs] == [3, 3, 3]
    assert network.features(torch.zeros(1, 300, 400, 3, dtype=torch.uint8)).shape == (1, 8, 300, 400)


@pytest.mark.parametrize("preset", PRESETS)
def test_freezing_does_not_change_the_answer(preset):
    torch.manual_seed(0)
    network, images = PuckNet(PRESETS[preset]), torch.randint(255, (2, 64, 96, 3), dtype=torch.uint8)
    network(images)  # moves the batch statistics off their defaults
    before = network.eval()(images)
    torch.testing.assert_close(network.freeze()(images).centre, before.centre, atol=1e-3, rtol=0)


@pytest.mark.parametrize("cut", sorted(set(EVERY_SIZE)))
def test_flips_and_crops_move_the_labels_with_the_image(cut, monkeypatch):
    array = np.full((300, 400, 3), 230, np.uint8)
    array[100:110, 60:80] = 0
    extremes = [[60, 105], [70, 100], [80, 105], [70, 110]]
    frame = {"puck_pixels": 200, "centre": [70, 105], "depth": 15, "extremes": extremes, "tags": []}
    frame |= {"pose": [0, 0, 0, 1], "team": 0, "puck": [-9, 0, 12], "view": np.eye(4), "projection": np.eye(4)}
    monkeypatch.setattr("vision.training.augment._BLURRED", 0)
    rng = np.random.default_rng(0)
    images, targets = augment(*crop(*stack([(array, target_of(frame))] * 40), cut, rng), rng)
    checked = []
    for image, *fields in zip(images.numpy(), *(column.numpy() for column in targets)):
        target, (rows, columns) = Target(*fields), np.nonzero(image.mean(2) < 100)
        if target.present and len(rows) == 200:
            assert target.centre == pytest.approx((columns.mean() + 0.5, rows.mean() + 0.5))
            assert target.extremes[0, 0] == pytest.approx(target.centre[0] - 10)
            if cut.size == FULL:
                assert target.landmarks[0].tolist() == [12, 9 if target.centre[0] < 200 else -9]
            checked.append(target.centre[0])
        elif target.certain and not target.present:
            assert not len(rows)
    assert len(checked) > 15 and len(set(checked)) > 1


def test_the_default_seeds_frames_are_new_to_the_shipped_detector(cli):
    cli("tournament.collect", "zamboni", "-n", 200, "-o", "frames", "--graphics", "fast")
    assert "frames 200\n" in cli("vision.evaluate", "frames").stdout
    assert Detector(str(SHIPPED)).metadata.spent


def test_the_shipped_detector_on_new_frames(frames, tmp_path):
    detector, episodes = Detector(), index_episodes([frames], tmp_path)
    assert not {episode.key for episode in episodes} & detector.metadata.spent.keys()
    report = Evaluation(
        detector, Frames([(episode, slice(None)) for episode in episodes]), detector.metadata.calibration
    ).report()
    assert report["roc_auc"] > 0.995
    assert report["mae_px"] < 2.5
    assert report["median_m_within_20"] < 0.25
    assert 0.55 < report["within_1_sigma"] < 0.85


def test_training_lowers_the_loss_resumes_and_can_be_played(cli, frames, rendered, tmp_path):
    arguments = ("vision.train", frames, rendered / "match.pkl", "-o", "run", "--epochs", 3)
    losses = [float(loss) for loss in re.findall(r"loss (-?[\d.]+)", cli(*arguments).stdout)]
    assert len(losses) == 3
    assert losses[-1] < 0.8 * losses[0]
    assert "loss" not in cli(*arguments).stdout
    assert re.findall(r"epoch \d/4", cli(*arguments[:-1], 4).stdout) == ["epoch 4/4"]
    assert "other settings" in cli(*arguments[:-1], 4, "--rate", 0.1, status=1).stderr
    cli("vision.evaluate", frames, rendered / "match.pkl", "--model", "run", "--json", "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["frames"] in (120, 436)  # one episode of the four
    assert (tmp_path / "runs/evaluation/worst.png").exists()
    cli(
        "tournament.runner",
        "paper_agent",
        "AI",
        "--model",
        "run",
        "-f",
        3,
        "--graphics",
        "fast",
        "--json",
        "match.json",
    )
    assert json.loads((tmp_path / "match.json").read_text())["teams"][0]["status"] == "ok"


def test_the_paper_preset_trains(cli, frames):
    output = cli("vision.train", next(frames.glob("zamboni*")), "-o", "run", "--epochs", 3, "--preset", "paper").stdout
    first, _, last = map(float, re.findall(r"loss ([\d.]+)", output))
    assert last < first


def test_detect_answers_in_each_pictures_own_pixels(cli, frames, tmp_path):
    pairs = list(shards.load_frames(frames))
    clear = (pair for pair in pairs if not {"half_hidden", "wall", "airborne"} & set(pair[1]["tags"]))
    array, label = next((image, label) for image, label in clear if 400 < label["puck_pixels"] < 1500)
    image = Image.fromarray(array)
    variants = {
        "big.png": image.resize((800, 600)),
        "small.jpg": image.resize((128, 96)),
        "grey.png": image.convert("L"),
        "alpha.png": image.convert("RGBA"),
    }
    for name, variant in variants.items():
        variant.save(tmp_path / name)
    Image.new("RGB", (64, 48), "white").save(tmp_path / "blank.png")
    done = cli("vision.detect", *variants, "missing.png", "blank.png", "-o", "marked", status=1)
    *lines, blank = map(json.loads, done.stdout.splitlines())
    assert blank == {"file": "blank.png", "puck": None}
    for line in lines:
        scale = 400 / variants[line["file"]].width
        assert (line["puck"]["x"] * scale, line["puck"]["y"] * scale) == pytest.approx(label["centre"], abs=3)
    assert "missing.png" in done.stderr
    assert len(list((tmp_path / "marked").iterdir())) == len(lines) + 1 == 5


def test_detect_reads_folders_gifs_and_videos_frame_by_frame(cli, frames, tmp_path):
    array, label = next(
        pair for pair in shards.load_frames(frames) if pair[1]["puck_pixels"] > 400 and not pair[1]["tags"][1:]
    )
    film, folder = [np.full_like(array, 255), array], tmp_path / "clips"
    folder.mkdir()
    Image.fromarray(film[0]).save(folder / "a.gif", save_all=True, append_images=[Image.fromarray(film[1])])
    with closing(imageio_ffmpeg.write_frames(folder / "b.mp4", (400, 300), macro_block_size=1)) as video:
        for image in (None, *film):
            video.send(image)
    (folder / "c.mp4").write_text("not a video")
    (folder / "marked").mkdir()
    Image.fromarray(array).save(folder / "marked/from an earlier run.png")
    done = cli("vision.detect", "clips", "-o", "clips/marked", status=1)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["file"][-5:], line["frame"]) for line in lines] == [
        (n, f) for n in ("a.gif", "b.mp4") for f in (0, 1)
    ]
    assert [line["puck"] and line["puck"]["x"] for line in lines] == [
        None,
        pytest.approx(label["centre"][0], abs=4),
    ] * 2
    assert "c.mp4: it cannot be read as a video" in done.stderr


def test_a_report_does_not_replace_the_frames(cli, frames):
    assert (
        "which this command reads"
        in cli("vision.evaluate", frames, "--json", next(frames.glob("*.pkl")), status=1).stderr
    )
