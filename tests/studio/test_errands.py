"""What the errands find, and how their processes begin and end."""

import base64
import contextvars
import io
import json
import os
import select
import sys
from pathlib import Path

import pytest

from ruleplay import load
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.languages import speaking
from ruleplay.studio.errands import jobs, service
from ruleplay.studio.errands.bench import Bench
from ruleplay.studio.errands.worker import work
from ruleplay.studio.folder import Folder
from tests.helpers import run_cli
from tests.studio.errand_samples import HOLES, SOUND, at_usual_priority, rules_of, viewing_of  # noqa: F401
from tests.studio.helpers import KEY, Page, Refused, key_in

QUICK = {"bots": "random", "effort": 5}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes as Linux does")


@pytest.fixture(autouse=True)
def games(folder):
    (folder / "holes.rules").write_text(HOLES)
    (folder / "sound.rules").write_text(SOUND)


@pytest.fixture
def run(folder):
    """An errand in this process. Gives the blocks that it ends with, by their kinds."""

    def blocks_of(kind, rules, **order):
        heard = []
        bench = Bench(Folder(folder), lambda message: heard.append(json.loads(json.dumps(message))))
        contextvars.copy_context().run(work, bench, kind, {"rules": rules, **order})
        found = {"progress": [one["progress"] for one in heard if "progress" in one]}
        for block in filter(None, heard[-1].get("result") or heard[-1]["failure"]):
            found.setdefault(block["kind"], []).append(block)
        return found

    return blocks_of


@pytest.fixture
def started(monkeypatch):
    """The jobs of the hub. None outlives the test."""
    found = []

    def job(*arguments, **named):
        found.append(jobs.Job(*arguments, **named))
        return found[-1]

    monkeypatch.setattr(service, "Job", job)
    yield found
    for one in found:
        one.cancel()


def content_of(file):
    return base64.b64decode(file["content"])


def printed(*arguments):
    return json.loads(run_cli(*arguments, "--json").stdout)


def state_of(page, kind):
    return {k: v for news in page.events("errand") if news["kind"] == kind for k, v in news.items()}


def table_of(desk, game):
    viewing = viewing_of("found.trace", game["trace"])
    desk.watch(desk.ask("replay/play-on", viewing=viewing, inputs=None, seats=None)["id"])
    return desk.table


def coins_in(scene):
    return [int(seat["rows"][0]["cells"][0]["items"][0]["name"]) for seat in scene["panels"]]


def test_a_failed_example_names_its_line_and_opens_at_its_position(run, desk):
    found = run("examples", rules_of("holes.rules"))
    assert found["verdict"] == [
        {"kind": "verdict", "text": "1 passed, 1 failed, 0 changed", "good": False}
    ]
    (problem,) = found["problem"]
    assert [(one["file"], one["line"]) for one in problem["places"]] == [("holes.rules", 24)]
    assert coins_in(table_of(desk, problem["games"][0])["scene"]) == [6, 0]


def test_an_option_changes_an_example_without_failing_it(run, folder):
    (folder / "holes.rules").write_text(HOLES.replace("coins is 5", "coins is 6 and active is Ben"))
    found = run("examples", rules_of("holes.rules", options={"target": "5"}))
    assert (found["verdict"][0]["text"], found["verdict"][0]["good"]) == (
        "1 passed, 0 failed, 1 changed",
        True,
    )
    assert [one["severity"] for one in found["problem"]] == ["warning"]


def test_a_hole_opens_just_before_the_roll_that_finds_it(run, desk):
    found = run("deep", rules_of("holes.rules"), effort=1)
    (game,) = found["problem"][0]["games"]
    table, face = table_of(desk, game), int(game["last"].removeprefix("roll die: "))
    assert coins_in(table["scene"])[table["scene"]["active"]] + face > 12
    assert table["trouble"] is None
    with pytest.raises(Refused):
        desk.tell("touch", picks=[table["prompt"]["buttons"][face - 1]["thing"]])
    assert "outside the range 0 to 12" in desk.table["trouble"]


def test_results_are_in_the_readers_language(run, folder):
    (folder / "slip.rules").write_text(HOLES.replace("+= die", "+= dye"))
    with speaking("de"):
        (problem,) = run("deep", rules_of("slip.rules"), effort=1)["problem"]
    assert (problem["title"].lower(), problem["places"][0]["line"]) == ("fehler", 11)
    assert problem["help"].startswith("Meinst du")


def test_compare_gives_the_figures_of_the_command(run, folder):
    order = {"vary": {"target": "4, 20"}, "house_rules": [], "plain": False}
    found = run("compare", rules_of("sound.rules"), **QUICK, **order)
    flags = "--vary", "target=4,20", "--games", 500, "--csv", folder / "a.csv"
    run_cli("compare", folder / "sound.rules", *flags)
    assert content_of(found["file"][0]) == (folder / "a.csv").read_bytes()
    assert found["verdict"][0]["text"] == "A clear difference: target=4; target=20."
    assert found["progress"][0] == {"label": "The bots are playing", "share": 0}


@pytest.mark.slow
def test_compare_holds_house_rules_and_the_plain_game_against_the_switches(run, folder):
    (folder / "long.rules").write_text(
        'game "Long"\nextends "sound.rules"\nreplace die die: 1 to 2\n'
    )
    rules = rules_of("sound.rules", options={"target": "4"})
    found = run("compare", rules, **QUICK, vary={}, house_rules=["long.rules"], plain=True)
    _, *rows = found["table"][0]["parts"][0]
    turns = {name: float(value) for name, value, *_ in rows}
    assert [*turns] == ["unchanged", "with long", "without the switches"]
    assert turns["unchanged"] < min(turns["with long"], turns["without the switches"])


@pytest.mark.slow
def test_balance_gives_the_findings_and_the_page_of_the_command(run, folder):
    found = run("balance", rules_of("sound.rules"), **QUICK, playtests=False)
    flags = "--bots", "random", "--effort", 5, "--html", folder / "a.html"
    findings = printed("balance", folder / "sound.rules", *flags)["findings"]
    assert found["list"][0]["items"] == [one["message"] for one in findings] != []
    assert content_of(found["file"][0]) == (folder / "a.html").read_bytes()


@pytest.mark.slow
def test_balance_can_take_in_the_real_games(run, desk):
    desk.new_table("sound.rules", seats=["human", "human"])
    while desk.table["prompt"]:
        desk.move()
    found = run("balance", rules_of("sound.rules"), **QUICK, playtests=True)
    assert "playtests/sound-1.trace" in json.dumps(found["folded"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "order"),
    [
        ("balance", {"playtests": False}),
        ("compare", {"vary": {"target": "8"}, "house_rules": [], "plain": False}),
    ],
)
def test_rules_that_break_down_under_the_bots_give_their_game(run, desk, kind, order):
    (problem,) = run(kind, rules_of("holes.rules"), **QUICK, **order)["problem"]
    assert max(coins_in(table_of(desk, problem["games"][0])["scene"])) >= 7


@pytest.mark.slow
@pytest.mark.parametrize("game", ["deep/down/sound.rules", "pig"])
def test_what_tune_finds_is_saved_as_a_house_rule_of_its_game(run, desk, folder, game):
    (folder / "deep/down").mkdir(parents=True)
    (folder / "deep/down/sound.rules").write_text(SOUND)
    order = {"vary": {"target": [30, 10]}, "fair": False, "turns": [9, 11], "minutes": None}
    found = run("tune", rules_of(game), **QUICK, **order)
    (rule,) = found["house-rule"]
    name = desk.ask("errands/keep", stem=rule["stem"], text=rule["text"])
    assert name == game.removesuffix(".rules") + "-tuned-1.rules"
    assert found["tiles"][0]["tiles"][0][1] == f"target = {load(folder / name).options['target']}"
    offered = desk.ask("errands/offer", rules=rules_of(game))["house_rules"]
    assert name in [one["name"] for one in offered]


@pytest.mark.parametrize(
    ("kind", "order", "said"),
    [
        ("compare", {"vary": {}, "house_rules": [], "plain": False}, "Tick at least one thing"),
        ("compare", {"vary": {"target": "4 +"}, "house_rules": [], "plain": False}, "no value"),
        ("compare", {"vary": {}, "house_rules": ["../x.rules"], "plain": False}, "outside"),
        ("tune", {"vary": {"target": None}, "fair": False, "turns": None, "minutes": None}, "wish"),
    ],
)
def test_a_bad_order_is_told_in_a_sentence(run, folder, kind, order, said):
    (folder.parent / "x.rules").write_text('game "X"\nextends "games/sound.rules"\n')
    assert said in run(kind, rules_of("sound.rules"), **QUICK, **order)["problem"][0]["message"]


@pytest.mark.slow
def test_the_book_and_the_kit_are_files_and_a_later_kit_has_only_new_cards(run, folder):
    from pypdf import PdfReader

    def text_of(file):
        return "".join(
            page.extract_text() for page in PdfReader(io.BytesIO(content_of(file))).pages
        )

    (folder / "sound.rules").write_text(SOUND.replace("coins is 5", "coins is 6"))
    pdf, page = run("book", rules_of("sound.rules"), paper="letter")["file"]
    assert "Take as many coins" in text_of(pdf) and b"Take as many coins" in content_of(page)
    assert (pdf["type"], page["type"]) == ("application/pdf", "text/html")
    cards = 'kind Card from "cards.csv"\nthe table has stock: pile of Card = Card\nturn:'
    (folder / "cards.rules").write_text(SOUND.replace("turn:", cards))
    (folder / "cards.csv").write_text("name,title\nelk,Elk\nyak,Yak\n")
    (kit,) = run("kit", rules_of("cards.rules"), paper="a4", since=None)["file"]
    assert content_of(kit) == (folder / "prints/cards-kit-1.pdf").read_bytes()
    later = {"paper": "a4", "since": "prints/cards-kit-1.pdf"}
    assert "file" not in run("kit", rules_of("cards.rules"), **later)
    (folder / "cards.csv").write_text("name,title\nelk,Elk\nyak,Yak\ngnu,Gnu\n")
    update = text_of(run("kit", rules_of("cards.rules"), **later)["file"][0])
    assert "Gnu" in update and "Yak" not in update


def test_an_errand_outlasts_its_page_and_knows_when_the_rules_have_changed(
    hub, desk, folder, monkeypatch
):
    monkeypatch.setattr(jobs, "NICENESS", os.nice(0))
    (folder / "json.py").write_text("raise SystemExit('This file of the folder was run.')")
    before, rules = {*folder.rglob("*")}, rules_of("holes.rules")
    first = Page.at(hub).hello(KEY)
    first.ask("errands/start", kind="examples", rules=rules, order={})
    first.close()
    desk.ask("errands/watch", game="holes.rules")
    desk.until(lambda: state_of(desk, "examples")["state"] != "running")
    errand = state_of(desk, "examples")
    assert errand["result"][0]["text"] == "1 passed, 1 failed, 0 changed"
    assert {*folder.rglob("*")} == before
    assert errand["version"] == desk.ask("errands/offer", rules=rules)["version"]
    (folder / "holes.rules").write_text(SOUND)
    assert errand["version"] != desk.ask("errands/offer", rules=rules)["version"]


@on_linux
def test_errands_run_at_low_priority_up_to_a_limit_and_can_be_cancelled(desk, started, monkeypatch):
    monkeypatch.setattr(limits, "ERRANDS", 1)
    asked = {"kind": "deep", "rules": rules_of("pig"), "order": {"effort": 1000}}
    desk.ask("errands/watch", game="pig")
    for _ in range(2):
        desk.ask("errands/start", **asked)
    (job,) = started
    assert os.getpriority(os.PRIO_PROCESS, job.process.pid) == 19
    with pytest.raises(Refused, match="At most 1 "):
        desk.ask("errands/start", **asked | {"kind": "examples"})
    desk.ask("errands/cancel", game="pig", kind="deep")
    assert (job.process.wait(60), state_of(desk, "deep")["state"]) == (-9, "cancelled")
    desk.ask("errands/start", **asked)
    started[1].process.kill()
    desk.until(lambda: state_of(desk, "deep")["state"] == "failed")
    assert "ended before it was done" in state_of(desk, "deep")["failure"][0]["message"]


@on_linux
@pytest.mark.slow
@pytest.mark.usefixtures("at_usual_priority")
def test_an_errand_ends_when_the_studio_is_killed(studio):
    desk = studio.page()
    desk.ask("errands/watch", game="ludo")
    desk.ask("errands/start", kind="deep", rules=rules_of("ludo"), order={"effort": 1000})
    desk.until(lambda: state_of(desk, "deep").get("progress"))
    tasks = f"/proc/{studio.process.pid}/task"
    lists = (Path(tasks, task, "children").read_text() for task in os.listdir(tasks))
    (child,) = " ".join(lists).split()
    handle = os.pidfd_open(int(child))
    studio.kill()
    assert select.select([handle], [], [], 60)[0] == [handle]
    os.close(handle)


def test_a_seat_can_ask_for_no_errand_and_no_replay(hub, desk):
    table = desk.new_table("holes.rules", seats=["human", "human"])
    seat = Page.at(hub).hello(key_in(desk.ask("table/links", id=table)[0]["link"]))
    viewing = viewing_of(f"playtests/{table}.trace")
    for to, args in (
        ("errands/start", {"kind": "examples", "rules": rules_of("holes.rules"), "order": {}}),
        ("replay/make", {"kind": "film", "ticket": 1, "viewing": viewing}),
        ("replay/text", {"name": viewing["name"]}),
    ):
        with pytest.raises(Refused, match=r"link|key"):
            seat.ask(to, **args)
