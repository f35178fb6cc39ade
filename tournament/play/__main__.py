"""Drive a kart in your browser against any team, with a sidekick that obeys your hand; or watch two teams live."""

from __future__ import annotations

import argparse
import importlib.util
import sys
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

from data.support import commands
from data.support.errors import UserError
from tournament.entrants import sources
from tournament.entrants.remote import RemoteTeam, controller_for
from tournament.match.rules import Rules
from tournament.play.link import Link
from tournament.play.session import Session, Setup
from tournament.play.webcam import Webcam
from tournament.replay.scenes import SIDES


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.play", __doc__)
    parser.add_argument("opponent", nargs="?", default="our_agent", help=sources.HELP)
    ours = parser.add_mutually_exclusive_group()
    ours.add_argument("--watch", metavar="TEAM", help="this team plays in your place")
    ours.add_argument("--sidekick", default="state_agent", metavar="TEAM", help="plays when it has no orders")
    parser.add_argument("--side", choices=SIDES, default="red", help="yours")
    parser.add_argument("--kart", default="wilber", help="yours")
    parser.add_argument("--map_only", action="store_true", help="show no cameras, for a slow machine")
    parser.add_argument("--recordings", type=Path, default=Path("recordings"), metavar="DIR", help="where Save writes")
    parser.add_argument("--port", type=commands.number(int, 0, 65535), default=8765, help="0 takes any free one")
    parser.add_argument("--no_browser", action="store_true", help="only print the page's address")
    Rules.add_options(parser)
    sources.add_model_option(parser)
    options = parser.parse_args()
    if not options.kart:
        parser.error("--kart needs a name")
    return options


def _setup(options: argparse.Namespace, stack: ExitStack) -> Setup:
    if options.recordings.exists() and not options.recordings.is_dir():
        raise UserError(f"--recordings needs a folder, and {options.recordings} is a file.")
    teams = sources.find_teams([options.watch or options.sidekick, options.opponent], options.model)
    ours, theirs = (stack.enter_context(controller_for(source)) for source in teams)
    if ours.is_engine_ai and not options.watch:
        raise UserError("The engine's AI takes no orders, so it cannot be the sidekick.")
    for team in (ours, theirs):
        if isinstance(team, RemoteTeam):
            team.unpack()
    side, kart = SIDES.index(options.side), None if options.watch else options.kart
    return Setup(ours, theirs, Rules.from_options(options), options.recordings, side, kart, not options.map_only)


def main() -> None:
    options = _parse()
    if importlib.util.find_spec("aiohttp") is None:
        raise UserError('Playing needs aiohttp. Run `make setup`, or `pip install -e ".[play]"` in the project.')
    from tournament.play import server

    with ExitStack() as stack:
        setup, link = _setup(options, stack), Link()
        listener, notice = server.listen(options.port)
        if notice:
            print(notice, file=sys.stderr)
        address = stack.enter_context(server.serving(listener, link, stack.enter_context(closing(Webcam(link)))))
        print(f"Open {address} to {'watch' if options.watch else 'play'}. Ctrl-C stops the game.", flush=True)
        if not options.no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):  # the usual way to finish
            Session(setup, link, partial(print, flush=True)).run()


if __name__ == "__main__":
    commands.run(main)
