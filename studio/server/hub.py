"""Answers the page's messages. It knows no server, so that it could run inside a browser."""

import inspect
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any

import attrs

from ruleplay.diagnostics import report
from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.diagnostics.record import RuleplayError, error

Json = Any


class Role(Enum):
    """What a page has shown the key for."""

    STRANGER = auto()
    SEAT = auto()
    DESK = auto()


@attrs.define(eq=False)
class Visitor:
    """One open page."""

    send: Callable[[Json], None]
    """Any thread may call it, and it does not wait."""
    role: Role = Role.STRANGER
    language: str = ENGLISH
    on_leaving: list[Callable[[], object]] = attrs.Factory(list)

    def tell(self, event: str, data: Json = None) -> None:
        """Unasked."""
        self.send({"event": event, "data": data})


class Hub:
    """Several threads may be inside at once, so each service locks what it shares."""

    def __init__(self) -> None:
        self._handlers: dict[str, tuple[Callable[..., Json], tuple[Role, ...]]] = {}

    def offer(self, name: str, handler: Callable[..., Json], *roles: Role) -> None:
        """The handler takes the visitor, and the message's args by name. Only the desk may call
        it, unless other roles are given."""
        self._handlers[name] = handler, (Role.DESK, *roles)

    def answer(self, visitor: Visitor, message: Mapping[str, Json]) -> None:
        """Sends the result, or the refusal in the visitor's language."""
        with speaking(visitor.language):
            try:
                reply = {"result": self._call(visitor, message.get("to"), message.get("args"))}
            except RuleplayError as problem:
                first, found = problem.diagnostics[0], map(report.as_json, problem.diagnostics)
                reply = {
                    "error": {"code": first.code, "message": first.message, "diagnostics": [*found]}
                }
        visitor.send({"id": message.get("id"), **reply})

    def leave(self, visitor: Visitor) -> None:
        """Its page has closed."""
        for farewell in visitor.on_leaving:
            farewell()

    def _call(self, visitor: Visitor, name: Json, args: Json) -> Json:
        handler, roles = self._handlers.get(str(name), (None, ()))
        if handler is None or visitor.role not in roles:
            raise error("bad-request.studio-key", None)
        try:
            inspect.signature(handler).bind(visitor, **args)
        except TypeError:
            raise error("bad-request.studio-message", None) from None
        return handler(visitor, **args)
