"""Tells the game on one screen, and keeps each person's secrets from the others at it."""

from collections.abc import Callable, Sequence

from ruleplay.cli import output, screen
from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Sight
from ruleplay.model.card_nodes import Show
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.render.narration.narrator import Narrator
from ruleplay.runtime import history
from ruleplay.runtime.audiences import EVERYONE, NOBODY, ONLOOKER, input_audience, place_audience
from ruleplay.runtime.history import Moment
from ruleplay.runtime.play import Play
from ruleplay.traces.rejudge.other_rules import was_forced

_MOST_LINES_OF_SET_UP = 12


def _some_see_more(game: Compiled) -> bool:
    """Whether a player can come to know more than the others, besides their own choices."""
    return (
        any(one.sight is Sight.TEAM for one in game.attributes)
        or any(place_audience(one, 0) not in (EVERYONE, NOBODY) for one in game.attributes)
        or any(one.kind is SiteKind.ROLL and one.secret and not one.seen_like for one in game.sites)
        or any(isinstance(node, Show) and node.viewers for node in game.tree.nodes())
    )


class Curtain:
    """With several people at the keyboard, the screen holds at most one person's secrets."""

    def __init__(self, play: Play, people: Sequence[int], wait: Callable[[str], object]) -> None:
        self._play, self._people, self._wait = play, people, wait
        self._shared = len(people) > 1
        self._everyday = ONLOOKER if self._shared else people[0] if people else None
        """Whose view the screen has while it is not turned to anybody."""
        self.viewer: int | None = self._everyday
        self._seats = [self._everyday, *people] if self._shared else [self._everyday]
        self._told: dict[int | None, Moment | None] = {}
        """For each view, the last moment that was told in it."""
        self._narrators = {seat: Narrator(play.game.compiled, seat) for seat in self._seats}
        self._holds_secrets = _some_see_more(play.game.compiled)
        self.rewind()

    def rewind(self) -> None:
        """The next telling begins with the present turn."""
        moment: Moment | None = self._play.last
        turn = self._play.turns if any(m.site for m in history.moments(self._play.last)) else 0
        while moment and moment.position.turns >= turn:
            moment = moment.previous
        self._told = dict.fromkeys(self._seats, moment)

    @property
    def private(self) -> bool:
        """Whether only one of the people may look."""
        return self.viewer != self._everyday

    @property
    def narrator(self) -> Narrator:
        """For the present view."""
        return self._narrators[self.viewer]

    def hides_lack_of_choice(self, site: Site) -> bool:
        """Whether to ask even with one option: not asking would tell the others about a hand."""
        return site.kind is SiteKind.DECISION and self._shared and self._holds_secrets

    def turn_to(self, seat: int | None) -> None:
        """Makes the screen ready for a seat's input; None is for one that is nobody's secret."""
        site = self._play.site
        secret = self._holds_secrets or bool(
            site and input_audience(site, self._play.subject) != EVERYONE
        )
        viewer = seat if self._shared and seat is not None and secret else self._everyday
        if viewer != self.viewer:
            if self.private:
                screen.wipe()
                self.viewer = self._everyday
            if viewer != self._everyday:
                assert viewer is not None
                self.tell()
                name = self._play.game.players[viewer]
                output.say()
                self._wait(say("play/only-one-may-look", name=name) + " ")
                if self._holds_secrets:
                    screen.wipe()
                self.viewer = viewer
        self.tell()

    def tell(self) -> None:
        """What has happened since this view was last told."""
        last = self._play.last
        moments = history.since(self._told[self.viewer], last)
        self._told[self.viewer] = last
        if not self._holds_secrets:  # Then nobody has anything to catch up on.
            self._told = dict.fromkeys(self._told, last)
        told = [*zip(moments, self.narrator.tell(moments), strict=True)]
        set_up = [some for moment, some in told if not moment.position.turns]
        if sum(map(len, set_up)) > _MOST_LINES_OF_SET_UP:
            output.say(say("play/set-up"))
            told = told[len(set_up) :]
        for moment, sentences in told:
            remark = say("play/only-choice") if self._had_no_choice(moment) else ""
            screen.tell(sentences, remark)

    def _had_no_choice(self, moment: Moment) -> bool:
        """A person should see why they were not asked; but of another, that may be a secret."""
        site, seat = moment.site, moment.subject
        if not (
            site and site.kind is SiteKind.DECISION and seat in self._people and was_forced(moment)
        ):
            return False
        return seat == self.viewer or (
            not self._holds_secrets and input_audience(site, seat) == EVERYONE
        )

    def draw(self) -> None:
        """The position, in the present view."""
        output.say()
        screen.show_position(self._play, self.viewer)
