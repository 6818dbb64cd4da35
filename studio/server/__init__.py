"""The browser studio. `hub.py` answers the page, and `web.py` carries the messages."""
