"""What may have been meant by a name that is not known."""

from collections.abc import Iterable, Sequence

from ruleplay.diagnostics.words import MOST_LISTED, Phrase, Text, has_wording

_LONGEST_COMPARED = 60
_MOST_COMPARED = 150
_OTHER_NAMES = {
    # For each sort of unknown name: those from other languages, and what this one has for them.
    "thing": {
        **dict.fromkeys(("true", "yes", "ja"), "yes"),
        **dict.fromkeys(("false", "no", "nein"), "no"),
        **dict.fromkeys(("null", "nil", "none", "nothing"), "none"),
        **dict.fromkeys(("self", "me", "you", "player", "current_player"), "active"),
        "d6": "1 to 6",
    },
    "definition": {**dict.fromkeys(("len", "length", "size"), "count"), "range": "1 to 6"},
    "procedure": {
        "break": "end loop",
        "return": "end procedure",
        "win": "active wins",
        "draw": "game ends in a draw",
        "roll": "roll NAME_OF_THE_DIE",
        "end": "end turn",
    },
    "kind": {
        **dict.fromkeys(("int", "integer"), "Number"),
        **dict.fromkeys(("bool", "boolean"), "Truth"),
    },
}


def sort_named(word: str, count: int = 1) -> Phrase:
    """A sort of thing, such as `phase`, or a game's own word for one."""
    key = f"sort/{word}"
    return (
        Phrase(key, count=count) if has_wording(key) else Phrase("sort/own", word=word, count=count)
    )


def named(sort: str, name: object) -> Phrase:
    """Such as `phase gift`."""
    return Phrase("thing/named", sort=sort_named(sort), name=name)


def help_for(sort: Text, name: str, known: Iterable[str]) -> Text:
    """The nearest of the known names of a sort, and all of them if they are few."""
    names = list(dict.fromkeys(known))
    ours = _OTHER_NAMES.get(sort, {}).get(name.lower()) if isinstance(sort, str) else None
    hint = Phrase("hint/in-other-words", name=ours) if ours else suggestion(name, names)
    if not 0 < len(names) <= MOST_LISTED or sort in ("thing", "definition"):
        return hint
    listed = Phrase("hint/you-can-write", names=names)
    if names[1:] and isinstance(sort, str) and sort.isalpha():
        listed = Phrase("hint/all-names", sort=sort_named(sort, len(names)), names=names)
    return Phrase("list/sentences", sentences=(hint, listed))


def nearest(name: str, known: Sequence[str]) -> str | None:
    """The known name that is most like this one, if any is."""
    import difflib

    # Of `die` and `Die`, the one that begins like the name comes last, and so stays.
    known = sorted(known, key=lambda other: other[:1].isupper() == name[:1].isupper())
    folded = {other[:_LONGEST_COMPARED].casefold(): other for other in known}
    word = name[:_LONGEST_COMPARED].casefold()
    if len(folded) > _MOST_COMPARED:
        letters = set(word)
        likely = sorted(folded, key=lambda other: len(letters.symmetric_difference(other)))
        folded = {other: folded[other] for other in likely[:_MOST_COMPARED]}
    near = difflib.get_close_matches(word, folded, n=1, cutoff=0.7)
    if not near and not word.isdecimal():
        # Short names with one wrong letter, or with two letters swapped.
        same_length = (other for other in folded if len(other) == len(word) > 2)
        near = [
            other
            for other in same_length
            if sorted(other) == sorted(word) or sum(map(str.__ne__, word, other)) == 1
        ]
        near.sort(key=lambda other: other[0] != word[0])
    return folded[near[0]] if near else None


def suggestion(name: str, known: Sequence[str]) -> Text:
    """A sentence that offers the nearest known name, or nothing."""
    near = nearest(name, known)
    if near and near.casefold() == name.casefold():
        return Phrase("hint/did-you-mean-capitals", name=near)
    return Phrase("hint/did-you-mean", name=near) if near else ""
