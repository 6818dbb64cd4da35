"""Tells a trace that can be made again from one that holds somebody's work."""

import attrs

from ruleplay.analysis.bots.bot import Bot, play_on
from ruleplay.analysis.bots.names import seat_names
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault
from ruleplay.runtime.result import in_words
from ruleplay.runtime.transcript import BREAKDOWN, body_lines, header_lines, trace_text
from ruleplay.traces import seal
from ruleplay.traces.read import read_trace
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import replay_script, start_for


def made_by_bots(source: Source) -> bool:
    """A trace without a seal is theirs if they write the same text again from its seed."""
    if seal.SEAL.search(source.text):
        return seal.is_intact(source.text)
    try:
        script = read_trace(source)
        try:
            old = start_for(script, Game(script.stack(), script.setup))
            # A game that breaks down before its first input names no bots.
            bots = [Bot(name) for name in seat_names(old.game, old.bots or "random")]
            play, last_word = old.game.start(old.seed, old.index, script.turns), ""
            play_on(play, bots)
        except GameFault as fault:
            play, last_word = fault.play, str(BREAKDOWN)
    except RuleplayError:  # Also where a seat is a person's, which names no bot.
        return False
    endings = [last_word]
    if play.result:  # A stored trace need not tell the places.
        plain = attrs.evolve(play.result, places=None)
        endings.append(str(in_words(plain, play.game.players, play.turns)))
    return any(source.text == trace_text(play, None, bool(script.carried), e) for e in endings)


def is_told_again(old: Source, new: Source) -> bool:
    """Whether the new trace has the rules, the header and every step of the old one."""
    try:
        first, second = _told(old), _told(new)
    except RuleplayError:
        return False
    return first[0] == second[0] and first[1] == second[1][: len(first[1])]


def _told(source: Source) -> tuple[list[str], list[str]]:
    found = replay_script(read_trace(source), Changes())
    if found.stop:
        raise RuleplayError(found.stop.diagnostic)
    play, game = found.play, found.play.game.compiled
    rules = [text for layer in play.game.stack for text in layer.texts]
    return [*header_lines(play, None, True), *rules], [*body_lines(game, play.last)]
