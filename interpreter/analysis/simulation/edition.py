"""Which ruleplay this is. Two that differ could play other games from the same seed."""

import pickle
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

_PLAYING = ("analysis", "compiler", "machine", "model", "runtime", "sources", "syntax")


@cache
def edition() -> str:
    """`1.0.0+3fa94c1e`. The version alone is the same for all commits between two releases."""
    root = Path(__file__).parents[2]
    files = (file for package in _PLAYING for file in (root / package).rglob("*.py"))
    texts = sorted(file.read_text("utf-8") for file in files)
    return f"{version('ruleplay')}+{sha256(''.join(texts).encode()).hexdigest()[:8]}"


def if_edition_is(wanted: str, work: bytes) -> object:
    """Does some pickled work. Another edition might not even be able to read it."""
    if edition() != wanted:
        raise ImportError(f"ruleplay {edition()} != {wanted}")
    return pickle.loads(work)()
