"""Train PuckNet on collector folders and recordings with images. Run it again to resume."""

from __future__ import annotations

from pathlib import Path

from data.frames.datasets import describe_files, index_episodes
from data.frames.splits import split
from data.storage.folders import owned_folder
from data.support import commands

_DEFAULTS = {"swift": {"rate": 4e-3, "patience": 15}, "paper": {"rate": 1e-3, "patience": 5}}


def main() -> None:
    parser = commands.parser("vision.train", __doc__)
    parser.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="collector folders, or recordings with images"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="RUN", help="its folder; default: runs/HEAD")
    parser.add_argument("--epochs", type=commands.COUNT, default=20, help="at most; the rate falls to zero over them")
    parser.add_argument("--preset", choices=_DEFAULTS, default="swift", help="`paper` is the paper's exact network")
    parser.add_argument("--head", choices=("pucknet", "heatmap", "pointer"), default="pucknet", help="what it predicts")
    parser.add_argument(
        "--crop_share",
        type=commands.number(float, 0, 1),
        default=0.65,
        help="of the epochs, the first, in which swift learns from crops; they are five times cheaper than frames",
    )
    parser.add_argument("--rate", type=commands.number(float, 0, 1), help="default: 4e-3, or the paper's 1e-3")
    parser.add_argument("--l2", type=commands.number(float, 0, 1), default=1e-6, help="Adam's L2 penalty")
    parser.add_argument(
        "--patience",
        type=commands.number(int, 0),
        help="epochs without gain before it stops; default: 15, or the paper's 5; 0 never",
    )
    parser.add_argument(
        "--start_from", metavar="RUN", help="begin with the weights of a detector, of `vision.pretrain`, or `shipped`"
    )
    parser.add_argument("--seed", type=commands.SEED, default=0, help="of the weights, order and augmentation")
    options = parser.parse_args()
    options.output = options.output or Path("runs", options.head)
    data = describe_files(options.data)
    from vision.training.trainer import Recipe, Trainer  # after parsing, so that --help does not load torch

    for name, default in _DEFAULTS[options.preset].items():
        if getattr(options, name) is None:
            setattr(options, name, default)
    recipe = Recipe(*(getattr(options, name) for name in Recipe._fields))
    with owned_folder(options.output, recipe._asdict() | {"data": data}):
        frames = split(index_episodes(options.data, options.output / ".recordings"))
        print(f"{len(frames.train)} frames to train on, {len(frames.validation)} to validate on.", flush=True)
        Trainer(recipe, frames, options.output).train()


if __name__ == "__main__":
    commands.run(main)
