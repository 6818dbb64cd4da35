"""Who gives which input at a table, and when one may be taken back."""

from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime import history
from ruleplay.runtime.audiences import deals_in_secret, has_secrets
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play
from ruleplay.traces.rejudge.other_rules import was_forced

HUMAN = "human"


def goes_turn_by_turn(game: Compiled) -> bool:
    """With neither rolls nor decisions, it would be over as soon as the cards are dealt."""
    return all(site.kind is SiteKind.DEAL for site in game.sites)


def waits_for_a_turn(play: Play) -> bool:
    """Whether such a game stands between two turns."""
    return not play.site and not play.result and goes_turn_by_turn(play.game.compiled)


def begin_turn(play: Play) -> None:
    """Its limit of turns holds it before the next."""
    play.max_turns += 1
    play.release()


class Seating:
    """It goes only by what everybody sees, so that being asked tells nobody a secret."""

    def __init__(self, play: Play) -> None:
        assert play.bots
        game = play.game.compiled
        self.people = [seat for seat, name in enumerate(play.bots) if name == HUMAN]
        self.has_secrets = has_secrets(game)
        self._real_dice, self._real_cards = play.real_dice, not deals_in_secret(game)
        self._only_luck = all(site.kind is not SiteKind.DECISION for site in game.sites)

    def asked(self, play: Play) -> int | None:
        """The person whom the game waits for, if it does."""
        site = play.site
        if waits_for_a_turn(play):
            return play.subject if play.subject in self.people else None
        if site is None or not self.people:
            return None
        if site.kind is SiteKind.DECISION:
            has_say = play.subject in self.people and (self.has_secrets or len(play.legal) > 1)
            return play.subject if has_say else None
        if self._real_dice:
            is_real = not site.secret if site.kind is SiteKind.ROLL else self._real_cards
            roller = play.active if play.active in self.people else self.people[0]
            return roller if is_real and len(play.legal) > 1 else None
        return play.active if self._begins_lucky_turn(play) and play.active in self.people else None

    def is_a_bots_move(self, play: Play) -> bool:
        """Whether the next input is worth a pause, so that people can follow."""
        site = play.site
        if site is None or self.asked(play) is not None:
            return False
        if site.kind is SiteKind.DECISION:
            return play.subject not in self.people
        return self._begins_lucky_turn(play)

    def undone(self, play: Play, seats: list[int]) -> Moment | None:
        """The last input of a person in these seats, if they have learned nothing since: no roll,
        no deal and no other person's answer. Where there are secrets, any move may tell one."""
        for moment in () if self.has_secrets else history.backwards(play.last):
            if moment.site and moment.previous and not was_forced(moment):
                person = self.asked(play.at(moment.previous))
                is_chance = moment.site.kind is not SiteKind.DECISION
                if is_chance and (person is None or not self._real_dice):
                    return None
                if person is not None:
                    return moment if person in seats else None
        return None

    def _begins_lucky_turn(self, play: Play) -> bool:
        is_first = self._only_luck and play.last.kind is MomentKind.TURN
        return is_first and not goes_turn_by_turn(play.game.compiled)
