"""Commands that the tests start must meet the world as a user's do, however the tests were run."""

import gc
import os
import signal
import tempfile

# A background job ignores Ctrl-C and perhaps hang-ups, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
os.environ.pop("PYTHONUNBUFFERED", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(100_000)
if "PYTEST_XDIST_WORKER" not in os.environ:  # The workers share one.
    _cache = tempfile.TemporaryDirectory(prefix="ruleplay-cache-")
    os.environ["RULEPLAY_CACHE"] = _cache.name


def pytest_collection_finish():
    """The collector need not go through the thousands of tests again and again."""
    gc.freeze()
