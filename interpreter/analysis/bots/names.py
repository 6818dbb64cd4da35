"""What the name of a bot means."""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.runtime.game import Game


class BotKind(StrEnum):
    """The word before any colon."""

    RANDOM = auto()
    LEARNED = auto()
    MCTS = auto()
    BEST = auto()
    STRATEGY = auto()
    """One of the game's own, which goes by its name."""


BUILT_IN = [kind for kind in BotKind if kind is not BotKind.STRATEGY]
FULL_EFFORT = 100
_STRENGTHS = {BotKind.MCTS: (1_000, 1_000_000), BotKind.LEARNED: (FULL_EFFORT, 10_000)}
"""The default and the most."""
_NUMBER = "([0-9]{1,7})"


class BotName(NamedTuple):
    """`mcts:STRENGTH`, or `learned:EFFORT:SEED`."""

    kind: BotKind
    strength: int = 0
    seed: int = 0
    strategy: str = ""

    @property
    def is_quick(self) -> bool:
        """Whether it plays whole games in native code."""
        return self.kind in (BotKind.RANDOM, BotKind.LEARNED, BotKind.STRATEGY)


def unknown_bot(name: str, game: Game | None, hint: Text | None = None) -> RuleplayError:
    """With the nearest name, unless there is a hint, and the game's strategies."""
    own = game.strategies if game else ()
    hint = hint or suggestion(name.partition(":")[0], [*BUILT_IN, *own]) or ""
    key = "bad-request.bot-or-strategy" if own else "bad-request.bot"
    return error(key, None, name=name, hint=hint, names=own)


def parse_bot(name: str, game: Game | None = None) -> BotName:
    """Raises `UsageError` for what names no bot. Without a game, any word may be a strategy."""
    word, colon, numbers = name.partition(":")
    if word not in BUILT_IN:
        own = unicodedata.normalize("NFC", name)
        if colon or not name or (game and own not in game.strategies):
            raise unknown_bot(name, game)
        return BotName(BotKind.STRATEGY, strategy=own)
    kind = BotKind(word)
    default, most = _STRENGTHS.get(kind, (0, 0))
    if not colon:
        return BotName(kind, default)
    if not most:
        raise error("bad-request.bot", None, name=name, hint=Phrase("bots/no-strength"))
    found = re.fullmatch(_NUMBER + f"(?::{_NUMBER})?" * (kind is BotKind.LEARNED), numbers)
    if not found or not 1 <= int(found[1]) <= most:
        example = f"{kind}:{5 * default}"
        raise error("bad-request.bot-strength", None, name=name, most=most, example=example)
    strength, seed, *_ = *map(int, found.groups("0")), 0
    return BotName(kind, strength, seed)


def seat_names(game: Game, names: str | Sequence[str]) -> tuple[str, ...]:
    """A bot's name for each seat, from one name for all or from one for each."""
    names = (names,) if isinstance(names, str) else tuple(names)
    for name in names:
        parse_bot(name, game)
    players = len(game.players)
    if len(names) not in (1, players):
        raise error("bad-request.bot-count", None, bots=len(names), players=players)
    return names * (players // len(names))
