"""Write a small working agent to edit."""

from __future__ import annotations

import keyword
import shlex
import shutil
import sys
from pathlib import Path

from data.support import commands
from data.support.errors import UserError
from tournament.bundle.sources import OUR_PACKAGES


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
    folder.mkdir(parents=True)
    shutil.copyfile(Path(__file__).with_name(f"{agent_type}_player.py"), folder / "player.py")
    (folder / "__init__.py").write_text('from .player import Team\n\n__all__ = ["Team"]\n')
    print(f"Wrote an agent of type {agent_type}. Edit {folder / 'player.py'}, and play it with:")
    print(f"  python -m tournament.runner {shlex.quote(str(folder))} AI")


if __name__ == "__main__":
    commands.run(main)
