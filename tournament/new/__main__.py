"""Write a small agent of your own, to edit and to train."""

from __future__ import annotations

import keyword
import shlex
import shutil
import sys
from pathlib import Path

from data.support import commands
from data.support.errors import UserError
from tournament.bundle.sources import OUR_PACKAGES

_NEXT_STEPS = {
    "image": (
        "tournament.collect zamboni spotter_trainer -n 6000 -o frames",
        "vision.train frames --agent {folder}",
        "vision.evaluate frames --agent {folder}",
        "tournament.tune {folder}",
    ),
    "state": ("tournament.imitate striker_agent --agent {folder}", "tournament.selfplay --agent {folder}"),
}


def _write_untrained_network(folder: Path) -> None:
    from tournament.own.package import NETWORK_FILE, load_agent  # here, so that only a state agent waits for torch

    load_agent(folder).save(folder / NETWORK_FILE)


def main() -> None:
    parser = commands.parser("tournament.new", __doc__)
    parser.add_argument("folder", type=Path, help="a new folder, such as image_agent")
    parser.add_argument("--type", choices=("image", "state"), help="default: state if the name says so, else image")
    options = parser.parse_args()
    folder, name = options.folder, options.folder.name
    if folder.exists():
        raise UserError(f"{folder} already exists.")
    if not name.isidentifier() or keyword.iskeyword(name) or name in {*OUR_PACKAGES, *sys.stdlib_module_names}:
        raise UserError(
            f"{name!r} cannot be a package's name. Use letters, digits and _, and no name that Python or this kit uses."
        )
    agent_type = options.type or ("state" if "state" in name else "image")
    # copyfile leaves the template's permissions behind, which may be read-only where the kit is installed.
    folder.mkdir(parents=True)
    try:
        for file in Path(__file__).with_name(agent_type).glob("*.py"):
            shutil.copyfile(file, folder / file.name)
        if agent_type == "state":
            _write_untrained_network(folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    quoted = shlex.quote(str(folder))
    print(f"Wrote an untrained {agent_type} agent to {folder}. Every file there is yours to edit. It plays already:")
    print(f"  python -m tournament.runner {quoted} AI")
    print(f"To train it, as docs/{agent_type}-route.md explains:")
    for step in _NEXT_STEPS[agent_type]:
        print(f"  python -m {step.format(folder=quoted)}")


if __name__ == "__main__":
    commands.run(main)
