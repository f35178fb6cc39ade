"""Measure one of the papers' tables with this kit. Run it again to resume."""

from __future__ import annotations

from pathlib import Path

from data.storage.files import atomic_write
from data.support import commands
from tournament.papers import gameclr, tables
from tournament.papers.lab import SIZES, Lab, markdown
from tournament.processes import jobs

TABLES = {
    "karts": tables.karts,
    "l2": tables.l2,
    "methods": tables.methods,
    "selfplay": tables.selfplay,
    "gameclr": gameclr.table,
}


def main() -> None:
    parser = commands.parser("tournament.papers", __doc__)
    parser.add_argument("table", choices=TABLES, help="docs/papers.md describes each")
    parser.add_argument(
        "--size", choices=SIZES, default="quick", help="tiny only tries the steps; quick takes up to half an hour"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/papers"), metavar="DIR", help="gets a folder for each table"
    )
    jobs.add_options(parser, ray=False)
    options = parser.parse_args()
    lab = Lab(options.output / f"{options.table}-{options.size}", SIZES[options.size], options.parallel)
    text = markdown(TABLES[options.table](lab))
    with atomic_write(lab.folder / "table.md") as file:
        file.write(text.encode())
    print(f"{text}The table is in {lab.folder / 'table.md'}.")


if __name__ == "__main__":
    commands.run(main)
