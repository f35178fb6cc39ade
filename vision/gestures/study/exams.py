"""The two questions: does a reader work for a stranger, and does a lesson hold on its teacher's later frames?"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

import torch

from vision.gestures import Gesture, Reading
from vision.gestures.fitting import Progress
from vision.gestures.fourier import FourierClassifier
from vision.gestures.personal import teach
from vision.gestures.study.examples import Example, recording_of
from vision.gestures.study.scores import Answer

Judge = Callable[[Example], Reading]
_RATE_FROM_SCRATCH = 4e-3


def train_fourier_classifier(
    examples: Sequence[Example], steps: int, seed: int, progress: Progress, start: FourierClassifier | None = None
) -> FourierClassifier:
    """From scratch, or as a lesson that changes `start`."""
    torch.manual_seed(seed)
    edge_maps = [edge_map for example in examples for edge_map in example.edge_maps]
    gestures = [example.gesture for example in examples for _ in example.edge_maps]
    if start is not None:
        teach(start, edge_maps, gestures, steps, progress)
        return start
    classifier = FourierClassifier()
    teach(classifier, edge_maps, gestures, steps, progress, _RATE_FROM_SCRATCH)
    return classifier


def sit_exam(judge: Judge, examples: Sequence[Example]) -> list[Answer]:
    return [Answer(example.gesture, judge(example)) for example in examples if example.is_exam]


def leave_one_set_out(
    examples: Sequence[Example], train: Callable[[Sequence[Example]], Judge]
) -> dict[str, list[Answer]]:
    """Each set's answers from a reader trained on the other sets, then all of them together and by gesture."""
    groups = {}
    for name in dict.fromkeys(example.set_name for example in examples):
        judge = train([example for example in examples if example.set_name != name])
        groups[name] = sit_exam(judge, [example for example in examples if example.set_name == name])
    pooled = [answer for answers in groups.values() for answer in answers]
    by_gesture = {f"all: {sign.value}": [answer for answer in pooled if answer.truth is sign] for sign in Gesture}
    return {**groups, "all": pooled, **by_gesture}


def split_by_time(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """The earlier and the later half of each sign in each recording. `examples` come in the order of time."""
    takes = defaultdict(list)
    for example in examples:
        takes[recording_of(example.photograph), example.photograph.label].append(example)
    earlier, later = [], []
    for take in takes.values():
        middle = (len(take) + 1) // 2
        earlier += take[:middle]
        later += take[middle:]
    return earlier, later
