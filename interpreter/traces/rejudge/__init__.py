"""Gives the inputs of a trace to other rules, and says where the two courses part."""
