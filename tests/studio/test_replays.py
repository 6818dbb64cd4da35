"""The replay screen's messages."""

import base64
import json

import pytest

from ruleplay.studio.errands.bench import Bench
from ruleplay.studio.errands.worker import work
from ruleplay.studio.folder import Folder
from tests.helpers import run_cli
from tests.render.films import cells_of, scenes_of
from tests.studio.errand_samples import HOLES, SOUND, viewing_of
from tests.studio.helpers import Refused

POKER = (
    "game kuhn-poker\nplayers Ann, Ben\ndeal Ann.card: jack\ndeal Ben.card: queen\n"
    '# remark by "Ann": I bluff with the jack.\nAnn open: bet\nBen answer: fold\n'
)
MARKS = "game tic-tac-toe\nplayers Ann, Ben\nAnn mark: b2\nBen mark: a1\nAnn mark: c3\n"
COINS = 'game "sound.rules"\nplayers Ann, Ben\nAnn act: 1\nroll die: 6\nBen act: 2\nroll die: 2\n'


@pytest.fixture
def make(folder):
    """The first message of a job, in this process."""

    class Heard(BaseException):
        pass

    def hear(message):
        raise Heard(json.loads(json.dumps(message)))

    def first(viewing, kind="film"):
        with pytest.raises(Heard) as heard:
            work(Bench(Folder(folder), hear), kind, {"viewing": viewing})
        return heard.value.args[0]

    return first


def test_a_film_comes_from_a_process_with_its_ticket(desk, folder):
    (folder / "marks.trace").write_bytes(MARKS.replace("\n", "\r\n").encode("utf-16"))
    assert [one["name"] for one in desk.ask("replay/list")] == ["marks.trace"]
    for ticket in (1, 2):
        desk.ask("replay/make", kind="film", ticket=ticket, viewing=viewing_of("marks.trace"))
    (news,) = desk.until(lambda: desk.events("replay"))
    assert (news["ticket"], news["result"]["inputs"]) == (2, [[0, 1, 2, 3, 3]])


def test_a_players_view_has_neither_the_other_card_nor_a_remark(make):
    whole, seen = (make(viewing_of("a.trace", POKER, who))["result"] for who in (None, "Ben"))
    remarks = [step.get("remarks") for step in whole["film"]["courses"][0]["steps"]]
    assert remarks == [None, [{"seat": 0, "text": "I bluff with the jack."}], None]
    assert "queen" in json.dumps(seen) and "jack" not in json.dumps(seen)


def test_a_saved_page_is_that_of_the_command(make, folder):
    (folder / "a.trace").write_text(POKER)
    run_cli("replay", folder / "a.trace", "--as", "Ben", "--html", folder / "a.html")
    file = make(viewing_of("a.trace", viewer="Ben"), "page")["result"]["file"]
    assert file["name"] == "a-Ben.html"
    assert base64.b64decode(file["content"]) == (folder / "a.html").read_bytes()


def test_a_typed_slip_is_told_beside_the_game_so_far(make):
    found = make(viewing_of("a.trace", MARKS + "Ben mark: b2\n"))["result"]
    assert [slip["places"][0]["line"] for slip in found["slips"]] == [6]
    assert found["inputs"][0][-1] == 3
    assert make(viewing_of("a.trace", "players Ann"))["failure"][0]["places"][0]["line"] == 1


def test_a_trace_is_judged_again_by_an_option_or_by_another_file(make, desk, folder):
    (folder / "sound.rules").write_text(SOUND)
    (folder / "double.rules").write_text(SOUND.replace("+= die", "+= 2 * die"))
    film = make(viewing_of("a.trace", COINS, options={"target": "5"}))["result"]["film"]
    winners = [([*scenes_of(film, at)][-1]["result"] or {}).get("winners") for at in (0, 1)]
    assert winners == [None, [0]]
    film = make(viewing_of("a.trace", COINS, rules="double.rules"))["result"]["film"]
    scenes = ([*scenes_of(film, at)][film["parting"]] for at in (0, 1))
    assert [cells_of(one)["Ann.coins"]["items"][0]["name"] for one in scenes] == ["6", "12"]
    typed = COINS.replace("Ann act", "set target = 20\nAnn act")
    offer = desk.ask("replay/offer", viewing=viewing_of("a.trace", typed))
    assert (offer["options"][0]["text"], offer["files"]) == ("20", ["double.rules", "sound.rules"])


@pytest.mark.parametrize(
    "viewing",
    [
        viewing_of("../a.trace"),
        viewing_of("a.trace", COINS.replace("sound.rules", "../out.rules")),
        viewing_of("a.trace", COINS.replace("sound.rules", "../out.rules"), "Ann"),
        viewing_of("a.trace", COINS, rules="../out.rules"),
        viewing_of("a.trace", COINS, house_rules=["../out.rules"]),
    ],
)
def test_no_file_outside_the_folder_is_read(make, desk, folder, viewing):
    (folder / "sound.rules").write_text(SOUND)
    (folder.parent / "out.rules").write_text(SOUND)
    (folder.parent / "a.trace").write_text(MARKS)
    assert "outside" in make(viewing)["failure"][0]["message"]
    with pytest.raises(Refused, match="outside"):
        desk.ask("replay/play-on", viewing=viewing, inputs=0, seats=None)


@pytest.mark.parametrize(
    ("inputs", "marked"), [(0, []), (2, ["b2", "a1"]), (99, ["b2", "a1", "c3"])]
)
def test_a_table_goes_on_from_any_move(desk, folder, inputs, marked):
    asked = {"viewing": viewing_of("a.trace", MARKS), "inputs": inputs, "seats": ["human"] * 2}
    desk.watch(desk.ask("replay/play-on", **asked)["id"])
    assert len(desk.table["prompt"]["marks"]) == 9 - len(marked)
    desk.move()
    lines = (folder / desk.table["file"]).read_text().splitlines()
    assert [line.split()[2] for line in lines if line[2:].startswith(("Ann m", "Ben m"))][
        :-1
    ] == marked


def test_a_fault_at_the_start_of_a_turn_opens_before_the_move_that_leads_there(desk, folder):
    (folder / "sound.rules").write_text(HOLES.replace("turn:", "turn:\n  active.coins += 4"))
    text = COINS.replace("Ann act", "set target = 30\nAnn act")
    asked = {"viewing": viewing_of("a.trace", text), "inputs": None, "seats": None}
    desk.watch(desk.ask("replay/play-on", **asked)["id"])
    assert (desk.table["trouble"], desk.table["scene"]["turn"]) == (None, 2)
    assert len(desk.table["prompt"]["buttons"]) >= 6


def test_a_dropped_file_is_read_as_the_commands_read_it_and_saved_under_a_new_name(desk, folder):
    def dropped(content):
        return desk.ask("replay/decode", name="a.trace", content=base64.b64encode(content).decode())

    assert dropped("# Zoë\n".encode("utf-16")) == "# Zoë\n"
    with pytest.raises(Refused, match=r"a\.trace"):
        dropped(b"\x89PNG\xff")
    names = [desk.ask("replay/save", name="a.trace", text=text) for text in (MARKS, POKER)]
    assert [(folder / name).read_text() for name in names] == [MARKS, POKER]
    with pytest.raises(Refused, match="outside"):
        desk.ask("replay/save", name="../a.trace", text=MARKS)
