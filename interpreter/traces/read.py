"""Reads a trace or an example into what game it is of, and the lines to follow."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, within_limit
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.runtime.transcript import CarriedFile
from ruleplay.sources import reading
from ruleplay.sources.layers import Stack, recorded_stack, stack_of, with_house_rule
from ruleplay.sources.loader import DISK, SUFFIX, Loader
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import check_version, parse_exact_trace
from ruleplay.traces.keywords import means
from ruleplay.traces.lines import Gap

if TYPE_CHECKING:
    from ruleplay.sources.sheets import Sheet

_N = TypeVar("_N", bound=syntax.Node)
_HEADER = (
    syntax.Version,
    syntax.UseGame,
    syntax.UseVariant,
    syntax.UseHouseRule,
    syntax.SetOption,
    syntax.Seating,
    syntax.Seed,
    syntax.SeenBy,
    syntax.RollBy,
)
_MOST_CARRIED_FILES = 64


class Script(NamedTuple):
    """The lines of a trace or an example, sorted."""

    source: Source
    header: syntax.Nodes
    steps: syntax.Nodes
    carried: tuple[Source, ...]
    """The rule files inside a recorded trace."""
    sheets: tuple["Sheet", ...] = ()
    """Their card tables."""
    loader: Loader = DISK
    """Finds the files that the header names."""

    def one(self, sort: type[_N]) -> _N | None:
        """The header line of a class, of which there can be only one."""
        lines = [line for line in self.header if isinstance(line, sort)]
        if len(lines) > 1:
            what = Phrase("trace/header-line", word=lines[1].span.text.split()[0])
            raise _twice(what, lines[0], lines[1])
        return lines[0] if lines else None

    @property
    def turns(self) -> int:
        """How many have a heading."""
        return sum(isinstance(line, syntax.TurnHeading) for line in self.steps)

    @property
    def setup(self) -> Setup:
        """The variant, players and options that the header asks for."""
        game, chosen, seating = (
            self.one(syntax.UseGame),
            self.one(syntax.UseVariant),
            self.one(syntax.Seating),
        )
        if chosen and game and game.variant:
            raise _twice(Phrase("trace/choice-of-variant"), game.variant, chosen)
        variant = chosen.name if chosen else game.variant if game else None
        lines: dict[str, syntax.SetOption] = {}
        for line in self.header:
            if isinstance(line, syntax.SetOption):
                first = lines.setdefault(line.name.text, line)
                if first is not line:
                    raise _twice(Phrase("trace/value-for", name=line.name.text), first, line)
        return Setup(
            variant.text if variant else None,
            [name.text for name in seating.names] if seating else None,
            {name: (values.literals(line.values), line.span) for name, line in lines.items()},
            variant.span if variant else None,
            seating.span if seating else None,
        )

    @property
    def givens(self) -> syntax.Nodes:
        """The lines that arrange the position before the first turn."""
        return tuple(line for line in self.steps if isinstance(line, syntax.Given))

    @property
    def folder(self) -> Path:
        """Where the files that the header names are looked for."""
        return self.source.path.parent if self.source.path else Path()

    def with_house_rules(self, stack: Stack) -> Stack:
        """Adds the house rules that the header names."""
        for line in self.header:
            if isinstance(line, syntax.UseHouseRule):
                stack = with_house_rule(stack, line.rule.text, self.folder, line.rule.span)
        return stack

    def stack(self) -> Stack:
        """A trace's rules. One that carries them reads no other file."""
        if self.carried:
            return recorded_stack(self.carried, self.sheets, self.folder, self.loader)
        game = self.one(syntax.UseGame)
        if game is None:
            raise error("bad-trace.no-game", self.source.line_span())
        return self.with_house_rules(
            stack_of(self.loader.find(game.game.text, self.folder, game.game.span), self.loader)
        )


class UnreadableLines(RuleplayError):
    """`rest` is the trace with gaps in their place, unless its header is in doubt."""

    rest: Script | None = None


def _twice(what: Phrase, first: syntax.Node, second: syntax.Node) -> RuleplayError:
    return error("duplicate", second.span, what=what).also(first.span, Phrase("label/first-one"))


def script_of(source: Source, lines: syntax.Nodes) -> Script:
    """Sorts lines into the header, the steps and the carried files."""
    header: list[syntax.Node] = []
    steps: list[syntax.Node] = []
    carried: list[tuple[syntax.FileHeading, list[str]]] = []
    for line in lines:
        if isinstance(line, _HEADER):
            if steps:
                raise error("bad-trace.late-header", line.span).also(
                    steps[0].span, Phrase("trace/begins-here")
                )
            header.append(line)
        elif isinstance(line, syntax.FileHeading):
            carried.append((line, []))
            within_limit(
                len(carried), _MOST_CARRIED_FILES, Phrase("trace/carried-files"), line.span
            )
        elif isinstance(line, syntax.FileLine):
            if not carried:
                raise error("bad-trace.stray-text", line.span)
            carried[-1][1].append(line.text + "\n")
        elif not isinstance(line, syntax.Sentence):
            steps.append(line)
    sheets = tuple(_sheet(*one) for one in carried if isinstance(one[0], syntax.SheetHeading))
    carried = [one for one in carried if not isinstance(one[0], syntax.SheetHeading)]
    sources = []
    for heading, text in carried:
        sources.append(CarriedFile(heading.name.text, "".join(text)))
        within_limit(
            len(sources[-1].text),
            limits.RULE_FILE_BYTES,
            Phrase("trace/carried-size"),
            heading.span,
        )
    script = Script(source, tuple(header), tuple(steps), tuple(sources), sheets)
    if carried:
        _match_header(script, sources, [heading for heading, _ in carried])
    return script


def _sheet(heading: syntax.FileHeading, lines: list[str]) -> "Sheet":
    from ruleplay.sources.sheets import Sheet

    return Sheet(heading.name.text, "".join(lines)).checked(heading.span)


def _match_header(
    script: Script, carried: list[CarriedFile], headings: list[syntax.FileHeading]
) -> None:
    """The carried files decide, so a header that was edited to name others must not pass."""
    game = script.one(syntax.UseGame)
    rules = [line.rule for line in script.header if isinstance(line, syntax.UseHouseRule)]
    named = [game.game if game else None, *rules]
    for place, reference in enumerate(named):
        if reference:
            if place >= len(carried) or _stem(carried[place].name) != _stem(reference.text):
                raise error("bad-trace.outside", reference.span)
            if isinstance(reference, syntax.Name):
                carried[place].shipped_as = reference.text
    if len(named) < len(carried):
        raise error("bad-trace.unnamed-file", headings[len(named)].span)


def _stem(path: str) -> str:
    """Of a path from any system."""
    return path.replace("\\", "/").rpartition("/")[2].removesuffix(SUFFIX)


def open_trace(path: Path) -> Script:
    """`read_trace`, for a file."""
    return read_trace(reading.read(path, limits.TRACE_BYTES))


def read_trace(source: Source) -> Script:
    """A .trace file. Its names stay as they were typed."""
    exact = parse_exact_trace(source)
    script = script_of(source, exact.lines) if exact else _read_loosely(source)
    check_version(script.one(syntax.Version), "trace")
    rolling = script.one(syntax.RollBy)
    if rolling and not means(rolling.means.text, "hand"):
        raise error("bad-trace.roll-by", rolling.span)
    return script


def _read_loosely(source: Source) -> Script:
    from ruleplay.traces.loose_lines import read_loosely

    lines, unreadable = read_loosely(source)
    if not unreadable:
        return script_of(source, lines)
    problem = UnreadableLines(*unreadable)
    first = next((line for line in lines if not isinstance(line, _HEADER)), None)
    with suppress(RuleplayError):
        rest = script_of(source, lines)
        if rest.one(syntax.Seating) or not isinstance(first, Gap):
            problem.rest = rest
    raise problem
