"""Says why an input is refused, or why the rules broke down."""

from collections.abc import Sequence

import attrs

from ruleplay.diagnostics.record import Diagnostic, RuleplayError, diagnostic
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.machine.executor import Executor, Failure
from ruleplay.machine.instructions import PC, Op, join_words
from ruleplay.model import steps, values
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.runtime import wide_refusals
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.endless_loops import with_cycle
from ruleplay.runtime.history import Moment
from ruleplay.runtime.notation import chance_name
from ruleplay.runtime.observation import reasons
from ruleplay.runtime.secret_reasons import withheld
from ruleplay.runtime.wide_moves import Moves, Partial

MOST_TOLD_BEFORE_A_FAULT = 400


def refusing_rule(
    game: Compiled, moment: Moment, site: Site, option: int | None, knows_all: bool = False
) -> Note | None:
    """The `must` or `prefer` that took an option away, as the player who decides is told."""
    if site.wide:
        if option is None or option == site.combinations or moment.has_gaps:
            return None
        start = Partial(game, Executor(game.program), site, moment.position, moment.told)
        parts = [values.decode(*part) for part in site.words(option)]
        return _citable(start, wide_refusals.objection(start, parts), knows_all)
    told = reasons(game, moment, site, knows_all)
    found = (_against(game, game.notes[number], args, option) for number, *args in reversed(told))
    return next(filter(None, found), None)


def ruled_out(game: Compiled, moments: Sequence[Moment], name: str, value: object) -> Note | None:
    """The rule that last took a value away from a decision during some moments. The game may
    never have stopped there, if no option was left."""
    sites = {
        site.span: site
        for site in game.sites
        if (site.kind, site.name) == (SiteKind.DECISION, name) and not site.wide
    }
    for moment in reversed(moments):
        state = moment.position.state
        stop = game.program.blocks[state[PC]][-1] if state else None
        waiting = game.sites[stop.data[0]] if stop and stop.op is Op.DECIDE else None
        if waiting and waiting.wide and waiting.name == name:
            rule = refusing_rule(game, moment, waiting, waiting.option(value), knows_all=True)
            if rule:
                return rule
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


def reason_of(game: Compiled, rule: Note) -> Phrase:
    """Why a `must` or a `prefer` takes an option away."""
    reason = cited(game.words.later(rule.sentence) or rule.span.text, rule.span)
    return Phrase("refusal/plan", reason=reason) if rule.kind is NoteKind.MUST else reason


def _no_option(game: Compiled, site: Site) -> Phrase:
    return Phrase("refusal/no-option", sentence=game.words.later(site.sentence))


def rules_of(game: Compiled, site: Site) -> list[Phrase]:
    """All that narrows a decision, whatever it forbids just now."""
    own = (n for n in game.notes if n.kind is NoteKind.REFUSAL and site.span in n.calls[-1:])
    return [*{note.span: reason_of(game, note) for note in own}.values()]


def options_text(site: Site, legal: list[int]) -> Phrase:
    """The legal options for a message."""
    if isinstance(legal, Moves):
        return wide_refusals.options_text(site, legal)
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
    read = site if span else game.words.site(site)
    options = options_text(read, legal)
    if site.kind is not SiteKind.DECISION:
        name = chance_name(read, subject)
        key = f"illegal-move.{site.kind}"
        if site.kind is SiteKind.DEAL and option is not None:
            key = "illegal-move.gone"
        found = diagnostic(key, span, name=name, value=shown, options=options)
    else:
        rule = refusing_rule(game, moment, site, option, knows_all=span is not None)
        if rule is None:
            because = cited(_no_option(game, site), site.span)
        else:
            because = reason_of(game, rule)
        player = game.players.members[subject]
        facts = {"player": player, "name": read.name, "value": shown, "options": options}
        found = diagnostic("illegal-move", span, because, **facts)
    hint = suggestion(shown, [read.text(known) for known in legal]) if option is None else ""
    return attrs.evolve(found, advice=(hint, *found.advice))


def _citable(start: Partial, found: wide_refusals.Objection | None, knows_all: bool) -> Note | None:
    rule = found.rule if found else None
    if rule and not knows_all and has_secrets(start.game):
        at = start.site.span if rule.kind is NoteKind.MUST else rule.span
        return None if at in withheld(start.game, start.site.span) else rule
    return rule


def _objected(
    start: Partial, seat: int, given: Sequence[object], shown: str, span: Span | None, rest: Text
) -> Diagnostic | None:
    """`rest` tells the options, where those of the part at fault are not known."""
    site, found = start.site, wide_refusals.objection(start, given)
    if found is None:
        return None
    because = cited(found.cause or _no_option(start.game, site), site.span)
    if rule := _citable(start, found, knows_all=span is not None):
        because = reason_of(start.game, rule)
    read = site if span else start.game.words.site(site)
    part = read.parts[site.parts.index(found.part)]
    facts = {"player": start.game.players.members[seat], "name": read.name, "value": shown}
    options: Text = rest
    if found.offer and site.parts[1:]:
        options = wide_refusals.offer_text(part, found.offer)
    if found.rule and found.offer and found.offer.counts:
        options = Phrase("wide/within-the-rules", options=options)
    if not found.offer or not site.parts[1:]:
        return diagnostic("illegal-move", span, because, **facts, options=options)
    return diagnostic("illegal-move.part", span, because, **facts, part=part.name, options=options)


def explain_wide(
    legal: list[int], seat: int, value: object, shown: str, span: Span | None
) -> Diagnostic:
    """`explain` for a wide decision."""
    assert isinstance(legal, Moves)
    site = legal.start.site
    read = site if span else legal.start.game.words.site(site)
    options = wide_refusals.options_text(read, legal)
    given = value if site.parts[1:] else (value,)
    cause = Phrase("wide/part-count", count=len(site.parts))
    if isinstance(given, tuple | list) and len(given) == len(site.parts):
        if found := _objected(legal.start, seat, given, shown, span, options):
            return found
        cause = _no_option(legal.start.game, site)
    facts = {"player": legal.start.game.players.members[seat], "name": read.name, "value": shown}
    return diagnostic("illegal-move", span, cited(cause, site.span), **facts, options=options)


def next_part(start: Partial, seat: int, earlier: Sequence[object]) -> Partial:
    """A wide decision after values for its first parts, or else their refusal."""
    site, pairs = start.site, [*zip(start.site.parts, earlier, strict=False)]
    read = start.game.words.site(site)
    shown = ", ".join(map(wide_refusals.text_of, (part.type for part in read.parts), earlier))
    if earlier and (
        found := _objected(start, seat, earlier, shown, None, options_text(read, Moves(start)))
    ):
        raise RuleplayError(found)
    taken = (steps.of_part(part, part.code(value) or 0, site.secret) for part, value in pairs)
    return start.after([0] * bool(site.way_out) + [step for some in taken for step in some])


def explain_fault(game: Compiled, moment: Moment, failure: Failure) -> Diagnostic:
    """A run-time error. For an endless loop it also marks the lines that keep running."""
    found = game.faults[failure.fault].explain(failure.values)
    found = with_cycle(found, game, moment) if found.code == "endless-loop" else found
    reasons = (game.words.later(one) if isinstance(one, str) else one for one in found.reasons)
    return attrs.evolve(found, reasons=tuple(reasons))
