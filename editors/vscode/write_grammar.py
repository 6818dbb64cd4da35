"""Writes the TextMate grammar beside this file; `make editors` runs it."""

import json
from pathlib import Path

from ruleplay.editor.highlight import textmate_grammar
from ruleplay.sources.writing import write_atomically

write_atomically(
    Path(__file__).with_name("ruleplay.tmLanguage.json"),
    json.dumps(textmate_grammar(), indent=2) + "\n",
)
