"""The reason for a refusal tells a player nothing that they have not seen."""

import pytest

import ruleplay
from ruleplay.runtime.observation import observe
from ruleplay.runtime.secret_reasons import withheld
from tests.helpers import game_from

HEAD = """
game "Bids"
players 3
kind Card: low, middle, high
the table has secret deck: set of Card = Card
each player has secret card: optional Card
define holds_high(p: Player) = p.card is high
setup cards:
  for each p in players: deal from deck to p.card
turn:
  let rival = after(active)
  bid: active chooses amount from 1 to 3
  active wins
"""
NEVER = 'rule never for bid:\n  "Nobody bids three."\n  must amount is not 3\n'


def careful(condition, line="must amount is not 3"):
    return f'rule careful for bid:\n  "Be careful."\n  if {condition}: {line}\n'


def dealt(text, cards):
    play = game_from(text).start()
    for card in cards:
        play.apply(card)
    return play


def reasons(text):
    """Why the first player cannot bid 3, in two games that look alike to them."""
    plays = [dealt(text, ("low", *rest)) for rest in (("high", "middle"), ("middle", "high"))]
    assert plays[0].view(0) == plays[1].view(0)
    first, second = (observe(play.game.compiled, play.last, 0).told for play in plays)
    assert first == second
    found = set()
    for play in plays:
        with pytest.raises(ruleplay.RuleplayError) as refused:
            play.apply(3)
        found.add(refused.value.diagnostics[0].because.rpartition(" (")[0])
    return found


@pytest.mark.parametrize(
    "text",
    [
        HEAD + careful("after(active).card is high") + NEVER,
        HEAD + careful("holds_high(after(active))") + NEVER,
        HEAD + careful("rival.card is high") + NEVER,
        HEAD.replace("  bid:", "  let strong = rival.card is high\n  bid:")
        + careful("strong")
        + NEVER,
        HEAD.replace("  bid:", "  let weak = yes\n  if rival.card is high: weak = no\n  bid:")
        + careful("weak")
        + NEVER,
        HEAD + careful("rival.card is high") + NEVER.replace("must", "prefer"),
        HEAD + careful("rival.card is high") + "  otherwise: must amount < 3\n",
        HEAD.replace("1 to 3", "[1, 2, 3] where amount < 3 or rival.card is high") + NEVER,
    ],
    ids=["direct", "definition", "player", "let", "changed", "prefer", "one rule", "offer"],
)
def test_no_rule_is_cited_if_a_secret_decides_which(text):
    assert reasons(text) == {"It is not among the options."}


def test_a_rule_before_the_secret_is_cited():
    assert reasons(HEAD + NEVER + careful("rival.card is high")) == {"Nobody bids three."}


@pytest.mark.parametrize("own", ["active.card is low", "not holds_high(chooser)"])
def test_a_rule_about_the_players_own_secret_is_cited(own):
    assert reasons(HEAD + careful(own) + NEVER) == {"Be careful."}


def test_the_reader_of_a_whole_trace_is_told_the_rule():
    play = dealt(HEAD + careful("rival.card is high") + NEVER, ("low", "high", "middle"))
    play.apply(2)
    found = ruleplay.replay(play.trace().replace("bid: 2", "bid: 3"))
    assert found.stop.diagnostic.because.startswith("Be careful.")


@pytest.mark.parametrize("name", ["colour-capers", "kuhn-poker", "mau-mau"])
def test_the_shipped_games_with_secrets_give_every_reason(name):
    game = ruleplay.load(name).compiled
    assert [site.name for site in game.sites if withheld(game, site.span)] == []
