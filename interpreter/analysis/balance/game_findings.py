"""What the figures say of the game as a whole. Each topic gives a finding, or else a remark."""

from collections.abc import Iterator, Sequence

from ruleplay.analysis.balance.effects import STRONG
from ruleplay.analysis.balance.figures import Figures
from ruleplay.analysis.balance.finding import Finding
from ruleplay.analysis.balance.seats import SLIGHT, Seats
from ruleplay.analysis.balance.stakes import TOPICS, Estimate, Stake
from ruleplay.analysis.balance.wording import percent, points, scale
from ruleplay.analysis.simulation.estimates import Share, quantile
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.outcomes import Outcomes
from ruleplay.diagnostics.words import Phrase, number

Said = Iterator[Finding | Phrase]

_EARLY, _HALF, _LATE = 2, 4, 7
"""After three, five and eight tenths."""
_RUNAWAY, _OPEN = 0.7, 0.2
"""Of the way from a fair share to all games."""
_SOME_SKILL, _MUCH_SKILL = 0.1, 0.6
"""Likewise."""
_MOSTLY, _RARELY = 0.5, 0.05
_OTHER_LENGTH = 1.25
_DRAGGING = 10
"""Times the median length."""
_DRAGGING_TURNS, _DRAGGING_GAMES = 0.25, 5
"""Such games matter if they have this share of all turns, and are more than a few."""


def game_findings(match: Match, figures: Figures) -> Said:
    """In the order in which remarks are told."""
    for topic in (_seats, _endings, _dragging, _length, _skill, _leaders, _random_play, _weak_bots):
        yield from topic(match, figures)


def _bounds(share: Share) -> tuple[float, float]:
    """Its interval, stretched for all the topics."""
    stretch = quantile(TOPICS) / quantile()
    low, high = (share.value + stretch * (end - share.value) for end in share.interval)
    return low, high


def _standing(match: Match, figures: Figures, seats: Seats, which: Sequence[int]) -> list[Phrase]:
    """What each of some seats gets."""
    found = []
    for seat in which:
        edge, name = seats.edges[seat].value, match.game.players[seat]
        if figures.stake is Stake.SCORE:
            key = "seat/ahead" if edge > 0 else "seat/behind"
            found.append(Phrase(key, name=name, points=points(figures, edge)))
        else:
            share = percent(seats.fair + edge)
            key = "seat/next" if found else f"seat/{figures.stake}"
            found.append(Phrase(key, name=name, share=share))
    return found


def _seats(match: Match, figures: Figures) -> Said:
    if not (seats := figures.seats):
        return
    sizes = [abs(edge.value) for edge in seats.edges]
    if marked := seats.ahead + seats.behind:
        first = tuple(sorted(seats.ahead or seats.behind))
        key = "finding/seat-ahead" if seats.ahead else "finding/seat-behind"
        told = first if len(sizes) == 2 else sorted(marked)
        sentences = [Phrase(key, names=[match.game.players[at] for at in first], count=len(first))]
        facts = {"standings": _standing(match, figures, seats, told), "fair": percent(seats.fair)}
        sentences.append(Phrase(f"finding/seats-{figures.stake}", **facts))
        if seats.opinions:
            sentences.append(Phrase("finding/learners", count=len(seats.opinions)))
        if figures.stake is Stake.WINS and figures.outcomes.draws.value >= 0.01:
            sentences.append(Phrase("finding/draws-shared"))
        weight = min(0.5, max(sizes[seat] for seat in marked) / figures.unit)
        message = Phrase("list/sentences", sentences=sentences)
        yield Finding("seat-advantage", message, weight, seats=first)
    elif seats.opinions and max(own := seats.opinions[0]) >= 2 * SLIGHT * figures.unit:
        first_hand = seats._replace(edges=tuple(Estimate(edge, edge, edge) for edge in own))
        (standing,) = _standing(match, figures, first_hand, [own.index(max(own))])
        yield Phrase("remark/disputed", standing=standing)
    else:
        most = max(max(-edge.low, edge.high) for edge in seats.edges)
        key = "remark/fair" if most < 2 * SLIGHT * figures.unit else "remark/unsure"
        factor, decimals = scale(figures)
        yield Phrase(key, most=points(figures, most + 0.5 / factor / 10**decimals))


def _endings(match: Match, figures: Figures) -> Said:
    found = figures.outcomes
    if found.unfinished.count:
        share, limit = found.unfinished.value, match.max_turns
        message = Phrase("finding/unfinished", share=percent(share), count=limit)
        yield Finding("unfinished", message, max(share, 0.02))
    if figures.seats:
        are_draws = found.draws.count >= figures.level.count
        level, least = percent(figures.level.value), _bounds(figures.level)[0]
        message = Phrase("finding/draws" if are_draws else "finding/level", share=level)
        if least > _MOSTLY:
            yield Finding("draws", message, 0.2)
        elif least > _RARELY and are_draws:
            yield message
        return
    if figures.stake is Stake.SCORE and found.scores:
        mean = number(found.scores[0].mean, 1)
        short, long = (found.scores[0].percentile(percent) for percent in (10, 90))
        yield Phrase("remark/score", mean=mean, low=short, high=long)
        return
    won = Share(
        found.games - found.draws.count - found.losses.count - found.unfinished.count, found.games
    )
    low, high = _bounds(won)
    if high < _RARELY or low > 1 - _RARELY:
        kind = "rarely-won" if high < _RARELY else "rarely-lost"
        yield Finding(kind, Phrase(f"finding/{kind}", share=percent(won.value)), 0.3)
    else:
        yield Phrase("remark/won", share=percent(won.value))


def _minutes(minutes: float) -> str:
    return number(minutes, int(minutes < 3))


def _turns(found: Outcomes) -> Phrase:
    assert found.turns
    mean = found.turns.mean
    text = number(mean, int(mean < 20 and found.turns.min < found.turns.max))
    return Phrase("remark/turns", number=text, count=1 if text == "1" else 2)


def _dragging(_match: Match, figures: Figures) -> Said:
    """A few games that all but never end make every mean misleading."""
    if not (turns := figures.outcomes.turns):
        return
    median = turns.percentile(50)
    limit = _DRAGGING * max(median, 1)
    long = {length: games for length, games in turns.counts.items() if length > limit}
    games, played = sum(long.values()), sum(length * games for length, games in long.items())
    if games >= _DRAGGING_GAMES and played >= _DRAGGING_TURNS * turns.mean * turns.games:
        share = games / figures.outcomes.games
        facts = {"share": percent(share), "limit": limit, "most": turns.max, "median": median}
        yield Finding("dragging", Phrase("finding/dragging", **facts), max(share, 0.02))


def _length(match: Match, figures: Figures) -> Said:
    if not ((minutes := figures.minutes) and (turns := figures.outcomes.turns)):
        return
    short, long = _minutes(minutes.short), _minutes(minutes.long)
    pace = Phrase("remark/guessed-pace") if minutes.is_guess else ""
    if any(_dragging(match, figures)):
        ends = {"fewest": turns.percentile(10), "most": turns.percentile(90)}
        yield Phrase("remark/usual-length", **ends, short=short, long=long, pace=pace)
    else:
        yield Phrase(
            "remark/length" if short != long else "remark/even-length",
            turns=_turns(figures.outcomes),
            minutes=_minutes(minutes.mean),
            short=short,
            long=long,
            pace=pace,
        )


def _skill(match: Match, figures: Figures) -> Said:
    if not match.game.compiled.decides:
        yield Phrase("remark/no-decisions")
    if not (skill := figures.skill):
        return
    if figures.stake is Stake.SCORE:
        room = figures.unit / 2 + abs(skill.gain.value) / 2
        amounts = {"gain": points(figures, skill.gain.value)}
    else:
        room = max(1 - skill.unskilled, SLIGHT)
        amounts = {"skilled": percent(skill.skilled), "unskilled": percent(skill.unskilled)}
    company = "among" if figures.seats else "instead"
    evidence = Phrase(f"skill/{company}-{figures.stake}", bot=skill.bot, **amounts)
    has_luck = match.game.compiled.has_luck
    if skill.gain.sure <= 0:
        yield Phrase("remark/no-skill-found", bot=skill.bot)
    elif has_luck and figures.seats and skill.gain.high < _SOME_SKILL * room:
        yield Finding("mostly-luck", Phrase("finding/mostly-luck", evidence=evidence), 0.012)
    else:
        is_much = skill.gain.value >= _MUCH_SKILL * room
        key = "no-luck" if not has_luck else "much-skill" if is_much else "some-skill"
        yield Phrase(f"remark/{key}", evidence=evidence)


def _leaders(_match: Match, figures: Figures) -> Said:
    if not (leaders := figures.leaders):
        return
    early, half, late = (leaders.holds[tenth] for tenth in (_EARLY, _HALF, _LATE))
    rest, fair = 1 - leaders.fair, percent(leaders.fair)
    # A seat that wins nearly always leads from the start, which says nothing more.
    foregone = max(share.value for share in figures.outcomes.wins)
    if _bounds(early)[0] > max(leaders.fair + _RUNAWAY * rest, foregone + _RARELY):
        back = percent(leaders.comes_back[_EARLY].value)
        message = Phrase("finding/runaway", share=percent(early.value), back=back)
        yield Finding("runaway-leader", message, (early.value - leaders.fair) / 4)
    elif late.value < leaders.fair + _OPEN * rest:
        yield Phrase("remark/open", share=percent(late.value), fair=fair)
    else:
        back = percent(leaders.comes_back[_HALF].value)
        yield Phrase("remark/leader", share=percent(half.value), back=back)


def _random_play(match: Match, figures: Figures) -> Said:
    own, blind, others = figures.seats, figures.random_seats, []
    if own and blind:
        gaps = [
            abs(one.value - other.value) - one.margin - other.margin
            for one, other in zip(own.edges, blind.edges, strict=True)
        ]
        if max(gaps) > SLIGHT * figures.unit and (own.ahead or blind.ahead):
            seat = (own.ahead or blind.ahead)[0]
            others += _standing(match, figures, blind, [seat])
    turns, blind_turns = figures.outcomes.turns, figures.random and figures.random.turns
    if turns and blind_turns and figures.random:
        (low, high), (blind_low, blind_high) = turns.interval, blind_turns.interval
        if blind_low > _OTHER_LENGTH * high or low > _OTHER_LENGTH * blind_high:
            others.append(Phrase("random/length", turns=_turns(figures.random)))
    if figures.random:
        pairs = {
            key: (getattr(figures.outcomes, key), getattr(figures.random, key))
            for key in ("draws", "unfinished")
        }
        for key, (one, other) in pairs.items():
            (low, high), (blind_low, blind_high) = _bounds(one), _bounds(other)
            if max(blind_low - high, low - blind_high) > 2 * _RARELY:
                others.append(Phrase(f"random/{key}", share=percent(other.value)))
    if others:
        yield Phrase("remark/random-differs", facts=others)


def _weak_bots(_match: Match, figures: Figures) -> Said:
    """Owns up if so simple a plan as always or never taking one choice beats them."""
    gains = [
        (found.value, key, one.choice.called)
        for one in figures.choices
        for key, found in (
            ("remark/beaten-always", one.forced),
            ("remark/beaten-never", one.banned),
        )
        if found and found.sure > STRONG * figures.unit
    ]
    if gains and figures.random:
        gain, key, name = max(gains, key=lambda found: found[0])
        yield Phrase(key, choice=name, gain=points(figures, gain))
