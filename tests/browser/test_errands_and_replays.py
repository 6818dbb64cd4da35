"""The desk's errands and the replay screen, in a real browser with a real studio."""

import re

import pytest

from tests.studio.errand_samples import HOLES, SOUND, at_usual_priority  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("at_usual_priority")]

POKER = (
    "game kuhn-poker\nplayers Ann, Ben\ndeal Ann.card: jack\ndeal Ben.card: queen\n"
    "Ann open: bet\nBen answer: fold\n"
)
DROP = """(screen, bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "friday.trace"));
    screen.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def errands_of(browse, game):
    page = browse(f"#/desk/{game}")
    page.set_default_timeout(90_000)
    page.get_by_role("tab", name="Test & print").click()
    page.wait_for_selector(".e-card header > button:enabled")
    return page


def step_of(page):
    return int(page.input_value("[type=range]"))


def test_a_dropped_trace_is_seen_as_a_player_and_played_on_after_a_reload(browse):
    page = browse("#/replay")
    page.wait_for_selector(".r-start")
    page.eval_on_selector(".r-screen", DROP, [*POKER.encode("utf-16")])
    page.wait_for_selector("[data-name=jack]")
    page.get_by_role("button", name="Ben", exact=True).click()
    page.wait_for_selector("text=as Ben saw it")
    page.keyboard.press("ArrowRight")
    page.wait_for_url(re.compile("/1/.*Ben"))
    page.reload()
    page.wait_for_selector("text=as Ben saw it")
    assert step_of(page) == 1
    assert not re.search("jack|fold", page.inner_html(".r-screen"))
    page.get_by_role("button", name="Play on from here").click()
    page.select_option("[name=seat] >> nth=0", "random")
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_selector(".live >> text=Ann bets")
    assert page.get_by_role("button", name="call").count() == 1


def test_a_typed_trace_is_followed_kept_rejudged_and_saved(browse, folder):
    (folder / "sound.rules").write_text(SOUND)
    text = 'game "sound.rules"\nplayers Ann, Ben\nAnn act: 1\nroll die: 7\n'
    page = browse("#/replay")
    page.get_by_role("button", name="Type a trace").click()
    page.fill("textarea", text)
    page.get_by_role("button", name="game.trace:4").click()
    page.keyboard.type("roll die: 6")
    page.reload()
    page.wait_for_selector(".r-player")
    assert page.input_value("textarea") == text.replace("7", "6")
    assert page.locator(".e-problem").count() == 0
    page.get_by_role("button", name="Re-judge").click()
    page.get_by_label("How many coins win?").fill("5")
    page.keyboard.press("Enter")
    assert "Ann wins" in page.inner_text(".r-course + .r-course .t-result")
    assert page.locator(".t-seat[data-won=true]").count() == 1
    page.get_by_role("button", name="Save in the folder").click()
    page.wait_for_url(re.compile(r"replay/game-1\.trace"))
    assert (folder / "game-1.trace").read_text() == text.replace("7", "6")


def test_a_failed_example_leads_to_its_line_its_position_and_its_replay(browse, folder):
    (folder / "holes.rules").write_text(HOLES)
    page = errands_of(browse, "holes.rules")
    page.get_by_role("button", name="Examples: Run").press("Enter")
    assert "A six gives <img src=x" in page.inner_text(".e-problem h4")
    page.get_by_role("button", name="Open this position").click()
    page.wait_for_selector('.live [data-path="Ann.coins"] [data-name="6"]')
    page.get_by_role("button", name="holes.rules:24").click()
    page.wait_for_selector(".cm-activeLine >> text=expect Ann.coins is 5")
    page.keyboard.type(" ")
    page.get_by_role("tab", name="Test & print").click()
    page.wait_for_selector("text=The rules have changed since.")
    page.get_by_role("button", name="Watch how it came about").click()
    page.wait_for_selector('.r-player [data-path="Ann.coins"] [data-name="6"]')


def test_an_errand_goes_on_through_a_reload_until_it_is_cancelled(browse):
    page = errands_of(browse, "ludo")
    page.get_by_role("button", name="Find holes: Run").click()
    page.wait_for_selector("[data-errand=deep] progress")
    page.reload()
    page.get_by_role("tab", name="Test & print").click()
    page.get_by_role("button", name="Find holes: Cancel").click()
    page.wait_for_selector("[data-errand=deep] >> text=Cancelled.")
    assert page.locator("progress").count() == 0


@pytest.mark.slow
def test_the_forms_of_tune_and_the_book_give_a_house_rule_and_a_pdf(browse, folder):
    page = errands_of(browse, "pig")
    page.get_by_role("button", name="Tune: Choose").click()
    tune = page.locator("[data-errand=tune]")
    tune.get_by_label("Every seat wins").uncheck()
    tune.get_by_label("A length in turns").check()
    tune.get_by_label("How many points").check()
    for at, number in enumerate(["9", "11", "10", "30"]):
        tune.get_by_role("spinbutton").nth(at).fill(number)
    tune.get_by_label("Players").select_option("random")
    page.get_by_role("button", name="Tune: Run").click()
    page.get_by_role("button", name="Save as a house rule").click()
    page.wait_for_selector("text=Saved as pig-tuned-1.rules")
    assert "set target = 30" in (folder / "pig-tuned-1.rules").read_text()
    page.get_by_role("button", name="Rule book: Run").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download: The book, to print").click()
    assert download.value.suggested_filename == "pig-book.pdf"
    assert download.value.path().read_bytes().startswith(b"%PDF")
