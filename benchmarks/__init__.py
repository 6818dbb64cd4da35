"""Measures ruleplay beside its peers. See docs/benchmarks.md."""
