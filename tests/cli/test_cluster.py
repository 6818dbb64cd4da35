"""`--cluster`, with `dask scheduler` and `dask worker` on the loopback."""

import json
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from threading import Thread

import psutil
import pytest
from distributed import Client

import ruleplay
from benchmarks.loopback_cluster import loopback_cluster
from ruleplay.analysis.simulation import batches, edition
from ruleplay.analysis.simulation import cluster as dask_cluster
from ruleplay.cli.workers import full_address
from tests.analysis import small_games
from tests.helpers import run_cli

FILES = {
    "shop.rules": """\
game "Shop"
players 2
die die: 1 to 20
kind Ware from "wares.csv"
each player has points: Number
score = player.points
turn:
  buy: active chooses ware from Ware where ware.cost <= turn_number + 1, or done
  if ware is not done: active.points += ware.fame
  roll die
  active.points += die / 4
  if active.points >= 20: active wins
""",
    "wares.csv": "name,cost,fame\nCup,2,2\nVase,4,4\nUrn,6,9\n",
    "shop.de.po": 'msgid "Shop"\nmsgstr "Laden"\n',
    "fragile.rules": small_games.FRAGILE,
}
NOTING = """\
from ruleplay.compiler.driver import compile_game
from ruleplay.runtime import game

def noted(*arguments):
    compiled = compile_game(*arguments)
    with open("compiled", "a") as notes:
        print(compiled.words.glossary("de").texts.get("Shop"), file=notes)
    return compiled

game.compile_game = noted
"""
"""A worker writes the German title of each game that it compiles."""

QUICK = {
    "simulate": "simulate shop.rules --games 3000",
    "compare": "compare shop.rules --vary urn.fame=5,7 --games 3000",
    "balance": "balance shop.rules --bots random --effort 1",
    "tune": "tune shop.rules --vary urn.fame=6-9 --turns 9-10 --bots random --games 1000",
}
THINKING = {
    "simulate": "simulate shop.rules --bots learned:5,mcts:20 --rotate --skill-games 8 --games 60",
    "compare": "compare shop.rules --vary urn.fame=5,7 --bots learned:5 --games 20000",
    "balance": "balance shop.rules --bots learned:5 --effort 10",
    "tune": "tune shop.rules --vary urn.fame=6-9 --minutes 1-2 --fair --bots learned:5",
    "best": "simulate pig --set target=12 --bots best,random --games 100",
}


@pytest.fixture(autouse=True)
def designers_folder(tmp_path, monkeypatch):
    """Its relative paths lead nowhere from the folder of a worker."""
    (folder := tmp_path / "designer").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with loopback_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        (cluster.folder / "noting.py").write_text(NOTING)
        cluster.start_worker("steady", "--preload=../noting.py", threads=2)
        yield cluster


@pytest.fixture
def own(tmp_path):
    with loopback_cluster(tmp_path) as cluster:
        yield cluster


def figures(line, *flags):
    done = run_cli(*line.split(), "--json", *flags)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout) | {"games_per_second": None}


def refusal(line, address, *flags):
    done = run_cli(*line.split(), "--cluster", address, *flags)
    assert (done.exit_code, done.stdout) == (2, "") and "Traceback" not in done.stderr
    return done.stderr


def half_way(monkeypatch, act):
    """Acts once, when the middle of a longer run has been handed out. The list says that it did."""
    acted, submit = [], batches._Handout._submit

    def watched(handout, batch, with_job):
        submit(handout, batch, with_job)
        if not acted and batch.stop >= handout._games / 2 >= 20:
            acted.append(act())

    monkeypatch.setattr(batches._Handout, "_submit", watched)
    return acted


def compiled_by_the_worker(cluster):
    notes = cluster.folder / "steady" / "compiled"
    titles = notes.read_text().split() if notes.exists() else []
    notes.write_text("")
    return titles


def test_everything_listens_on_the_loopback(shared):
    sockets = [
        one for p in shared.processes.values() for one in psutil.Process(p.pid).net_connections()
    ]
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("command", "games"),
    [
        ("simulate", 1),
        ("compare", 3),
        pytest.param("balance", 1, marks=pytest.mark.slow),
        pytest.param("tune", None, marks=pytest.mark.slow),
    ],
)
def test_the_result_is_the_local_one_and_each_game_is_compiled_once(shared, command, games):
    compiled_by_the_worker(shared)
    found = figures(QUICK[command], "--cluster", shared.address)
    assert found == figures(QUICK[command])
    titles = compiled_by_the_worker(shared)
    assert set(titles) == {"Laden"}
    # `tune` makes a setting anew to confirm it, since its bots then learn it properly.
    assert len(titles) == games if games else len(titles) <= 2 * found["tried"]


@pytest.mark.slow
@pytest.mark.parametrize("command", THINKING)
def test_a_worker_may_be_killed_half_way(shared, monkeypatch, command):
    local = figures(THINKING[command])
    shared.start_worker(name := f"doomed-{command}")
    killed = half_way(monkeypatch, lambda: shared.kill(name))
    assert figures(THINKING[command], "--cluster", shared.address) == local
    assert killed
    assert not list(shared.folder.glob("*/cache/learned")), "A worker has learned for itself."


@pytest.mark.slow
def test_the_only_worker_may_be_replaced(own, monkeypatch):
    local = figures(QUICK["simulate"])
    own.start_worker("first")
    replaced = half_way(monkeypatch, lambda: (own.kill("first"), own.start_worker("second")))
    assert figures(QUICK["simulate"], "--cluster", own.address) == local
    assert replaced


@pytest.mark.slow
def test_a_position_travels_as_one_seat_knows_it(shared):
    Path("hand.rules").write_text(small_games.GUESS_THE_HAND)
    assert run_cli("run", "hand.rules", "--seed", 1, "--trace", "a.trace").exit_code == 0
    line = "simulate --from a.trace --turn 0 --as Player2 --games 300"
    assert figures(line, "--cluster", shared.address) == figures(line)


def test_a_fault_of_the_rules_is_told_as_without_a_cluster(shared):
    line = ["simulate", "fragile.rules", "--engine=python", "--lang=de"]
    there, here = run_cli(*line, "--cluster", shared.address), run_cli(*line, "--workers=1")
    assert (there.exit_code, there.stderr) == (1, here.stderr)


def test_the_api_takes_the_executor_of_dask(shared):
    game = ruleplay.load("shop.rules")
    with Client(shared.address, set_as_default=False) as client:
        found = ruleplay.simulate(game, 50, engine="python", executor=client.get_executor())
    assert found == ruleplay.simulate(game, 50, engine="python")


def test_ctrl_c_takes_the_work_off_the_cluster(shared):
    def tasks():
        return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    line = f"simulate shop.rules --engine python --games {10**12} --cluster {shared.address}"
    with Client(shared.address, set_as_default=False) as client:
        until(lambda: not tasks())
        command = [sys.executable, "-m", "ruleplay.cli", *line.split()]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as child:
            try:
                until(tasks)
            finally:
                child.send_signal(signal.SIGINT)
            assert (child.wait(60), child.stderr.read()) == (-signal.SIGINT, b"")
        until(lambda: not tasks())
        until(lambda: not any(client.run(lambda dask_worker: dask_worker.active_keys).values()))


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_a_scheduler_that_does_not_answer(monkeypatch, listens):
    monkeypatch.setattr(dask_cluster, "_SECONDS_AT_FIRST", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        told = refusal(QUICK["tune"], address)
    assert f"error[cluster]: No Dask scheduler has answered at tcp://{address} within" in told


def test_something_else_than_a_scheduler():
    def answer():
        with ours.accept()[0] as connection:
            connection.recv(1024)
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as ours:
        Thread(target=answer, daemon=True).start()
        told = refusal(QUICK["simulate"], f"127.0.0.1:{ours.getsockname()[1]}")
    assert "No connection to a Dask scheduler could be made" in told


def test_without_the_extra(shared, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, dask_cluster.__name__)
    assert "ruleplay[dask]" in refusal(QUICK["balance"], shared.address)


def test_a_worker_with_other_code(shared, monkeypatch):
    theirs = edition.edition()
    monkeypatch.setattr(edition, "_PLAYING", ("machine",))
    edition.edition.cache_clear()
    try:
        told = refusal(QUICK["tune"], shared.address)
        assert f"has ruleplay {theirs}, but this is {edition.edition()}." in told
    finally:
        edition.edition.cache_clear()


@pytest.mark.slow
@pytest.mark.parametrize("is_late", [False, True], ids=["at-first", "later"])
@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("ruleplay-0.9.dist-info/METADATA", "Name: ruleplay\nVersion: 0.9\n", "has ruleplay 0.9+"),
        ("ruleplay.py", "", "cannot load ruleplay"),
    ],
    ids=["older", "none"],
)
def test_a_worker_with_another_installation(own, monkeypatch, is_late, file, text, expected):
    (path := own.folder / "installed" / file).parent.mkdir(parents=True)
    path.write_text(text)

    def join():
        own.start_worker("odd", PYTHONPATH=str(own.folder / "installed"))

    if is_late:
        own.start_worker("good")
        half_way(monkeypatch, lambda: (join(), own.kill("good")))
    else:
        join()
    assert expected in refusal(QUICK["tune"], own.address)


@pytest.mark.slow
def test_a_cluster_without_workers(own):
    told = refusal(QUICK["compare"], own.address, "--lang=de")
    assert "keinen Rechenprozess" in told and f"dask worker {own.address}" in told


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "sign", "expected"),
    [
        ("only", signal.SIGKILL, "has had no workers for 3 seconds"),
        ("scheduler", signal.SIGKILL, "was lost"),
        ("scheduler", signal.SIGTERM, "was lost"),
        ("scheduler", signal.SIGSTOP, "was lost"),
    ],
)
def test_a_cluster_that_breaks_down_half_way(own, monkeypatch, name, sign, expected):
    """`tune` must not take it for a setting that cannot be played."""
    monkeypatch.setattr(dask_cluster, "_SECONDS_LATER", 3)
    own.start_worker("only")
    half_way(monkeypatch, lambda: own.processes[name].send_signal(sign))
    assert expected in refusal(QUICK["tune"], own.address)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" TCP://127.0.0.1:1234/ ", "tcp://127.0.0.1:1234"),
        ("localhost", "tcp://localhost:8786"),
        ("tls://[::1]:80", "tls://[::1]:80"),
    ],
)
def test_an_address_as_people_type_it(typed, meant):
    assert full_address(typed) == meant


@pytest.mark.parametrize("typed", ["", "127.0.0.1:0", "127.0.0.1:99999", "http://127.0.0.1:1", ":"])
def test_what_is_no_address(typed):
    assert "is not the address of a Dask scheduler" in refusal(QUICK["simulate"], typed)


def test_workers_are_for_this_machine(shared):
    assert "Give only one" in refusal(QUICK["simulate"], shared.address, "--workers=2")
