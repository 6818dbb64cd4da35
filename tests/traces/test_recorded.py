"""Record, then replay: the same game."""

import builtins
import io
from pathlib import Path

import pytest

import ruleplay
from ruleplay.sources.loader import shipped_games
from ruleplay.traces.recorder import Recorder
from tests.helpers import game_from, play_out
from tests.render.samples import HOSTILE
from tests.traces.games import THREE_RULES, saved

ODD_NAMES = [
    "Smith, John",
    "a=b",
    "No. #1",
    'Jo "Ace"',
    "Mary Ann",
    "Zoë",
    "O'Brien",
    "back\\slash",
    "roll",
    "turn",
    "none",
    "7",
    "field 3",
    "| pipe",
    "花子",
    " padded ",
    HOSTILE,
]


def replays_the_same(play):
    trace = play.trace()
    found = ruleplay.replay(trace)
    assert found.divergence is None, str(found.divergence.diagnostic)
    assert (found.play.result, found.turns) == (play.result, play.turns)
    assert found.play.values() == play.values()
    assert found.play.trace() == trace
    return found.play


@pytest.mark.parametrize("game", shipped_games())
def test_every_shipped_game_replays_and_is_written_back_byte_for_byte(game):
    replays_the_same(play_out(ruleplay.load(game), seed=3))


@pytest.mark.parametrize("name", ODD_NAMES)
def test_odd_names_of_players(name):
    """A name stands in headings, decisions, values, deals, reveals and the paths of pieces."""
    rules = """
        game "Names"
        players 2
        the table has secret deck: set of 1 to 3 = 1 to 3
        the table has friends: set of Player
        each player has 2 cups: Cup
        each cup has secret ball: optional 1 to 3
        turn:
          pick: active chooses friend from opponents, cup from friend.cups
          deal from deck to cup.ball
          reveal cup.ball
          add friend to friends
          if friends is players: friend wins
        """
    play = play_out(game_from(rules, players=[name, "Ben"]))
    assert replays_the_same(play).game.players == (name, "Ben")


def test_odd_values_of_options(tmp_path):
    options = """
option mood: fröhlich, turn, roll
option offset: -9 to 9 = 0
option prices: list of up to 3 Number = [1]
option one_price: list of up to 3 Number = [1, 2]
option no_price: list of up to 3 Number = [1]
option lucky: set of 1 to 6 = {1}
option strict: Truth = no
option limit: optional 1 to 6 = 3
"""
    chosen = {
        "mood": "roll",
        "offset": -3,
        "prices": (3, -1, 3),
        "one_price": (4,),
        "no_price": (),
        "lucky": frozenset({2, 5}),
        "strict": True,
        "limit": None,
    }
    rules = saved(tmp_path, 'my "odd", #1 = é.rules', THREE_RULES + options)
    for mood in ("roll", "fröhlich"):
        chosen["mood"] = mood
        play = play_out(ruleplay.load(rules, options=chosen))
        assert replays_the_same(play).game.options == chosen


def test_an_option_may_name_a_player_with_an_odd_name(tmp_path):
    rules = saved(tmp_path, "x.rules", THREE_RULES + "option dealer: optional Player = none\n")
    name = 'Smith, "J." #1 = é'
    game = ruleplay.load(rules, players=["Ann", name], options={"dealer": name})
    assert replays_the_same(play_out(game)).game.options == {"dealer": name}


@pytest.fixture
def recorded(tmp_path):
    base = saved(tmp_path, "stones.rules", THREE_RULES)
    house = saved(tmp_path, "bold.rules", 'extends "stones.rules"\nremove rule at_most_six\n')
    play = play_out(ruleplay.load(base, house_rules=[house]), seed=2)
    assert any(f"take: {amount}" in play.trace() for amount in (7, 8, 9))
    return play, saved(tmp_path, "x.trace", play.trace())


def test_a_recorded_trace_outlives_its_rule_files(tmp_path, recorded):
    play, trace = recorded
    (tmp_path / "bold.rules").unlink()
    saved(tmp_path, "stones.rules", THREE_RULES.replace("= 30", "= 3"))
    assert ruleplay.replay(trace).play.trace() == play.trace()


def test_a_recorded_trace_reads_no_file_but_itself(tmp_path, monkeypatch):
    play = play_out(ruleplay.load("ludo", house_rules=["barriers"]))
    trace, opened, real_open = saved(tmp_path, "x.trace", play.trace()), [], io.open

    def noting(file, *arguments, **options):
        opened.append(Path(file))
        return real_open(file, *arguments, **options)

    monkeypatch.setattr(io, "open", noting)
    monkeypatch.setattr(builtins, "open", noting)
    assert ruleplay.replay(trace).play.result == play.result
    assert opened == [trace]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('with "bold.rules"\n', ""),
        ('with "bold.rules"', 'with "other.rules"'),
        ('with "bold.rules"', 'with "bold.rules"\nwith "more.rules"'),
        ('game "stones.rules"', "game pig"),
    ],
)
def test_a_header_that_no_longer_names_the_carried_files_is_refused(recorded, old, new):
    with pytest.raises(ruleplay.RuleplayError) as raised:
        ruleplay.replay(recorded[0].trace().replace(old, new, 1))
    assert raised.value.diagnostics[0].code == "bad-trace"


def test_a_game_that_was_cut_off_keeps_its_number_of_turns():
    play = play_out(ruleplay.load("safiras"), seed=1, max_turns=3)
    found = ruleplay.replay(play.trace())
    assert (found.divergence, found.turns, found.play.result) == (None, 3, None)


def test_the_recorder_follows_undo(tmp_path):
    play, recorder = ruleplay.load("tic-tac-toe").start(), Recorder(tmp_path / "x.trace")
    for cell in ["a1", "b1", None, None, "c3", "b1", None, "b2"]:
        play.apply(cell) if cell else play.undo()
        recorder.save(play)
        assert recorder.path.read_text(encoding="utf-8") == play.trace()
    assert [path.name for path in tmp_path.iterdir()] == ["x.trace"]
