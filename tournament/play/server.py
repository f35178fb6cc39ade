"""Serves the page and its WebSocket, to this machine's browser only."""

from __future__ import annotations

import asyncio
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from data.support.errors import UserError
from tournament.play import messages
from tournament.play.link import Link
from tournament.play.webcam import Webcam
from tournament.replay.web import templates

LOOPBACK = "127.0.0.1"
_OUR_HOSTS = (LOOPBACK, "localhost")
_REPLACED = 4000  # the code with which a page is told that another has taken over
_HEARTBEAT_SECONDS = 30.0
# The browser itself then stops the page from talking to any other server, and other sites from framing it.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)


def listen(port: int) -> tuple[socket.socket, str]:
    """Returns the socket, and a notice if it had to take another port."""
    try:
        return socket.create_server((LOOPBACK, port)), ""
    except OSError as error:
        listener = socket.create_server((LOOPBACK, 0))
        cause = os.strerror(error.errno or 0).lower()
        return listener, f"Port {port} is busy or closed to us ({cause}), so this uses {listener.getsockname()[1]}."


@web.middleware
async def _only_our_page(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any site can make a browser call localhost, or point a name of its own here. The browser says which it was."""
    if request.host.partition(":")[0] not in _OUR_HOSTS:
        raise web.HTTPForbidden(text=f"Open this page as {' or '.join(_OUR_HOSTS)}.")
    if request.path == "/socket" and request.headers.get("Origin") != f"http://{request.host}":
        raise web.HTTPForbidden(text="Only the game's own page may connect.")
    return await handler(request)


class _Site:
    """One page at a time is in charge: the one that was opened last."""

    def __init__(self, link: Link, webcam: Webcam) -> None:
        self._link, self._webcam = link, webcam
        self._page: web.WebSocketResponse | None = None
        self._template = templates(Path(__file__).with_name("web")).get_template("play.html")

    async def page(self, _: web.Request) -> web.Response:
        nonce = secrets.token_urlsafe()
        headers = {"Content-Security-Policy": _POLICY.format(nonce), "Cache-Control": "no-store"}
        return web.Response(text=self._template.render(nonce=nonce), content_type="text/html", headers=headers)

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(heartbeat=_HEARTBEAT_SECONDS, compress=False, timeout=1)
        await page.prepare(request)
        earlier, self._page = self._page, page
        self._link.inbox.put(messages.Command.PAUSE)
        sender = asyncio.create_task(self._send_news(page))
        try:
            if earlier is not None:
                await earlier.close(code=_REPLACED)
            async for message in page:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._receive(message.data)
                elif message.type is WSMsgType.ERROR:
                    self._link.notify(f"The connection to the page was dropped: {message.data}")
        finally:
            sender.cancel()
            if self._page is page:
                self._page = None
                self._link.inbox.put(messages.Command.PAUSE)
        return page

    def _receive(self, text: str | bytes) -> None:
        try:
            message = messages.read_message(text)
            if isinstance(message, messages.ForHands):
                self._webcam.submit(message)
            else:
                self._link.inbox.put(message)
        except UserError as error:
            self._link.notify(str(error))

    async def _send_news(self, page: web.WebSocketResponse) -> None:
        loop, has_news = asyncio.get_running_loop(), asyncio.Event()
        self._link.on_post = lambda: loop.call_soon_threadsafe(has_news.set)
        news = self._link.take(everything=True)
        with suppress(ConnectionError):
            while True:
                for text in news:
                    await page.send_str(text)
                await has_news.wait()
                has_news.clear()
                news = self._link.take()

    async def say_goodbye(self, _: web.Application) -> None:
        self._link.on_post = lambda: None
        if self._page is not None:
            await self._page.close()


@contextmanager
def serving(listener: socket.socket, link: Link, webcam: Webcam) -> Iterator[str]:
    """Runs the server in a thread of its own, and yields the page's address."""
    site, application = _Site(link, webcam), web.Application(middlewares=[_only_our_page])
    application.add_routes([web.get("/", site.page), web.get("/socket", site.socket)])
    application.on_shutdown.append(site.say_goodbye)
    loop, runner = asyncio.new_event_loop(), web.AppRunner(application, access_log=None, shutdown_timeout=1)
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.SockSite(runner, listener).start())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
