"""Practice for one set of rules, in rounds. It is measured in instructions and not by the clock,
so what comes of it depends only on the rules, the seed and where it began."""

from collections.abc import Iterator

import numpy as np

from ruleplay.analysis.bots import arena, native_game
from ruleplay.analysis.bots.judgement.features import HASHED
from ruleplay.analysis.bots.judgement.policy import Mind
from ruleplay.analysis.bots.judgement.senses import Names, Perception, new_tape
from ruleplay.analysis.bots.learning.experience import Experience, Weights
from ruleplay.analysis.bots.learning.practice import (
    MARGIN,
    MOST_POSITIONS,
    MOVE,
    Practice,
    practise,
)
from ruleplay.analysis.bots.learning.progress import ROUNDS
from ruleplay.analysis.bots.learning.trials import HORIZON, random_play, trial
from ruleplay.analysis.native_cache import once
from ruleplay.machine import stream
from ruleplay.machine.native.kernels import ints, vectors
from ruleplay.model.compiled import Compiled
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.game import Game

_TAPE = 1 << 21
_EFFORT = 24 * 10**9
_DECISIONS_A_FEATURE = 8_000
"""A small game has been learned after so many, however little effort that took."""
_LEAD_WEIGHT = 0.4
"""Of the usual lead in the score, beside 1 for a win. It tells more of a move than who won, so it
helps early on, and falls to a quarter."""
_TEMPERATURE_IN_PLAY = 0.02
_TEMPERATURE_OF_BLUFFS, _SHORT_GAME = 0.12, 5_000
"""In a game with secrets of so few instructions, whoever always makes the best move is seen
through, and practice goes round in circles."""
_CURIOSITY_WITHOUT_LUCK = 4
"""No die leads it off its favourite line."""
_TEMPERATURES, _EXPLORATIONS = (0.2, 0.03), (0.06, 0.015)
"""At the beginning of practice, and at its end."""
_ACTOR_RATE, _CRITIC_RATE = 0.05, 0.03


class Tables:
    """What the networks are told of a game."""

    def __init__(self, game: Compiled) -> None:
        seats, actor, critic = range(len(game.players)), Names(), Names()
        self.views = [Perception(game, seat, actor) for seat in seats]
        self.overview = Perception(game, None, critic)
        self.first_output = [critic[f"output {seat}"] for seat in range(-1, len(seats))][1]
        self.actor, self.critic = actor.hashes(), critic.hashes()
        self.features = max(len(self.actor), len(self.critic))


def tables_of(game: Game) -> Tables:
    """Made once."""
    return once(game, "features", lambda: Tables(game.compiled))


def mind_of(game: Game, experience: Experience, room: int = 0) -> Mind:
    """For one thread. It shares the weights."""
    tables, code, seats = tables_of(game), native_game.row_code(game), len(game.players)
    looks_ahead = not has_secrets(game.compiled)
    return Mind(
        actor=experience.actor.network(),
        critic=experience.critic.network(),
        views=[view.senses() for view in tables.views],
        overview=tables.overview.senses(),
        biases=np.array([view.bias for view in tables.views], np.int64),
        first_output=tables.first_output,
        looks_ahead=looks_ahead,
        worth_weight=experience.worth_weight,
        lead_weight=experience.lead_weight,
        mean_reward=experience.mean_reward,
        spread=experience.spread,
        best_reward=experience.best_reward,
        temperature=experience.temperature,
        tape=new_tape(game.compiled, tables.features, room + 6 * tables.features),
        zero=vectors(1),
        options=ints(code.most_options),
        ratings=np.zeros(code.most_options),
        chances=np.zeros(code.most_options),
        hopes=np.zeros(code.most_options),
        trust=experience.trust * looks_ahead,
        trial=ints(code.width),
        values=np.zeros(seats),
        leads=np.zeros(seats),
    )


def edge_of(game: Game, experience: Experience) -> float:
    """Its mean reward against random players."""
    player = arena.Player(kind=arena.LEARNED, mind=mind_of(game, experience))
    found = trial(game, player)
    reward = experience.worth_weight * found.worth + experience.lead_weight * found.lead
    return reward - experience.mean_reward


def novice(game: Game, seed: int) -> Experience:
    """Before any practice. Some random games say how large the payoffs are."""
    tables, scoring = tables_of(game), game.compiled.scoring
    usual = random_play(game)
    a_point = 1 / usual.lead_spread
    must_mix = has_secrets(game.compiled) and usual.effort < _SHORT_GAME
    temperature = _TEMPERATURE_OF_BLUFFS if must_mix else _TEMPERATURE_IN_PLAY
    for_score = scoring.is_for_score and scoring.score_rows > 0
    worth_weight, lead_weight = (0.1, 0.5 * a_point) if for_score else (1, _LEAD_WEIGHT * a_point)
    mean = worth_weight * usual.worth + lead_weight * usual.lead
    actor, critic = (
        Weights.at_random(names, stream.game_key(seed, which))
        for which, names in enumerate([tables.actor, tables.critic])
    )
    # Only these begin large: noise in the features' weights would take many games to unlearn.
    actor.weights[[view.bias for view in tables.views]] *= 25
    critic.weights[tables.first_output - 1] *= 25
    critic.weights[tables.first_output :] *= 10
    return Experience(actor, critic, worth_weight, lead_weight, mean, temperature=temperature)


def rounds(game: Game, start: Experience, seed: int, share: float) -> Iterator[Experience]:
    """After each of `ROUNDS`, which take a share of the usual effort together. The weights go on
    changing, so copy what is to be kept."""
    experience, seats, tables = start.copy(), len(game.players), tables_of(game)
    native, mind = native_game.native_game(game, HORIZON), mind_of(game, experience, _TAPE)
    practice = Practice(
        mind=mind,
        first_row=native_game.first_row(game),
        row=ints(native.width),
        key=stream.game_key(~seed, start.games),
        reserve=6 * tables.features,
        follows_blunder=ints(MOST_POSITIONS),
        positions=ints(2 * MOST_POSITIONS),
        values=np.zeros(MOST_POSITIONS * seats),
        advantages=np.zeros(MOST_POSITIONS * seats),
        moves=ints(MOVE * MOST_POSITIONS),
        margins=np.zeros(MARGIN * MOST_POSITIONS),
        targets=np.zeros(seats),
        squares=start.spread**2,
    )
    scoring = game.compiled.scoring
    first_lead_weight = start.lead_weight * (4 if start.games else 1)
    curiosity = 1 if game.compiled.has_luck else _CURIOSITY_WITHOUT_LUCK
    limits = _EFFORT, _DECISIONS_A_FEATURE * (len(tables.actor) - HASHED)
    for done in range(1, ROUNDS + 1):
        left = 1 - done / ROUNDS
        mind.temperature, practice.exploration = (
            last + (first - last) * left * left for first, last in (_TEMPERATURES, _EXPLORATIONS)
        )
        if not scoring.is_for_score and not scoring.score_is_shared and seats > 1:
            mind.lead_weight = min(mind.lead_weight, first_lead_weight * (0.25 + left))
        mind.temperature = max(mind.temperature, start.temperature)
        practice.exploration *= curiosity
        care = min(1, 0.1 + 3 * left)
        mind.actor.rate, mind.critic.rate = _ACTOR_RATE * care, _CRITIC_RATE * care
        so_far = (int(limit * share * done / ROUNDS) for limit in limits)
        native_game.run(native, practise, practice, *so_far)
        games = start.games + practice.games
        yield experience._replace(
            lead_weight=mind.lead_weight,
            spread=mind.spread,
            best_reward=mind.best_reward,
            trust=mind.trust,
            games=games,
        )
