"""Says why an input is refused, or why the rules broke down."""

import attrs

from ruleplay.language.compiled import Compiled, Note, Site
from ruleplay.language.diagnostics import Diagnostic, diagnostic, listing, suggestion
from ruleplay.language.source import Span
from ruleplay.machine.executor import Failure
from ruleplay.machine.instructions import join_words
from ruleplay.traces.history import Moment, input_head

MOST_TOLD_BEFORE_A_FAULT = 400
_MOST_IN_A_CYCLE = 6


def _reasons(game: Compiled, moment: Moment, site: Site) -> list[tuple[Note, list[int]]]:
    """What the rules said while the options of the waiting decision were gathered. Only the
    notes at the very end count: an earlier decision may have had no option, and been passed."""
    found = []
    for number, *args in reversed(moment.told):
        note = game.notes[number]
        if note.kind in ("refusal", "outranked", "dead_end"):
            if note.span == site.span or note.calls[-1:] == (site.span,):
                found.append((note, args))
        elif note.kind != "mark":
            break
    return found


def refusing_rule(game: Compiled, moment: Moment, site: Site, option: int | None) -> Note | None:
    """The `must` or `prefer` that took an option away, if one did."""
    for note, args in _reasons(game, moment, site) if option is not None else ():
        if note.kind == "outranked":
            if option is not None and join_words(args) >> option & 1:
                return note
        elif args[0] == option:
            return game.notes[args[1]] if note.kind == "dead_end" else note
    return None


def options_text(site: Site, legal: list[int]) -> str:
    """The legal options for a message."""
    texts = [site.text(option) for option in legal]
    return listing(
        [f"({text})" for text in texts] if len(site.parts) > 1 and len(texts) > 1 else texts, "or"
    )


def waiting_text(game: Compiled, site: Site, subject: int, legal: list[int]) -> str:
    """A sentence on what line must come next."""
    head = input_head(game, site, subject)
    return f'The next line must be "{head}:" with {options_text(site, legal)}.'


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
    """The refusal of a value, with the sentence of the rule behind it."""
    options = options_text(site, legal)
    if site.kind != "decision":
        name = site.attribute.path(subject) if site.attribute else site.name
        found = diagnostic(
            f"illegal-move.{site.kind}", span, name=name, value=shown, options=options
        )
    else:
        rule = refusing_rule(game, moment, site, option)
        if rule is None:
            because = f"It is not among the options. {site.sentence}".strip() + f" ({site.span})"
        else:
            ahead = "Whatever followed, the plan would fail. " if rule.kind == "must" else ""
            because = f"{ahead}{rule.sentence or rule.span.text} ({rule.span})"
        player = game.players.members[subject]
        facts = {"player": player, "name": site.name, "value": shown, "options": options}
        found = diagnostic("illegal-move", span, because, **facts)
    hint = suggestion(shown, [site.text(known) for known in legal]) if option is None else ""
    return attrs.evolve(found, help=f"{hint} {found.help}".strip())


def explain_fault(game: Compiled, moment: Moment, failure: Failure) -> Diagnostic:
    """A run-time error. For an endless loop it also marks the lines that keep running."""
    found = game.faults[failure.fault].explain(failure.values)
    if found.code != "endless-loop":
        return found
    told = moment.told[-MOST_TOLD_BEFORE_A_FAULT:]
    earlier = moment.previous
    for _ in range(len(game.players) * 2):
        if earlier and earlier.kind == "turn" and moment.kind == "turn":
            told, earlier = earlier.told + told, earlier.previous
    notes = [game.notes[number] for number, *_ in told]
    events = list(dict.fromkeys(note.name for note in notes if note.kind == "event"))
    lines = {note.span[:2]: note for note in reversed(notes) if note.kind in ("event", "change")}
    for note in sorted(lines.values(), key=lambda note: note.span.line)[:_MOST_IN_A_CYCLE]:
        if found.span is None or note.span[:2] != found.span[:2]:
            found = found.also(note.span, "this is part of the cycle")
    if events:
        found = attrs.evolve(
            found, because=f"These events keep setting each other off: {listing(events)}."
        )
    return found
