"""Any game as numbers, and with those in OpenSpiel and PettingZoo. See docs/guides/research.md."""
