"""Carries messages between one page and the hub, within the limits of size and rate."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from starlette.status import WS_1008_POLICY_VIOLATION, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from ruleplay.diagnostics import limits
from ruleplay.studio.hub import Hub, Json, Role, Visitor

_SECONDS_FOR_THE_KEY = 30
_SECONDS_AT_ONCE = 3
_SECONDS_A_PULSE = 4
_MOST_UNSENT = 2_000
"""A page that is so far behind is let go. It is sent its table anew when it comes back."""


class Line:
    """Each has a thread for its answers, so that a slow one holds up no other page."""

    def __init__(self, socket: WebSocket, hub: Hub, language: str, is_near: bool) -> None:
        self._socket, self._hub = socket, hub
        self._loop, self._outbox = asyncio.get_running_loop(), asyncio.Queue[str]()
        self._visitor = Visitor(self._send, language=language, is_near=is_near)
        self._thread = ThreadPoolExecutor(1)
        self._is_behind = asyncio.Event()

    async def carry(self) -> None:
        """Until the page has gone, or has broken a limit."""
        await self._socket.accept()
        work = (self._listen(), self._deliver(), self._pulse(), self._is_behind.wait())
        tasks = [asyncio.ensure_future(one) for one in work]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            self._thread.submit(self._hub.leave, self._visitor)
            self._thread.shutdown(wait=False)

    def _send(self, message: Json) -> None:
        text = json.dumps(message, separators=(",", ":"))
        with suppress(RuntimeError):  # The server has ended.
            self._loop.call_soon_threadsafe(self._post, text)

    def _post(self, text: str) -> None:
        if self._outbox.qsize() < _MOST_UNSENT:
            self._outbox.put_nowait(text)
        else:
            self._is_behind.set()

    async def _deliver(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await self._socket.send_text(await self._outbox.get())

    async def _pulse(self) -> None:
        """A phone that leaves the network hears no goodbye, so it listens for silence."""
        while True:
            await asyncio.sleep(_SECONDS_A_PULSE)
            self._post('{"event":"pulse"}')

    async def _listen(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(await self._answer_all())

    async def _answer_all(self) -> int:
        """Gives the reason to hang up."""
        visitor, due = self._visitor, 0.0
        deadline = self._loop.time() + _SECONDS_FOR_THE_KEY
        while True:
            at_desk = visitor.role is Role.DESK
            most = limits.DESK_MESSAGE_BYTES if at_desk else limits.SEAT_MESSAGE_BYTES
            try:
                async with asyncio.timeout_at(deadline if visitor.role is Role.STRANGER else None):
                    text = await self._socket.receive_text()
                if len(text) > most:
                    return WS_1009_MESSAGE_TOO_BIG
                message = json.loads(text)
            except (TimeoutError, KeyError, TypeError, ValueError, RecursionError):
                return WS_1008_POLICY_VIOLATION
            now = time.monotonic()
            rate = limits.DESK_MESSAGES if at_desk else limits.SEAT_MESSAGES
            due = max(due, now - _SECONDS_AT_ONCE) + 1 / rate
            if due > now:
                await asyncio.sleep(due - now)
            await self._loop.run_in_executor(self._thread, self._hub.answer, visitor, message)
