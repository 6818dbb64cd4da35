"""The table in a real browser: whole games by touch, keys, refusals, languages and motion."""

import os
import random
from pathlib import Path

import pytest

import ruleplay
from ruleplay.runtime import history
from ruleplay.sources.loader import shipped_games
from ruleplay.studio.folder import Folder
from ruleplay.studio.tables.tables import Tables
from ruleplay.traces.rejudge.other_rules import was_forced
from tests.render.samples import HOSTILE, hostile_rules

pytestmark = pytest.mark.browser

FINGERS = Path(__file__).with_name("table_fingers.js").read_text()
SCREENS = {
    "desktop": {"width": 1280, "height": 800},
    "phone": {"width": 390, "height": 700, "has_touch": True, "is_mobile": True},
}
QUICK = [("tic-tac-toe", "desktop"), ("leduc-poker", "phone"), ("shut-the-box", "phone")]
MOST_MOVES = 200
PICTURES = os.environ.get("TABLE_PICTURES")
"""A folder for a screenshot of each question and each end."""


@pytest.fixture
def sit_down(folder, browse):
    """At a table where every seat is a person's. Gives the page and the path of the trace."""

    def open_table(game, *inputs, screen="desktop", players=None, **options):
        play = ruleplay.load(game, players=players).start()
        for value in inputs:
            play.apply(value)
        name = Tables(Folder(folder), "", 0).open(play, seed=1)
        page = browse(f"#/table/{name}", **SCREENS[screen], **options)
        page.wait_for_selector(".t-table")
        return page, folder / "playtests" / f"{name}.trace"

    return open_table


def each_game_and_screen():
    for game in shipped_games():
        for screen in SCREENS:
            yield pytest.param(
                game, screen, marks=[pytest.mark.slow] * ((game, screen) not in QUICK)
            )


@pytest.mark.parametrize(("game", "screen"), [*each_game_and_screen()])
def test_a_game_is_played_by_touches_alone_and_its_trace_replays(sit_down, game, screen):
    page, trace = sit_down(game, screen=screen)
    page.evaluate(FINGERS)
    touch = page.touchscreen.tap if screen == "phone" else page.mouse.click
    draw, positions, asked, last = random.Random(screen), set(), set(), None
    for touches in range(20 * MOST_MOVES):
        now = page.evaluate("nextTouch", [touches, draw.random()])
        positions.add(now["at"])
        question = len(positions) // 40, now["question"]
        if PICTURES and (question not in asked or now["hidden"] or now["result"]):
            page.screenshot(path=Path(PICTURES, f"{game}-{screen}-{touches:04}.png"))
        asked.add(question)
        assert now["hidden"] == [], f"not in view after {touches} touches"
        assert not now["refusal"] or last == "done", "what is marked is legal"
        if now["result"] or len(positions) > MOST_MOVES:
            break
        last = now["thing"]
        touch(*now["point"])
    else:
        pytest.fail("The touches lead to no moves.")
    replay = ruleplay.replay(trace)
    assert replay.divergence is None
    moments, shown = history.moments(replay.play.last), int(now["at"].partition(".")[2])
    assert len(moments) >= shown
    assert all(was_forced(one) for one in moments[shown:] if one.site), "a reader makes those"
    result = replay.play.result
    assert bool(now["result"]) == bool(result)
    assert now["winners"] == [*(result.winners if result else ())]
    assert all(replay.play.game.players[seat] in now["result"] for seat in now["winners"])


def spot(page, name):
    return page.locator(f'.t-spot[aria-label="{name}"], .t-spot[aria-label^="{name}:"]')


def test_a_wrong_touch_is_told_the_rule_and_a_move_is_made_with_keys(sit_down):
    page, trace = sit_down("draughts")
    spot(page, "b2").click(force=True)
    refusal = page.inner_text(".t-refusal")
    assert "diagonally" in refusal and page.text_content(".t-spoken") == refusal
    spot(page, "a3").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    page.wait_for_selector('[aria-pressed][aria-label^="c3"]')
    page.keyboard.press("Escape")
    page.wait_for_selector("[aria-pressed]", state="detached")
    page.keyboard.press("Space")
    page.wait_for_selector('[aria-pressed][aria-label^="c3"]')
    page.keyboard.press("ArrowUp")
    target = page.get_attribute(":focus", "aria-label")
    page.keyboard.press("Enter")
    page.get_by_role("log").get_by_text(f"Player1 moves from c3 to {target}.").wait_for()
    assert ruleplay.replay(trace).play.next.seat == 1
    assert page.locator("[data-marked]:focus").count() == 1, "the keys go on with the next move"


def test_cards_are_read_large_and_in_german(sit_down):
    page, _ = sit_down("courtiers", screen="phone")
    page.evaluate("localStorage.setItem('language', 'de')")
    page.reload()
    page.click(".unveil")
    cards = page.get_by_role("region", name="Deine Hand")
    titles = cards.locator(".t-title")
    titles.first.wait_for()
    cards.locator("button.t-size").tap()
    assert page.locator("dialog .t-title").all_inner_texts() == titles.all_inner_texts()
    assert page.locator("dialog .t-text:visible").count() == 2
    page.get_by_role("button", name="Schließen").tap()
    page.wait_for_selector("dialog", state="detached")


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_a_piece_glides_unless_motion_is_unwanted_and_names_stay_text(
    sit_down, folder, motion, moves
):
    (folder / "road.rules").write_text(hostile_rules())
    page, _ = sit_down(folder / "road.rules", players=[HOSTILE, "Ben"], motion=motion)
    page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.moved = [];
        Element.prototype.animate = function (...how) {
            moved.push(this.getAttribute("class"));
            return animate.apply(this, how);
        };
    }""")
    page.click('[data-choice="chance"]')
    page.wait_for_selector('.t-seat[data-seat="1"][data-to-play="true"]')
    moved = page.evaluate("moved")
    assert "t-piece" in moved if moves else moved == []
    assert (
        page.text_content(".t-player bdi") == HOSTILE and not page.locator(".t-frame img").count()
    )
