"""A loaded game."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING

from ruleplay.compiler.compose import compose
from ruleplay.compiler.driver import compile_game
from ruleplay.diagnostics.languages import ENGLISH, LOCALES, language, speaking
from ruleplay.diagnostics.record import unknown
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Executor
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.model.translation import Translation
from ruleplay.runtime.arguments import INDICES, SEEDS, TURNS, refusal, whole_number
from ruleplay.runtime.play import Play
from ruleplay.sources.layers import Stack, open_stack
from ruleplay.sources.loader import DISK, SUFFIX, Loader, MemoryLoader, Reference
from ruleplay.syntax import tree as syntax

if TYPE_CHECKING:
    from ruleplay.model.strategies import Strategy


class Game:
    """One variant of a game with its house rules, options and players. Made by `load`."""

    def __init__(
        self, stack: Stack, setup: Setup, lines: syntax.Nodes = (), marks: bool = False
    ) -> None:
        self.stack, self.setup = stack, setup
        self._lines, self._marks = lines, marks
        self.compiled = compile_game(stack, setup, lines, marks)
        self.compiled.words.glossary(language())  # A broken translation is told before play.
        self.executor = Executor(self.compiled.program)

    def __reduce__(self) -> tuple[type["Game"], tuple[object, ...]]:
        """A pickle holds the rules and what was chosen. Loading it compiles them again."""
        return Game, (self.stack, self.setup, self._lines, self._marks)

    def __repr__(self) -> str:
        return f"<Game {self.title!r}>"

    @property
    def title(self) -> str:
        """The title of the last file that gives one, in the language that is spoken."""
        titles = [layer.heading.title.text for layer in self.stack if layer.heading]
        return self.compiled.words.text(titles[-1])

    @property
    def language(self) -> str:
        """What the `language` line of its files says, or else `en`."""
        return next(filter(None, (file.language for file in self.compiled.tree.files)), ENGLISH)

    def translate(self, text: str) -> str:
        """A title, a sentence or a name of the game, in the language that is spoken."""
        words = self.compiled.words
        return words.translated_name(text) or words.text(text)

    @property
    def variant(self) -> str | None:
        """The variant being played, if the game has any."""
        return self.compiled.tree.variant

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return tuple(map(str, self.compiled.players.members))

    @property
    def options(self) -> dict[str, values.Data]:
        """Every option's value."""
        options = self.compiled.options
        return {name: values.decode(option.type, option.words) for name, option in options.items()}

    @cached_property
    def strategies(self) -> tuple[str, ...]:
        """The names of the strategies in its files, each of which can be a bot."""
        return tuple(compose(self.stack, self.setup.variant).strategies)

    def compile_strategy(self, name: str) -> "Strategy":
        """For bots; no part of the public API."""
        from ruleplay.compiler.strategies import compile_strategy

        return compile_strategy(self.stack, self.setup, self._lines, self._marks, name)

    def seat_of(self, name: str) -> int:
        """For a player's name as somebody has typed it."""
        name = unicodedata.normalize("NFC", name)
        meant = Translation((), {}).meant(name, self.players)
        if len(meant) != 1:
            raise unknown("player", name, None, self.players)
        return self.players.index(meant[0])

    def start(self, seed: int = 0, index: int = 0, max_turns: int = DEFAULT_MAX_TURNS) -> Play:
        """A new play. The seed and the index pick the random stream that `Play.step` uses."""
        return Play(
            self,
            whole_number("seed", seed, *SEEDS),
            whole_number("index", index, *INDICES),
            whole_number("max_turns", max_turns, *TURNS),
        )


def load(
    game: Reference,
    *,
    variant: str | None = None,
    house_rules: Iterable[Reference] = (),
    players: int | Sequence[str] | None = None,
    options: Mapping[str, object] | None = None,
    texts: Mapping[str, str] | None = None,
) -> Game:
    """Reads a shipped game or a rule file. Raises `RuleplayError` if anything is wrong.

    `texts` has rule files, .csv tables and .po translations by name.
    With it, these and the shipped games are all that is read.
    """
    settings = {name: (value, None) for name, value in (options or {}).items()}
    if isinstance(house_rules, str | os.PathLike):
        house_rules = [house_rules]
    stack = open_stack(game, house_rules, _loader(texts))
    return Game(stack, Setup(variant, _seats(players), settings))


def in_language(code: str) -> AbstractContextManager[None]:
    """Inside this `with`, messages are worded in a language, for this thread or task alone."""
    if not isinstance(code, str) or code not in LOCALES:
        raise refusal("code", code, Phrase("list/any-of", items=list(LOCALES)))
    return speaking(code)


def game_of(start: Game | Play) -> Game:
    """What is played from a start."""
    return start if isinstance(start, Game) else start.game


def check_position(position: object) -> None:
    """Refuses what an analysis cannot begin from, such as a game's name."""
    if not isinstance(position, Game | Play):
        raise refusal("position", position, Phrase("argument/position"))


def _loader(texts: object) -> Loader:
    if texts is None:
        return DISK
    if not isinstance(texts, Mapping):
        raise refusal("texts", type(texts), Phrase("argument/texts"))
    for name, text in texts.items():
        # Without the suffix, a text could have the name of a shipped game, and be passed over.
        named = (
            isinstance(name, str) and name.endswith((SUFFIX, ".csv", ".po")) and name.isprintable()
        )
        if not named or not isinstance(text, str):
            raise refusal("texts", {name: type(text)}, Phrase("argument/texts"))
    return MemoryLoader(texts)


def _seats(players: object) -> int | list[str] | None:
    if players is None:
        return None
    if isinstance(players, Integral):
        return int(players)
    if isinstance(players, Iterable) and not isinstance(players, str):
        names = list(players)
        if all(isinstance(name, str) for name in names):
            return names
    raise refusal("players", players, Phrase("argument/players"))
