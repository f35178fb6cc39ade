from pathlib import Path

import pytest
from PIL import Image

from data.support.errors import UserError
from vision.gestures import NO_HAND, Gesture, Reading, default, personal
from vision.gestures.drawn import draw_hand
from vision.gestures.hands.finder import HandFinder
from vision.gestures.study.examples import Example, find_hands
from vision.gestures.study.exams import leave_one_set_out, split_by_time
from vision.gestures.study.joint_training import train_joint_classifier
from vision.gestures.study.photographs import MOUSE, SETS, Photograph
from vision.gestures.study.rebuild import Study
from vision.gestures.study.scores import Answer, Score, Share

# A file in each repository's layout, and the sign in it.
FILES = {
    "custom-gesture-dataset/dataset/photos/hand/up/a.jpg": Gesture.THUMB,
    "HandsDataset/images/2_pic00001.jpg": Gesture.PALM,
    "HandsDataset/images/2_pic00002.jpg": Gesture.PALM,
    "Sign-Language-Digits-Dataset/Dataset/3/a.JPG": None,
    "Hand-Gesture-YOLOv8/train/images/IMG1.jpg": Gesture.TWO,
    "object-detection/training_hand_gestures/images/collectedimages/thumbsup/a.jpg": Gesture.THUMB,
    "Virtual-Mouse-By-Training-An-ML-Model/dataset/fist/a.jpg": Gesture.FIST,
}


def quiet(share):
    pass


def example(set_name, file, label="1"):
    return Example(set_name, Photograph(Path(file), label), Gesture.ONE, [], [])


@pytest.fixture
def clones(tmp_path):
    for name, gesture in FILES.items():
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(draw_hand(gesture, size=(320, 240))).save(path)
        if name.startswith("HandsDataset"):
            path.with_suffix(".xml").write_text("<annotation><object><name>5-hand</name></object></annotation>")
    (tmp_path / "Hand-Gesture-YOLOv8/train/labels").mkdir()
    (tmp_path / "Hand-Gesture-YOLOv8/train/labels/IMG1.txt").write_text("4 0.5 0.5 0.2 0.2")
    return tmp_path


def test_each_layout_is_read_and_a_missing_clone_is_named(clones):
    found = [source.gestures.get(each.label) for source in SETS for each in source.photographs(clones)]
    assert found == list(FILES.values())
    with pytest.raises(UserError, match=f"Clone https://github.com/{MOUSE.repository}"):
        MOUSE.photographs(clones / "elsewhere")


def test_the_study_writes_weights_that_the_readers_open(clones):
    tables = list(Study(clones, clones / "run", effort=0.002, seed=0, stage=lambda title: quiet).tables())
    assert [table.count("\n| all |") for table in tables] == [1, 0, 1]
    default.DefaultReader(clones / "run" / default.SHIPPED.name)
    personal.PersonalReader.load(clones / "run" / personal.PRETRAINED.name)


def test_hands_are_found_once_and_again_if_a_photograph_changes(clones):
    photographs, looks = MOUSE.photographs(clones), []
    for _ in range(2):
        (found,) = find_hands(MOUSE, photographs, clones / "cache", looks.append)
    assert len(looks) == 1 and len(found.views) == len(found.edge_maps) == 2
    Image.new("RGB", (64, 64)).save(photographs[0].path)
    (found,) = find_hands(MOUSE, photographs, clones / "cache", looks.append)
    assert not found.views


def test_skeletons_alone_teach_the_five_signs():
    classifier = train_joint_classifier([], steps=400, seed=0, progress=quiet)
    for gesture in (None, *Gesture):
        assert classifier.judge(HandFinder().find(Image.fromarray(draw_hand(gesture)))).gesture is gesture


def test_no_set_is_scored_by_a_reader_that_saw_it():
    def train(seen):
        names = {each.set_name for each in seen}
        assert len(names) == 2
        return lambda each: Reading(Gesture.ONE, 1.0) if each.set_name in names else NO_HAND

    groups = leave_one_set_out([example(name, f"{number}.jpg") for name in "abc" for number in range(30)], train)
    assert 40 < len(groups["all"]) < 80
    assert {answer.reading for answer in groups["all"]} == {NO_HAND}


def test_the_later_half_of_each_take_is_held_back():
    frames = [example("a", f"{name}_pic{number}.jpg", str(number // 4)) for name in "xy" for number in range(8)]
    earlier, later = split_by_time(frames)
    assert [each.photograph.path.stem[-1] for each in earlier] == list("0145") * 2
    assert [each.photograph.path.stem[-1] for each in later] == list("2367") * 2


def test_scores_count_orders_and_not_guesses():
    one, two = Gesture.ONE, Gesture.TWO
    answers = [(one, one, 0.99), (one, one, 0.9), (one, two, 0.99), (one, None, 1), (None, two, 0.99), (None, two, 0.6)]
    score = Score.of([Answer(truth, Reading(gesture, confidence)) for truth, gesture, confidence in answers])
    assert score == (Share(2, 6), Share(1, 4), Share(2, 6), Share(1, 2))
    assert str(Share(90, 100)) == "90 of 100, 90.00% (82.56% to 94.48%)"
