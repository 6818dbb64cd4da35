"""Runs a game: asks the people, lets the bots and the dice answer, and saves after every input."""

import sys
import textwrap

import click

from ruleplay.analysis.bots.bot import Bot
from ruleplay.cli import output, screen
from ruleplay.cli.hotseat.menu import Menu
from ruleplay.cli.hotseat.privacy import Curtain
from ruleplay.cli.hotseat.typed_words import COMMANDS, command_of, head_of, spellings
from ruleplay.cli.hotseat.wide_menu import WideMenu
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import say
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.render.terminal.text import Ink
from ruleplay.runtime import history, notation
from ruleplay.runtime.audiences import deals_in_secret
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.history import Moment
from ruleplay.runtime.observation import observe
from ruleplay.runtime.play import GameFault, Play
from ruleplay.runtime.refusals import rules_of
from ruleplay.traces.recorder import Recorder
from ruleplay.traces.rejudge.other_rules import was_forced

HUMAN = "human"


class Quit(Exception):
    """The people stop playing."""


def _read(prompt: str) -> str:
    click.echo(printable(prompt), nl=False)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (line and sys.stdin.isatty()):
        output.say(line.rstrip("\r\n"))
    if not line:
        raise Quit
    return line.strip()


def _paragraph(text: str, start: str = "") -> None:
    """Indented as far as its beginning reaches."""
    lines = textwrap.TextWrapper(screen.width(), start, " " * len(start), break_on_hyphens=False)
    for line in lines.wrap(text):
        output.say(line)


def _chance_goes_on(play: Play) -> bool:
    """Whether the next input may share a sentence with the last."""
    site = play.site
    return bool(site and site.kind is not SiteKind.DECISION and play.last.kind != "turn")


def _put_question(menu: WideMenu) -> None:
    for text in menu.question():
        _paragraph(text)
    if lines := menu.lines(screen.width()):
        screen.show(lines)


class Referee:
    """Everything that decides the game is in the play, so one that is resumed goes on the same."""

    _recorder: Recorder

    def __init__(self, play: Play) -> None:
        assert play.bots
        self._play = play
        bots = {name: Bot(name) for name in play.bots if name != HUMAN}
        self._bots = {seat: bots[name] for seat, name in enumerate(play.bots) if name in bots}
        self._adviser = Bot("mcts")
        self._people = [seat for seat in range(len(play.bots)) if seat not in self._bots]
        self._curtain = Curtain(play, self._people, self._pause)
        self._only_luck = not play.game.compiled.decides
        self._real_cards = not deals_in_secret(play.game.compiled)
        """Secret cards cannot be typed in, and open ones from the same pack then neither."""
        self._dealing: tuple[Site, int] | None = None
        """The deals that the people have left to ruleplay, and in which turn."""
        self._drawn_in: int | None = None

    def prepare(self) -> None:
        """Raises the error of a bot that cannot play this game."""
        for bot in dict.fromkeys(self._bots.values()):
            bot.prepare_for_people(self._play)

    def run(self, recorder: Recorder) -> None:
        """Until the game ends, or else raises `Quit`."""
        play, curtain = self._play, self._curtain
        self._recorder = recorder
        try:
            self._recorder.save(play)
            while site := play.site:
                asked = len(play.legal) > 1 or self._curtain.hides_lack_of_choice(site)
                if asked and self._is_a_persons(site, play.subject, play.last):
                    (self._ask_wide if site.wide else self._ask)(site)
                elif site.kind is SiteKind.DECISION:
                    bot = self._bots.get(play.subject)
                    play.answer(bot.option(play) if bot else play.legal[0])
                else:
                    play.step()
                # A reader makes forced inputs again, and there may be thousands in a row.
                if asked or len(play.legal) != 1:
                    self._recorder.save(play)
                if not (curtain.private or _chance_goes_on(play)):
                    curtain.tell()
        finally:
            curtain.turn_to(None)
        curtain.draw()
        screen.show([[], [Ink(play.outcome(), bold=True)]])

    def _is_a_persons(self, site: Site, subject: int, before: Moment) -> bool:
        """Whether a person gives an input. In a game of pure luck they at least start the roll."""
        if site.kind is SiteKind.DECISION:
            return subject not in self._bots
        if self._play.real_dice:
            left_to_us = self._dealing == (site, before.position.turns)
            if site.kind is SiteKind.ROLL:
                return not site.secret
            return self._real_cards and not left_to_us
        return self._only_luck and before.kind == "turn" and before.subject not in self._bots

    def _pause(self, prompt: str) -> None:
        if command_of(_read(prompt)) == "quit":
            raise Quit

    def _ask(self, site: Site) -> None:
        """Until the person has answered, or taken something back."""
        play, menu = self._play, Menu(self._play)
        deciding = site.kind is SiteKind.DECISION
        self._curtain.turn_to(play.subject if deciding else None)
        if deciding or (play.turns and self._drawn_in != play.turns):
            self._curtain.draw()
            self._drawn_in = play.turns
        prompt = self._offer(site, menu)
        only_starting = not deciding and not play.real_dice
        while True:
            text = _read(prompt)
            option = None if only_starting else menu.exactly(text)
            word = command_of(text)
            if option is None and word:
                if self._obey(word, site, menu):
                    return
            elif only_starting:
                return play.step()
            elif text:
                try:
                    option = menu.meant(text) if option is None else option
                except RuleplayError as refusal:
                    self._refuse(refusal)
                else:
                    play.answer(option)
                    return self._curtain.turn_to(None) if site.secret else None

    def _ask_wide(self, site: Site) -> None:
        """The same, part by part."""
        play, menu = self._play, WideMenu(self._play)
        self._curtain.turn_to(play.subject)
        self._curtain.draw()
        output.say()
        _paragraph(play.game.compiled.words.text(site.sentence))
        _put_question(menu)
        while True:
            text = _read(menu.prompt)
            word = command_of(text)
            if word and not menu.names(text):
                if word == "undo" and menu.back():
                    _put_question(menu)
                elif self._obey(word, site, menu):
                    return
            elif text:
                try:
                    option = menu.take(text)
                except GameFault:
                    raise
                except RuleplayError as refusal:
                    self._refuse(refusal)
                    continue
                if option is not None:
                    play.answer(option)
                    return self._curtain.turn_to(None) if site.secret else None
                _put_question(menu)

    def _offer(self, site: Site, menu: Menu) -> str:
        """Shows the options, and gives the prompt."""
        play = self._play
        output.say()
        if site.kind is SiteKind.DECISION:
            _paragraph(play.game.compiled.words.text(site.sentence))
        elif not play.real_dice:
            return say(f"play/start-{site.kind}", player=play.game.players[play.active]) + " "
        elif all(type(site.data(option)) is int for option in play.legal):
            return f"{head_of(play)}: "
        screen.show(menu.lines(screen.width()))
        return f"{head_of(play)}: "

    def _refuse(self, refusal: RuleplayError) -> None:
        found = refusal.diagnostics[0]
        screen.show([[Ink(found.message, "#d9433b", bold=True)]])
        _paragraph(found.because, say("report/because") + ": ")
        _paragraph(found.help, say("report/help") + ": ")

    def _obey(self, word: str, site: Site, menu: Menu | WideMenu) -> bool:
        """Whether the game has moved."""
        play = self._play
        if word == "quit":
            raise Quit
        if word == "undo":
            return self._undo()
        if word == "random" and site.kind is not SiteKind.DECISION:
            self._dealing = (site, play.turns)
            play.step()
            return True
        if word == "board":
            self._curtain.draw()
            if isinstance(menu, WideMenu):
                _put_question(menu)
            else:
                self._offer(site, menu)
        elif word == "help":
            output.say(say("play/commands"))
            shown = {name: spellings(name)[0] for name in COMMANDS}
            for name, typed in shown.items():
                output.say(
                    f"  {typed:<{max(map(len, shown.values()))}}  {say(f'play/command-{name}')}"
                )
        elif word == "random":
            output.say(say("play/not-for-decisions"))
        elif site.kind is not SiteKind.DECISION:
            output.say(say("play/up-to-chance"))
        elif isinstance(menu, WideMenu):
            if word == "hint":
                _paragraph(
                    say(
                        "wide/hint",
                        move=play.game.compiled.words.site(site).text(self._adviser.advice(play)),
                    )
                )
            else:
                rules = [*map(str, rules_of(play.game.compiled, site))]
                for rule in rules or [say("play/nothing-forbidden")]:
                    _paragraph(rule)
        elif word == "hint":
            option = self._adviser.advice(play)
            number = next(number for number, known in menu.numbered.items() if known == option)
            output.say(say("play/hint", number=number, option=menu.label(option)))
        else:
            for reason in [*menu.reasons()] or [say("play/nothing-forbidden")]:
                _paragraph(reason)
        return False

    def _undo(self) -> bool:
        play = self._play
        self._dealing = self._drawn_in = None
        for moment in reversed(history.moments(play.last)):
            site, before = moment.site, moment.previous
            typed = site and before and self._is_a_persons(site, moment.subject, before)
            asked = site and (not was_forced(moment) or self._curtain.hides_lack_of_choice(site))
            if typed and before and asked:
                undone = history.since(before, play.last)
                seen = [*filter(self._showed_something, undone)]
                play.last = before
                self._curtain.rewind()
                if self._curtain.private:  # or what is said here would be wiped at once
                    self._curtain.turn_to(None)
                assert site
                line = self._curtain.narrator.attempt(before, site, moment.subject, moment.option)
                output.say(say("play/taken-back", line=line))
                if seen:
                    self._own_up(moment, seen, undone)
                return True
        output.say(say("play/nothing-to-undo"))
        return False

    def _showed_something(self, moment: Moment) -> bool:
        return any(self._news(moment, seat) for seat in self._people)

    def _news(self, moment: Moment, seat: int | None) -> list[str]:
        """The roll, deal and reveals of a moment that a seat sees."""
        game, site = self._play.game.compiled, moment.site
        moment = observe(game, moment, seat)
        lines = [one.text(game) for one in effects_of(game, moment) if one.kind == "reveal"]
        if site and site.kind is not SiteKind.DECISION and moment.option != history.UNSEEN:
            lines.insert(0, notation.heading(game, moment))
        return lines

    def _own_up(self, first: Moment, seen: list[Moment], undone: list[Moment]) -> None:
        """Whoever chooses again knows more than the rules allow, so it is said and noted."""
        rest = {*map(id, undone)} - {*map(id, seen)}
        told = [one.text for some in self._curtain.narrator.tell(undone, rest) for one in some]
        _paragraph(say("play/undoes-seen", seen=told))
        output.say(say("play/remarked"))
        line, turn = notation.heading(self._play.game.compiled, first), first.position.turns
        key = "play/remark" if turn else "play/remark-in-setup"
        news = [one for moment in seen for one in self._news(moment, None)]
        self._recorder.remark(say(key, turn=turn, line=line, seen=news))
