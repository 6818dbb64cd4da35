"""How wide text is in a terminal."""


def columns(text: str) -> int:
    """If there is a control character, such as a tab, every character counts as one."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Slow to load.

    width = wcswidth(text)
    return len(text) if width < 0 else width
