"""Writes the TextMate grammar beside this file; `make editors` runs it."""

import json
from pathlib import Path

from ruleplay.language.files import write_atomically
from ruleplay.render.highlight import textmate_grammar

write_atomically(
    Path(__file__).with_name("ruleplay.tmLanguage.json"),
    json.dumps(textmate_grammar(), indent=2) + "\n",
)
