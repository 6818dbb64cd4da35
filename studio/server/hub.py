"""Answers the page's messages. It knows no server, so that it could run inside a browser."""

import inspect
import logging
from collections.abc import Callable
from enum import Enum, auto
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import attrs

from ruleplay.diagnostics import report
from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.diagnostics.record import Diagnostic, RuleplayError, diagnostic, error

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
    is_near: bool = True
    """Whether it is on the studio's own computer."""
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

    def answer(self, visitor: Visitor, message: Json) -> None:
        """Sends the result, or the refusal in the visitor's language."""
        message = message if isinstance(message, dict) else {}
        with speaking(visitor.language):
            try:
                reply = {"result": self._call(visitor, message.get("to"), message.get("args"))}
            except Exception as problem:
                found = explained(problem)
                told = [*map(_worded, found)] if visitor.role is Role.DESK else []
                first = found[0]
                reply = {
                    "error": {"code": first.code, "message": first.message, "diagnostics": told}
                }
        visitor.send({"id": message.get("id"), **reply})

    def leave(self, visitor: Visitor) -> None:
        """Its page has closed."""
        for farewell in visitor.on_leaving:
            try:
                farewell()
            except Exception as problem:
                explained(problem)

    def _call(self, visitor: Visitor, name: Json, args: Json) -> Json:
        handler, roles = self._handlers.get(str(name), (None, ()))
        if handler is None or visitor.role not in roles:
            raise error("bad-request.studio-key", None)
        signature = inspect.signature(handler)
        try:
            signature.bind(visitor, **args)
        except TypeError:
            raise error("bad-request.studio-message", None) from None
        for key, parameter in signature.parameters.items():
            if key in args and not _fits(args[key], parameter.annotation):
                raise error("bad-request.studio-message", None)
        return handler(visitor, **args)


def explained(problem: Exception) -> tuple[Diagnostic, ...]:
    """A fault of ruleplay's own is logged, and the page learns only that there was one."""
    if isinstance(problem, RuleplayError):
        return problem.diagnostics
    logging.getLogger(__name__).error("%r", problem, exc_info=problem)
    return (diagnostic("bad-request.studio-fault", None),)


def _worded(found: Diagnostic) -> Json:
    """As in a command's JSON, but in the language that is spoken."""
    words = {"message": found.message, "because": found.because, "help": found.help}
    return report.as_json(found) | words


def _fits(value: Json, annotation: Json) -> bool:
    """As far as the annotation is made of the types that JSON has."""
    origin: object = get_origin(annotation)
    parts = get_args(annotation)
    if isinstance(annotation, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is list:
        return isinstance(value, list) and all(_fits(one, parts[0]) for one in value)
    if origin is dict:
        return isinstance(value, dict) and all(_fits(one, parts[1]) for one in value.values())
    return type(value) is annotation or annotation not in (str, int, bool, NoneType)
