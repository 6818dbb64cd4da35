"""Sets entries as blocks."""

from collections.abc import Iterator, Sequence

from ruleplay.diagnostics.words import say
from ruleplay.render.book.blocks import (
    Block,
    Box,
    Heading,
    Icons,
    Paragraph,
    Purpose,
    Row,
    Run,
    Stress,
    Style,
    Table,
    plain,
)
from ruleplay.render.book.chapters import Chapters
from ruleplay.render.book.entries import Difference, Entry

_TILE = 74


def mark_of(entry: Entry) -> str:
    """The words of its badge."""
    return say(f"book/mark-{entry.mark}") if entry.mark else ""


def named(title: str, paragraphs: Sequence[Paragraph], link: str = "") -> list[Paragraph]:
    """Paragraphs that begin with a name in bold."""
    name = Run(say("book/run-in", name=title), Stress.BOLD, link)
    if paragraphs and paragraphs[0].style is Style.TEXT:
        first, *rest = paragraphs
        return [first._replace(runs=(name, Run(" "), *first.runs)), *rest]
    return [Paragraph((name,)), *paragraphs]


def struck(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """What the base says and this game does not."""
    if not paragraphs:
        return []
    words = Run(" ".join(one.text for one in paragraphs), Stress.STRUCK)
    return [Paragraph((Run(say("book/no-longer")), Run(" "), words), Style.NOTE)]


def body(entry: Entry) -> Iterator[Block]:
    """All that it says, but for a table."""

    def marked(paragraphs: list[Paragraph]) -> list[Paragraph]:
        return [one._replace(fresh=one in entry.fresh) for one in paragraphs]

    if entry.items:
        yield Paragraph((), items=entry.items)
    yield from marked(entry.paragraphs)
    aside = [one for term in entry.terms for one in named(term.title, marked(term.paragraphs))]
    for setting in entry.settings:
        question = setting.question or say("book/run-in", name=setting.name)
        runs = (Run(question, Stress.ITALIC), Run(" "), Run(setting.value, Stress.BOLD, "options"))
        aside.append(Paragraph(runs, fresh=setting in entry.fresh))
    if aside:
        yield Box(Purpose.ASIDE, aside)
    if entry.see:
        links = [run for one in entry.see for run in (Run(" · "), Run(one.title, link=one.anchor))]
        yield Paragraph([Run(say("book/see")), Run(" "), *links[1:]], Style.NOTE)
    yield from struck(entry.dropped)


def headed(
    entry: Entry, number: int = 0, more: Sequence[Block] = (), icons: Icons | None = None
) -> Box:
    """Under its title."""
    heading = Heading(3, entry.title or say("book/each-turn"), entry.anchor, mark_of(entry), number)
    blocks = [heading, *([icons] if icons else ()), *body(entry), *more]
    return Box(Purpose.ENTRY, blocks, bool(entry.mark))


def _title(entry: Entry, title: str = "") -> Paragraph:
    badge = (Run(" "), Run(mark_of(entry), Stress.MARK)) * bool(entry.mark)
    return Paragraph((Run(title or entry.title), *badge))


def listed(entries: Sequence[Entry]) -> list[Block]:
    """Beside their titles."""
    rows = [Row([[_title(one)], list(body(one))], one.anchor, bool(one.mark)) for one in entries]
    return [Table((), rows)] if rows else []


def card_list(chapters: Chapters, entry: Entry) -> Box:
    """A row for each card, with all that is said about it alone."""
    table, kind = entry.table, entry.kind
    assert table and kind
    abilities = [(one, own) for one, own in chapters.abilities if any(b.kind is kind for b in own)]
    texts: list[list[Block]] = [[] for _ in table.rows]
    first_blocks: dict[int, Entry] = {}
    for number, (ability, blocks) in enumerate(abilities):
        for block in blocks:
            if block.card is not None and (said := list(body(block))):
                if number and isinstance(said[0], Paragraph):
                    said[:1] = named(ability.title, [said[0]], ability.anchor)
                texts[block.card] += said
                if block.mark or block.card not in first_blocks:
                    first_blocks[block.card] = block
    for (of, card), said_of in chapters.prose.tests.items():
        if of is kind:
            texts[card] += said_of
    has_text = bool(kind.sentences)
    rows = []
    for card, (cells, text) in enumerate(zip(table.rows, texts, strict=True)):
        own = first_blocks.get(card)
        title: list[Block] = [Icons([table.pictures[card]], _TILE)] if table.pictures else []
        title.append(_title(own, cells[0]) if own else plain(cells[0]))
        others: list[list[Block]] = [[plain(cell)] * bool(cell) for cell in cells[1:]]
        if has_text:
            others[-1] += (one for one in text if one != plain(cells[-1]))
        elif any(texts):
            others.append(text)
        rows.append(Row([title, *others], own.anchor if own else "", cells in entry.fresh))
    headings = table.headings + [say("book/card-text")] * (any(texts) and not has_text)
    return headed(entry, more=[Table(headings, rows)])


def gone(chapters: Chapters) -> list[Paragraph]:
    """The entries of the base that the game lacks."""
    titles = [one.title for one in chapters.gone if one.title]
    words = Run(", ".join(titles), Stress.STRUCK)
    return [Paragraph((Run(say("book/not-used")), Run(" "), words), Style.NOTE)] * bool(titles)


def differences(chapters: Chapters) -> list[Block]:
    """From the base, in short."""
    found: list[Block] = []
    for entry in (one for one in chapters.entries if one.mark is not Difference.NONE):
        said = entry.news() or struck(entry.dropped)
        first, *rest = named(entry.title or say("book/turn"), said, entry.anchor)
        badge = (Run(mark_of(entry), Stress.MARK), Run(" "))
        found += [first._replace(runs=(*badge, *first.runs)), *rest]
    for setting in chapters.settings.values():
        if (usual := chapters.other_settings.get(setting.name)) is not None:
            key = "book/set-instead" if usual else "book/set"
            text = say(key, name=setting.name, value=setting.value, usual=usual)
            found.append(Paragraph((Run(say("book/mark-option"), Stress.MARK), Run(f" {text}"))))
    found += gone(chapters)
    heading = Heading(3, say("book/differences"), "differences")
    return [Box(Purpose.DIFFERENCES, [heading, *found])] if found else []


def options(chapters: Chapters) -> list[Block]:
    """Those that some rule in force reads, and any that were set."""
    rows = []
    for name, one in chapters.settings.items():
        differs = one.name in chapters.other_settings
        if differs or name in chapters.prose.used:
            value = plain(one.value, stress=Stress.BOLD)
            cells = [plain(one.name), plain(one.question), value, plain(one.others)]
            rows.append(Row([[cell] for cell in cells], fresh=differs))
    keys = ("option", "question", "in-force", "other-values")
    return [Table([say(f"book/{key}") for key in keys], rows)] if rows else []
