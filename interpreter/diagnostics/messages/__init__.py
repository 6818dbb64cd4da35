"""The wording of every diagnostic: a sentence and what to do. A key begins with the code."""

from ruleplay.diagnostics.messages import files, rules, sampling, solving, traces

MESSAGES = files.MESSAGES | rules.MESSAGES | solving.MESSAGES | sampling.MESSAGES | traces.MESSAGES
