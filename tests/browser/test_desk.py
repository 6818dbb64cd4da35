"""The desk in a real browser."""

import signal
import time

import pytest

from tests.studio.desk_helpers import DOUBLED, RACE
from tests.studio.helpers import PATIENCE

pytestmark = pytest.mark.browser
PASTE = """length => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", "#".repeat(length));
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


@pytest.fixture
def race(folder):
    (folder / "race.rules").write_text(RACE)
    return folder / "race.rules"


@pytest.fixture
def page(race, browse):
    page = browse("#/desk/race.rules")
    page.set_default_timeout(1000 * PATIENCE)
    page.get_by_text("No errors").wait_for()
    return page


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def type_at_end(page, text):
    page.get_by_role("textbox", name="The rules in race.rules").focus()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def test_an_edit_is_checked_saved_and_tried_on_the_game(page, race):
    page.get_by_role("region", name="Your choices").get_by_role("button", name="+2").click()
    page.get_by_role("tab", name="Turns").click()
    page.get_by_role("button", name="Make an example of turn 1").click()
    page.locator(".cm-line", has_text="expect Ada.steps is 2").wait_for()
    page.keyboard.insert_text("A long stride")
    eventually(lambda: 'example "A long stride":' in race.read_text())
    assert page.locator(".colour-keyword").first.inner_text() == "game"

    page.locator(".cm-line", has_text="+= length").click()
    page.keyboard.press("End")
    page.keyboard.insert_text(" + bonus")
    page.get_by_role("button", name="Line 12").filter(has_text="bonus").wait_for()
    page.keyboard.press("Control+Shift+ArrowLeft")
    page.keyboard.insert_text("1")
    page.get_by_role("heading", name="turn 1 goes differently").wait_for()
    assert "Ada.steps: 0 -> 3" in page.locator(".trial-difference").inner_text()
    page.get_by_role("button", name="Play on under the new rules").click()
    page.get_by_text("The new rules are in force").wait_for()
    assert "Ada.steps: 0 -> 3" in (race.parent / "playtests/race-1.trace").read_text()


def test_no_text_is_lost_with_the_server_or_the_page(page, race, studio):
    studio.kill()
    type_at_end(page, "# one\n")
    page.get_by_text("Kept in this browser").wait_for()
    page.evaluate(PASTE, 9_000_000)
    page.locator(".cm-dialog", has_text="1,000,000 characters").wait_for()
    studio.start()
    eventually(lambda: race.read_text() == RACE + "# one\n")

    studio.kill()
    type_at_end(page, "# two\n")
    page.goto("about:blank")
    studio.start()
    page.goto(studio.link("#/desk/race.rules"))
    eventually(lambda: race.read_text() == RACE + "# one\n# two\n")


@pytest.mark.parametrize("keeps_mine", [True, False])
def test_another_editors_change_is_never_overwritten(page, race, studio, keeps_mine):
    race.write_text(DOUBLED)
    page.locator(".cm-line", has_text="2 * length").wait_for()
    studio.process.send_signal(signal.SIGSTOP)  # So that it cannot save in between.
    type_at_end(page, "# mine\n")
    race.write_text(RACE + "# theirs\n")
    studio.process.send_signal(signal.SIGCONT)
    choice = page.get_by_role("button", name="shown here" if keeps_mine else "The other one")
    choice.wait_for()
    assert race.read_text() == RACE + "# theirs\n"
    choice.click()
    page.get_by_text("Saved", exact=True).wait_for()
    texts = [path.read_text() for path in (race, race.with_name("race-set-aside-1.rules"))]
    assert texts == [DOUBLED + "# mine\n", RACE + "# theirs\n"][:: 1 if keeps_mine else -1]
    assert page.locator(".cm-line", has_text="# mine").count() == keeps_mine


def test_cards_are_reloaded_and_stay_text_on_a_phone(race, browse):
    sheet = race.with_name("cards.csv")
    sheet.write_text("name,cost\n<img src=x>,1\n")
    race.write_text(RACE + 'kind Card from "cards.csv"\n')
    page = browse("#/desk/race.rules", 360, 640)
    page.set_default_timeout(1000 * PATIENCE)
    page.get_by_role("tab", name="Cards").click()
    page.get_by_role("cell", name="<img src=x>").wait_for()
    sheet.write_text("name,cost\n<img src=x>,25\n")
    assert page.locator("td mark").inner_text() == "25"
    page.keyboard.press("ArrowLeft")
    page.get_by_role("region", name="Your choices").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_shipped_game_leads_to_a_house_rule_with_its_example(folder, browse):
    page = browse("#/desk/tic-tac-toe", 1024, 500)
    page.set_default_timeout(1000 * PATIENCE)
    page.get_by_role("button", name="b2").click()
    page.get_by_role("tab", name="Turns").click()
    page.locator(".turns li button").first.click()
    page.get_by_role("button", name="Make an example of turn 1").click()
    page.get_by_role("textbox", name="Title").fill("Noughts")
    page.keyboard.press("Enter")
    page.locator(".live h2", has_text="Noughts").wait_for()
    assert "  expect Ada.marks is {b2}\n" in (folder / "noughts/noughts.rules").read_text()
    assert [path.name for path in (folder / "playtests").iterdir()] == ["tic-tac-toe-1.trace"]


def test_a_new_card_game_takes_its_switches_to_a_playtest(folder, browse):
    page = browse("#/")
    page.set_default_timeout(1000 * PATIENCE)
    page.get_by_role("button", name="New game").click()
    page.get_by_role("radio", name="A card game").check()
    page.get_by_role("button", name="Create").click()
    assert page.locator(".t-hand .t-sorts").first.inner_text() in ("person", "building")
    page.get_by_role("tab", name="Switches").click()
    page.get_by_role("combobox", name="How many").select_option("3")
    page.get_by_role("textbox", name="How many points").fill("7")
    page.get_by_role("tab", name="Switches 1").wait_for()
    page.get_by_role("link", name="Playtest", exact=True).click()
    page.reload()
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_url("**/table/*")
    trace = (folder / f"playtests/{page.url.rpartition('/')[2]}.trace").read_text()
    assert "\nset target = 7\n" in trace
    assert trace.partition("\nplayers ")[2].partition("\n")[0].count(",") == 2
