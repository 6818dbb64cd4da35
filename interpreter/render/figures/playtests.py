"""Real games beside the bots', for a verdict's text, page and JSON."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from ruleplay.analysis.balance.figures import Figures
from ruleplay.analysis.balance.playtests import Playtests, RealGame
from ruleplay.analysis.simulation.estimates import Share
from ruleplay.diagnostics.words import number, say
from ruleplay.render.figures.tables import between, percent

Row = tuple[str, ...]


class Beside(NamedTuple):
    """Tables have their headings in the first row."""

    real: Playtests
    figures: Figures

    @property
    def compared(self) -> list[RealGame]:
        """Those that people alone have played to the end, under these rules."""
        return [one for one in self.real.games if one.is_comparable]

    def wins(self) -> list[Share]:
        """By seat, in the compared games."""
        results = [one.result for one in self.compared if one.result]
        seats = range(len(self.figures.outcomes.wins) if results else 0)
        return [Share(sum(seat in one.winners for one in results), len(results)) for seat in seats]

    def shorter(self, game: RealGame) -> float | None:
        """The share of the bots' games that had fewer turns; those with as many count half."""
        turns = self.figures.outcomes.turns
        if not (turns and game.is_alike and game.result):
            return None
        own = game.turns // turns.step * turns.step
        fewer = sum(count for value, count in turns.counts.items() if value < own)
        return (fewer + turns.counts.get(own, 0) / 2) / turns.games

    def summary(self) -> list[Row]:
        """People and bots, side by side. Empty if no game can be compared."""
        if not (games := self.compared):
            return []
        bots, minutes = self.figures.outcomes, self.figures.minutes
        rows: list[Row] = [_heads("summary", "people", "interval", "bots")]
        rows.append((say("playtests/games"), number(len(games)), "", number(bots.games)))
        for seat, (own, other) in enumerate(zip(self.wins(), bots.wins, strict=True), 1):
            span = between(*(percent(end, 0) for end in own.interval))
            label = say("playtests/seat-wins", seat=seat)
            rows.append((label, percent(own.value, 0), span, percent(other.value, 0)))
        means = [("measure/turns", [float(one.turns) for one in games], bots.turns)]
        timed = [one.minutes for one in games if one.minutes is not None]
        for key, values, theirs in (*means, ("heading/minutes", timed, minutes)):
            if values and theirs:
                rows.append((say(key), number(fmean(values), 1), "", number(theirs.mean, 1)))
        return rows

    def games(self) -> list[Row]:
        """A row each."""
        rows = [_heads("file", "people", "turns", "longer", "minutes", "ending")]
        for game in self.real.games:
            shorter = self.shorter(game)
            rows.append(
                (
                    game.file,
                    say("playtests/of", people=game.people, seats=len(game.players)),
                    number(game.turns),
                    "" if shorter is None else percent(shorter, 0),
                    "" if game.minutes is None else number(game.minutes, 1),
                    _ending(game),
                )
            )
        return rows

    def notes(self) -> Iterator[str]:
        """How to read the tables, and what is not in them."""
        yield say("playtests/explained" if self.compared else "playtests/none-compared")
        if not self.real.pace:
            yield say("playtests/untimed")
        for file, cause in self.real.left_out:
            yield say("playtests/left-out", file=file, cause=cause)

    def remarks(self) -> Iterator[tuple[str, str]]:
        """Where each was made, and what it says."""
        for game in self.real.games:
            for turn, move, player, text in game.remarks:
                place = say("playtests/at", file=game.file, turn=turn, move=move) if move else ""
                yield place or game.file, f"{player}: {text}" if player else text

    def document(self) -> dict[str, object]:
        """For `--json`."""
        return {
            "pace": self.real.pace and self.real.pace._asdict(),
            "timed": self.real.timed,
            "compared": len(self.compared),
            "wins": [share.value for share in self.wins()],
            "games": [
                {
                    "file": game.file,
                    "players": game.players,
                    "people": game.people,
                    "same_rules": game.is_alike,
                    "turns": game.turns,
                    "longer_than": self.shorter(game),
                    "minutes": game.minutes,
                    "winners": game.result and game.result.winners,
                    "remarks": [one._asdict() for one in game.remarks],
                }
                for game in self.real.games
            ],
            "left_out": [{"file": file, "cause": str(why)} for file, why in self.real.left_out],
        }


def _heads(*keys: str) -> Row:
    return tuple(say(f"playtests/head-{key}") for key in keys)


def _ending(game: RealGame) -> str:
    if not game.result:
        ending = say("playtests/unfinished")
    elif game.result.ending == "win":
        names = [game.players[seat] for seat in game.result.winners]
        ending = say("playtests/won", names=", ".join(names))
    else:
        ending = say("playtests/no-winner")
    return ending if game.is_alike else say("playtests/other-rules", ending=ending)
