"""A move's round trip at many tables and in a long game, and how long people wait for bots."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from threading import Event

import click
import psutil

from benchmarks.measure import print_table, verdict
from benchmarks.studio_client import Page, Studio
from ruleplay.studio.hub import Json

SECONDS_A_MOVE = 2
"""At each table, on average. `balance` guesses that people take four times as long."""
LONG_GAME = 1_000
BALANCED = {"game": "ludo", "variant": None, "players": 4, "options": {}, "house_rules": []}


@contextmanager
def running() -> Iterator[Studio]:
    """In an empty folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        studio = Studio(Path(folder), Path(home), "--share", "--address", "127.0.0.1")
        try:
            yield studio
        finally:
            studio.kill()


def timed_move(page: Page, pick: Callable[[list[str]], str] = min) -> float:
    """From the last touch until the move is saved, sent to every seat, and confirmed."""
    began = 0.0

    def choose(things: list[str]) -> str:
        nonlocal began
        began = time.perf_counter()
        return pick(things)

    page.move(choose)
    return time.perf_counter() - began


def seated(studio: Studio, desk: Page, game: str, number: int) -> list[Page]:
    """Four phones, some way into a game. Their names differ from table to table, so that no
    compiled game is shared."""
    names = [f"{name}{number}" for name in ("Ada", "Ben", "Cleo", "Dan")]
    table, luck = desk.new_table(game, players=names, seats=["human"] * 4), random.Random(number)
    for _ in range(number):
        if desk.table["curtain"] is not None:
            desk.tell("unveil")
        desk.move(luck.choice)
    desk.ask("table/unwatch", id=table)
    return [studio.page(key) for key in desk.seats()]


def play(phones: list[Page], pause: float, seconds: float) -> list[float]:
    """The round trips at one table, whose moves come at random times."""
    luck, end, found = random.Random(phones[0].table_id), time.monotonic() + seconds, list[float]()
    while (wait := luck.expovariate(1 / pause)) < end - time.monotonic():
        time.sleep(max(wait, 0.1))
        if not (mover := next((one for one in phones if one.table["prompt"]), None)):
            break
        found.append(timed_move(mover, luck.choice))
        for phone in phones:
            phone.until(lambda: phone.table["at"] == mover.table["at"])  # noqa: B023
            phone.received.clear()
    return found


@contextmanager
def balancing(studio: Studio) -> Iterator[None]:
    """`balance` runs from the desk all the while."""
    desk, done = studio.page(), Event()
    desk.ask("errands/watch", game=BALANCED["game"])

    def keep_going() -> None:
        while not done.wait(0.5):
            order = {"bots": "learned", "effort": 1_000, "playtests": False}
            desk.ask("errands/start", kind="balance", rules=BALANCED, order=order)
            failures = [one for one in desk.events("errand") if one.get("failure")]
            assert not failures, failures

    with ThreadPoolExecutor(1) as thread:
        kept = thread.submit(keep_going)
        try:
            yield
        finally:
            done.set()
        kept.result()
    desk.ask("errands/cancel", game=BALANCED["game"], kind="balance")


def crowd_rows(game: str, count: int, seconds: float) -> Iterator[tuple[object, ...]]:
    """One table, many, and many while `balance` runs."""
    with running() as studio:
        desk, server = studio.page(), psutil.Process(studio.process.pid)
        tables = [seated(studio, desk, game, 5)]

        def row(name: str, pause: float, alone: float | None) -> tuple[float, tuple[object, ...]]:
            before = sum(server.cpu_times()[:2])
            with ThreadPoolExecutor(len(tables)) as threads:
                each = threads.map(partial(play, pause=pause, seconds=seconds), tables)
                trips = [trip for own in each for trip in own]
            cost = (sum(server.cpu_times()[:2]) - before) / len(trips)
            memory = sum(one.memory_info().rss for one in (server, *server.children(True))) >> 20
            slow = quantiles(trips, n=20)[-1]
            times = (f"{1000 * one:.1f} ms" for one in (cost, median(trips), slow))
            ratio = slow / (alone or slow)
            judged = (f"{ratio:.2f}", verdict(ratio <= 3 and memory < 1024)) if alone else ("", "")
            return slow, (game, name, len(trips), *times, f"{memory} MiB", *judged)

        alone, first = row("1", 0.3, None)
        yield first
        tables = [seated(studio, desk, game, number) for number in range(1, count + 1)]
        yield row(str(count), SECONDS_A_MOVE, alone)[1]
        with balancing(studio):
            yield row(f"{count}, and `balance`", SECONDS_A_MOVE, alone)[1]


def long_game_row() -> tuple[object, ...]:
    """Pig has the cheapest moves, so whatever grows with a game shows most. Nobody ever holds."""
    with running() as studio:

        def after(moves: int) -> Page:
            page = studio.page()
            while True:
                page.new_table("pig", options={"target": "200"}, seats=["human"] * 2)
                if all(page.table["prompt"] and page.move() for _ in range(moves)):
                    break
            return page

        old, pairs = after(LONG_GAME - 1), []
        for _ in range(40):
            young = after(9)
            pairs.append((timed_move(young), timed_move(old)))
    early, late = map(median, zip(*pairs, strict=True))
    times = (f"{1000 * one:.2f} ms" for one in (early, late))
    return *times, f"{late / early:.2f}", "≤ 2", verdict(late <= 2 * early)


def bot_row(game: str, bot: str, moves: int) -> tuple[object, ...]:
    """The longest that the table stands still, from its first move in a fresh studio."""
    with running() as studio:
        desk, luck, waits = studio.page(), random.Random(0), list[float]()
        others = desk.ask("tables/offer", game=game)["players"] - 1
        desk.new_table(game, seats=["human", *[bot] * others])
        while len(waits) < moves and not desk.table["scene"]["result"]:
            if desk.table["prompt"]:
                desk.move(luck.choice)
                continue
            shown: Json = desk.table
            began = time.perf_counter()
            desk.until(lambda: desk.table is not shown)  # noqa: B023
            waits.append(time.perf_counter() - began)
    return game, bot, len(waits), f"{max(waits):.2f} s", "≤ 2 s", verdict(max(waits) <= 2)


@click.command()
@click.option("--tables", default=50)
@click.option("--game", "games", multiple=True, default=["ludo", "hearts"])
@click.option("--seconds", default=30.0, help="For each row of tables.")
@click.argument("parts", nargs=-1, type=click.Choice(["crowd", "long", "bots"]))
def main(tables: int, games: tuple[str, ...], seconds: float, parts: tuple[str, ...]) -> None:
    """Prints the tables."""
    if "crowd" in parts or not parts:
        times = ("Server's CPU a move", "Median", "95th percentile")
        print_table(
            ("Game", "Tables of four", "Moves", *times, "Memory", "Ratio", "≤ 3, < 1 GiB"),
            (row for game in games for row in crowd_rows(game, tables, seconds)),
        )
    if "long" in parts or not parts:
        print()
        print_table(("Move 10", f"Move {LONG_GAME:,}", "Ratio", "Target", ""), [long_game_row()])
    if "bots" in parts or not parts:
        print()
        cases = (("ludo", "learned"), ("skat", "mcts"), ("meadows", "mcts"))
        print_table(
            ("Game", "Bot", "Moves", "Longest wait", "Target", ""),
            (bot_row(game, bot, round(seconds)) for game, bot in cases),
        )


if __name__ == "__main__":
    main()
