"""Finds the rule line behind a difference where no effect names it: behind what did not happen."""

from typing import NamedTuple

from ruleplay.compiler.compose import compose
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model import tree, values
from ruleplay.model.compiled import Note, NoteKind
from ruleplay.model.declarations import Declaration
from ruleplay.model.inputs import Site
from ruleplay.runtime import history, notation, refusals
from ruleplay.runtime.effects import EffectKind
from ruleplay.runtime.history import Moment
from ruleplay.traces.rejudge import rule_names
from ruleplay.traces.rejudge.segments import Happening, Stretch, key_of


class Cause(NamedTuple):
    """A line of a rule file, and what it says. A `Note` serves as one too."""

    span: Span | None
    sentence: Text


def refused_move(
    making: Stretch, judging: Stretch, turn: int
) -> tuple[Moment, Cause | Note] | None:
    """A forced decision of one course that the rules of the other do not allow, and why not."""
    made = {notation.heading(judging.game, moment) for moment in judging.moments}
    for moment in making.moments[1:]:
        site, line = moment.site, notation.heading(making.game, moment)
        if not site or moment.position.turns > turn or line in made:
            continue
        if rule := forbidding(judging, moment):
            return moment, rule
        for namesake in judging.game.sites if widening(making, site, judging) else ():
            if namesake.name == site.name:
                return moment, Cause(namesake.span, namesake.sentence)
    return None


def forbidding(stretch: Stretch, moment: Moment) -> Note | None:
    """The rule of one course against an input of the other."""
    if moment.site is None or moment.option == history.UNSEEN:
        return None
    value = moment.site.data(moment.option)
    return refusals.ruled_out(stretch.game, stretch.moments, moment.site.name, value)


def widening(stretch: Stretch, site: Site, rival: Stretch) -> Declaration | None:
    """An `allow` for a decision that the rival's rules lack."""
    ours, theirs = stretch.game.tree, rival.game.tree
    new = [one for key, one in ours.declarations.items() if key not in theirs.declarations]
    nodes = ours.nodes() if new else ()
    decisions = (one for one in nodes if isinstance(one, tree.Decision) and one.name == site.name)
    heads = {offer.allow for one in decisions for part in one.parts for offer in part.offers}
    return next((one for one in new if one.head in heads), None)


def starts_apart(own: Happening, their: Happening) -> bool:
    """Whether two changes differ because the attribute had different values from the start."""
    starts = set()
    for found in (own, their):
        effect = found.effect
        if not effect or not effect.note.attribute or effect.kind is not EffectKind.CHANGE:
            return False
        attribute = effect.note.attribute
        if effect.old != attribute.start[effect.owner]:
            return False
        starts.add(values.show(attribute.type, effect.old))
    return len(starts) > 1


def other_way(stretch: Stretch, rival: Stretch, their: Happening | None, turn: int) -> Cause | Note:
    """Why a course lacks something: the rule for it is gone, or it took a branch of its own."""
    rules, site = stretch.game.tree, stretch.play.site
    if their and their.effect:
        note = their.effect.note
        removed = compose(stretch.play.game.stack, rules.variant).removed
        for span in (note.span, *note.calls[::-1]):
            key = rule_names.declaration_at(rival.game.tree, span)
            if key in removed:
                return Cause(removed[key], "")
            if cause := _not_placed(stretch, rival, *key, turn):
                return cause
    ours, theirs = _branches(stretch, turn), _branches(rival, turn)
    only_ours = [note for branch, note in ours.items() if branch not in theirs]
    # Failing that, a branch that only the other course took shows which `if` came out otherwise.
    untaken = [
        note
        for note in stretch.game.notes
        if note.kind is NoteKind.MARK and (branch := _branch(stretch, note)) in theirs
        if branch not in ours
    ]
    known = {_branch(rival, note) for note in rival.game.notes if note.kind is NoteKind.MARK}
    novel = [note for note in only_ours if _branch(stretch, note) not in known]
    # A turn can be lost to something that happened long before, and that only this game counts.
    shared = {*map(key_of, rival.game.attributes), ""}
    counted = [note for note in stretch.notes(turn) if key_of(note.attribute) not in shared]
    for note in (novel or counted or only_ours or untaken)[-1:]:
        return Cause(note.span, rule_names.sentence_over(rules, note.span) or note.sentence)
    if site and stretch.play.turns == turn:
        return Cause(site.span, site.sentence)
    return Cause(rules.turn.span, rules.turn.doc)


def _not_placed(stretch: Stretch, rival: Stretch, sort: str, name: str, turn: int) -> Cause | None:
    """The board, if the rival's piece met an event on a field that does not carry it here."""
    ours, fields = stretch.game.tree, rival.game.fields
    board = ours.declarations.get(("board", ours.board_name or ""))
    if sort != "event" or not board or not fields:
        return None
    only_there = rival.game.events[name].keys() - stretch.game.events.get(name, {}).keys()
    for moment in rival.moments:
        for number, *args in moment.told if moment.position.turns <= turn else ():
            reached = rival.game.notes[number].kind in (NoteKind.LAND, NoteKind.VIA)
            if reached and fields.members[args[0]] in only_there:
                field = fields.texts[args[0]]
                return Cause(board.head, Phrase("parting/not-placed", field=field, event=name))
    return None


def _branch(stretch: Stretch, mark: Note) -> tuple[rule_names.Key, str]:
    """A name for a block that holds when lines have moved."""
    return rule_names.declaration_at(stretch.game.tree, mark.span), mark.span.text


def _branches(stretch: Stretch, turn: int) -> dict[tuple[rule_names.Key, str], Note]:
    """The blocks that ran and could change something."""
    marks = dict.fromkeys(note for note in stretch.notes(turn) if note.kind is NoteKind.MARK)
    named = {_branch(stretch, note): note for note in marks}
    return {key: note for key, note in named.items() if key[0][0] not in ("rule", "define")}
