"""Says why an input is refused, or why the rules broke down."""

from collections.abc import Sequence

import attrs

from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.machine.executor import Failure
from ruleplay.machine.instructions import join_words
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.runtime.endless_loops import with_cycle
from ruleplay.runtime.history import Moment, chance_name
from ruleplay.runtime.observation import reasons

MOST_TOLD_BEFORE_A_FAULT = 400


def refusing_rule(
    game: Compiled, moment: Moment, site: Site, option: int | None, knows_all: bool = False
) -> Note | None:
    """The `must` or `prefer` that took an option away, as the player who decides is told."""
    told = reasons(game, moment, site, knows_all)
    found = (_against(game, game.notes[number], args, option) for number, *args in reversed(told))
    return next(filter(None, found), None)


def ruled_out(game: Compiled, moments: Sequence[Moment], name: str, value: object) -> Note | None:
    """The rule that last took a value away from a decision during some moments. The game may
    never have stopped there, if no option was left."""
    sites = {
        site.span: site
        for site in game.sites
        if (site.kind, site.name) == (SiteKind.DECISION, name)
    }
    for moment in reversed(moments):
        for number, *args in reversed(moment.told):
            note = game.notes[number]
            site = next((sites[at] for at in (note.span, *note.calls[-1:]) if at in sites), None)
            if site and (rule := _against(game, note, args, site.option(value))):
                return rule
    return None


def _against(game: Compiled, note: Note, args: list[int], option: int | None) -> Note | None:
    """The rule, if a note says that one took this option away."""
    if option is None:
        return None
    if note.kind is NoteKind.OUTRANKED:
        return note if join_words(args) >> option & 1 else None
    if note.kind not in (NoteKind.REFUSAL, NoteKind.DEAD_END) or args[0] != option:
        return None
    return game.notes[args[1]] if note.kind is NoteKind.DEAD_END else note


def cited(sentence: Text, span: Span) -> Phrase:
    """A sentence of the rules, and its line."""
    return Phrase("refusal/cited", sentence=sentence, place=str(span))


def reason_of(rule: Note) -> Phrase:
    """Why a `must` or a `prefer` takes an option away."""
    reason = cited(rule.sentence or rule.span.text, rule.span)
    return Phrase("refusal/plan", reason=reason) if rule.kind is NoteKind.MUST else reason


def options_text(site: Site, legal: list[int]) -> Phrase:
    """The legal options for a message."""
    form = "({})" if site.parts[1:] and legal[1:] else "{}"
    return Phrase("refusal/options", options=[form.format(site.text(one)) for one in legal])


def explain(
    game: Compiled,
    moment: Moment,
    site: Site,
    subject: int,
    legal: list[int],
    option: int | None,
    shown: str,
    span: Span | None,
) -> Diagnostic:
    """The refusal of a value, with the sentence of the rule behind it. With a span it is for the
    reader of a trace, who sees every secret; otherwise it is for the player."""
    options = options_text(site, legal)
    if site.kind is not SiteKind.DECISION:
        name = chance_name(site, subject)
        key = f"illegal-move.{site.kind}"
        if site.kind is SiteKind.DEAL and option is not None:
            key = "illegal-move.gone"
        found = diagnostic(key, span, name=name, value=shown, options=options)
    else:
        rule = refusing_rule(game, moment, site, option, knows_all=span is not None)
        if rule is None:
            because = cited(Phrase("refusal/no-option", sentence=site.sentence), site.span)
        else:
            because = reason_of(rule)
        player = game.players.members[subject]
        facts = {"player": player, "name": site.name, "value": shown, "options": options}
        found = diagnostic("illegal-move", span, because, **facts)
    hint = suggestion(shown, [site.text(known) for known in legal]) if option is None else ""
    return attrs.evolve(found, advice=(hint, *found.advice))


def explain_fault(game: Compiled, moment: Moment, failure: Failure) -> Diagnostic:
    """A run-time error. For an endless loop it also marks the lines that keep running."""
    found = game.faults[failure.fault].explain(failure.values)
    return with_cycle(found, game, moment) if found.code == "endless-loop" else found
