"""In every shipped game with secrets, a view has all that a seat has seen, and nothing else."""

import random
from functools import cache

import pytest

import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.model import values
from ruleplay.model.attributes import Sight
from ruleplay.runtime import history
from ruleplay.runtime.audiences import has_secrets, places_seen
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.view import Standing
from ruleplay.traces.read import read_trace
from tests.helpers import EVERY_GAME

INPUTS = 90


@cache
def plays_of(name):
    """One game after each of its inputs."""
    plays = [ruleplay.load(name).start(seed=5)]
    while plays[-1].site and len(plays) < INPUTS and has_secrets(plays[0].game.compiled):
        plays.append(plays[-1].copy())
        plays[-1].step()
    return plays


@pytest.fixture(params=EVERY_GAME)
def plays(request):
    found = plays_of(request.param)
    if not found[1:]:
        pytest.skip("It has no secrets.")
    return found


def in_sight(before, play, seat):
    """What the last input has put before a seat's eyes, going by the whole trace."""
    game = play.game.compiled
    places = set(places_seen(game, seat, play.position.state))
    seen = [play.head, play.turns, play.result, play.sizes(seat)]
    for moment in history.since(before.last, play.last):
        for effect in effects_of(game, moment):
            held, target = effect.note.attribute, effect.note.target
            shown = effect.kind in ("reveal", "ability") and effect.viewers >> seat & 1
            on_top = Sight.TOP in {one.sight for one in (held, target) if one}
            if shown or on_top or places & {(held, effect.owner), (target, effect.receiver)}:
                seen.append(effect.text(game))
            elif target or effect.kind == "shuffled":
                seen.append(effect._replace(new=len(effect.new)))
    return seen


def input_of(before, play):
    moment = history.since(before.last, play.last)[0]
    return moment.site.data(moment.option)


def is_hidden(plays, at, seat):
    return plays[at + 1].view(seat).history[len(plays[at].view(seat).history)].endswith(": ?")


def test_plays_that_differ_only_in_what_a_seat_has_not_seen_look_alike(plays):
    draw, compared = random.Random(0), 0
    seats = range(len(plays[0].game.players))
    forks = [(at, s) for at in range(len(plays) - 1) for s in seats if is_hidden(plays, at, s)]
    forks = [(at, seat) for at, seat in forks if plays[at].legal[1:]]
    for fork, seat in draw.sample(forks, min(len(forks), 8)):
        twin = plays[fork].copy()
        twin.seed, alike = draw.randrange(1000), None
        for at in range(fork, len(plays) - 1)[:25]:
            before, real = twin.copy(), plays[at + 1]
            if at == fork:
                twin.step()
            else:
                try:
                    twin.apply(input_of(plays[at], real))
                except ruleplay.RuleplayError:
                    if not is_hidden(plays, at, seat):
                        break
                    twin.step()
            if in_sight(before, twin, seat) != in_sight(plays[at], real, seat):
                break
            assert twin.view(seat) == real.view(seat)
            compared += twin.key != real.key
            alike = twin.copy(), real
        if alike:
            assert ruleplay.narrate(alike[0], seat) == ruleplay.narrate(alike[1], seat)
    assert compared or not forks


def test_what_a_seat_knows_is_true_and_is_what_its_pictures_show(plays):
    game = plays[0].game.compiled
    for seat in range(len(game.players)):
        standing, last = Standing(game, seat), None
        for play in plays:
            for moment in history.since(last, play.last):
                standing.advance(moment)
            last, truth, known = play.last, play.values(), play.values(seat)
            assert {a.path(i, False): n for (a, i), n in standing.sizes.items()} == play.sizes(seat)
            for (attribute, owner), words in standing.values.items():
                path = attribute.path(owner, quoted=False)
                if words and isinstance(attribute.type, values.PileOf):
                    assert values.decode(attribute.type, words) == known[path]
                    pairs = zip(known[path], truth[path], strict=False)
                    assert all(card in (None, real) for card, real in pairs)


def test_a_view_can_be_read_again(plays):
    script = read_trace(Source("view.trace", plays[-1].trace(seat=0)))
    assert len(script.steps) == len(plays[-1].view(0).history)
