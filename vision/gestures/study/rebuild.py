"""The whole study, from the photographs to the shipped weights and the manual's tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from vision.gestures import default, personal
from vision.gestures.fitting import Progress, save_network
from vision.gestures.fourier import FourierClassifier
from vision.gestures.study.examples import Example, find_hands, recording_of
from vision.gestures.study.exams import Judge, leave_one_set_out, sit_exam, split_by_time, train_fourier_classifier
from vision.gestures.study.joint_training import train_joint_classifier
from vision.gestures.study.photographs import ROOMS, SETS
from vision.gestures.study.scores import table

_JOINT_STEPS, _PRETRAINING_STEPS = 4000, 2000


class Study:
    """`stage` is told the name of each piece of work, and gives the function that hears of its progress."""

    def __init__(self, clones: Path, output: Path, effort: float, seed: int, stage: Callable[[str], Progress]) -> None:
        self._output, self._effort, self._seed, self._stage = output, effort, seed, stage
        self._photographs = {source.name: source.photographs(clones) for source in SETS}
        self._examples = [
            example
            for source in SETS
            for example in find_hands(
                source, self._photographs[source.name], output / "hands", stage(f"finding hands in {source.name}")
            )
        ]

    def tables(self) -> Iterator[str]:
        """Train and save both readers, and yield each table as it is ready."""
        save_network(self._joint_classifier(self._examples), self._output / default.SHIPPED.name, default.KIND)
        yield table("Default reader, on strangers", leave_one_set_out(self._examples, self._joint_judge))
        yield self._lesson_table()
        yield table("Paper's classifier, on strangers", leave_one_set_out(self._examples, self._fourier_judge))

    def _steps(self, in_full: int) -> int:
        return max(1, round(in_full * self._effort))

    def _joint_classifier(self, examples: Sequence[Example]) -> default.JointClassifier:
        progress = self._stage("training the default reader")
        return train_joint_classifier(examples, self._steps(_JOINT_STEPS), self._seed, progress)

    def _fourier_classifier(
        self, examples: Sequence[Example], steps: int, start: FourierClassifier | None = None
    ) -> FourierClassifier:
        progress = self._stage("training the paper's classifier")
        return train_fourier_classifier(examples, self._steps(steps), self._seed, progress, start)

    def _joint_judge(self, examples: Sequence[Example]) -> Judge:
        classifier = self._joint_classifier(examples)
        return lambda example: classifier.judge(example.views)

    def _fourier_judge(self, examples: Sequence[Example], start: FourierClassifier | None = None) -> Judge:
        classifier = self._fourier_classifier(examples, personal.STEPS, start)
        return lambda example: classifier.judge(example.edge_maps)

    def _lesson_table(self) -> str:
        """Only one set tells the order of its frames. Its person gives the lesson, so pretraining leaves it out."""
        others = [example for example in self._examples if example.set_name != ROOMS.name]
        pretrained = self._fourier_classifier(others, _PRETRAINING_STEPS)
        save_network(pretrained, self._output / personal.PRETRAINED.name, personal.KIND)

        frames = [each for each in self._photographs[ROOMS.name] if recording_of(each).endswith("pic")]
        progress = self._stage("following a hand through its recordings")
        earlier, later = split_by_time(find_hands(ROOMS, frames, self._output / "hands", progress, as_video=True))
        before = sit_exam(lambda example: pretrained.judge(example.edge_maps), later)
        judge = self._fourier_judge(earlier, start=pretrained)
        groups = {
            "before the lesson": before,
            f"after a lesson of {len(earlier)} frames": sit_exam(judge, later),
            "of those, where a hand was found": sit_exam(judge, [example for example in later if example.views]),
        }
        return table("Personal reader, on later frames", groups)
