"""Writes a play as a .trace file."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from ruleplay.language import files, values
from ruleplay.language.compiled import Compiled
from ruleplay.language.source import Source
from ruleplay.traces import history
from ruleplay.traces.history import Moment
from ruleplay.traces.play import Play


def body_lines(game: Compiled, last: Moment, seat: int | None = None) -> Iterator[str]:
    """Turns, inputs and effects; with a seat, only what that player saw."""
    margin = ""
    for moment in history.moments(last):
        if moment.kind == "turn":
            yield from ("", history.heading(game, moment))
            margin = "  "
        elif moment.kind != "setup":
            yield margin + history.heading(game, moment, seat)
        deeper = margin + "  " * (moment.kind == "input")
        for effect in history.effects(game, moment):
            if effect.visible_to(seat):
                yield deeper + effect.text(game)


def _reference(name: str) -> str:
    return name if re.fullmatch(r"[a-z]+(-[a-z0-9]+)*", name) else values.quote(name)


def _file_name(source: Source, with_rules: bool) -> str:
    """A trace that carries its rules says nothing about the folders of the machine that made it."""
    return PurePath(source.name).name if with_rules else source.name


def _layer_name(source: Source, with_rules: bool) -> str:
    shipped = files.shipped_name(source)
    if shipped:
        return _reference(shipped.rpartition("/")[2])
    return values.quote(_file_name(source, with_rules))


def header_lines(play: Play, seat: int | None, with_rules: bool) -> Iterator[str]:
    """The game, its options and its players."""
    game = play.game.compiled
    # The base and the files on top of it mean the same as a file that extends them.
    main, *house_rules = game.rules.stack
    variant = f", variant {game.rules.variant}" if game.rules.variant else ""
    yield "trace 1"
    yield f"game {_layer_name(main.source, with_rules)}{variant}"
    for layer in house_rules:
        yield f"with {_layer_name(layer.source, with_rules)}"
    for name, option in game.options.items():
        if name in play.game.setup.settings:
            yield f"set {name} = {values.show(option.type, option.words)}"
    yield f"players {', '.join(game.players.texts)}"
    if seat is not None:
        yield f"seen by {game.players.texts[seat]}"
    elif play.bots:
        yield f"seed {play.seed}, index {play.index}, bots {', '.join(map(_reference, play.bots))}"


def trace_text(
    play: Play, seat: int | None = None, with_rules: bool = False, last_word: str = ""
) -> str:
    """A whole trace. `last_word` replaces the closing comment on how the game stands."""
    game = play.game.compiled
    lines = [*header_lines(play, seat, with_rules)]
    body = list(body_lines(game, play.last, seat))
    lines += ["", *body] if body and body[0] else body
    lines += ["", f"# {last_word or play.outcome()}"]
    for layer in game.rules.stack if with_rules else ():
        lines += ["", f"file {values.quote(_file_name(layer.source, with_rules))}:"]
        text = layer.source.text.removesuffix("\n")
        lines += [f"  | {line}" if line else "  |" for line in text.split("\n")]
    return "\n".join(lines) + "\n"
