"""Writes settings as a house rule."""

import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ruleplay.analysis.variations import settable
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.words import say
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import Layer, Stack
from ruleplay.sources.loader import reference_to

_WIDTH = 96


def base_for(game: Game, names: Iterable[str]) -> Layer:
    """The file to extend: the last that has all these options, with all that sets them."""
    settings = {**game.setup.settings}
    for name in names:
        option = settable(game, name)
        assert option
        settings[name] = values.decode(option.type, option.words), None
    setup = Setup(game.variant, len(game.players), settings)
    for layer in reversed(game.stack):
        apart = beside(game.stack, layer)
        with suppress(RuleplayError):
            if apart:
                Game(tuple(one for one in game.stack if one not in apart), setup)
            if not any(settings.keys() & one.options_set for one in apart):
                return layer
    raise error("bad-request.several-bases", None, names=[*settings])


def beside(stack: Stack, base: Layer) -> list[Layer]:
    """The house rules that a file does not bring with it."""
    return [layer for layer in stack if layer.source not in (*base.ancestors, base.source)]


def text_of(game: Game, before: Game, sentences: Sequence[str], folder: Path) -> str:
    """All that the caller has set in a game, for a file in a folder."""
    base = base_for(before, game.setup.settings)
    own = [layer for layer in game.stack if layer not in beside(game.stack, base)]
    title = [layer.heading.title.text for layer in own if layer.heading][-1]
    lines = [f"game {values.quote(say('tuned/title', title=title))}"]
    lines += [f"  {values.quote(line)}" for line in textwrap.wrap(" ".join(sentences), _WIDTH)]
    variant = f", variant {game.variant}" if game.setup.variant else ""
    lines += [f"extends {reference_to(base.source, folder)}{variant}", ""]
    for name in game.setup.settings:
        option = game.compiled.options[name]
        if option.words != option.default:
            usual = say("tuned/instead", value=values.show(option.type, option.default))
            lines.append(f"set {name} = {option.text}  # {usual}")
    return "\n".join(lines) + "\n"
