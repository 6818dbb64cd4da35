"""A playtest as its host and its players see it."""

import re

import pytest

pytestmark = pytest.mark.browser
PHONE = {"width": 390, "height": 700, "has_touch": True}


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


def test_a_playtest_on_phones_outlasts_a_reload_and_the_server(browse, studio, folder, expect):
    host = browse("#/new/kuhn-poker")
    host.get_by_label("Name of player 1").fill("<b>Jo</b>")
    host.get_by_label("Who plays seat 2?").select_option("human")
    host.get_by_role("button", name="Start the game").click()
    host.get_by_role("button", name="Invite").click()
    expect(host.get_by_alt_text("QR code of the seat of <b>Jo</b>")).to_be_visible()
    links = [one.get_attribute("href") for one in host.locator(".invitations a").all()]
    jo, ben = browse(links[0], **PHONE), browse(links[1], locale="de-DE", **PHONE)
    expect(host.get_by_text("At the table")).to_have_count(2)
    host.get_by_role("button", name="Close").click()
    expect(jo.locator(".frame")).to_have_count(0)
    assert not re.search("jack|queen|king", host.locator(".live").inner_html())

    jo.get_by_role("button", name="bet", exact=True).tap()
    expect(ben.locator(".t-choice")).to_have_count(2)
    ben.get_by_role("button", name="Anmerkung").tap()
    ben.get_by_role("textbox").fill("Blufft sie?")
    ben.reload()
    ben.get_by_role("button", name="Anmerkung …").tap()
    studio.kill()
    expect(jo.get_by_text("The connection is lost")).to_be_visible()
    ben.get_by_role("button", name="An diesen Zug heften").tap()
    expect(ben.get_by_text("Dein Text bleibt erhalten")).to_be_visible()
    studio.start()
    expect(ben.locator(".notices p")).to_have_count(0)
    ben.get_by_role("button", name="An diesen Zug heften").tap()
    ben.locator(".t-choice").first.tap()

    host.get_by_text("1 remark").click()
    expect(host.locator(".remarks p")).to_have_text("<b>Jo</b> bets.Ben Blufft sie?")
    trace = (folder / "playtests" / "kuhn-poker-1.trace").read_text()
    assert '# remark by "Ben": Blufft sie?\n  "<b>Jo</b>" open: bet  # +' in trace
    host.get_by_role("button", name="Play again").click()
    jo.get_by_role("button", name="Join the next game").tap()
    expect(jo.get_by_role("button", name="bet", exact=True)).to_be_visible()


def test_a_phone_that_hears_nothing_any_more_connects_anew(browse, studio, expect):
    desk = studio.page()
    desk.new_table("tic-tac-toe", seats=["human", "human"])
    phone, lines = browse(f"http://{studio.host}/?key=false", **PHONE), []
    expect(phone.get_by_text("This link opens nothing")).to_be_visible()

    def relay(line):
        lines.append(line.connect_to_server())

    phone.clock.install()
    phone.route_web_socket("**/messages", relay)
    phone.goto(f"http://{studio.host}/?key={desk.seats()[1]}")
    expect(phone.locator(".live[data-at]")).to_be_visible()
    lines[0].on_message(lambda _lost: None)
    desk.move()
    phone.clock.fast_forward(20_000)
    expect(phone.locator(".live")).to_have_attribute("data-at", desk.table["at"])
    assert len(lines) == 2
