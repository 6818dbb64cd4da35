"""What the studio's tests need."""

import pytest

from benchmarks.studio_client import PATIENCE, Page, Refused, Studio, key_in, patched

__all__ = ["KEY", "PATIENCE", "Page", "Refused", "Studio", "key_in", "patched", "refusal"]
KEY = "the-desks-key"


def refusal(call, *args, **named):
    """What the hub says against it."""
    with pytest.raises(Refused) as raised:
        call(*args, **named)
    return str(raised.value)
