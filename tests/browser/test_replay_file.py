"""The file of `replay --html` in a real browser, without a network."""

import re

import pytest

from ruleplay import load, narrate
from ruleplay.sources.loader import shipped_games
from tests.helpers import play_out, run_cli
from tests.render.samples import HOSTILE, HOSTILE_SENTENCE, hostile_rules, hostile_trace

pytestmark = pytest.mark.browser

# For each piece, the fields whose drawings lie under its middle.
PIECES = """() => Object.fromEntries([...document.querySelectorAll("[data-piece]")].map((piece) => {
    const { x, y } = new DOMPoint(0, 0).matrixTransform(piece.getScreenCTM());
    const under = [...document.querySelectorAll(".t-spot")].filter((spot) => {
        const box = spot.getBoundingClientRect();
        return box.left < x && x < box.right && box.top < y && y < box.bottom;
    });
    const name = (spot) => spot.getAttribute("aria-label").split(":")[0].replace("the ", "");
    return [piece.dataset.piece, under.map(name)];
}))"""
ITEMS = "(items) => items.map((one) => one.dataset.name)"
MARKS = "game tic-tac-toe\nplayers Ann, Ben\n" + "".join(
    f"{who} mark: {cell}\n"
    for who, cell in zip(["Ann", "Ben"] * 3, ["a1", "a2", "b1", "b2", "c3", "c2"], strict=True)
)

SHORTCUT = """\
game safiras
players Johanna, Markus
given Johanna.dragon = field 1
roll colour_die: red
roll number_die: 3
Johanna keep: colour_die
"""

TAKEN_FIELD = """\
game safiras
players Johanna, Markus
roll colour_die: yellow
roll number_die: 2
Johanna keep: number_die
"""


def write_page(folder, trace, *flags):
    (folder / "game.trace").write_text(trace)
    run_cli("replay", folder / "game.trace", "--html", folder / "game.html", *flags)
    return folder / "game.html"


def step_of(page):
    return int(page.input_value("[type=range]"))


def told(page):
    return page.locator("[role=log] p").all_text_contents()


def items_in(page, path, form):
    return page.locator(f'[data-path="{path}"] [data-form={form}]').evaluate_all(ITEMS)


def test_each_turn_puts_the_pieces_where_the_trace_says(visit, tmp_path):
    play = play_out(load("safiras", players=["Ann", "Ben", "Cem"]), seed=5)
    page = visit(write_page(tmp_path, play.trace()))
    page.keyboard.press("End")
    for turn in range(play.turns - 1, -1, -1):
        page.keyboard.press("ArrowUp")
        assert page.inner_text(".r-counter b") == f"Turn {turn + 1}"
        page.keyboard.press("ArrowLeft")
        true = play.after_turn(turn).values()
        pieces = page.evaluate(PIECES)
        assert len(pieces) == 3
        assert pieces == {piece: [str(true[piece])] for piece in pieces}
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    assert page.inner_text(".r-counter b") == "Turn 2"


def test_a_step_shows_its_dice_and_the_sentences_of_its_rules(visit, tmp_path):
    page = visit(write_page(tmp_path, SHORTCUT))
    page.keyboard.press("End")
    page.get_by_text("Johanna rolls red").click()
    assert (step_of(page), page.evaluate(PIECES)["Johanna.dragon"]) == (1, ["1"])
    page.keyboard.press("ArrowRight")
    assert page.locator(".t-dice [data-form=die]").evaluate_all(ITEMS) == ["red", "3"]
    why = page.inner_text(".r-why")
    assert "Keep one of the dice, and move your dragon by it. safiras.rules:" in why
    assert "The colour die moves it to the next free field of that colour." in why
    assert page.evaluate(PIECES)["Johanna.dragon"] == ["A1"]


def test_a_held_die_stays_in_sight_until_it_is_given_up(visit, tmp_path):
    play = play_out(load("colour-capers", players=["Ann", "Ben"]), seed=2, max_turns=6)
    page, taken_up = visit(write_page(tmp_path, play.trace())), 0
    page.keyboard.press("ArrowDown")
    for turn in range(1, 6):
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowLeft")
        true = play.after_turn(turn)  # The next player has taken theirs up already.
        own, other = (f"{play.game.players[(true.active + n) % 2]}.held" for n in (0, 1))
        assert items_in(page, other, "die") == [*filter(None, [true.values()[other]])]
        held = items_in(page, own, "die")
        page.keyboard.press("ArrowRight")
        if held:
            assert page.locator(".t-dice [data-form=die]").evaluate_all(ITEMS)[:1] == held
            taken_up += 1
    assert taken_up > 1


def test_the_winner_is_marked_at_the_end_and_not_before(visit, tmp_path):
    page = visit(write_page(tmp_path, MARKS))
    page.keyboard.press("End")
    assert page.locator(".t-seat[data-won=true] bdi").all_text_contents() == ["Ben"]
    assert "Ben wins" in page.inner_text(".t-result")
    page.keyboard.press("ArrowLeft")
    assert page.locator("[data-won=true], .t-result").count() == 0


def test_a_players_view_has_their_cards_and_no_move_that_is_still_to_come(visit, tmp_path):
    play = play_out(load("courtiers", players=["Ann", "Ben"]), seed=1, max_turns=3)
    page = visit(write_page(tmp_path, play.trace(), "--as", "Ann"))
    page.keyboard.press("End")
    assert items_in(page, "Ann.hand", "card") == [*play.values()["Ann.hand"]]
    for key in ("Home", "ArrowDown", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    assert told(page) == [one.text for one in narrate(play, 0) if one.turn < 2]
    assert "Turn 2" not in page.text_content("main")
    page.keyboard.press("Home")
    assert (items_in(page, "Ben.hand", "card"), len(items_in(page, "Ben.hand", "back"))) == ([], 1)


@pytest.mark.parametrize(
    "control", ["[data-control=last]", ".r-speed", "[type=range]", "[role=log]"]
)
def test_space_and_the_arrows_work_whatever_was_used_last(visit, tmp_path, control):
    page = visit(write_page(tmp_path, MARKS))
    page.evaluate("window.setTimeout = () => 0")  # So that it plays no further by itself.
    page.click(control, position={"x": 8, "y": 14})
    speed = page.inner_text(".r-speed")
    steps = []
    for key in ("Home", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowUp", "ArrowLeft", " "):
        page.keyboard.press(key)
        steps.append(step_of(page))
    assert steps == [0, 1, 2, 3, 2, 1, 2]
    assert (page.locator("[data-control=pause]").count(), page.inner_text(".r-speed")) == (1, speed)
    page.keyboard.press(" ")
    assert page.locator("[data-control=play]").count() == 1


def test_a_reload_keeps_the_place(visit, tmp_path):
    page = visit(write_page(tmp_path, MARKS))
    page.fill("[type=range]", "4")
    page.wait_for_url(re.compile("#4$"))
    page.reload()
    assert (step_of(page), told(page)[-1]) == (4, "Ben marks b2.")


def test_play_runs_to_the_end_and_stops(visit, tmp_path):
    page = visit(write_page(tmp_path, SHORTCUT), motion="no-preference")
    page.click(".r-speed")
    page.click("[data-control=play]")
    page.wait_for_selector("[data-control=play] + [aria-disabled=true]")
    assert step_of(page) == int(page.get_attribute("[type=range]", "max")) > 1


def test_a_rejudged_game_opens_where_its_courses_part(visit, tmp_path):
    page = visit(write_page(tmp_path, TAKEN_FIELD, "--set", "taken_colour_field=keep_seeking"))
    assert page.inner_text(".r-parting") == "The courses part in turn 1"
    assert page.locator(".r-differs").all_text_contents() == [
        "≠ Markus's dragon moves from the start to 3.",
        "≠ Markus's dragon moves from the start to A2.",
    ]
    markus = page.locator('[data-piece="Markus.dragon"]')
    assert len({piece.get_attribute("data-field") for piece in markus.all()}) == 2
    page.click("[data-control=back]")
    assert len({piece.get_attribute("data-field") for piece in markus.all()}) == 1
    assert page.locator(".r-differs").count() == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_games())
def test_every_game_fits_a_phone_in_german(visit, tmp_path, name):
    trace = play_out(load(name), max_turns=30).trace()
    page = visit(write_page(tmp_path, trace, "--lang", "de"), width=360, height=700)
    for key in ("ArrowDown", "End"):
        page.keyboard.press(key)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        button = page.locator("[data-control=play]").bounding_box()
        assert button["y"] + button["height"] <= 700
    # A phrase that the file lacks would show as its key.
    assert not re.search(r"\b(table|player|play)/[a-z]", page.inner_html("main"))


def test_hostile_text_stays_text(visit, tmp_path):
    rules = tmp_path / "hostile.rules"
    rules.write_text(hostile_rules())
    page = visit(write_page(tmp_path, hostile_trace(rules)))
    page.keyboard.press("ArrowRight")
    assert any(HOSTILE in line for line in told(page))
    assert HOSTILE_SENTENCE in page.inner_text(".r-why")
    assert page.text_content(".t-seat bdi >> nth=0") == HOSTILE
    assert page.title().startswith(HOSTILE_SENTENCE)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
