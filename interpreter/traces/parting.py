"""Finds where two courses of one trace part, and the rule behind what each does there.

Both are cut at the trace's real inputs. Within such a stretch, each attribute must go through the
same changes. The order among different attributes does not count, nor does an attribute that only
one of the two games has, so a house rule's own bookkeeping is no difference.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import attrs

from ruleplay.language import syntax, values
from ruleplay.language.compiled import Attribute, Note, Site
from ruleplay.language.diagnostics import Diagnostic
from ruleplay.language.source import Span
from ruleplay.traces import citations, history, refusals
from ruleplay.traces.follow import Follower
from ruleplay.traces.history import ITSELF, Effect, Moment
from ruleplay.traces.play import Play
from ruleplay.traces.rejudge import was_forced

_TURN, _END = "a turn begins", "the game ends"
"""What happenings are about, beside the paths of attributes."""
_LATE = {_END: 1, _TURN: 2}
"""These follow from whatever else differs in a turn, so they come after it."""


@attrs.frozen
class Side:
    """What one set of rules does where two courses part."""

    text: str
    """A line of a trace, or a clause such as `Ann.coins stays 5`."""
    rule: Span | None
    """The line of a rule file behind it."""
    name: str
    """What that line belongs to, such as `event head_start`."""
    sentence: str
    play: Play
    """The game at its next input after that."""

    # What follows is for the rest of ruleplay, and is no part of the public API.

    moment: Moment = attrs.field(eq=False, repr=False)
    """The moment in which it happens."""


@attrs.frozen
class Parting:
    """The first difference. `kind` and `line` are as in a `Divergence`."""

    kind: str
    line: int
    turn: int
    recorded: Side
    other: Side

    # What follows is for the rest of ruleplay, and is no part of the public API.

    hidden_from: frozenset[int] = frozenset()
    """The seats to which the two texts would give a secret away."""


class _Happening(NamedTuple):
    about: str
    text: str
    """Equal on both sides if the same happened."""
    moment: Moment
    number: int = ITSELF
    effect: Effect | None = None

    @property
    def turn(self) -> int:
        """That a turn begins is the last thing to happen in the one before."""
        return self.moment.position.turns - (self.about == _TURN)


_Pair = tuple[_Happening | None, _Happening | None]


class _Rule(NamedTuple):
    span: Span | None
    sentence: str


class _Stretch:
    """One course from a real input up to the next."""

    def __init__(self, follower: Follower, moments: list[Moment], shared: set[str]) -> None:
        self.follower, self.moments, self._shared = follower, moments, shared
        self.game = follower.play.game.compiled
        self.play = follower.play.at(moments[-1])

    def happenings(self) -> Iterator[_Happening]:
        for moment in self.moments:
            if moment.kind == "turn":
                yield _Happening(_TURN, history.heading(self.game, moment), moment)
            for number, effect in enumerate(history.effects(self.game, moment)):
                if effect.kind == "reveal" or _key(effect.note.attribute) in self._shared:
                    text = effect._replace(via=()).text(self.game)
                    yield _Happening(effect.path(), text, moment, number, effect)
        if self.play.result:
            yield _Happening(_END, self.play.outcome().removesuffix("."), self.moments[-1])

    def notes(self, turn: int) -> Iterator[Note]:
        """All that the rules said, up to the end of a turn."""
        for moment in self.moments:
            if moment.position.turns <= turn:
                yield from (self.game.notes[told[0]] for told in moment.told)

    def side(self, text: str, rule: _Rule | Note, moment: Moment) -> Side:
        name = citations.name_at(self.game.rules, rule.span) if rule.span else ""
        return Side(text, rule.span, name, rule.sentence, self.play, moment)

    def line_near(self, moment: Moment, number: int = ITSELF) -> int | None:
        """The line that tells something, or else the last one before it that tells an input."""
        line = self.follower.line_of(moment, number)
        earlier: Moment | None = moment
        while earlier and not line:
            line = self.follower.line_of(earlier) if earlier.kind != "turn" else None
            earlier = earlier.previous
        return line.span.line if line else None


def _key(attribute: Attribute | None) -> str:
    return f"{attribute.owner}.{attribute.name}" if attribute else ""


def _cut(follower: Follower, forced: set[syntax.Node | None]) -> list[list[Moment]]:
    stretches: list[list[Moment]] = [[]]
    for moment in history.moments(follower.play.last):
        if moment.kind == "input" and follower.line_of(moment) not in forced:
            stretches.append([])
        stretches[-1].append(moment)
    return stretches


def find_parting(
    recorded: Follower, other: Follower, stop: tuple[str, int, Diagnostic] | None, sound: bool
) -> Parting | None:
    """`stop` is the kind, line and reason of what ended the other course early. Unless the
    recorded one is `sound`, the trace denies its last effects, and those are not compared."""
    inputs = (m for m in history.moments(recorded.play.last) if m.kind == "input")
    forced = {None, *(recorded.line_of(moment) for moment in inputs if was_forced(moment))}
    names = [{*map(_key, one.play.game.compiled.attributes)} for one in (recorded, other)]
    shared = names[0] & names[1]
    ours, theirs = _cut(recorded, forced), _cut(other, forced)
    for index, (own, their) in enumerate(
        zip(ours[: len(ours) - (not sound)], theirs, strict=False)
    ):
        one = _Stretch(recorded, own, shared)
        two = _Stretch(other, _up_to(one.play.head, other, their, own), shared)
        if difference := _first_difference(one, two):
            return _explained(one, two, *difference)
        if stop and index == len(theirs) - 1 and index + 1 < len(ours):
            return _at_stop(one, _Stretch(other, their, shared), ours[index + 1][0], *stop)
    return None


def _up_to(head: str, follower: Follower, moments: list[Moment], own: list[Moment]) -> list[Moment]:
    """Where the trace stops before a choice, the other rules may force it. That is no difference
    yet, because the players might have chosen the same."""
    if moments[-1] is not follower.play.last:
        return moments
    game, forced = follower.play.game.compiled, sum(moment.kind == "input" for moment in own[1:])
    for index, moment in enumerate(moments):
        if index and moment.site:
            forced -= 1
            asked = history.input_head(game, moment.site, moment.subject, quoted=False)
            if forced < 0 and asked == head and not follower.line_of(moment):
                return moments[:index]
    return moments


def _first_difference(one: _Stretch, two: _Stretch) -> _Pair | None:
    """Two happenings about one thing; None on the side where nothing more happens to it."""
    rows: dict[str, tuple[list[_Happening], list[_Happening]]] = {}
    places = {}
    for side, stretch in enumerate((one, two)):
        for place, found in enumerate(stretch.happenings()):
            rows.setdefault(found.about, ([], []))[side].append(found)
            places[id(found)] = (found.turn, _LATE.get(found.about, 0), place, side)
    pairs: list[_Pair] = [pair for row in rows.values() for pair in zip_longest(*row)]
    differing = [(a, b) for a, b in pairs if not a or not b or a.text != b.text]
    return min(differing, key=lambda pair: min(places[id(h)] for h in pair if h), default=None)


def _explained(
    one: _Stretch, two: _Stretch, own: _Happening | None, their: _Happening | None
) -> Parting:
    found = own or their
    assert found
    turn = found.turn
    sides = [_side(one, own, two, their, turn), _side(two, their, one, own, turn)]
    line = one.line_near(own.moment, own.number) if own else two.line_near(found.moment)
    hidden = {
        seat
        for seat in range(len(one.game.players))
        for happening in (own, their)
        if happening and happening.effect and not happening.effect.visible_to(seat)
    }
    kind = "effect"
    for index, (making, judging) in enumerate(((one, two), (two, one))):
        if refused := _refused_move(making, judging, turn):
            moment, rule = refused
            sides[1 - index] = judging.side(_cannot(making, moment), rule, judging.moments[0])
            sides[index] = _input_side(making, moment, judging)
            hidden |= _blind_to(making, moment)
            kind, line = ("illegal", one.line_near(moment)) if making is one else (kind, line)
            break
    first = one.follower.steps[0].span.line if one.follower.steps else 1
    return Parting(kind, line or first, turn, sides[0], sides[1], frozenset(hidden))


def _refused_move(
    making: _Stretch, judging: _Stretch, turn: int
) -> tuple[Moment, _Rule | Note] | None:
    """A forced decision of one course that the rules of the other do not allow, and why not."""
    made = {history.heading(judging.game, moment) for moment in judging.moments}
    for moment in making.moments[1:]:
        site, line = moment.site, history.heading(making.game, moment)
        if not site or moment.position.turns > turn or line in made:
            continue
        if rule := _forbidding(judging, moment):
            return moment, rule
        for namesake in judging.game.sites if _widening(making, site, judging) else ():
            if namesake.name == site.name:
                return moment, _Rule(namesake.span, namesake.sentence)
    return None


def _forbidding(stretch: _Stretch, moment: Moment) -> Note | None:
    """The rule of one course against an input of the other."""
    assert moment.site
    value = moment.site.data(moment.option)
    return refusals.ruled_out(stretch.game, stretch.moments, moment.site.name, value)


def _widening(stretch: _Stretch, site: Site, rival: _Stretch) -> syntax.Allow | None:
    """An `allow` for a decision that the rival's rules lack."""
    for key, node in stretch.game.rules.declarations.items():
        new = key not in rival.game.rules.declarations
        if new and isinstance(node, syntax.Allow) and node.decision.text == site.name:
            return node
    return None


def _cannot(stretch: _Stretch, moment: Moment) -> str:
    assert moment.site
    player = stretch.game.players.members[moment.subject]
    return f"{player} cannot {moment.site.name}: {moment.site.text(moment.option)}"


def _blind_to(stretch: _Stretch, moment: Moment) -> set[int]:
    seats, site = range(len(stretch.game.players)), moment.site
    return {
        seat for seat in seats if site and not history.input_visible(site, moment.subject, seat)
    }


def _input_side(stretch: _Stretch, moment: Moment, rival: _Stretch) -> Side:
    """An input that the rival's rules do not take."""
    site = moment.site
    assert site
    rule = _Rule(site.span, site.sentence)
    allow = _widening(stretch, site, rival)
    if allow and not _forbidding(rival, moment):
        rule = _Rule(allow.span, syntax.doc_of(allow))
    return stretch.side(history.heading(stretch.game, moment), rule, moment)


def _side(
    stretch: _Stretch, own: _Happening | None, rival: _Stretch, their: _Happening | None, turn: int
) -> Side:
    if own and own.effect:
        note, effect = own.effect.note, own.effect
        rule: _Rule | Note = note
        if their and their.effect and note.attribute and _starts_apart(own, their, stretch, rival):
            rule = _Rule(note.attribute.node.span, syntax.doc_of(note.attribute.node))
        return stretch.side(effect.text(stretch.game), rule, own.moment)
    if own and own.about == _END:
        ending = [note for note in stretch.notes(stretch.play.turns) if note.kind == "end"]
        return stretch.side(own.text, ending[-1] if ending else _Rule(None, ""), own.moment)
    rule = _other_way(stretch, rival, their, turn)
    if own:
        return stretch.side(own.text, rule, own.moment)
    assert their
    moment = [m for m in stretch.moments if m.position.turns <= turn or m is stretch.moments[0]][-1]
    return stretch.side(_instead(stretch, their, moment), rule, moment)


def _starts_apart(own: _Happening, their: _Happening, one: _Stretch, two: _Stretch) -> bool:
    """Whether two changes differ because the attribute had different values from the start."""
    starts = set()
    for found in (own, their):
        effect = found.effect
        if not effect or not effect.note.attribute or effect.kind != "change":
            return False
        attribute = effect.note.attribute
        if effect.old != attribute.start[effect.owner]:
            return False
        starts.add(values.show(attribute.type, effect.old))
    return len(starts) > 1


def _instead(stretch: _Stretch, missing: _Happening, moment: Moment) -> str:
    """What a course does in place of something that happens only in the other."""
    play, effect = stretch.play, missing.effect
    if effect and effect.kind == "reveal":
        return f"{missing.about} is not revealed"
    for attribute in stretch.game.attributes if effect else ():
        if effect and _key(attribute) == _key(effect.note.attribute):
            for index in range(attribute.count):
                if attribute.path(index) == missing.about:
                    if attribute.per_turn:  # The state forgets it when the turn ends.
                        return f"{missing.about} stays as it is"
                    words = attribute.words(moment.position.state, index)
                    return f"{missing.about} stays {values.show(attribute.type, words)}"
    if effect:
        return f"there is no {missing.about}"
    if play.result:
        return play.outcome().removesuffix(".")
    return f"the {'turn' if missing.about == _TURN else 'game'} goes on, with {play.head} next"


def _other_way(
    stretch: _Stretch, rival: _Stretch, their: _Happening | None, turn: int
) -> _Rule | Note:
    """Why a course lacks something: the rule for it is gone, or it took a branch of its own."""
    rules, site = stretch.game.rules, stretch.play.site
    if their and their.effect:
        note = their.effect.note
        for span in (note.span, *note.calls[::-1]):
            found = citations.declaration_at(rival.game.rules, span)
            if found and found[0] in rules.removed:
                return _Rule(rules.removed[found[0]], "")
    ours, theirs = _branches(stretch, turn), _branches(rival, turn)
    only_ours = [note for branch, note in ours.items() if branch not in theirs]
    # Failing that, a branch that only the other course took shows which `if` came out otherwise.
    untaken = [
        note
        for note in stretch.game.notes
        if note.kind == "mark" and (branch := _branch(stretch, note)) in theirs
        if branch not in ours
    ]
    known = {_branch(rival, note) for note in rival.game.notes if note.kind == "mark"}
    novel = [note for note in only_ours if _branch(stretch, note) not in known]
    for note in (novel or only_ours or untaken)[-1:]:
        return _Rule(note.span, citations.sentence_over(rules, note.span) or note.sentence)
    if site and stretch.play.turns == turn:
        return _Rule(site.span, site.sentence)
    return _Rule(None, "")


def _branch(stretch: _Stretch, mark: Note) -> tuple[str, str]:
    """A name for a block that holds when lines have moved."""
    return citations.name_at(stretch.game.rules, mark.span), mark.span.text


def _branches(stretch: _Stretch, turn: int) -> dict[tuple[str, str], Note]:
    """The blocks that ran and could change something."""
    marks = dict.fromkeys(note for note in stretch.notes(turn) if note.kind == "mark")
    named = {_branch(stretch, note): note for note in marks}
    return {key: note for key, note in named.items() if not key[0].startswith(("rule ", "define "))}


def _at_stop(
    one: _Stretch, two: _Stretch, refused: Moment, kind: str, line: int, reason: Diagnostic
) -> Parting:
    """The courses are the same up to an input that the other rules do not take."""
    follower = one.follower
    for moment in (*one.moments, refused)[::-1]:
        told = follower.line_of(moment)
        if told and told.span.line == line and moment.site:
            refused = moment
    waiting = two.play.site
    rule: _Rule | Note | None = _Rule(waiting.span, waiting.sentence) if waiting else None
    text = f"the game waits for {two.play.head}" if waiting else two.play.outcome()
    if kind == "illegal":
        text, rule = reason.message, _forbidding(two, refused) or rule
    elif kind == "fault":
        text, rule = reason.message, _Rule(reason.span, reason.because)
    after = follower.play.at(refused)
    after.release()
    recorded = attrs.evolve(_input_side(one, refused, two), play=after)
    other = two.side(text.removesuffix("."), rule or _Rule(None, ""), two.moments[-1])
    hidden = frozenset(_blind_to(one, refused))
    return Parting(kind, line, refused.position.turns, recorded, other, hidden)
