"""Commands that the tests start must meet the world as a user's do, however the tests were run."""

import gc
import os
import signal

# A background job ignores Ctrl-C and perhaps hang-ups, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
os.environ.pop("PYTHONUNBUFFERED", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(100_000)


def pytest_collection_finish():
    """The collector need not go through the thousands of tests again and again."""
    gc.freeze()
