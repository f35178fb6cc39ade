"""Train PuckNet, or the network in your own agent, to find the puck. Run it again to resume, or with more --epochs."""

from __future__ import annotations

import argparse
import hashlib
import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

from data.frames.datasets import describe_files
from data.frames.splits import split
from data.storage.files import read_json
from data.storage.folders import owned_folder
from data.support import commands
from data.support.errors import UserError
from vision.options import add_agent_options, add_data_options, label_meaning, read_episodes

if TYPE_CHECKING:  # torch is loaded only after parsing, so that --help is quick
    from vision.contract import Trainee

_ON_WHOLE_FRAMES = {"epochs": 20, "crop_share": 0.65, "validate_every": 1}  # the share has no effect on these
_DEFAULTS: dict[str, dict[str, float]] = {
    "swift": {"epochs": 15, "crop_share": 0.8, "validate_every": 5, "rate": 6e-3, "patience": 15},
    "other head": _ON_WHOLE_FRAMES | {"rate": 4e-3, "patience": 15},
    "paper": _ON_WHOLE_FRAMES | {"rate": 1e-3, "patience": 5},
    "agent": _ON_WHOLE_FRAMES | {"epochs": 6, "rate": 8e-3, "patience": 5},
}
_MAY_GROW = ("epochs", "patience")
_NEWER_SETTINGS = {"batch": 16, "validate_every": 1}  # as they were in runs that do not record them


def _defaults(options: argparse.Namespace) -> dict[str, float]:
    if options.agent or options.preset == "paper":
        return _DEFAULTS["agent" if options.agent else "paper"]
    if options.head != "pucknet":
        return _DEFAULTS["other head"]
    # A run that has begun keeps its own values, which may be an earlier release's defaults.
    record = (options.output or Path("runs", options.head)) / "settings.json"
    stored = read_json(record) if record.is_file() else None
    begun = _NEWER_SETTINGS | stored if isinstance(stored, dict) else {}
    return {
        name: max(default, begun.get(name, 0)) if name in _MAY_GROW else begun.get(name, default)
        for name, default in _DEFAULTS["swift"].items()
    }


def _parse() -> argparse.Namespace:
    parser = commands.parser("vision.train", __doc__)
    add_data_options(parser)
    add_agent_options(parser, "train this agent's own network, and save the weights in its folder")
    add = parser.add_argument
    share = commands.number(float, 0, 1)
    add("-o", "--output", type=Path, metavar="RUN", help="its folder; default: runs/HEAD, or runs/AGENT-CODE")
    add("--preset", choices=("swift", "paper"), help="default: swift; `paper` is the paper's exact network")
    add("--head", help="what it predicts: pucknet (the default), heatmap, pointer, or another in vision.network.HEADS")
    add("--start_from", metavar="RUN", help="begin with the weights of another run, of `vision.pretrain`, or `shipped`")
    add("--epochs", type=commands.COUNT, help="at most; default: 15, 20 for other presets and heads, or an agent's 6")
    add("--minutes", type=commands.number(float, 0.001), help="of learning at most; the rate falls to zero by then")
    add("--rate", type=share, help="at first; default: 6e-3, other heads' 4e-3, the paper's 1e-3, an agent's 8e-3")
    add("--l2", type=share, default=1e-6, help="Adam's L2 penalty")
    add("--batch", type=commands.number(int, 2, 4096), default=16, help="frames a step; 256 suits a large GPU")
    add("--crop_share", type=share, help="of the epochs, the first, with only small crops; default: 0.8")
    add("--validate_every", type=commands.COUNT, metavar="N", help="epochs; default: 5 for swift, otherwise 1")
    add(
        "--patience",
        type=commands.number(int, 0),
        help="epochs without gain before it stops; default: 15 or 5; 0 never",
    )
    add("--seed", type=commands.SEED, default=0, help="of the weights, order and augmentation")
    options = parser.parse_args()
    if options.agent and (options.preset or options.head):
        parser.error("--preset and --head choose one of our networks, so they do not go with --agent")
    options.preset, options.head = options.preset or "swift", options.head or "pucknet"
    for name, default in _defaults(options).items():
        if getattr(options, name) is None:
            setattr(options, name, default)
    return options


def _code(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def _trainee(options: argparse.Namespace) -> tuple[Trainee, dict[str, Any]]:
    """What is trained, and the settings that tell it from other networks."""
    import torch

    from vision.own.package import load_network
    from vision.own.trainee import own_trainee
    from vision.training.pucknet import pucknet_trainee

    torch.manual_seed(options.seed)
    if options.agent:
        own = load_network(options.agent, options.network)
        return own_trainee(own, options.start_from), {"network": options.network, "its code": _code(own.source)}
    trainee = pucknet_trainee(options.preset, options.head, options.start_from)
    return trainee, {"preset": options.preset, "head": options.head}


def _default_run(options: argparse.Namespace, settings: dict[str, Any]) -> Path:
    """A student edits and retrains often, so each version of their network and data gets a folder of its own."""
    if not options.agent:
        return Path("runs", options.head)
    fixed = {name: value for name, value in settings.items() if name not in _MAY_GROW}
    return Path("runs", f"{options.agent.resolve().name}-{_code(fixed)}")


def _hand_over(options: argparse.Namespace, run: Path, best_epoch: int) -> None:
    from vision.own import weights

    if not options.agent:
        print(f"The best weights, from epoch {best_epoch}, are in {run / 'detector.npz'}.")
        return
    if kept_in := weights.install(run, options.agent):
        print(f"The agent's earlier weights are kept in {kept_in}.")
    print(
        f"The best weights, from epoch {best_epoch}, are in {options.agent / weights.WEIGHTS}, and the curves in {run}."
    )
    print("Next: python -m vision.evaluate", shlex.join([*map(str, options.data), "--agent", str(options.agent)]))


def main() -> None:
    options = _parse()
    data = {"data": describe_files(options.data), **label_meaning(options)._asdict()}
    from vision.training.trainer import Schedule, Trainer

    trainee, network = _trainee(options)
    schedule = Schedule(*(getattr(options, name) for name in Schedule._fields))
    settings = {**network, **schedule._asdict(), "start_from": options.start_from, **data}
    run = options.output or _default_run(options, settings)
    with owned_folder(run, settings, _MAY_GROW, _NEWER_SETTINGS):
        episodes = read_episodes(options, run / ".recordings")
        if trainee.needs_world and not all(episode.has_world for episode in episodes):
            raise UserError(f"--head {options.head} learns where the goals are, which plain pictures do not say.")
        frames = split(episodes)
        print(f"{len(frames.train)} frames to train on, {len(frames.validation)} to validate on.", flush=True)
        trainer = Trainer(trainee, schedule, frames, run, commands.progress)
        for report in trainer.epochs():
            timing = f"{report.seconds:.0f} s ({report.loading_seconds:.0f} s loading)"
            figures = "".join(f"  {name} {value:.4f}" for name, value in report.validation.items())
            print(f"epoch {report.epoch}/{schedule.epochs}  {timing}  loss {report.loss:.3f}{figures}", flush=True)
        if trainer.has_stalled:
            print(f"Stopped early: no gain in {schedule.patience} epochs. A larger --patience would go on.")
        _hand_over(options, run, trainer.best_epoch)


if __name__ == "__main__":
    commands.run(main)
