"""Serves the page, and carries messages between it and the hub."""

import asyncio
from contextlib import suppress
from importlib.resources import files

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from ruleplay.studio.hub import Hub, Json, Visitor

_PAGE = """<!doctype html><meta charset="utf-8"><title>ruleplay</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/built/studio.css"><script defer src="/built/studio.js"></script>"""


def application(hub: Hub, language: str) -> Starlette:
    """For uvicorn."""

    async def messages(socket: WebSocket) -> None:
        await socket.accept()
        loop, outbox = asyncio.get_running_loop(), asyncio.Queue[Json]()

        def send(message: Json) -> None:
            loop.call_soon_threadsafe(outbox.put_nowait, message)

        async def deliver() -> None:
            while True:
                await socket.send_json(await outbox.get())

        visitor, delivery = Visitor(send, language=language), asyncio.create_task(deliver())
        try:
            with suppress(WebSocketDisconnect):
                async for message in socket.iter_json():
                    await run_in_threadpool(hub.answer, visitor, message)
        finally:
            delivery.cancel()
            hub.leave(visitor)

    built = StaticFiles(directory=str(files("ruleplay.render") / "built"))
    return Starlette(
        routes=[
            Route("/", lambda _request: HTMLResponse(_PAGE)),
            Mount("/built", built),
            WebSocketRoute("/messages", messages),
        ]
    )
