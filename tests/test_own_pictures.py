import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from data import shards
from data.frames.datasets import Frames, describe_files, index_episodes
from data.frames.labels import UNKNOWN
from data.frames.pictures import LabelMeaning
from data.support.errors import UserError
from vision.detector import Detector
from vision.evaluation.metrics import Evaluation


def write_labelled(folder, *labels, size=(128, 96)):
    folder.mkdir(exist_ok=True)
    for number, label in enumerate(labels):
        Image.new("RGB", size, (number, 0, 0)).save(folder / f"{number}.png")
        (folder / f"{number}.csv").write_text(label, "utf-8")


def read(folder, notes=None, **meaning):
    notify = (notes if notes is not None else []).append
    episodes = index_episodes([folder], folder / ".cache", LabelMeaning(**meaning), notify=notify)
    return Frames([(episode, slice(None)) for episode in episodes])


@pytest.mark.parametrize(
    "text",
    [
        "-0.5,0.2",
        "\ufeff-0.5,0.2\r\n",
        "x1,y1\n-0.5, 0.2\n\n",
        "-5.0e-01\n2.0e-01\n",
        '"-.5";"0.2"',
        "[-0.5  0.2]",
        "Y,X\n0.2,-0.5",
        "Puck 3\nx,y\n-0.5,0.2\n,\n",
    ],
)
def test_a_label_reads_the_same_however_it_was_saved(tmp_path, text):
    write_labelled(tmp_path, text)
    (frame,) = read(tmp_path)
    assert frame["centre"] == pytest.approx([100, 180])
    assert frame["puck_pixels"] > 20


@settings(max_examples=10)
@given(width=st.integers(16, 500), height=st.integers(16, 500), x=st.floats(0.01, 0.99), y=st.floats(0.4, 0.99))
def test_every_kind_of_coordinates_gives_the_same_point_at_any_size(tmp_path_factory, width, height, x, y):
    points = {
        "centred": (2 * x - 1, 2 * y - 1),
        "fractions": (x, y),
        "pixels": (x * width, y * height),
        "game_pixels": (x * 400, y * 300),
    }
    for coordinates, point in points.items():
        folder = tmp_path_factory.mktemp("pictures")
        write_labelled(folder, "{},{}".format(*point), size=(width, height))
        assert read(folder, coordinates=coordinates)[0]["centre"] == pytest.approx([x * 400, y * 300])


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("0.3,0.6", "--coordinates fractions"),
        ("64,50", "--coordinates pixels"),
        ("-12.5,0.37,40", "--columns X Y"),
        ("-0,5;0,2", "decimal"),
        ("-0.5,left", "only numbers"),
    ],
)
def test_an_ambiguous_label_is_refused_with_what_settles_it(tmp_path, label, words):
    write_labelled(tmp_path, label)
    with pytest.raises(UserError, match=words):
        read(tmp_path)


def test_labels_at_the_edge_in_the_sky_and_flagged(tmp_path):
    write_labelled(tmp_path, "1,-1,0.2", "1,0.1,-0.8", "0,0.1,0.2", "", "1,0.1,0.2")
    notes = []
    assert [frame["puck_pixels"] for frame in read(tmp_path, notes, columns=(2, 3, 1))][:4] == [0, UNKNOWN, 0, 0]
    assert "--off_screen" in notes.pop()
    assert read(tmp_path, notes, columns=(2, 3, 1), off_screen="unknown")[0]["puck_pixels"] == UNKNOWN
    assert not notes


@pytest.mark.parametrize(
    ("image", "mask", "ice", "puck"), [("images/a.jpg", "masks/a.png", 0, 255), ("a_im.png", "a_seg.png", 2, 8)]
)
def test_masks(tmp_path, image, mask, ice, puck):
    values = np.full((150, 200), ice, np.uint8)
    values[70:80, 20:40] = puck
    for name, picture in ((image, Image.new("RGB", (200, 150))), (mask, Image.fromarray(values))):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        picture.save(tmp_path / name)
    (frame,) = read(tmp_path)
    assert (frame["centre"], frame["puck_pixels"]) == ([60, 150], 800)
    values[:5] = 77
    Image.fromarray(values).save(tmp_path / mask)
    with pytest.raises(UserError, match="--puck_value"):
        read(tmp_path)
    assert read(tmp_path, puck_value=puck)[0]["puck_pixels"] == 800


def test_an_edited_label_is_read_again_and_a_missing_one_is_named(tmp_path):
    write_labelled(tmp_path, "-0.5,0.2", "0.5,0.2")
    before = describe_files([tmp_path]), read(tmp_path)[0]["centre"]
    (tmp_path / "0.csv").write_text("-0.25,0.2")
    assert describe_files([tmp_path]) != before[0] and read(tmp_path)[0]["centre"] != before[1]
    (tmp_path / "1.csv").unlink()
    with pytest.raises(UserError, match="no label, such as .*1.png"):
        read(tmp_path)


def test_real_frames_saved_as_a_student_would_are_scored_in_pixels_only(frames, tmp_path):
    clear = [pair for pair in shards.load_frames(frames) if pair[1]["puck_pixels"] > 200][::4]
    for number, (image, label) in enumerate(clear):
        Image.fromarray(image).resize((128, 96)).save(tmp_path / f"{number}.png")
        np.savetxt(
            tmp_path / f"{number}.csv", [np.clip(np.divide(label["centre"], (200, 150)) - 1, -1, 1)], delimiter=","
        )
    report = Evaluation(Detector(), read(tmp_path)).report()
    assert report["found"] > 0.9 and report["median_px"] < 2
    assert report["median_m_within_20"] is None
