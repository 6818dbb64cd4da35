"""Says what is wrong with a line that does not fit the game, and what was expected there."""

from collections.abc import Sequence

from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import sort_named, suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import values
from ruleplay.model.compiled import NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.runtime import refusals
from ruleplay.runtime.effects import Effect, EffectKind
from ruleplay.runtime.history import Moment
from ruleplay.runtime.notation import input_head
from ruleplay.runtime.play import Play
from ruleplay.syntax import tree as syntax
from ruleplay.traces.divergence import DivergenceKind
from ruleplay.traces.effect_lines import subject_of
from ruleplay.traces.lines import EffectLine, value_of

KINDS = {
    "illegal-move": DivergenceKind.ILLEGAL,
    "unknown-name": DivergenceKind.ILLEGAL,
    "unexpected-input": DivergenceKind.MISSING,
    "surplus-input": DivergenceKind.SURPLUS,
    "different-effect": DivergenceKind.EFFECT,
    "different-turn": DivergenceKind.EFFECT,
}
"""The codes with which a line can be refused."""
_MOST_EFFECTS_NAMED = 3
_STATES = (EffectKind.SHUFFLED, EffectKind.RESET)
_SORTS: dict[type, Sequence[EffectKind]] = {
    syntax.MoveLine: [EffectKind.MOVE],
    syntax.RevealLine: [EffectKind.REVEAL],
    syntax.PileLine: _STATES,
    syntax.AbilityLine: [EffectKind.ABILITY],
}


def out_of_place(play: Play, line: syntax.Node, recent: Sequence[Moment]) -> RuleplayError:
    """For a line that the game does not wait for. `recent` is what came of the line before."""
    game, site = play.game.compiled, play.site
    if site is None:
        return error("surplus-input", line.span, result=play.standing)
    waiting = _waiting(play, site)
    for what, word, span, known in _names_in(play, line):
        if word not in known:
            hint = suggestion(word, known)
            keyword = suggestion(word, ["roll", "deal"]) if what == "player" and not hint else ""
            advice = Phrase("list/sentences", sentences=(hint or keyword, waiting))
            if what == "player" and not keyword and play.game.setup.players is None:
                advice = Phrase("mismatch/name-players", line=_seating(play, word))
            return error("unknown-name", span, what=sort_named(what), name=word, hint=advice)
    if isinstance(line, syntax.DecisionLine) and line.decision.text != site.name:
        value, span = value_of(line)
        if rule := refusals.ruled_out(game, recent, line.decision.text, value):
            facts = {"player": line.player.text, "name": line.decision.text, "value": span.text}
            return error(
                "illegal-move.passed",
                span,
                refusals.reason_of(game, rule),
                **facts,
                waiting=waiting,
            )
    because = (
        refusals.cited(play.game.compiled.words.later(site.sentence), site.span)
        if site.sentence
        else ""
    )
    return error("unexpected-input", line.span, because, head=play.head, waiting=waiting)


def waiting_in(play: Play) -> Phrase:
    """What line the game waits for, or else how it has ended."""
    return _waiting(play, play.site) if play.site else play.standing


def _waiting(play: Play, site: Site) -> Phrase:
    head = input_head(play.game.compiled, site, play.subject)
    return Phrase("mismatch/waiting", head=head, options=refusals.options_text(site, play.legal))


def _seating(play: Play, name: str) -> str:
    return ", ".join([f"players {values.word(name)}", *["..."] * (len(play.game.players) > 1)])


def _names_in(play: Play, line: syntax.Node) -> list[tuple[str, str, Span, Sequence[str]]]:
    """Each name in a line: what it should be, its text, its place, and the names that there are."""
    game = play.game.compiled
    if isinstance(line, syntax.DecisionLine):
        decisions = [site.name for site in game.sites if site.kind is SiteKind.DECISION]
        return [
            ("player", line.player.text, line.player.span, play.game.players),
            ("decision", line.decision.text, line.decision.span, decisions),
        ]
    if isinstance(line, syntax.TurnHeading) and line.player:
        return [("player", line.player.text, line.player.span, play.game.players)]
    if isinstance(line, syntax.RollLine):
        return [("die", line.die.text, line.die.span, list(game.dice))]
    return []


def wrong_turn(play: Play, line: syntax.TurnHeading, number: int, seat: int) -> RuleplayError:
    """For a heading, when it is that seat's turn with that number."""
    if line.player and line.player.text not in play.game.players and play.site:
        return out_of_place(play, line, ())
    actual = Phrase("mismatch/turn", turn=number, player=play.game.players[seat])
    return error(
        "different-turn", line.span, actual=actual if number else Phrase("mismatch/no-turn")
    )


def wrong_effect(
    play: Play, line: EffectLine, passed: Sequence[Effect], coming: Sequence[Effect]
) -> RuleplayError:
    """For an effect that is not among those still to come; `passed` are those before them."""
    game, path = play.game.compiled, subject_of(line, play.game.compiled)
    if isinstance(line, syntax.PileLine) and line.state.text not in _STATES:
        return unknown("word", line.state.text, line.state.span, _STATES)
    for effects, key in ((coming, "mismatch/effect"), (passed[::-1], "mismatch/effect-above")):
        for effect in effects:
            is_alike = not effect.is_of_cards or effect.kind in _SORTS.get(
                type(line), [effect.kind]
            )
            if effect.path(quoted=False) == path and is_alike:
                because = refusals.cited(game.words.later(effect.note.sentence), effect.note.span)
                actual = Phrase(key, effect=effect.text(game))
                return error("different-effect", line.span, because, actual=actual)
    if isinstance(line, syntax.AbilityLine):
        key, abilities = "no-ability", [n.name for n in game.notes if n.kind is NoteKind.ABILITY]
        if path not in abilities:
            return unknown("ability", path, line.name.span, abilities)
    elif isinstance(line, syntax.RevealLine):
        key = "no-reveal"
    elif path not in (known := play.values()):
        return unknown("attribute", path, line.place.span, known)
    else:
        key = "no-move" if isinstance(line, syntax.MoveLine) else "no-change"
    named = [effect.text(game) for effect in coming[:_MOST_EFFECTS_NAMED]]
    rest = Phrase(f"mismatch/instead-{len(named)}", effects=named) if named else ""
    if play.site and play.site.kind is SiteKind.DEAL and type(line) in _SORTS:
        rest = _waiting(play, play.site)
    actual = Phrase(f"mismatch/{key}", path=path, instead=rest)
    return error("different-effect", line.span, actual=actual)
