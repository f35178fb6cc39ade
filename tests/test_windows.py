import numpy as np
import pytest
import torch

from agents.sight.gaze import second_looks, window_on
from agents.teams import our_agent
from agents.world import Puck, on_ice
from data.camera import HEIGHT, WIDTH, Camera
from data.recordings import read_recording
from data.storage.weights import load_weights, save_weights
from vision.detector import KIND, SHIPPED, Detections, Detector, as_tensors
from vision.network import PRESETS, PuckNet
from vision.windows import SIZES, WHOLE_FRAME, Window


@pytest.fixture(scope="module")
def steps(rendered):
    return list(read_recording(rendered / "match.pkl"))


def test_a_window_is_the_cheapest_that_holds_the_pixels_and_stays_in_the_frame():
    assert Window.around(np.array([[190, 110], [210, 130]])) == (136, 72, 128, 96)
    assert Window.around(np.array([[-500, 280], [20, 900]])) == (0, 204, 128, 96)
    assert Window.around(np.array([[20, 100], [380, 150]])) == (0, 77, 400, 96)
    assert Window.around(np.array([[20, 10], [30, 290]])) == WHOLE_FRAME


def test_the_window_on_the_puck_shows_it_and_no_camera_that_sees_it_is_skipped(steps):
    shown = skipped = 0
    for step in steps:
        for state, label in zip(step["team1_state"], step["team1_labels"]):
            window = window_on(Camera.from_state(state["camera"]), on_ice(label["puck"]), reach=2.0)
            skipped += window is None
            if label["puck_pixels"] and "airborne" not in label["tags"]:
                assert window and not window.cuts(np.array(label["extremes"]))
                shown += 1
    assert shown > 50 and skipped > 5


def test_a_whole_frame_is_searched_when_the_puck_is_cut_or_has_just_vanished():
    window, detections = Window(100, 100, 128, 96), Detections.nothing(2)
    tracked = Puck.known(np.zeros(1, complex), np.zeros(1, complex))
    assert second_looks([window, None], detections, tracked) == [WHOLE_FRAME, None]
    assert second_looks([window, None], detections, tracked._replace(unseen=np.ones(1))) == [None, None]
    detections.confidence[0], detections.extremes[0] = 1, (150, 150)
    assert second_looks([window, window], detections, tracked) == [None, None]
    detections.extremes[0, 0] = 101, 150
    assert second_looks([window, window], detections, tracked) == [WHOLE_FRAME, None]


@pytest.mark.parametrize(("count", "size"), list(zip((1, 2, 3, 1, 2), SIZES)))
def test_the_detectors_graph_gives_what_its_network_does(steps, count, size):
    network = PuckNet(PRESETS["swift"])
    network.load_state_dict(as_tensors(load_weights(SHIPPED, KIND)[1]))
    window = Window(0, min(80, HEIGHT - size[1]), *size)
    frames = np.stack([window.of(step["team1_images"][0]) for step in steps[20 : 20 + count]])
    with torch.no_grad():
        wanted = Detections.from_output(network.eval()(torch.from_numpy(frames)))
    for ours, theirs in zip(Detector()(frames)[1:], wanted[1:]):
        np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=0.05)


def sightings_and_work(model, steps, monkeypatch):
    """At which steps the team saw a puck that was there, and the share of the frames' pixels that it searched."""
    team, searched, seen, detect = our_agent.Team(model), [], [], Detector.__call__
    team.new_match(0, 2)
    with monkeypatch.context() as patch:
        patch.setattr(Detector, "__call__", lambda self, frames: searched.append(frames.size) or detect(self, frames))
        for step in steps:
            team.act(step["team1_state"], step["team1_images"])
            answers = zip(team.notes()["detections"], step["team1_labels"])
            seen.append(any(found and label["puck_pixels"] for found, label in answers))
    return sum(seen), sum(searched) / (len(steps) * 2 * HEIGHT * WIDTH * 3)


def test_windows_keep_the_sightings_for_less_work_and_an_older_detector_gets_whole_frames(steps, tmp_path, monkeypatch):
    about, arrays = load_weights(SHIPPED, KIND)
    del about["knows_windows"]
    save_weights(tmp_path / "older.npz", KIND, about, arrays)
    seen_in_whole_frames, all_the_work = sightings_and_work(tmp_path / "older.npz", steps, monkeypatch)
    seen, work = sightings_and_work(None, steps, monkeypatch)
    assert seen >= seen_in_whole_frames - 2 > 30
    assert work < 0.4 and all_the_work == 1
