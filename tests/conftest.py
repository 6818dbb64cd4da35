"""Commands that the tests start must meet the world as a user's do, however the tests were run."""

import os
import signal

# A background job ignores Ctrl-C, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.pop("PYTHONUNBUFFERED", None)
