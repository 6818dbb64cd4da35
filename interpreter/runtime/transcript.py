"""Writes a play as a .trace file."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Protocol

from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model import values
from ruleplay.model.compiled import Compiled
from ruleplay.model.setup import Setup
from ruleplay.runtime import history, notation
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.notation import BREAK, ITSELF
from ruleplay.runtime.observation import observe
from ruleplay.sources import loader

BREAKDOWN = Phrase("trace/breakdown")
"""The last word of a trace that ends in a fault."""


class CarriedFile(Source):
    """A rule file inside a trace."""

    shipped_as: str | None = None
    """What the trace's header calls it, if that is no path."""


class _Game(Protocol):
    compiled: Compiled
    setup: Setup


class Played(Protocol):
    """What a trace tells of a `Play`."""

    last: Moment
    seed: int
    index: int
    bots: tuple[str, ...] | None
    real_dice: bool

    @property
    def game(self) -> _Game: ...

    def outcome(self) -> str: ...


class Comments:
    """What a person noted in a trace, each with its `#`."""

    def __init__(self) -> None:
        self.top: list[str] = []
        self.bottom: list[str] = []
        self._placed: dict[tuple[int, int], tuple[Moment, list[str], str]] = {}

    def add(self, moment: Moment, effect: int, above: list[str], beside: str) -> None:
        """Those at the line of a moment, or of one of its effects."""
        self._placed[id(moment), effect] = (moment, above, beside)

    def at(self, moment: Moment) -> tuple[list[str], str]:
        """Those above and beside a moment's own line."""
        return self._placed.get((id(moment), ITSELF), (None, [], ""))[1:]

    def note(self, moment: Moment, above: list[str], beside: str) -> None:
        """Takes their place."""
        self._placed.pop((id(moment), ITSELF), None)
        if above or beside:
            self.add(moment, ITSELF, above, beside)

    def around(self, moment: Moment, effect: int, margin: str, line: str) -> Iterator[str]:
        """A line with its comments."""
        _, above, beside = self._placed.get((id(moment), effect), (None, [], ""))
        yield from (margin + comment for comment in above)
        yield f"{margin}{line}  {beside}" if beside else margin + line

    def undone(self, last: Moment) -> Iterator[str]:
        """Those of inputs that were taken back. They go to the end."""
        kept = {*map(id, history.moments(last))} if self._placed else set()
        for moment, above, beside in self._placed.values():
            if id(moment) not in kept:
                yield from filter(None, (*above, beside))


def moment_lines(
    game: Compiled,
    moment: Moment,
    seat: int | None = None,
    comments: Comments | None = None,
) -> Iterator[str]:
    """A turn's heading or an input, and its effects; with a seat, only what that player saw."""
    around = (comments or _NO_COMMENTS).around
    margin = "  " if moment.position.turns else ""
    deeper = margin + "  " * (moment.kind is MomentKind.INPUT)
    if moment.kind is MomentKind.TURN:
        yield ""
    for number, line in notation.lines(game, observe(game, moment, seat)):
        own = "" if moment.kind is MomentKind.TURN else margin
        if number == BREAK:
            yield line
            continue
        yield from around(moment, number, own if number == ITSELF else deeper, line)


_NO_COMMENTS = Comments()


def body_lines(
    game: Compiled, last: Moment, seat: int | None = None, comments: Comments | None = None
) -> Iterator[str]:
    """Turns, inputs and effects; with a seat, only what that player saw."""
    for moment in history.moments(last):
        yield from moment_lines(game, moment, seat, comments)


def _reference(name: str) -> str:
    return name if re.fullmatch(r"[a-z]+(-[a-z0-9]+)*", name) else values.quote(name)


def _file_name(source: Source, with_rules: bool) -> str:
    """A trace that carries its rules says nothing about the folders of the machine that made it."""
    path = PurePath(source.name)
    return path.name if with_rules else path.as_posix()


def _layer_name(source: Source, with_rules: bool) -> str:
    if isinstance(source, CarriedFile) and source.shipped_as:
        return source.shipped_as
    shipped = loader.shipped_name(source)
    if shipped:
        return _reference(shipped.rpartition("/")[2])
    return values.quote(_file_name(source, with_rules))


def header_lines(play: Played, seat: int | None, with_rules: bool) -> Iterator[str]:
    """The game, its options and its players."""
    game = play.game.compiled
    # The base and the files on top of it mean the same as a file that extends them.
    main, *house_rules = game.tree.files
    variant = f", variant {game.tree.variant}" if game.tree.variant else ""
    yield "trace 1"
    yield f"game {_layer_name(main.source, with_rules)}{variant}"
    for layer in house_rules:
        yield f"with {_layer_name(layer.source, with_rules)}"
    for name, option in game.options.items():
        if name in play.game.setup.settings:
            yield f"set {name} = {option.text}"
    yield f"players {', '.join(game.players.texts)}"
    if seat is not None:
        yield f"seen by {game.players.texts[seat]}"
    elif play.bots:
        yield f"seed {play.seed}, index {play.index}, bots {', '.join(map(_reference, play.bots))}"
    if play.real_dice:
        yield "roll by hand"


def trace_text(
    play: Played,
    seat: int | None = None,
    with_rules: bool = False,
    last_word: Text = "",
    comments: Comments | None = None,
) -> str:
    """A whole trace. `last_word` replaces the closing comment on how the game stands.
    A player's view has no comments: they may tell."""
    game = play.game.compiled
    comments = comments if comments and seat is None else _NO_COMMENTS
    lines = [*comments.top, *header_lines(play, seat, with_rules)]
    body = list(body_lines(game, play.last, seat, comments))
    lines += ["", *body] if body and body[0] else body
    lines += ["", *comments.undone(play.last), *comments.bottom]
    lines += [f"# {last_word or play.outcome()}", *(carried_lines(game) if with_rules else ())]
    return "\n".join(lines) + "\n"


def carried_lines(game: Compiled) -> Iterator[str]:
    """The rule files and their tables, for the end of a trace."""
    for layer in game.tree.files:
        for word, source in (("file", layer.source), *(("sheet", one) for one in layer.sheets)):
            yield from ("", f"{word} {values.quote(_file_name(source, True))}:")
            text = source.text.removesuffix("\n")
            yield from [f"  | {line}" if line else "  |" for line in text.split("\n")]
