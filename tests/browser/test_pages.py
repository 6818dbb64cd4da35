"""The replay page, the picture and the book in a real browser."""

import re

import pytest

from ruleplay import load
from ruleplay.sources.loader import shipped_games
from tests.helpers import play_out, run_cli
from tests.render.samples import HOSTILE, HOSTILE_SENTENCE, hostile_rules, hostile_trace

pytestmark = pytest.mark.browser

# For each piece: the field that it claims, and the field whose drawing lies under its middle.
PIECES = """() => Object.fromEntries([...document.querySelectorAll(".piece")].map((piece) => {
    const point = new DOMPoint(0, 0).matrixTransform(piece.getScreenCTM());
    const under = document.elementsFromPoint(point.x, point.y)
        .filter((one) => one.matches(".field > g > :first-child"));
    return [piece.dataset.piece, [piece.dataset.field, under[0]?.closest(".field").dataset.field]];
}))"""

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


def current_lines(page):
    return page.locator(".trace [aria-current] p").all_text_contents()


def step_of(page):
    return int(page.input_value("#slider"))


@pytest.mark.parametrize(
    ("name", "attribute", "starts", "turns"),
    [
        ("safiras", "dragon", ["start"] * 3, 100),
        ("colour-capers", "figure", ["2", "16", "19"], 14),
    ],
)
def test_each_step_puts_the_pieces_where_the_trace_says(
    visit, tmp_path, name, attribute, starts, turns
):
    players = ["Ann", "Ben", "Cem"]
    trace = play_out(load(name, players=players), seed=5, max_turns=turns).trace()
    page = visit(write_page(tmp_path, trace))
    fields = {f"{who}.{attribute}": start for who, start in zip(players, starts, strict=True)}
    move = rf"(\w+\.{attribute}): (\w+) -> (\w+)"
    goes = r"'s dragon(?: moves from .*| on)? to| steps onto"
    told = rf"(?:(\w+)(?:{goes})|takes it(?: on)? to) (?:the )?(\w+)"
    seen, history = [], []
    for step in range(int(page.get_attribute("#slider", "max")) + 1):
        assert step_of(page) == step
        for who, end in re.findall(told, "\n".join(current_lines(page))):
            piece = f"{who}.{attribute}" if who else seen[-1][0]
            seen.append((piece, fields[piece], end))
            fields[piece] = end
        history.append({piece: [field, field] for piece, field in fields.items()})
        assert page.evaluate(PIECES) == history[-1]
        page.keyboard.press("ArrowRight")
    assert len(seen) > 10
    assert seen == re.findall(rf"(?m)^ +{move}", trace)
    for expected in history[::-1][:25]:
        assert page.evaluate(PIECES) == expected
        page.keyboard.press("ArrowLeft")
    for step in (3, len(history) - 2, len(history) // 2, 0):
        page.fill("#slider", str(step))
        assert page.evaluate(PIECES) == history[step]


def test_a_step_shows_its_dice_and_the_sentences_of_its_rules(visit, tmp_path):
    page = visit(write_page(tmp_path, SHORTCUT))
    assert page.evaluate(PIECES)["Johanna.dragon"] == ["1", "1"]
    page.get_by_text("Johanna keeps the colour die.").click()
    assert page.locator(".dice title").all_text_contents() == ["red", "3"]
    now = page.inner_text(".now")
    assert "Keep one of the dice, and move your dragon by it." in now
    assert "The colour die moves it to the next free field of that colour." in now
    assert page.evaluate(PIECES)["Johanna.dragon"] == ["A1", "A1"]


def test_coins_and_markers_follow_the_game_there_and_back(visit, tmp_path):
    play = play_out(load("colour-capers", players=["Ann", "Ben"]), seed=2)
    page = visit(write_page(tmp_path, play.trace()))
    page.keyboard.press("End")
    for who in ("Ann", "Ben"):
        assert page.inner_text(f'[data-attribute="{who}.coins"]') == str(
            play.values()[f"{who}.coins"]
        )
        owned = page.locator(f'[data-attribute="{who}.markers"] .dot:not(.absent)').all()
        assert {dot.get_attribute("title") for dot in owned} == play.values()[f"{who}.markers"]
    page.keyboard.press("Home")
    assert page.inner_text('[data-attribute="Ann.coins"]') == "5"
    assert page.locator('[data-attribute$=".markers"] .dot:not(.absent)').count() == 0


def test_marks_come_and_go(visit, tmp_path):
    page = visit(write_page(tmp_path, "game tic-tac-toe\nplayers A, B\nA mark: b2\nB mark: a3\n"))
    page.click("#last")
    marks = [page.text_content(f'.field[data-field="{cell}"]') for cell in ("b2", "a3", "c1")]
    assert marks == ["X", "O", ""]
    page.click("#first")
    assert page.text_content('.field[data-field="b2"]') == ""


def test_play_runs_to_the_end_and_moves_the_pieces(visit, tmp_path):
    from playwright.sync_api import expect

    page = visit(write_page(tmp_path, SHORTCUT), motion="no-preference")
    page.fill("#slider", "1")
    moving = "() => (forward.click(), document.getAnimations().map(a => a.effect.getKeyframes()))"
    assert [len(stops) for stops in page.evaluate(moving)] == [5]  # 1, 2, 3, 4 and A1
    page.click("#first")
    page.select_option("#speed", "3")
    page.click("#play")
    expect(page.locator("#forward")).to_be_disabled(timeout=30_000)
    assert page.get_attribute("#play", "aria-pressed") == "false"


def test_up_and_down_go_by_turns(visit, tmp_path):
    page = visit(write_page(tmp_path, play_out(load("safiras")).trace()))
    for key, turn in (("ArrowDown", 1), ("ArrowDown", 2), ("ArrowDown", 3), ("ArrowUp", 2)):
        page.keyboard.press(key)
        assert current_lines(page)[0].startswith(f"Turn {turn}: ")


def test_a_rejudged_game_opens_where_its_courses_part(visit, tmp_path):
    page = visit(write_page(tmp_path, TAKEN_FIELD, "--set", "taken_colour_field=keep_seeking"))
    markus = page.locator('.piece[data-piece="Markus.dragon"]')
    assert [piece.get_attribute("data-field") for piece in markus.all()] == ["3", "A2"]
    differing = page.locator(".now .differs").all_text_contents()
    assert differing == [
        "Markus's dragon moves from the start to 3.",
        "Markus's dragon moves from the start to A2.",
    ]
    page.click("#back")
    assert [piece.get_attribute("data-field") for piece in markus.all()] == ["start", "start"]
    assert page.locator(".differs").count() == 0


@pytest.mark.parametrize("name", shipped_games())
def test_every_game_fits_a_phone(visit, tmp_path, name):
    page = visit(write_page(tmp_path, play_out(load(name)).trace()), width=360, height=700)
    for key in ("ArrowDown", "End"):
        page.keyboard.press(key)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        button = page.locator("#play").bounding_box()
        assert button["y"] + button["height"] <= 700
    assert " after " in page.inner_text(".now .closing >> nth=-1")


def test_zoom_keeps_the_moving_piece_in_sight(visit, tmp_path):
    page = visit(write_page(tmp_path, SHORTCUT), width=360, height=700)
    small = page.locator('[data-piece="Johanna.dragon"]').bounding_box()
    page.click("#zoom")
    page.fill("#slider", "2")
    large = page.locator('[data-piece="Johanna.dragon"]').bounding_box()
    assert large["width"] > 2 * small["width"]
    assert 0 < large["x"] < 360 - large["width"]


def test_hostile_text_stays_text(visit, tmp_path):
    rules = tmp_path / "hostile.rules"
    rules.write_text(hostile_rules())
    page = visit(write_page(tmp_path, hostile_trace(rules)))
    page.keyboard.press("ArrowRight")
    assert HOSTILE in page.inner_text(".now .effect >> nth=0")
    assert HOSTILE_SENTENCE in page.inner_text(".now")
    assert page.inner_text(".panel.active h3 bdi") == HOSTILE
    assert page.title().startswith(HOSTILE_SENTENCE)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    for command, name in (("board", "board.svg"), ("book", "book.html")):
        run_cli(command, rules, "--players", f"{HOSTILE},Ben", "-o", tmp_path / name)
        page = visit(tmp_path / name)
        text = page.evaluate("document.documentElement.textContent")
        assert HOSTILE_SENTENCE in text
        assert page.evaluate("document.querySelectorAll('img, script, parsererror').length") == 0


@pytest.mark.parametrize("name", ["safiras", "colour-capers"])
def test_a_book_draws_its_examples_and_fits_a_phone(visit, tmp_path, name):
    run_cli("book", name, "-o", tmp_path / "book.html")
    page = visit(tmp_path / "book.html", width=360)
    widths = page.evaluate(
        "[...document.querySelectorAll('use:first-child')].map(u => u.getBBox().width)"
    )
    assert len(widths) == 2 * page.locator(".example").count() > 20
    assert min(widths) > 500
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.pdf().startswith(b"%PDF")


def test_a_seats_cards_follow_the_game_there_and_back(visit, tmp_path):
    play = play_out(load("courtiers", players=["Ann", "Ben"]), seed=1, max_turns=3)
    page = visit(write_page(tmp_path, play.trace(), "--as", "Ann"))

    def cards(pile):
        shown = page.locator(f'[data-attribute="{pile}"] .card').all()
        return tuple(card.get_attribute("title") for card in shown)

    page.keyboard.press("End")
    assert cards("discards") == play.values()["discards"]
    assert cards("Ann.hand") == play.values()["Ann.hand"]
    page.keyboard.press("Home")
    assert (cards("discards"), cards("Ben.hand"), len(cards("Ann.hand"))) == ((), (), 1)
    assert page.locator('[data-attribute="Ben.hand"] .back').count() == 1
    assert page.inner_text('[data-attribute="stock"]') == "12 cards"
