"""Live tables, through the hub's messages."""

import json
import random
import re
import time
from threading import Event, Thread

import pytest

import ruleplay
from ruleplay.analysis.bots.bot import Bot
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.languages import speaking
from ruleplay.render.table.stage import Stage
from ruleplay.runtime.audiences import has_secrets
from ruleplay.sources.loader import shipped_games
from ruleplay.studio.services import studio_hub
from ruleplay.studio.tables import bots
from tests.studio.helpers import KEY, Page, Refused, refusal

PEOPLE = {"players": ["Ada", "Ben"], "seats": ["human", "human"]}
LATE = "The game has gone on since then."
SHUT = "This link does not open that."
SMALL = """game "Small"
players 2
kind Way: on, off
the table has count: 0 to 1
turn:
  act: active chooses way from on, off
  if way is off: count += 1
"""


def phones_at(hub, desk):
    return [Page.at(hub).hello(key) for key in desk.seats()]


def trace_of(folder, page):
    return (folder / "playtests" / f"{page.table_id}.trace").read_text(encoding="utf-8")


def moves_in(folder, page):
    return re.findall(r"(?m)^  (\w+) \w+: (\w+)", trace_of(folder, page))


def touch(page, label):
    """Of a button."""
    thing = next(one["thing"] for one in page.table["prompt"]["buttons"] if one["label"] == label)
    return page.tell("touch", picks=[thing])


def test_a_person_plays_against_a_bot_to_the_end_and_the_trace_replays(desk, folder):
    desk.new_table("tic-tac-toe", players=["Ada", "Bot"], seats=["human", "random"])
    while not desk.until(lambda: desk.table["scene"]["result"] or desk.table["prompt"]).get("text"):
        desk.move()
    found = ruleplay.replay(trace_of(folder, desk))
    assert found.divergence is None
    assert [*found.play.result.winners] == desk.table["scene"]["result"]["winners"]
    timed = re.findall(r"(?m)^  (\w+) .*  # \+\d+\.\ds$", trace_of(folder, desk))
    assert len(timed) >= 3 and set(timed) == {"Ada"}
    assert [one["id"] for one in desk.ask("tables/list")] == ["tic-tac-toe-1"]


def test_a_move_that_is_sent_twice_or_late_is_played_once(hub, desk, folder):
    desk.new_table("tic-tac-toe", **PEOPLE)
    ada, ben = phones_at(hub, desk)
    first = {"id": ada.table_id, "at": ada.table["at"], "picks": ada.move()}
    assert refusal(ada.ask, "table/touch", **first) == LATE
    ben.catch_up(), ben.move(), ada.catch_up()
    assert ada.table["prompt"]
    late = first | {"picks": ada.table["prompt"]["marks"][:1]}
    assert refusal(ada.ask, "table/touch", **late) == LATE
    assert [name for name, _ in moves_in(folder, desk)] == ["Ada", "Ben"]


def test_a_late_move_is_refused_even_if_the_game_was_taken_back_to_its_position(desk):
    desk.new_table("tic-tac-toe", **PEOPLE)
    first = {"id": desk.table_id, "at": desk.table["at"], "picks": desk.move()}
    desk.tell("undo")
    assert desk.table["move"] == 0
    assert refusal(desk.ask, "table/touch", **first) == LATE


def test_of_the_same_move_from_many_pages_at_once_one_is_played(hub, desk, folder):
    desk.new_table("tic-tac-toe", **PEOPLE)
    pages, played = [Page.at(hub).hello(desk.seats()[0]) for _ in range(6)], []

    def send(page):
        try:
            played.append(page.move())
        except Refused as refused:
            assert str(refused) == LATE

    threads = [Thread(target=send, args=(page,)) for page in pages]
    for step in (Thread.start, Thread.join):
        for thread in threads:
            step(thread)
    assert len(played) == len(moves_in(folder, desk)) == 1


def test_a_seats_key_opens_that_seat_and_nothing_else(hub, desk):
    other = desk.new_table("tic-tac-toe", **PEOPLE)
    table = desk.new_table("tic-tac-toe", **PEOPLE)
    ada, ben = phones_at(hub, desk)
    assert refusal(ben.tell, "touch", picks=ada.table["prompt"]["marks"][:1]) == (
        "It is not your move."
    )
    assert refusal(ben.tell, "hint") == "It is not your move."
    assert refusal(ben.watch, other) == SHUT
    own = {f"table/{one}" for one in ("watch", "unwatch", "touch", "hint", "undo", "remark")}
    for name in hub._handlers.keys() - own:
        assert refusal(ben.ask, name, id=table) == SHUT
    for name in hub._handlers.keys() - {"hello", "words"}:
        assert refusal(Page.at(hub).ask, name, id=table) == SHUT
    key = desk.seats()[0]
    altered = (
        key.replace(".0.", ".1."),
        key.replace(table, other),
        key[:-1],
        "",
        "ä\ud800",
        KEY[1:],
    )
    for false in altered:
        assert refusal(Page.at(hub).hello, false) == SHUT


def test_a_key_does_not_open_a_later_game_in_a_file_of_the_same_name(hub, desk, folder):
    table = desk.new_table("tic-tac-toe", **PEOPLE)
    key = desk.seats()[0]
    (folder / "playtests" / f"{table}.trace").unlink()
    assert desk.new_table("tic-tac-toe", **PEOPLE) == table
    assert refusal(Page.at(hub).hello, key) == SHUT


def test_phones_are_offered_their_own_seat_in_the_next_game(hub, desk):
    desk.new_table("tic-tac-toe", **PEOPLE)
    phones = phones_at(hub, desk)
    desk.watch(desk.ask("table/again", id=desk.table_id)["id"])
    assert desk.table["players"] == ["Ada", "Ben"] and desk.table_id == "tic-tac-toe-2"
    assert [phone.catch_up()["next"] for phone in phones] == desk.seats()


def test_at_one_screen_a_hand_stays_behind_the_curtain_until_its_player_lifts_it(desk):
    desk.new_table("kuhn-poker", **PEOPLE)
    for seat in (0, 1):
        assert (desk.table["curtain"], desk.table["prompt"]) == (seat, None)
        assert not re.search("jack|queen|king", str(desk.table["scene"]["panels"]))
        assert refusal(desk.tell, "hint") == "It is not your move."
        desk.tell("unveil")
        assert len({*re.findall(r"\b(jack|queen|king)\b", str(desk.table["scene"]))}) == 1
        assert desk.table["seat"] == seat and not desk.table["undo"]
        touch(desk, "check")
    assert desk.table["scene"]["result"]


def test_real_dice_are_asked_for_and_a_slip_can_be_taken_back(desk, folder):
    desk.new_table("pig", real_dice=True, **PEOPLE)
    touch(desk, "3")
    desk.tell("undo")
    touch(desk, "5")
    touch(desk, "hold")
    assert ruleplay.replay(trace_of(folder, desk)).play.values()["Ada.banked"] == 5


def test_a_roll_of_the_computers_is_not_taken_back(desk):
    desk.new_table("pig", **PEOPLE)
    touch(desk, "roll")
    assert not desk.table["undo"] and refusal(desk.tell, "undo")


def test_a_game_without_rolls_or_decisions_is_played_turn_by_turn(desk, folder):
    table = desk.new_table("clock-patience", seats=["human"])
    for turn in range(3):
        assert (desk.table["scene"]["turn"], desk.table["scene"]["result"]) == (turn, None)
        desk.move()
    later = Page.at(studio_hub(folder, KEY)).hello(KEY)
    later.watch(table)
    assert later.table == desk.table and ruleplay.replay(trace_of(folder, desk)).divergence is None


def test_remarks_stay_with_their_moves_and_their_seats(hub, desk, folder):
    desk.new_table("kuhn-poker", **PEOPLE)
    ada, ben = phones_at(hub, desk)
    touch(ada, "bet")
    for _ in range(2):
        ada.ask("table/remark", id=ada.table_id, move=3, text=' A "bluff"\n# | <b>\x1b')
    remark = {"move": 3, "seat": 0, "text": 'A "bluff" # | <b>'}
    assert '  # remark by "Ada": A "bluff" # | <b>\n  Ada open: bet' in trace_of(folder, ada)
    assert [page.catch_up()["remarks"] for page in (ada, ben, desk)] == [[remark], [], []]
    touch(ben, "fold")
    assert [page.catch_up()["remarks"] for page in (ada, ben, desk)] == [[remark], [], [remark]]
    for text in ("", "x" * (limits.REMARK + 1)):
        assert "1 to 1000" in refusal(ada.ask, "table/remark", id=ada.table_id, move=3, text=text)


def test_the_remark_on_a_move_that_is_taken_back_is_kept(desk, folder):
    table = desk.new_table("tic-tac-toe", **PEOPLE)
    desk.move()
    desk.ask("table/remark", id=table, move=1, text="Oops")
    desk.tell("undo")
    desk.move(max)
    again = Page.at(studio_hub(folder, KEY)).hello(KEY)
    again.watch(table)
    assert again.table["remarks"] == desk.table["remarks"]
    assert desk.table["remarks"] == [{"move": None, "seat": None, "text": "Oops"}]


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name != "tic-tac-toe"))
        for name in shipped_games()
    ],
)
def test_after_a_restart_every_seat_sees_what_it_saw(hub, desk, folder, game):
    count = desk.ask("tables/offer", game=game)["players"]
    desk.new_table(game, seats=["human"] * count)
    keys, luck = desk.seats(), random.Random(0)
    phones = [Page.at(hub).hello(key, "de") for key in keys]
    for step in range(13):
        states = [phone.catch_up() for phone in phones]
        if step in (6, 12) or states[0]["scene"]["result"]:
            later = studio_hub(folder, KEY)
            assert [Page.at(later).hello(key, "de").table for key in keys] == states
            play = ruleplay.replay(trace_of(folder, desk)).play
            if step == 6 and not has_secrets(play.game.compiled):  # They share one drawing.
                with speaking("de"):
                    own = Stage(play.game.compiled, count - 1).scene(play)
                assert states[-1]["scene"] == json.loads(json.dumps(own))
        if not (mover := next((phone for phone in phones if phone.table["prompt"]), None)):
            break
        before = mover.table["move"]
        mover.move(luck.choice)
        for move in range(before, mover.table["move"] + 1)[-4:]:
            mover.ask("table/remark", id=mover.table_id, move=move, text=f"On {move}")


def test_an_own_game_keeps_its_translation_after_a_restart(desk, folder):
    (folder / "small").mkdir()
    (folder / "small" / "small.rules").write_text(SMALL)
    (folder / "small" / "small.de.po").write_text('msgid "Small"\nmsgstr "Klein"\n')
    table = desk.new_table("small/small.rules", **PEOPLE)
    later = Page.at(studio_hub(folder, KEY)).hello(KEY, "de")
    later.watch(table)
    assert later.table["title"] == "Klein"


def test_rules_that_break_stop_their_table_alone_and_tell_only_the_desk_why(hub, desk, folder):
    (folder / "small.rules").write_text(SMALL)
    sound = Page.at(hub).hello(KEY)
    sound.new_table("small.rules", **PEOPLE)
    table = desk.new_table("small.rules", **PEOPLE)
    ada, _ = phones_at(hub, desk)
    touch(desk, "off")
    assert "has stopped" in refusal(touch, desk, "off")
    assert "count" in desk.table["trouble"] and "small.rules:7" in desk.table["trouble"]
    assert ada.catch_up()["trouble"] == "This table has stopped. The host's screen says why."
    assert touch(sound, "off") is None
    desk.ask("table/retry", id=table)
    touch(desk, "on")
    assert moves_in(folder, desk) == [("Ada", "off"), ("Ben", "on")]


@pytest.mark.parametrize(
    ("loop", "said"),
    [("go to phase again", "without"), ("roll die\n    go to phase again", "without asking")],
)
def test_rules_that_loop_stop_their_table(desk, folder, monkeypatch, loop, said):
    monkeypatch.setattr(limits, "UNASKED_INPUTS", 50)
    looping = f"  if way is on: end turn\n  phase again:\n    if count is 0: end turn\n    {loop}\n"
    (folder / "loop.rules").write_text(SMALL + looping + "die die: 1 to 6\n")
    desk.new_table("loop.rules", **PEOPLE)
    try:
        touch(desk, "off")
    except Refused as refused:
        assert "has stopped" in str(refused)
    assert said in desk.table["trouble"]
    desk.tell("undo") if desk.table["undo"] else desk.ask("table/retry", id=desk.table_id)
    assert touch(desk, "on") is None and moves_in(folder, desk) == [("Ada", "on")]


def test_a_trace_that_was_edited_elsewhere_is_not_overwritten(desk, folder):
    table = desk.new_table("tic-tac-toe", **PEOPLE)
    edited = trace_of(folder, desk).replace("trace 1", "# My note\ntrace 1")
    (folder / "playtests" / f"{table}.trace").write_text(edited)
    assert "has stopped" in refusal(desk.move)
    assert trace_of(folder, desk) == edited and desk.table["move"] == 0
    desk.ask("table/retry", id=table)
    desk.move()
    assert "# My note" in trace_of(folder, desk) and len(moves_in(folder, desk)) == 1


@pytest.mark.parametrize(
    "choices",
    [
        {"players": ["Ada", "Ada"]},
        {"players": ["Ada", ""]},
        {"players": 99},
        {"players": ["Ada", "Ben"], "seats": ["human"]},
        {"seats": ["human", "genius"]},
        {"options": {"target": "many"}},
        {"options": {"target": 3}},
        {"variant": "none"},
        {"house_rules": ["none"]},
        {"real_dice": "yes"},
    ],
)
def test_a_table_that_cannot_be_is_refused_and_leaves_no_file(desk, folder, choices):
    assert "ruleplay itself" not in refusal(desk.new_table, "pig", **choices)
    assert not [*folder.iterdir()]


@pytest.fixture
def stuck(monkeypatch):
    """The search does not come back, and the quick bot takes the last option."""
    freed = Event()
    monkeypatch.setattr(bots, "SECONDS_TO_THINK", 0.05)
    monkeypatch.setattr(bots.Bots, "warm_up", lambda _: None)
    monkeypatch.setattr(bots.Bots, "_learned", lambda _bots, _name, play: play.legal[-1])
    monkeypatch.setattr(Bot, "advice", lambda _bot, play: freed.wait() and play.legal[0])
    yield freed
    freed.set()


def test_a_quicker_bot_moves_for_one_that_is_late(desk, folder, stuck):
    (folder / "small.rules").write_text(SMALL)
    desk.new_table("small.rules", players=["Bot", "Ada"], seats=["mcts", "human"])
    desk.until(lambda: desk.table["prompt"])
    assert moves_in(folder, desk) == [("Bot", "off")]


def test_a_hint_is_never_a_random_move(desk, folder, stuck, monkeypatch):
    monkeypatch.setattr(bots.Bots, "_learned", lambda *_: None)
    (folder / "small.rules").write_text(SMALL)
    desk.new_table("small.rules", **PEOPLE)
    assert "still learning" in refusal(desk.tell, "hint")
    stuck.set()
    monkeypatch.setattr(bots, "SECONDS_TO_THINK", 60)
    assert desk.tell("hint")["hint"]["things"] == [desk.table["prompt"]["buttons"][0]["thing"]]


@pytest.mark.slow
def test_a_hint_completes_a_line_of_three(desk):
    def advice():
        for _ in range(100):
            try:
                return desk.tell("hint")["hint"]
            except Refused as refused:
                assert "still learning" in str(refused)
                time.sleep(0.2)

    desk.new_table("tic-tac-toe", **PEOPLE)
    fields = {one["name"]: name for name, one in desk.table["scene"]["board"]["fields"].items()}
    for name in ("a1", "a2", "b1", "b2"):
        desk.tell("touch", picks=[fields[name]])
    assert advice()["things"] == [fields["c1"]]
