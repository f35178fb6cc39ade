"""Pre-train an encoder on groups of frames by contrastive learning, and probe it. Run it again to resume."""

from __future__ import annotations

from pathlib import Path

from data.frames.datasets import describe_files, index_episodes
from data.storage.folders import owned_folder
from data.support import commands

_GROUPS = Path("runs/groups")


def main() -> None:
    parser = commands.parser("vision.pretrain", __doc__)
    parser.add_argument("data", nargs="*", type=Path, metavar="DATA", help=f"default: {_GROUPS}")
    parser.add_argument("-o", "--output", type=Path, metavar="RUN", help="its folder; default: runs/METHOD")
    parser.add_argument("--method", choices=("simclr", "gameclr"), default="gameclr", help="where positives come from")
    parser.add_argument("--encoder", choices=("swift", "paper", "resnet18"), default="swift", help="what is trained")
    parser.add_argument("--epochs", type=commands.COUNT, default=20, help="the rate falls to zero over them")
    parser.add_argument("--rate", type=commands.number(float, 0, 1), default=4e-3, help="at the start")
    parser.add_argument("--temperature", type=commands.number(float, 0.01, 10), default=0.2, help="of the loss")
    parser.add_argument("--seed", type=commands.SEED, default=0, help="of the weights, order and augmentation")
    options = parser.parse_args()
    if not options.data and not _GROUPS.exists():
        parser.error(f"collect frames first: python -m tournament.collect groups -n 8000 -o {_GROUPS}")
    options.data, options.output = options.data or [_GROUPS], options.output or Path("runs", options.method)
    data = describe_files(options.data)
    from vision.contrastive.trainer import Pretrainer, Recipe  # after parsing, so that --help does not load torch

    recipe = Recipe(*(getattr(options, name) for name in Recipe._fields))
    with owned_folder(options.output, recipe._asdict() | {"data": data}, may_grow=["epochs"]):
        episodes = index_episodes(options.data, options.output / ".recordings", progress=commands.progress)
        pretrainer = Pretrainer(recipe, episodes, options.output, commands.progress)
        for epoch, loss in pretrainer.epochs():
            print(f"epoch {epoch}/{recipe.epochs}  loss {loss:.3f}", flush=True)
        for target, (untrained, trained) in pretrainer.finish().items():
            print(f"R² of {target:23} {untrained:6.3f} untrained, {trained:6.3f} trained")
    print(f"The weights, the probes and similarities.png are in {options.output}.")


if __name__ == "__main__":
    commands.run(main)
