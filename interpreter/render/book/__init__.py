"""The rule book: a printable page made of the sentences and the examples of a rule file."""
