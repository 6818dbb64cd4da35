"""The real command, on the loopback."""

import json
import socket
import sys
import time
from http.client import HTTPConnection
from threading import Timer

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from ruleplay.diagnostics import limits
from ruleplay.studio import premises
from tests.helpers import run_cli
from tests.studio.helpers import Page, Studio, refusal

PEOPLE = {"players": ["Ada", "Ben"], "seats": ["human", "human"]}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    studio = Studio(tmp_path_factory.mktemp("games"), tmp_path_factory.mktemp("home"), "pig")
    yield studio
    studio.kill()


def get(studio, path="/", **headers):
    connection = HTTPConnection(studio.host, timeout=60)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_without_share_it_listens_on_the_loopback_and_seats_have_no_links(running):
    import psutil

    own = psutil.Process(running.process.pid).net_connections()
    assert {one.laddr.ip for one in own if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert running.address == f"http://{running.host}/?key={running.key}#/new/pig"
    desk = running.page()
    assert desk.ask("table/links", id=desk.new_table("pig", **PEOPLE)) is None


def test_a_foreign_host_or_origin_is_refused(running):
    assert get(running).status == 200
    assert "default-src 'none'" in get(running).headers["Content-Security-Policy"]
    port = running.host.partition(":")[2]
    for host in ("example.invalid", f"example.invalid:{port}", "127.0.0.1", "127.0.0.1:1"):
        assert get(running, Host=host).status == 403
    for origin in ("http://example.invalid", "null", "http://127.0.0.1:1"):
        assert get(running, Origin=origin).status == 403
        with pytest.raises(InvalidStatus, match="403"):
            running.socket(origin=origin)
    running.socket(origin=f"http://{running.host}")


def test_no_file_but_the_pages_own_is_served(running):
    (running.folder / "mine.rules").write_text("game")
    for path in ("/mine.rules", "/built/../__init__.py", "/built/%2e%2e/__init__.py", "/built/"):
        assert get(running, path).status == 404


@pytest.mark.parametrize(
    ("message", "code"),
    [("x" * (limits.SEAT_MESSAGE_BYTES + 1), 1009), ("{", 1008), (b"{}", 1008), ("[" * 9000, 1008)],
    ids=["large", "broken", "binary", "deep"],
)
def test_a_bad_message_ends_only_its_own_connection(running, message, code):
    desk, line = running.page(), running.socket()
    line.send(message)
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            line.recv(60)
    assert closed.value.rcvd.code == code
    assert desk.ask("words")["language"] == "en"


def test_messages_beyond_the_rate_wait(running):
    line = running.socket(max_queue=None)
    page, began = Page(line.send, line.recv, line.close), time.monotonic()
    for _ in range(3 * limits.SEAT_MESSAGES + limits.SEAT_MESSAGES // 2):
        line.send(json.dumps([]))
    assert refusal(page.hello, "a guess")
    assert time.monotonic() - began >= 0.5


def test_after_a_kill_every_table_and_link_goes_on(studio):
    desks = [studio.page(), studio.page()]
    desks[0].new_table("tic-tac-toe", **PEOPLE)
    desks[1].new_table("mau-mau", **PEOPLE)
    address, keys = studio.address, [key for desk in desks for key in desk.seats()]
    phones = [studio.page(key) for key in keys]
    for phone in phones * 2:
        if phone.catch_up()["prompt"]:
            sent = phone, {"id": phone.table_id, "at": phone.table["at"], "picks": phone.move()}
        phone.ask("table/remark", id=phone.table_id, move=phone.table["move"], text="Schön")
    before = [phone.catch_up() for phone in phones]
    studio.kill()
    studio.start()
    assert studio.address == address
    later = [studio.page(key) for key in keys]
    assert [phone.table for phone in later] == before
    assert all(phone.table["remarks"] and phone.table["move"] > 3 for phone in later)
    assert "gone on" in refusal(later[phones.index(sent[0])].ask, "table/touch", **sent[1])
    assert len([phone.move() for phone in later if phone.table["prompt"]]) == 2


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_save_loses_no_confirmed_move(studio):
    desk = studio.page()
    table = desk.new_table("pig", options={"target": "200"}, **PEOPLE)
    for round in range(6):
        Timer(0.05 + round / 97, studio.process.kill).start()
        with pytest.raises(ConnectionClosed):
            while True:
                confirmed = desk.table["move"]
                desk.move() if desk.table["prompt"] else desk.read()
        studio.kill()
        studio.start()
        desk = studio.page()
        desk.watch(table)
        assert desk.table["move"] >= confirmed and not desk.table["trouble"]
    assert confirmed


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second address on the loopback")
def test_the_shared_address_opens_seats_but_never_the_desk(folder, tmp_path):
    studio = Studio(folder, tmp_path, "--share", "--address", "127.0.0.2")
    try:
        desk = studio.page()
        link = desk.ask("table/links", id=desk.new_table("pig", **PEOPLE))[1]["link"]
        studio.host = studio.host.replace("127.0.0.1", "127.0.0.2")
        assert link.startswith(f"http://{studio.host}/?key=") and studio.key not in link
        assert studio.page(desk.seats()[1]).table["seat"] == 1
        assert refusal(studio.page) == "This link does not open that."
    finally:
        studio.kill()


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(premises, "user_state_path", lambda _name: tmp_path / "home")
    return tmp_path / "home"


def test_the_key_is_private_and_lies_outside_the_folder(folder, home):
    with premises.premises_of(folder, None, None) as found:
        (file,) = home.glob("studios/*.json")
        assert found.key in file.read_text() and file.stat().st_mode & 0o077 == 0
        second = run_cli("studio", folder, "--no-browser")
        assert f"already running in this folder: {found.origin()}/?key=" in second.output
    assert not [*folder.iterdir()]


def test_a_port_that_is_taken_is_told(folder, home):
    with premises.premises_of(folder, None, None) as first:
        port = first.listeners[0].getsockname()[1]
    with socket.create_server(("127.0.0.1", port)):
        refused = run_cli("studio", folder, "--port", port, "--no-browser")
        assert f"Another program uses port {port}" in refused.output
        with premises.premises_of(folder, None, None) as second:
            assert (second.key, second.lost_port) == (first.key, port)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["safras"], 'Did you mean "safiras"'), (["--address", "127.0.0.1"], "goes with --share")],
)
def test_a_wrong_command_is_explained(arguments, said, home):
    refused = run_cli("studio", *arguments)
    assert refused.exit_code == 2 and said in refused.output
