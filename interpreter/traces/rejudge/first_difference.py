"""Where two courses of one trace part, and what each set of rules does there."""

import attrs

from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model import values
from ruleplay.model.compiled import Note, NoteKind
from ruleplay.runtime import history, notation
from ruleplay.runtime.audiences import places_counted, places_seen
from ruleplay.runtime.effects import EffectKind
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play
from ruleplay.traces.divergence import Divergence, DivergenceKind
from ruleplay.traces.follow import Follower
from ruleplay.traces.rejudge import rule_names
from ruleplay.traces.rejudge.causes import (
    Cause,
    forbidding,
    other_way,
    refused_move,
    starts_apart,
    widening,
)
from ruleplay.traces.rejudge.other_rules import was_forced
from ruleplay.traces.rejudge.segments import (
    END,
    TURN,
    Happening,
    Stretch,
    cut,
    first_difference,
    key_of,
    up_to,
)


@attrs.frozen
class Side:
    """What one set of rules does where two courses part."""

    what: Text
    """A line of a trace, or a clause such as `Ann.coins stays 5`."""
    rule: Span | None
    """The line of a rule file behind it."""
    name: str
    """What that line belongs to, such as `event head_start`."""
    why: Text
    play: Play
    """The game at its next input after that."""
    moment: Moment = attrs.field(eq=False, repr=False)
    """The moment in which it happens."""

    @property
    def text(self) -> str:
        """`what`, without a full stop."""
        return str(self.what).removesuffix(".")

    @property
    def sentence(self) -> str:
        """What the rule says."""
        return str(self.why)


@attrs.frozen
class Parting:
    """The first difference. `kind` and `line` are as in a `Divergence`."""

    kind: DivergenceKind
    line: int
    turn: int
    recorded: Side
    other: Side


def find_parting(
    recorded: Follower,
    other: Follower,
    stop: Divergence | None,
    sound: bool,
    seat: int | None = None,
) -> Parting | None:
    """`stop` is what ended the other course early. Unless the
    recorded one is `sound`, the trace denies its last effects, and those are not compared.
    With a seat, only what that one sees in both games is."""
    inputs = (m for m in history.moments(recorded.play.last) if m.kind is MomentKind.INPUT)
    forced = {None, *(recorded.line_of(moment) for moment in inputs if was_forced(moment))}
    games = [one.play.game.compiled for one in (recorded, other)]
    names = [
        {key_of(a) for a, _ in (*places_seen(game, seat), *places_counted(game, seat))}
        for game in games
    ]
    secrets = [
        {key_of(a) for a in game.attributes if a.secret and seat is not None} for game in games
    ]
    shared = (names[0] & names[1]) - (secrets[0] ^ secrets[1])
    ours, theirs = cut(recorded, forced), cut(other, forced)
    ends = None
    for index in range(min(len(ours) - (not sound), len(theirs))):
        one, whole = Stretch(recorded, ours[index], shared), Stretch(other, theirs[index], shared)
        two = Stretch(other, up_to(one.play.head, other, whole.moments, one.moments), shared)
        ending = stop if index == len(theirs) - 1 else None
        if difference := first_difference(one, two):
            own, their = difference
            if ending and ending.kind is DivergenceKind.FAULT and own and not their:
                untaken = [moment for moment in one.moments[len(two.moments) :] if moment.site]
                if untaken:
                    return _at_stop(one, whole, untaken[0], ending)
            return _explained(one, two, own, their)
        if ending and index + 1 < len(ours):
            return _at_stop(one, whole, ours[index + 1][0], ending)
        ends = one, two
    first = Stretch(recorded, ours[0], shared), Stretch(other, theirs[0], shared)
    return _apart_all_along(first, ends, seat) if ends else None


def _apart_all_along(
    first: tuple[Stretch, Stretch], last: tuple[Stretch, Stretch], seat: int | None
) -> Parting | None:
    """Every change is the same, but something that can change may have begun otherwise."""
    theirs = {key_of(attribute): attribute for attribute in first[1].game.attributes}
    now = [stretch.play.values(seat) for stretch in last]
    for attribute in first[0].game.attributes:
        twin = theirs.get(key_of(attribute))
        if twin is None or attribute.per_turn or None in (attribute.address, twin.address):
            continue
        twins = {twin.path(index): index for index in range(twin.count)}
        for index in range(attribute.count):
            path, key = attribute.path(index), attribute.path(index, quoted=False)
            if path in twins and all(key in one for one in now) and now[0][key] != now[1][key]:
                sides = [
                    _side_of(
                        stretch,
                        Phrase(
                            "parting/begins",
                            path=path,
                            value=values.show(held.type, held.start[owner]),
                        ),
                        Cause(held.span, held.doc),
                        stretch.moments[0],
                    )
                    for stretch, held, owner in zip(
                        first, (attribute, twin), (index, twins[path]), strict=True
                    )
                ]
                return Parting(DivergenceKind.EFFECT, _first_line(first[0]), 0, sides[0], sides[1])
    return None


def _first_line(stretch: Stretch) -> int:
    steps = stretch.follower.steps
    return steps[0].span.line if steps else 1


def _side_of(stretch: Stretch, text: Text, rule: Cause | Note, moment: Moment) -> Side:
    name = rule_names.name_at(stretch.game.tree, rule.span) if rule.span else ""
    return Side(text, rule.span, name, rule.sentence, stretch.play, moment)


def _explained(
    one: Stretch, two: Stretch, own: Happening | None, their: Happening | None
) -> Parting:
    found = own or their
    assert found
    turn = found.turn
    sides = [_side(one, own, two, their, turn), _side(two, their, one, own, turn)]
    line = one.line_near(own.moment, own.number) if own else two.line_near(found.moment)
    kind = DivergenceKind.EFFECT
    for index, (making, judging) in enumerate(((one, two), (two, one))):
        if refused := refused_move(making, judging, turn):
            moment, rule = refused
            sides[1 - index] = _side_of(judging, _cannot(making, moment), rule, judging.moments[0])
            sides[index] = _input_side(making, moment, judging)
            kind, line = (
                (DivergenceKind.ILLEGAL, one.line_near(moment)) if making is one else (kind, line)
            )
            break
    return Parting(kind, line or _first_line(one), turn, sides[0], sides[1])


def _at_stop(one: Stretch, two: Stretch, refused: Moment, stop: Divergence) -> Parting:
    """The courses are the same up to an input that the other rules do not take."""
    follower, kind, line, reason = one.follower, stop.kind, stop.line, stop.diagnostic
    message = Phrase(reason.key, **reason.facts)
    for moment in (*one.moments, refused)[::-1]:
        told = follower.line_of(moment)
        if told and told.span.line == line and moment.site:
            refused = moment
    waiting = two.play.site
    rule: Cause | Note | None = Cause(waiting.span, waiting.sentence) if waiting else None
    text = Phrase("parting/waits", head=two.play.head) if waiting else two.play.standing
    if kind is DivergenceKind.ILLEGAL:
        text, rule = message, forbidding(two, refused) or rule
    elif kind is DivergenceKind.FAULT:
        text, rule = message, Cause(reason.span, reason.because)
    after = follower.play.at(refused)
    after.release()
    recorded = attrs.evolve(_input_side(one, refused, two), play=after)
    other = _side_of(two, text, rule or Cause(None, ""), two.moments[-1])
    return Parting(kind, line, refused.position.turns, recorded, other)


def _side(
    stretch: Stretch, own: Happening | None, rival: Stretch, their: Happening | None, turn: int
) -> Side:
    if own and own.effect:
        note, effect = own.effect.note, own.effect
        rule: Cause | Note = note
        if their and their.effect and note.attribute and starts_apart(own, their):
            rule = Cause(note.attribute.span, note.attribute.doc)
        return _side_of(stretch, effect.text(stretch.game), rule, own.moment)
    if own and own.about == END:
        ending = [note for note in stretch.notes(stretch.play.turns) if note.kind is NoteKind.END]
        return _side_of(stretch, own.text, ending[-1] if ending else Cause(None, ""), own.moment)
    rule = other_way(stretch, rival, their, turn)
    if own:
        return _side_of(stretch, own.text, rule, own.moment)
    assert their
    so_far = [moment for moment in stretch.moments if moment.position.turns <= turn]
    moment = so_far[-1] if so_far else stretch.moments[0]
    return _side_of(stretch, _instead(stretch, their, moment), rule, moment)


def _input_side(stretch: Stretch, moment: Moment, rival: Stretch) -> Side:
    """An input that the rival's rules do not take."""
    site = moment.site
    assert site
    rule = Cause(site.span, site.sentence)
    allow = widening(stretch, site, rival)
    if allow and not forbidding(rival, moment):
        rule = Cause(allow.span, allow.doc)
    return _side_of(stretch, notation.heading(stretch.game, moment), rule, moment)


def _instead(stretch: Stretch, missing: Happening, moment: Moment) -> Phrase:
    """What a course does in place of something that happens only in the other."""
    play, effect = stretch.play, missing.effect
    if effect and effect.kind is EffectKind.REVEAL:
        return Phrase("parting/not-revealed", path=missing.about)
    for attribute in stretch.game.attributes if effect else ():
        if effect and key_of(attribute) == key_of(effect.note.attribute):
            for index in range(attribute.count):
                if attribute.path(index) == missing.about:
                    # The state forgets what is the turn's, and has more than a seat saw of a pile.
                    if attribute.per_turn or effect.is_of_cards or effect.kind is EffectKind.RESIZE:
                        return Phrase("parting/unchanged", path=missing.about)
                    words = attribute.words(moment.position.state, index)
                    value = values.show(attribute.type, words)
                    return Phrase("parting/stays", path=missing.about, value=value)
    if effect:
        return Phrase("parting/absent", path=missing.about)
    if play.result:
        return play.standing
    key = "parting/turn-goes-on" if missing.about == TURN else "parting/game-goes-on"
    return Phrase(key, head=play.head)


def _cannot(stretch: Stretch, moment: Moment) -> Phrase:
    assert moment.site
    player = stretch.game.players.members[moment.subject]
    value = notation.option_text(moment)
    return Phrase("illegal-move", player=player, name=moment.site.name, value=value)
