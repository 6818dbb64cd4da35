"""What `check --deep` did and found, as text and as JSON."""

from collections.abc import Iterator

from ruleplay.analysis.explore import Exploration, Run
from ruleplay.analysis.explore.findings import Finding, abridged
from ruleplay.diagnostics import report
from ruleplay.diagnostics.words import say
from ruleplay.render.figures import gaps
from ruleplay.runtime.transcript import trace_text

_MOST_LINES_SHOWN = 400
_TRACE_KEYS = ("trace", "other_trace")


def traces(finding: Finding, with_rules: bool) -> list[str]:
    """The games that show a finding."""
    found = finding.diagnostic
    last_word = report.printable(f"{found.severity}[{found.code}]: {found.message}")
    return [
        trace_text(abridged(play), with_rules=with_rules, last_word=last_word)
        for play in finding.plays
    ]


def games_shown(finding: Finding) -> Iterator[str]:
    """Its traces for a terminal, each under a title."""
    texts = traces(finding, with_rules=False)
    titles = ["deep/this-game"] if len(texts) == 1 else ["deep/one-game", "deep/other-game"]
    for title, text in zip(titles, texts, strict=False):
        lines = [line for line in text.splitlines() if line and not line.startswith("#")]
        if len(lines) > _MOST_LINES_SHOWN:
            lines[10:-30] = [say("deep/left-out", count=len(lines) - 40)]
        yield "\n  ".join([say(title), *lines]) + "\n"


def summary(found: Exploration) -> Iterator[str]:
    """What was explored and what not, and what may never fire."""
    yield from runs(found)
    if found.untried:
        yield say("deep/untried")
    yield from (f"  {line}" for line in untried(found))
    if unsure := [gap for gap, certain in found.never_fired.items() if not certain]:
        yield gaps.listed(say("deep/never-fired"), unsure)


def runs(found: Exploration) -> list[str]:
    """A line for each."""
    return [f"{_which(run)}: {_how(run)}" for run in found.runs]


def untried(found: Exploration) -> Iterator[str]:
    """A line for each option that has such values."""
    for option, values, reason in found.untried:
        said = say("deep/refused", values=values, reason=reason) if reason else str(values)
        yield f"{option}: {said}" if option else said


def _which(run: Run) -> str:
    game = run.game
    options = game.compiled.options.items()
    settings = [f"{name}={option.text}" for name, option in options if name in game.setup.settings]
    variant = [say("figures/variant", name=game.variant)] if game.variant else []
    return ", ".join([*variant, say("figures/players", count=len(game.players)), *settings])


def _how(run: Run) -> str:
    if run.states is not None:
        how = say("deep/all-states", count=run.states)
    else:
        key = "deep/games-unfinished" if run.unfinished else "deep/games"
        games = say(key, count=run.games, unfinished=run.unfinished)
        how = say("deep/up-to-fault" if run.stopped else "deep/too-many-states", games=games)
    if isinstance(run.secrets, int):
        return say("deep/some-compared", how=how, count=run.secrets)
    return say("deep/all-compared", how=how) if run.secrets else how


def document(name: str, found: Exploration) -> dict[str, list[object]]:
    """For `--json`. The gaps that are certain are among the diagnostics too."""
    return {
        "diagnostics": [
            report.as_json(finding.diagnostic)
            | dict(zip(_TRACE_KEYS, traces(finding, with_rules=True), strict=False))
            for finding in found.findings
        ],
        "explored": [{"game": name, **_run_json(run)} for run in found.runs],
        "untried": [
            {"game": name, "option": option, "values": str(values), "reason": why and str(why)}
            for option, values, why in found.untried
        ],
        "never_fired": [
            {**gaps.as_json(gap), "certain": sure} for gap, sure in found.never_fired.items()
        ],
    }


def _run_json(run: Run) -> dict[str, object]:
    options = run.game.compiled.options
    return {
        "variant": run.game.variant,
        "players": len(run.game.players),
        "options": {name: options[name].text for name in run.game.setup.settings},
        "method": "playouts" if run.states is None else "states",
        "states": run.states,
        "games": run.games,
        "unfinished": run.unfinished,
        "secrets": run.secrets,
    }
