"""The bots that need no search, as native code plays them: in whole games, or move by move."""

from collections.abc import Iterable, Sequence
from threading import local

import numpy as np

from ruleplay.analysis.bots import arena, native_game, written
from ruleplay.analysis.bots.learning.course import experience_of, teach
from ruleplay.analysis.bots.learning.experience import Experience
from ruleplay.analysis.bots.learning.learner import mind_of
from ruleplay.analysis.bots.learning.trials import random_play
from ruleplay.analysis.bots.names import FULL_EFFORT, BotKind, BotName, parse_bot
from ruleplay.analysis.bots.native_game import NativeGame
from ruleplay.analysis.native_cache import once
from ruleplay.machine.executor import Position
from ruleplay.machine.native.rows import BROKEN, STOP
from ruleplay.machine.results import Played
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.game import Game, game_of
from ruleplay.runtime.play import GameFault, Play

_LEAST_GUIDED_STRENGTH = 100
_LONG_GAME, _LONG_GAME_WITH_SECRETS = 50_000, 5_000
"""In instructions. In shorter games, random playouts do as well for their cost as a guide."""


class _Own(local):
    def __init__(self) -> None:
        self.game: NativeGame | None = None
        self.players: dict[BotName, arena.Player] = {}


def own_game(game: Game, max_turns: int) -> NativeGame:
    """The calling thread's."""
    own = once(game, "threads", _Own)
    own.game = own.game or native_game.native_game(game, max_turns)
    own.game.max_turns = max_turns
    return own.game


def has_to_learn(game: Game, name: BotName) -> bool:
    """A game of pure luck leaves nothing to learn."""
    return name.kind is BotKind.LEARNED and game.compiled.decides


def last_resort(game: Game, name: BotName) -> BotName:
    """The built-in bot that a name stands for, or that a strategy falls back on."""
    return parse_bot(written.strategy_of(game, name.strategy).then) if name.strategy else name


def own_player(game: Game, name: BotName) -> arena.Player:
    """The calling thread's. It may have to learn first."""
    players = once(game, "threads", _Own).players
    if name not in players and name.strategy:
        parse_bot(name.strategy, game)
        then, guide = (
            own_player(game, last_resort(game, name)),
            written.guide_of(game, name.strategy),
        )
        players[name] = arena.Player(kind=arena.WRITTEN, guide=guide)
        if then.kind == arena.LEARNED:
            players[name].kind, players[name].mind = arena.WRITTEN_THEN_LEARNED, then.mind
    if name not in players and has_to_learn(game, name):
        players[name] = player_with(game, experience_of(game, name.strength, name.seed))
    return players.setdefault(name, arena.Player(kind=arena.RANDOM))


def own_players(game: Game, lineups: Sequence[Sequence[str]]) -> list[list[arena.Player]]:
    """`own_player` for each name."""
    return [[own_player(game, parse_bot(name)) for name in lineup] for lineup in lineups]


def player_with(game: Game, experience: Experience) -> arena.Player:
    """For one thread."""
    return arena.Player(kind=arena.LEARNED, mind=mind_of(game, experience))


def guide_for(game: Game, strength: int) -> BotName | None:
    """The `learned` that guides a search, if that helps."""
    longest = _LONG_GAME_WITH_SECRETS if has_secrets(game.compiled) else _LONG_GAME
    if strength < _LEAST_GUIDED_STRENGTH or random_play(game).effort <= longest:
        return None
    return stand_in(strength)


def stand_in(strength: int) -> BotName:
    """The `learned` that goes with a strength of `mcts`."""
    return BotName(BotKind.LEARNED, min(max(strength // 10, 1), FULL_EFFORT))


def _learner(game: Game, name: str) -> BotName:
    bot = last_resort(game, parse_bot(name))
    return (bot.kind is BotKind.MCTS and guide_for(game, bot.strength)) or bot


def lessons_of(game: Game, names: Iterable[str]) -> dict[str, Experience]:
    """What those of some bots that learn have learned."""
    bots = {name: _learner(game, name) for name in names}
    learners = {name: bot for name, bot in bots.items() if has_to_learn(game, bot)}
    return {name: experience_of(game, bot.strength, bot.seed) for name, bot in learners.items()}


def pass_on(game: Game, lessons: dict[str, Experience]) -> None:
    """Gives a worker what `lessons_of` gave elsewhere."""
    for name, experience in lessons.items():
        bot = _learner(game, name)
        teach(game, bot.strength, bot.seed, experience)


def play(
    starts: Sequence[Game | Play],
    lineups: Sequence[Sequence[str]],
    seed: int,
    games: range,
    max_turns: int,
) -> Played:
    """`arena.play`, by the bots' names, from one start or from one for each game."""
    game = game_of(starts[0])
    players = own_players(game, lineups)
    rows = [
        native_game.first_row(one) if isinstance(one, Game) else native_game.row_of(one)
        for one in starts
    ]
    by_index = np.roll(rows, games.start % len(rows), axis=0)
    return arena.play(own_game(game, max_turns), players, by_index, seed, games)


def option_of(player: arena.Player, play: Play) -> int:
    """The move that it would make in the arena."""
    game, row, taken = own_game(play.game, play.max_turns), native_game.row_of(play), list[int]()

    def choose(_position: Position) -> int:
        if taken:
            native_game.run(game, native_game.take, row, taken[-1])
        taken.append(native_game.run(game, arena.choose, player, row, play.stream_key))
        if row[STOP] == BROKEN and play.site:
            fault = GameFault(player.guide.fault_at(play.site))
            fault.play = play.copy()
            raise fault
        return taken[-1]

    return play.option_by(choose)
