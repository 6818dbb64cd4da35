"""A seat is sent the very same messages in two games that it cannot tell apart."""

import random
from contextlib import suppress

import pytest

import ruleplay
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime import history
from ruleplay.runtime.play import GameFault, Play
from ruleplay.studio.services import studio_hub
from ruleplay.studio.tables import tables
from tests.studio.helpers import KEY, Page

QUICK = ("kuhn-poker",)
OTHERS = (
    *("banquet", "battleship", "beacons", "courtiers", "goofspiel", "guilds"),
    *("hearts", "leduc-poker", "liars-dice", "mau-mau", "memory", "skat"),
)
ONLY_THE_FUTURE_IS_SECRET = ("meadows",)


def sit(folder, game, seat, decide):
    """A phone at a table of bots. Gives its events, its answers, and the game."""
    folder.mkdir()
    hub = studio_hub(folder, KEY, "http://127.0.0.1:1")
    desk = Page.at(hub).hello(KEY)
    seats = ["random"] * desk.ask("tables/offer", game=game)["players"]
    seats[seat] = "human"
    desk.table_id = desk.ask("tables/new", game=game, seats=seats)["id"]
    phone = Page.at(hub).hello(desk.seats()[0])
    while phone.until(lambda: phone.table["prompt"] or phone.table["scene"]["result"]):
        if not phone.table["prompt"] or not decide(phone):
            break
    phone.catch_up(), phone.close()
    play = ruleplay.replay((folder / "playtests" / f"{desk.table_id}.trace").read_text()).play
    answers = [one for one in phone.received if "id" in one]
    return phone.events("table"), answers, play


def player(last_move):
    """Goes only by what it is shown. It also touches what it must not, to be told why."""
    luck = random.Random(1)

    def decide(phone):
        if phone.table["move"] >= last_move:
            return False
        prompt = phone.table["prompt"]
        for wrong in luck.sample(things := sorted(things_in(phone.table)), min(3, len(things))):
            if wrong not in prompt["marks"] and phone.table["prompt"] is prompt:
                phone.tell("touch", picks=[wrong])
        if phone.table["prompt"] is prompt:
            phone.move(luck.choice)
        return True

    return decide


def things_in(shown):
    if isinstance(shown, dict):
        own = {*shown.get("fields", ()), *filter(None, [shown.get("thing")])}
        return own.union(*map(things_in, shown.values()))
    return set().union(*map(things_in, shown)) if isinstance(shown, list) else set()


def twin_of(play, seat):
    """Other inputs for as long a beginning as can be found, with the same view for the seat."""
    inputs = [one for one in history.moments(play.last) if one.site]
    luck, best = random.Random(2), []
    views = [play.at(one.previous).view(seat) for one in inputs[1:]] + [play.view(seat)]
    for attempt in range(200):
        changed = luck.choice(inputs)
        other = luck.choice(play.at(changed.previous).legal)
        if changed.site.wide and not changed.site.secret:
            continue
        exchange = {changed.option: other, other: changed.option}
        twin, options, differs = play.game.start(), [], False
        for moment, view in zip(inputs, views, strict=True):
            is_dealt = moment.site.kind is changed.site.kind is SiteKind.DEAL
            is_dealt = is_dealt and (attempt % 2 or moment.subject == changed.subject)
            option = moment.option
            option = exchange.get(option, option) if is_dealt or moment is changed else option
            if twin.site is not moment.site or option not in twin.legal:
                break
            with suppress(GameFault):
                twin.answer(option)
            if twin.view(seat) != view:
                break
            options.append(option)
            differs = differs or option != moment.option
        if differs and len(options) > len(best):
            best = options
        if len(best) == len(inputs):
            break
    return best


@pytest.mark.parametrize(
    "game",
    [
        *QUICK,
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in OTHERS + ONLY_THE_FUTURE_IS_SECRET
        ),
    ],
)
def test_a_seat_is_sent_the_same_in_two_games_that_it_cannot_tell_apart(
    tmp_path, monkeypatch, game
):
    seat, by_luck = 1, Play.random_option
    monkeypatch.setattr(tables, "new_seed", lambda: 5)
    *_, play = sit(tmp_path / "whole", game, seat, player(25 if game in QUICK else 90))
    own = [one.option for one in history.moments(play.last) if one.site]
    other = own[:-3]
    if game not in ONLY_THE_FUTURE_IS_SECRET:
        other = twin_of(play, seat)
        assert other != own[: len(other)]

    def sent(name, options, seed):
        def scripted(play):
            made = sum(bool(one.site) for one in history.backwards(play.last))
            return options[made] if made < len(options) else by_luck(play)

        monkeypatch.setattr(Play, "random_option", scripted)
        monkeypatch.setattr(tables, "new_seed", lambda: seed)
        events, answers, play = sit(tmp_path / name, game, seat, player(len(other)))
        assert [one.option for one in history.moments(play.last) if one.site][
            : len(other)
        ] == options[: len(other)]
        moves = [
            one["whole"]["move"] if "whole" in one else one["patch"].get("move", [0])[0]
            for one in events
        ]
        return [one for one, move in zip(events, moves, strict=True) if move <= len(other)], answers

    first, second = sent("first", own, 5), sent("second", other, 6)
    assert first == second
    assert len(first[0]) > 1
