"""Serves the page, and lets only that page talk to the hub."""

import socket
from collections import Counter
from collections.abc import Collection, Sequence
from importlib.resources import files

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose

from ruleplay.diagnostics import limits
from ruleplay.studio.hub import Hub
from ruleplay.studio.lines import Line
from ruleplay.studio.premises import LOOPBACK

_PAGE = """<!doctype html><meta charset="utf-8"><title>ruleplay</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/built/studio.css"><script defer src="/built/studio.js"></script>"""
# CodeMirror writes its styles into the page.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data: blob:; frame-src blob:; object-src blob:; connect-src {sockets}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def server(hub: Hub, language: str, listeners: Sequence[socket.socket]) -> uvicorn.Server:
    """To be run on those listeners. It answers only to their addresses."""
    places = [one.getsockname() for one in listeners]
    hosts = [f"{name}:{port}" for host, port in places for name in (host, "localhost")]
    hosts = sorted({host.removesuffix(":80") for host in hosts})
    config = uvicorn.Config(
        _for_own_page_only(_application(hub, language), hosts),
        log_level="error",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=2 * limits.PAGES,
        ws_max_size=limits.DESK_MESSAGE_BYTES,
        ws_max_queue=2,
        ws_per_message_deflate=False,
        headers=[
            (
                "Content-Security-Policy",
                _POLICY.format(sockets=" ".join(f"ws://{h}" for h in hosts)),
            ),
            ("Referrer-Policy", "no-referrer"),
            ("X-Content-Type-Options", "nosniff"),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("Cache-Control", "no-cache"),
        ],
    )
    return uvicorn.Server(config)


def _application(hub: Hub, language: str) -> ASGIApp:
    pages = Counter[str]()

    async def messages(socket: WebSocket) -> None:
        device = socket.client.host if socket.client else ""
        is_near = socket.scope["server"][0] == LOOPBACK
        if not is_near and (
            pages[device] >= limits.PAGES_OF_A_DEVICE or pages.total() >= limits.PAGES
        ):
            return await socket.close()
        pages[device] += 1
        try:
            await Line(socket, hub, language, is_near).carry()
        finally:
            pages[device] -= 1

    built = StaticFiles(directory=str(files("ruleplay.render") / "built"))
    return Starlette(
        routes=[
            Route("/", lambda _request: HTMLResponse(_PAGE)),
            Mount("/built", built),
            WebSocketRoute("/messages", messages),
        ]
    )


def _for_own_page_only(application: ASGIApp, hosts: Collection[str]) -> ASGIApp:
    """Another site could otherwise reach the studio through its visitor's browser."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host in hosts and headers.get("origin") in (None, f"http://{host}"):
            await application(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await Response(status_code=403)(scope, receive, send)

    return guarded
