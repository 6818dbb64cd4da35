"""Information states and tensors hold what a seat has seen, and nothing else."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from ruleplay import Encoding
from ruleplay.adapters import information
from ruleplay.adapters.resampling import resampled
from ruleplay.model import values
from ruleplay.model.types import ListOf, PileOf, SetOf
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.history import moments
from ruleplay.runtime.view import Standing
from ruleplay.sources.loader import shipped_games
from tests.adapters.games import after, load, path, tree
from tests.helpers import EVERY_GAME


def experience(node, seat, known):
    """By the public API: the seat's trace, and all that it was offered and has chosen."""
    parent = node.parent
    own = known[parent, seat][2] if parent else ()
    own += (node.action,) * bool(parent and parent.seat == seat)
    own += (node.legal,) * (node.seat == seat)
    play = node.play
    known[node, seat] = play.view(seat).history, node.is_over and (play.result, play.outcome()), own
    return known[node, seat]


@pytest.mark.parametrize(
    ("name", "max_moves", "longest"),
    [
        ("kuhn-poker", 9, 500),
        ("smuggling", 3, 500),
        ("moles", 9, 60),  # So that most states hold a digest.
        pytest.param("smuggling", 9, 500, marks=pytest.mark.slow),
        pytest.param("leduc-poker", 99, 500, marks=pytest.mark.slow),
        pytest.param("goofspiel", 3, 500, marks=pytest.mark.slow),
        pytest.param("courtiers", 4, 500, marks=pytest.mark.slow),
    ],
)
def test_in_a_whole_tree_a_seat_tells_apart_just_what_it_has_seen_differ(
    name, max_moves, longest, monkeypatch
):
    monkeypatch.setattr(information, "LONGEST", longest)
    encoding = Encoding(load(name), max_moves=max_moves)
    known, found, count = {}, defaultdict(set), 0
    for node in tree(encoding.start()):
        for seat in range(len(encoding.game.players)):
            tensors = node.observation(seat), node.history_tensor(seat), node.mask(seat)
            told = node.information_state(seat), *(one.tobytes() for one in tensors)
            found[seat, experience(node, seat, known)].add(told)
            count += 1
    assert len(found) < count  # Something is hidden.
    assert all(len(told) == 1 for told in found.values())
    assert len({state for ((state, *_),) in found.values()}) == len(found)


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_games())
def test_games_with_other_secrets_look_alike_only_to_the_seat(name):
    """The twins come from the bots' guesses, which have an observation of their own."""
    encoding = Encoding(load(name), max_moves=70)
    nodes, differences = path(encoding), 0
    for seat, node in [(0, nodes[len(nodes) // 2]), (encoding.seats - 1, nodes[-2])]:
        for fraction in (0.1, 0.5, 0.9):
            twin = resampled(node, seat, fraction)
            assert twin.information_state(seat) == node.information_state(seat)
            assert np.array_equal(twin.observation(seat), node.observation(seat))
            if twin.play.view() != node.play.view():
                assert twin.information_state(None) != node.information_state(None)
                differences += 1
    hide_nothing_drawn = ("clock-patience", "meadows", "memory", "colour-capers", "goofspiel")
    assert differences or name in hide_nothing_drawn or not has_secrets(encoding.game.compiled)


def test_an_information_state_reads_as_the_trace_and_never_grows_long():
    node = after(Encoding(load("kuhn-poker")), "deal card: king", "deal card: jack", "open: bet")
    assert node.information_state(1).splitlines() == [
        "seen by Player2",
        "deal Player1.card: ?",
        "deal Player2.card: jack",
        "turn 1: Player1",
        "Player1 open: bet",
        "? answer: fold | answer: call",
    ]
    states = [node.information_state(0) for node in path(Encoding(load("pig")))]
    assert len(set(states)) == len(states) > 100 and max(map(len, states)) <= 500


def test_the_first_move_of_a_long_game_still_counts():
    root = Encoding(load("tic-tac-toe")).start()
    one, other = root.along([0, 1, 2]), root.along([2, 1, 0])
    assert one.play.key == other.play.key and one.information_state(1) != other.information_state(1)
    pig = Encoding(load("pig")).start()
    one, other = (pig.along([0, face, *[0] * 400]) for face in (1, 2))
    assert one.play.key == other.play.key and one.information_state(1) != other.information_state(1)


def test_a_move_is_worded_once_however_long_the_game_is(monkeypatch):
    node = Encoding(load("pig")).start().along([0] * 300)
    node.information_state(0)
    looked_at, observe = [], information.observe
    monkeypatch.setattr(information, "observe", lambda *it: looked_at.append(it) or observe(*it))
    node.after(0).information_state(0)
    assert len(looked_at) == 1


def said(node, seat):
    return list(node.encoding.layout.lines(node.observation(seat)))


def test_what_a_seat_sees_of_kuhn_poker():
    node = after(Encoding(load("kuhn-poker")), "deal card: king", "deal card: jack", "open: bet")
    assert said(node, 1) == [
        "(seat): Player2",
        "(decision): answer",
        "card: Player2 jack",
        "seen(card): Player2 now",
        "chips: Player1 0, Player2 0",
        "(active): Player1",
        "times(open): Player1 = 1",
        "choice(open): Player1 bet",
    ]
    assert {"card: Player1 king, Player2 jack", "deck: queen"} < set(said(node, None))
    assert node.history_tensor(1).tolist()[:4] == [
        [0, 0, 1, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 1, 0, 0],
        [1, 0, 0, 0, 0, 0, 1, 0, 0, 0],
        [0] * 10,
    ]


def test_a_look_and_a_secret_roll_reach_only_their_seat():
    first = "hide: ...", "hide count(goods): 1", "hide goods: tea", "roll coin: 2"
    encoding = Encoding(load("smuggling"))
    looked = after(encoding, *first, "hide: nothing", "peek: yes")
    assert {
        "load: Player1 tea",
        "seen(load): Player1 earlier, Player2 now",
        "declined(hide): Player2",
    } < {*said(looked, 1)}
    assert not any(line.startswith(("declined", "luck: Player2")) for line in said(looked, 0))
    assert "luck: Player1 2" in said(looked, 0) and "luck: Player2 0" in said(looked, 1)
    assert "load: Player1 tea" not in said(after(encoding, *first, "hide: nothing", "peek: no"), 1)


def test_the_rolls_of_this_turn_are_there_with_the_latest_first():
    rolls = [name for face in (3, 5, 2) for name in ("act: roll", f"roll die: {face}")]
    encoding = Encoding(load("pig"), depth=2)
    lines = said(after(encoding, *rolls), 0)
    assert {"total: 10", "times(die): 3", "rolls(die): 1 2, 2 5", "times(act): Player1 = 3"} < {
        *lines
    }
    lines = said(after(encoding, *rolls, "act: hold"), 1)
    assert "banked: Player1 = 10" in lines and not any("die" in line for line in lines)


def read_back(encoding, tensor, attribute, owner):
    """By the axes' labels alone: how often each text stands in a value, or the number."""
    piece = encoding.layout[attribute.name]
    rank = len(attribute.kinds)
    own = piece.of(tensor).reshape(attribute.count, -1)[owner]
    if not piece.axes[rank:] or piece.axes[-1] == ("",):
        return Counter([str(int(own[0]))])
    if piece.axes[-1] == ("present", "value"):
        return Counter(str(int(value)) for present, value in own.reshape(-1, 2) if present)
    counts = own.reshape(-1, len(piece.axes[-1])).sum(axis=0)
    return +Counter(dict(zip(piece.axes[-1], counts, strict=True)))


def texts_in(of, words):
    if not isinstance(of, SetOf | ListOf | PileOf):
        return Counter([values.show(of, words)] if values.decode(of, words) is not None else [])
    items = (values.encode(of.item, one) for one in values.decode(of, words) if one is not None)
    return Counter(values.show(of.item, one) for one in items)


@pytest.mark.parametrize("name", [*EVERY_GAME, "moles", "market"])
def test_the_tensor_has_what_a_picture_for_that_seat_shows(name):
    """A `Standing` is made without any look at the state."""
    encoding = Encoding(load(name), max_moves=120)
    game, seat = encoding.game.compiled, encoding.seats - 1
    standing, done, (low, high) = Standing(game, seat), 0, encoding.layout.ends()
    nodes = path(encoding)
    for node in [*nodes[::7], nodes[-1]]:
        happened = moments(node.play.last)
        for moment in happened[done:]:
            standing.advance(moment)
        done, tensor = len(happened), node.observation(seat)
        assert (low <= tensor).all() and (tensor <= high).all()
        for (attribute, owner), words in standing.values.items():
            if attribute.address is None:
                continue
            found = read_back(encoding, tensor, attribute, owner)
            seen = encoding.layout.get(f"seen({attribute.name})")
            if words:
                assert found == texts_in(attribute.type, words), attribute.path(owner)
            elif not seen or not seen.of(tensor).reshape(-1, 2)[owner, 1]:
                assert found in (Counter(), Counter("0")), attribute.path(owner)
            if counts := encoding.layout.get(f"count({attribute.name})"):
                assert counts.of(tensor).flat[owner] == standing.sizes.get((attribute, owner), -1)
