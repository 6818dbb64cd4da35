"""A position as coloured text. It reads as well without the colours."""
