"""Touches make every legal move and no other, and a wrong one is told its rule."""

import random

import pytest

import ruleplay
from ruleplay.model.inputs import SiteKind
from ruleplay.render.table.choosing import choose, hinted
from ruleplay.render.table.stage import Stage
from tests.helpers import EVERY_GAME, after
from tests.render.table_touches import offered, things_of, touched_option

LENGTHS = [12, pytest.param(200, marks=pytest.mark.slow)]


def decisions(name, moves):
    """Each with the stage of its seat. The moves between them are made by touch."""
    play, draw = ruleplay.load(name).start(seed=2), random.Random(0)
    stages = [Stage(play.game.compiled, seat) for seat in range(len(play.game.players))]
    while play.site and moves:
        stage = stages[0]
        if play.site.kind is SiteKind.DECISION:
            stage, moves = stages[play.subject], moves - 1
            yield stage, play, draw
        play.answer(touched_option(stage, play, draw))


def options_after(stage, play, picks):
    answer = choose(stage, play, picks)
    if answer.option is not None:
        return {answer.option}
    following = (options_after(stage, play, [*picks, one]) for one in offered(answer.prompt))
    return set().union(*following)


@pytest.mark.parametrize("moves", LENGTHS)
@pytest.mark.parametrize("name", EVERY_GAME)
def test_what_is_marked_leads_to_the_legal_moves_and_a_hint_to_its_own(name, moves):
    for stage, play, draw in decisions(name, moves):
        prompt = choose(stage, play).prompt
        is_several = any(one["thing"] == "done" for one in prompt["buttons"])
        if not play.site.wide and not is_several and len(play.legal) < 30:
            assert options_after(stage, play, []) == {*play.legal}
        option, picks = play.random_option(), []
        things = hinted(stage, play, option)["hint"]["things"]
        while (answer := choose(stage, play, picks)).option is None:
            assert "refusal" not in answer.prompt
            legal = offered(answer.prompt)
            rest = [one for one in things if one in legal and things.count(one) > picks.count(one)]
            picks.append(rest[0] if rest else "done")
        assert answer.option == option
        others = [one for one in things_of(stage.scene(play)) if one not in offered(prompt)]
        for thing in draw.sample(others, min(4, len(others))):
            answer = choose(stage, play, [thing])
            if answer.option is None:
                assert ".rules" not in answer.prompt.get("refusal", "")
            else:
                assert answer.option in play.legal


def field(play, name):
    return f"Field:{play.game.compiled.fields.index[name]}"


def test_a_field_that_is_not_legal_gives_the_rules_sentence():
    play = ruleplay.load("reversi").start()
    stage = Stage(play.game.compiled, 0)
    assert {*choose(stage, play).prompt["marks"]} == {field(play, one) for one in play.next.options}
    with pytest.raises(ruleplay.RuleplayError) as refused:
        play.apply("a1")
    sentence = choose(stage, play, [field(play, "a1")]).prompt["refusal"]
    assert len(sentence) > 20 and sentence in str(refused.value)


def test_any_hole_of_a_column_drops_a_disc_there():
    play = ruleplay.load("four-in-a-row").start()
    stage = Stage(play.game.compiled, 0)
    chosen = {choose(stage, play, [field(play, name)]).option for name in ("c1", "c3", "c6")}
    assert [play.site.data(option) for option in chosen] == [3]


def test_a_piece_is_put_back_by_a_second_touch_or_exchanged_for_another():
    play = ruleplay.load("draughts").start()
    stage, (one, other) = Stage(play.game.compiled, 0), (field(play, at) for at in ("c3", "e3"))
    assert {*choose(stage, play, [one]).prompt["marks"]} == {field(play, "b4"), field(play, "d4")}
    assert choose(stage, play, [one, one]) == choose(stage, play)
    assert choose(stage, play, [one, other]) == choose(stage, play, [other])


def test_a_seat_that_is_not_asked_gets_no_prompt_and_makes_no_move():
    play = after(ruleplay.load("tic-tac-toe"), "a1")
    assert choose(Stage(play.game.compiled, 0), play, [field(play, "b2")]) == (None, None, False)


def test_a_real_die_is_read_off_by_its_faces():
    play = ruleplay.load("snakes-and-ladders").start()
    stage = Stage(play.game.compiled, 0)
    faces = choose(stage, play, typed=True).prompt["buttons"][:-1]
    assert [one["label"] for one in faces] == [*"123456"]
    assert play.site.data(choose(stage, play, [faces[3]["thing"]], typed=True).option) == 4


@pytest.mark.parametrize("name", ["tic-tac-toe", "battleship", "shut-the-box", "hearts"])
def test_touches_of_things_that_do_not_exist_are_refused(name):
    stage, play, _ = next(decisions(name, 1))
    for thing in ("", "Field:-1", "Field:99999", "#:999999999999", "Card:999", "way-out", "chance"):
        assert choose(stage, play, [thing]).prompt["refusal"]
    for picks in ("Field:1", [1], ["Field:1"] * 501):
        with pytest.raises(ruleplay.RuleplayError, match="touched things"):
            choose(stage, play, picks)
